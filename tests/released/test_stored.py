"""What version 0.1.0 stored still opens.

`stored/` is a user's folder after that version ran the commands below, each with `--seed 1`.
Never edit it or write it again with a later version: a test that fails here shows a break.
"""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"

PAIRS = "--ref ref.py --input a,b:0..99"
CHECKED = (
    "--ref ref.py --input a,b:1..50 --validator ordered.py --checker checker.py "
    "--checker-style testlib --samples examples --where 'b >= 9' --time-limit 5"
)
SWEEP = "sweep --ref ref.py --input a,b:0..1e9"
HALF_DONE = f"{SWEEP} right.py imports.py --max 19"

# What followed `stress fuzz`, the replay command that it printed, the verdict and the saved case.
FINDINGS = {
    "folder": (
        "best_run best_run/empty_run.py",
        "stress replay best_run best_run/empty_run.py",
        "WA",
        "corpora/best_run/cf1f2f9e.in",
    ),
    "flags": (
        f"seven.py {PAIRS}",
        "stress replay corpora/ref-c47b62 seven.py",
        "WA",
        "corpora/ref-c47b62/13316410.in",
    ),
    "crash": (
        f"crash.py {PAIRS}",
        "stress replay corpora/ref-c47b62 crash.py",
        "RE",
        "corpora/ref-c47b62/d7c007a0.in",
    ),
    "checker": (
        f"seven.py {CHECKED}",
        "stress replay corpora/ref-19f871 seven.py --where 'b >= 9' --samples examples "
        "--time-limit 5",
        "WA",
        "corpora/ref-19f871/91a8b682.in",
    ),
    "generator": (
        "seven.py --ref ref.py --gen gen.py",
        "stress replay corpora/ref-2d5872 seven.py",
        "WA",
        "corpora/ref-2d5872/13316410.in",
    ),
    "generator alone": (
        "crash.py --gen gen.py",
        "stress replay corpora/gen-505b54 crash.py",
        "RE",
        "corpora/gen-505b54/d7c007a0.in",
    ),
}


@pytest.fixture
def user(shell):
    shutil.copytree(STORED, shell.folder, dirs_exist_ok=True)
    return shell


def assert_is_saved_case(finding, verdict, file):
    answer = (STORED / file).with_suffix(".out")
    assert (finding["verdict"], finding["file"]) == (verdict, file)
    assert finding["input"] == (STORED / file).read_text()
    assert finding["expected"] == (answer.read_text() if answer.exists() else None)


@pytest.mark.parametrize("name", FINDINGS)
def test_the_printed_replay_command_still_shows_the_finding(user, name):
    _, replay, verdict, file = FINDINGS[name]
    run = user(f"{replay} --json")
    assert_is_saved_case(run.finding, verdict, file)
    assert "skipped" not in run.err


@pytest.mark.parametrize("name", FINDINGS)
def test_the_same_search_starts_with_its_saved_case_and_loses_nothing(user, name):
    words, _, verdict, file = FINDINGS[name]
    before = user.files()
    finding = user(f"fuzz {words} --cases 5 --seed 2 --shrink-time 0 --json").finding
    assert finding["source"] == "saved"
    assert_is_saved_case(finding, verdict, file)
    after = user.files()
    assert before.keys() <= after.keys()
    assert all(after[path] == before[path] for path in before if path.endswith((".in", ".out")))


def test_a_mended_solver_passes_every_saved_case(user):
    run = user("replay corpora/ref-c47b62 right.py --json")
    assert (run.status, run.json["cases"], run.json["compared"]) == (0, 2, 2)


def test_a_problem_folder_keeps_its_sample_solvers_and_declared_fault(user):
    run = user("replay best_run --json")
    assert (run.status, run.json["missed"], run.json["cases"]) == (0, [], 2)
    assert run.json["rungs"].keys() == {"kadane.py", "empty_run.py"}
    (finding,) = run.json["findings"]
    assert (finding["solver"], finding["as_declared"]) == ("empty_run.py", True)


def test_a_problem_folder_keeps_its_tolerance_and_where_its_reference_is_trusted(user):
    kadane = (STORED / "best_run/kadane.py").read_text()
    user.write("near.py", kadane.replace("max(a)", "max(a) + 1e-8 + (n > 10)"))
    run = user("fuzz best_run near.py --cases 200 --seed 1 --json")
    assert run.status == 0
    assert 0 < run.json["compared"] < run.json["cases"]


def test_a_finding_that_was_being_shrunk_is_taken_up(user):
    (pending,) = user.folder.glob("corpora/*/*.pending")
    finding = user("fuzz large.py --ref ref.py --input a,b:0..1e18 --cases 1 --json").finding
    assert (finding["input"], finding["source"]) == ("300 0\n", "saved")
    assert not pending.exists()


@pytest.mark.parametrize(
    ("line", "done", "cases"),
    [(HALF_DONE, 150, 20 * 20), ("sweep best_run kadane.py --max 3", 60, 7 + 7**2 + 7**3)],
)
def test_a_half_done_sweep_goes_on_where_it_stopped(user, line, done, cases):
    document = user(f"{line} --json").json
    assert (document["resumed_after"], document["cases"]) == (done, cases)
    assert (document["compared"], document["exhausted"]) == (cases, True)


def test_a_half_done_sweep_starts_anew_if_a_module_has_changed_since(user):
    user.write("adding.py", "def add(a, b):\n    return a + b + (a == b == 1)\n")
    assert user(f"{HALF_DONE} --json").finding["input"] == "1 1\n"


def test_a_finished_sweeps_record_is_still_its_record(user):
    run = user(f"{SWEEP} right.c --max 9 --json")
    assert (run.status, run.json["record"]) == (0, "corpora/ref-97ee9a/sweeps/8030c325.json")
    assert "damaged" not in run.err
    record = json.loads((user.folder / run.json["record"]).read_text())
    old = json.loads((STORED / run.json["record"]).read_text())
    assert record.keys() >= old.keys()
    for key in ("finished", "input", "max", "cases"):
        assert record[key] == old[key]
