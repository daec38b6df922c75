import contextlib
import io
import subprocess
import sys

import pytest

from tests.generators.styles import ARRAY, SEEDED, STYLES, TESTLIB
from tests.shell import every_third

matrix = pytest.mark.matrix


def write_style(shell, style):
    suffix = (
        "py" if "#include" not in style.generator else "cpp" if "rnd" in style.generator else "c"
    )
    shell.write("testlib.h", TESTLIB)
    shell.write(f"gen.{suffix}", style.generator)
    shell.write("ref.py", f"{style.reading}print({style.right})")
    shell.write("mine.py", f"{style.reading}print({style.wrong})")
    return f"mine.py --ref ref.py --gen gen.{suffix}"


def is_valid(style, text, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(text))
    with contextlib.suppress(ValueError):
        exec(style.reading, names := {})
        return eval(style.valid, names)
    return False


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=matrix) for seed in (2, 3, 4))])
@pytest.mark.parametrize("name", every_third(STYLES))
def test_a_generators_case_shrinks_to_the_smallest_that_it_can_print(
    shell, name, seed, monkeypatch
):
    style = STYLES[name]
    flags = f"--seed {seed} --cases 2000 --shrink-time 120 -j 1 --json"
    run = shell(f"fuzz {write_style(shell, style)} {flags}")
    finding = run.question if "equal values needed" in name else run.finding
    assert is_valid(style, finding["input"], monkeypatch)
    assert len(finding["input"].split()) == style.tokens
    assert finding["input"] == (style.smallest or finding["input"])
    assert (finding["original"], finding["proven_smallest"]) == (None, False)


def test_a_loose_format_does_not_lead_the_shrinker_to_an_invalid_input(shell):
    style = STYLES["stateful queries"]
    loose = "q:1..50; repeat q either { op:1 x:1..50; op:2 x:1..50; op:3 }"
    finding = shell(f"fuzz {write_style(shell, style)} --input '{loose}' --seed 5 --json").finding
    assert (finding["input"], finding["original"]) == (style.smallest, None)


def test_what_only_a_format_has_shrunk_is_said_to_be_doubtful(shell):
    shell.write("gen.py", "print(3)\nprint(10, 20, 30)")
    shell.write("ref.py", ARRAY + "print(sum(a))")
    shell.write("mine.py", ARRAY + "print(a[0])")
    line = "fuzz mine.py --ref ref.py --gen gen.py --input 'n:1..9; a[n]:1..99'"
    finding = shell(f"{line} --json --corpus one").finding
    assert (finding["input"], finding["original"]) == ("2\n1 1\n", "3\n10 20 30\n")
    assert (shell.folder / finding["file"]).read_text() == finding["original"]
    assert not finding["proven_smallest"]
    out = shell(line).out
    assert ("may allow more" in out, "10 20 30" in out, "smallest" in out) == (True, True, False)


def test_a_seed_gives_the_case_that_the_script_prints_by_itself(shell):
    script = shell.write(
        "gen.py",
        SEEDED
        + "from random import *\n"
        + "a = [randint(-5, 10**20), randrange(7), randrange(3, 99, 4), getrandbits(70)]\n"
        + "a += sample(range(10**6), 3) + sample(a, 3) + choices(a, k=2)\n"
        + "a += choices(a, range(12))\nshuffle(a)\n"
        + "print(*a, choice(a), random(), uniform(1, 2), gauss(), Random(sys.argv[1]).random())",
    )
    inputs = shell("gen --gen gen.py --cases 200 --json").json["inputs"]
    for seed in "012":
        assert subprocess.check_output([sys.executable, script, seed], text=True) in inputs


def test_a_script_that_fails_only_when_steered_is_not_called_broken(shell):
    waits = "while random.randint(1, 10**9) == 1: pass\n"
    shell.write("gen.py", SEEDED + waits + "x = random.randint(0, 10**9)\nprint(1 // x + x)")
    shell.write("ref.py", "print(input())")
    shell.write("mine.py", "print(int(input()))")
    run = shell("fuzz mine.py --ref ref.py --gen gen.py --cases 500 --json")
    assert (run.status, run.json["cases"], run.json["warnings"]) == (0, 500, [])


def test_running_state_is_kept_by_a_short_generator(shell):
    """Each query appends a number, or asks for the k-th from the end, which must exist."""
    generator = """
        import random
        q, length = random.randint(1, 100), 0
        print(q)
        for _ in range(q):
            asks = length and random.random() < 0.5
            print(*((2, random.randint(1, length)) if asks else (1, random.randint(1, 10**9))))
            length += not asks
    """
    solver = """
        a = []
        for _ in range(int(input())):
            op, x = map(int, input().split())
            a.append(x) if op == 1 else print(a[-x])
    """
    shell.write("gen.py", generator)
    shell.write("ref.py", solver)
    shell.write("mine.py", solver.replace("a[-x]", "a[x - 1]"))
    finding = shell("fuzz mine.py --ref ref.py --gen gen.py --seed 1 --json").finding
    assert finding["input"] == "3\n1 1\n1 2\n2 1\n"
