import json
import signal
from collections import Counter
from itertools import product

import pytest

from tests.run.programs import eventually

PAIR = "a, b = map(int, input().split())\n"
SWEEP = "sweep mine.py --ref ref.py --input a,b:0..1e9"


@pytest.fixture
def pairs(shell):
    shell.write("ref.py", PAIR + "print(a + b)")
    shell.write("mine.py", PAIR + "print(b + a)")
    return shell


def log_inputs(shell, tmp_path):
    """Returns a way to count the inputs that reached the solver in a host."""
    log = tmp_path / "log"
    log.touch()
    shell.write(
        "mine.py",
        f"""
        import sys
        text = sys.stdin.read()
        if not sys.orig_argv[-1].endswith("mine.py"):
            with open({str(log)!r}, "a") as log: log.write(text.replace("\\n", "/") + "\\n")
        """,
    )
    return lambda: Counter(log.read_text().splitlines())


@pytest.mark.matrix
def test_a_fault_on_one_input_of_90000_is_found_and_replayed(pairs):
    pairs.write("mine.py", PAIR + "print(a + b + (hash((a, b)) == hash((137 * 2, 53 * 4))))")
    finding = pairs(f"{SWEEP} --max 299 --json").finding
    assert (finding["input"], finding["found_after"]) == ("274 212\n", 274 * 300 + 213)
    assert pairs(finding["replay"]).status == 1
    assert pairs(f"{SWEEP} --max 299 --json").finding["input"] == "274 212\n"


def arrays(lengths, values):
    return [f"{n}/{' '.join(map(str, a))}/" for n in lengths for a in product(values, repeat=n)]


@pytest.mark.parametrize(
    ("flags", "inputs"),
    [
        ("--input 'n:1..2e5; a[n]:-1e9..1e9' --max 3", arrays((1, 2, 3), range(-3, 4))),
        ("--input 'n:1..9; a[n]:0..9' --max 1 --max n=9", arrays(range(1, 10), (0, 1))),
        (
            "--input 'l:1..99 r:l..99; where (l + r) % 7 = 0' --max 60",
            [f"{a} {b}/" for a in range(1, 61) for b in range(a, 61) if (a + b) % 7 == 0],
        ),
        (
            "--input 's:[ab]{1..1e5}' --max 7",
            ["".join(s) + "/" for n in range(1, 8) for s in product("ab", repeat=n)],
        ),
        ("--input 'repeat 1 either { a:1..3; b:2..4 }'", ["1/", "2/", "3/", "4/"]),
        ("--input 'op:7 p:0.0..9.0' --max 1", [f"7 {p / 10}/" for p in range(11)]),
    ],
)
def test_every_valid_input_runs_exactly_once(shell, tmp_path, flags, inputs):
    seen = log_inputs(shell, tmp_path)
    document = shell(f"sweep mine.py {flags} -j 2 --json").json
    assert (document["cases"], document["exhausted"]) == (len(inputs), True)
    assert seen() == Counter(inputs)
    assert document["total"] == len(inputs) or not document["total_exact"]


def test_a_paused_sweep_goes_on_and_leaves_a_record(pairs):
    first = pairs(f"{SWEEP} --max 60 --cases 1000")
    assert "not finished, with 1,000 of 3,721 cases" in first.out
    second = pairs(f"{SWEEP} --max 60 --json --out record.md")
    document = second.json
    assert (document["cases"], document["resumed_after"], document["compared"]) == (
        3721,
        1000,
        3721,
    )
    assert "going on after 1,000" in second.err
    record = json.loads((pairs.folder / document["record"]).read_text())
    assert (record["version"], record["finished"], record["cases"]) == (1, True, 3721)
    assert record["programs"]["mine.py"]["rung"] == "in-process"
    assert record["programs"]["mine.py"]["sha256"][:16] in (pairs.folder / "record.md").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_counts_each_case_once(pairs, tmp_path, number):
    gate = tmp_path / "open"
    wait = f"import os, time\nif a > 20 and not os.path.exists({str(gate)!r}): time.sleep(0.02)\n"
    pairs.write("mine.py", PAIR + wait + "print(a + b)")
    with pairs.start(f"{SWEEP} --max 99") as process:
        assert eventually(lambda: any(pairs.folder.glob("corpora/*/sweeps/*.json")))
        process.send_signal(number)
        process.communicate()
    gate.touch()
    document = pairs(f"{SWEEP} --max 99 --json").json
    assert (document["cases"], document["exhausted"]) == (10_000, True)
    assert document["resumed_after"] > 0


def test_a_change_to_a_solver_or_its_module_starts_the_sweep_anew(pairs):
    pairs.write("lib.py", "ZERO = 0")
    pairs.write("mine.py", "import lib\n" + PAIR + "print(a + b + lib.ZERO * (a == b == 1))")
    assert pairs(f"{SWEEP} --max 20 --cases 100").status == 0
    pairs.write("lib.py", "ZERO = 1")
    run = pairs(f"{SWEEP} --max 20 --json")
    assert run.finding["input"] == "1 1\n"
    assert "starts anew" in run.err


def test_progress_is_never_saved_past_one_solvers_finding(pairs):
    pairs.write("wrong.py", PAIR + "print(a + b + (a == 3))")
    for _ in range(2):
        run = pairs(f"{SWEEP} wrong.py --max 20 --json")
        assert (run.finding["solver"], run.json["record"]) == ("wrong.py", None)


def test_damaged_progress_is_named_and_newer_progress_is_kept(pairs):
    path = pairs.folder / pairs(f"{SWEEP} --max 9 --cases 10 --json").json["record"]
    path.write_text('{"version": 2}')
    pairs(f"{SWEEP} --max 9").refused("newer stress")
    path.write_text("{")
    run = pairs(f"{SWEEP} --max 9 --json")
    assert (run.json["cases"], "is damaged" in run.err) == (100, True)


def test_a_sweep_of_years_says_so_at_once(pairs):
    run = pairs(f"{SWEEP} --cases 1")
    assert "sweeping 1,000,000,002,000,000,001 cases" in run.err
    assert "would take years" in run.err


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        ("--max c=3", "Name one of: a, b"),
        ("--max x", "whole number"),
        ("--max 3 --where 'a > 5'", "a > 5"),
    ],
)
def test_a_cap_that_cannot_hold_is_refused(pairs, flags, phrase):
    pairs(f"{SWEEP} {flags}").refused(phrase)


def test_a_range_above_the_cap_is_named(pairs):
    pairs("sweep mine.py --input 'a:0..9 b:50..60' --max 9").refused("--max b=50")
