"""Steering invents nothing: a coincidence is a question, and generators stay in step."""

import pytest

from stress.campaign.inputs.luck import Luck
from stress.run.draws import FRACTION, RAND_MAX, Draw
from tests.shell import every_third

QUICK = "--cases 400 --seed 1 -j 1 --json"
matrix = pytest.mark.matrix


def draws(high, *values, low=1):
    return [Draw(7, low, high, value) for value in values]


@pytest.mark.parametrize(
    ("tape", "needed"),
    [
        (draws(10**18, 5, 5), True),
        (draws(10**18, 1, 2, 10**18), False),
        (draws(10**6, 1, 1, 500_000, 900_000), True),
        (draws(10**9, 0, low=-(10**9)), True),
        (draws(100, 5, 5), False),
        (draws(10**4, 5, 5, 5), True),
        (draws(9, *[1] * 20), True),
        (draws(10**9, 5) + draws(10**12, 5), True),
        (draws(10**9, 1) + draws(10**12, 1), False),
        (draws(FRACTION, 0, low=0), True),
        (draws(RAND_MAX, RAND_MAX, low=0), True),
        (draws(RAND_MAX, 0, low=0), False),
    ],
)
def test_what_counts_as_a_coincidence(tape, needed):
    luck = Luck(has_rand=True)
    assert luck.is_needed(b"", tape, strictly=True) is needed
    if tape[0].high > 9:
        assert not luck.is_needed(b"", luck.spread(tape), strictly=False)


def test_what_the_script_s_own_runs_have_is_no_coincidence():
    luck = Luck().after(b"", draws(10**9, 8, 3, 8))
    assert not luck.is_needed(b"", draws(10**9, 1, 1), strictly=False)
    assert luck.is_needed(b"", draws(10**12, 1, 1), strictly=False)
    assert luck.is_needed(b"aaaaaaaaaa aaaaaaaaaa", [], strictly=False)


def script(shell, items):
    lines = ["from random import *", "n = randint(1, 8)", f"a = {items}", "print(n)", "print(*a)"]
    shell.write("gen.py", "\n".join(lines))
    shell.array_solver("ref.py", "print(n)")
    return f"fuzz mine.py --ref ref.py --gen gen.py {QUICK}"


WIDE = "[randint(1, 10**15) for _ in range(n)]"
RANKS = "[sorted(k).index(x) for k in [[random() for _ in range(n)]] for x in k]"


@pytest.mark.parametrize("items", every_third([WIDE, RANKS]))
def test_equal_values_that_chance_would_not_give_are_a_question(shell, items):
    shell.array_solver("mine.py", "print(len(set(a)))")
    question = shell(script(shell, items)).question
    count, first, second = question["input"].split()
    assert (question["doubt"], count, first) == ("input", "2", second)
    assert shell(question["replay"]).status == 3
    assert shell(question["settle"]).status == 1


def test_a_format_vouches_for_a_coincidence(shell):
    shell.array_solver("mine.py", "print(len(set(a)))")
    finding = shell(f"{script(shell, WIDE)} --input 'n:1..8; a[n]:1..1e15'").finding
    assert finding["input"] == "2\n1 1\n"


@pytest.mark.parametrize("items", [WIDE, pytest.param(RANKS, marks=matrix)])
def test_shrinking_adds_no_coincidence(shell, items):
    shell.array_solver("mine.py", "print(min(n, 3))")
    count, *values = shell(script(shell, items)).finding["input"].split()
    assert (count, len(set(values))) == ("4", 4)
    assert max(map(int, values)) <= 4


def test_the_ends_of_the_script_s_own_range_are_certain(shell):
    shell.array_solver("mine.py", "print(n + (sum(a) > 2 * 10**15 - 9 and n == 2))")
    assert shell(script(shell, WIDE) + " --cases 3000").finding["input"].startswith("2\n")


def test_a_real_fault_is_still_found_after_a_coincidence(shell):
    shell.array_solver("mine.py", "print(len(set(a)) + (n == 7 and a[0] == 10**15))")
    finding = shell(script(shell, WIDE) + " --cases 3000").finding
    assert len(set(finding["input"].split()[1:])) == 7


def c_script(shell, body):
    head = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n"
    shell.write("gen.c", f"{head}{body}\n}}\n")
    return f"fuzz mine.py --ref ref.py --gen gen.c {QUICK}"


def test_a_remainder_of_rand_repeats_freely_and_its_top_is_a_question(shell):
    shell.write("ref.py", "print(0)")
    shell.write("mine.py", "a, b, c = map(int, input().split())\nprint(int(a == b))\nassert c < 9")
    line = c_script(
        shell,
        'for (int i = 0; i < 2; i++) printf("%d ", rand() % 100);\n'
        'printf("%d\\n", (int)(1.0 * rand() / RAND_MAX * 9));',
    )
    run = shell(f"{line} --keep-going --cases 3000")
    assert (run.finding["verdict"], run.finding["input"]) == ("WA", "0 0 0\n")
    assert [(q["verdict"], q["input"]) for q in run.json["unjudged"]] == [("RE", "0 0 9\n")]


@pytest.mark.parametrize(
    "lines",
    [
        "a, b = Random(5), Random(5)\nprint(a.randint(1, 99), b.randint(1, 99))",
        "s = getstate(); x = sample(range(99), 1); setstate(s)\nprint(*x, *sample(range(99), 1))",
        pytest.param("seed(9); x = random(); seed(9)\nprint(x, random())", marks=matrix),
        pytest.param(
            "import copy; a = Random(); b = copy.deepcopy(a)\nprint(a.random(), b.random())",
            marks=matrix,
        ),
    ],
)
def test_generators_that_are_seeded_alike_stay_in_step(shell, lines):
    shell.write("gen.py", f"from random import *\n{lines}")
    shell.write("ref.py", "print(input().split()[0])")
    shell.write("mine.py", "print(input().split()[1])")
    run = shell(f"fuzz mine.py --ref ref.py --gen gen.py {QUICK}")
    assert (run.status, run.json["warnings"]) == (0, [])


def test_rand_repeats_itself_after_the_same_seed_and_only_then(shell):
    shell.write("ref.py", "print(True)")
    shell.write("mine.py", "a, b, c = input().split()\nprint(a == b != c)")
    line = c_script(
        shell, 'for (int i = 0; i < 3; i++) { srand(5 + i / 2); printf("%d ", rand()); }'
    )
    assert shell(line).status == 0


def test_a_script_that_takes_its_size_from_its_seed_meets_the_seeds_in_order(shell):
    shell.write(
        "gen.py",
        "import random, sys\nprint(n := int(sys.argv[1]) + 1)\n"
        "print(*random.choices(range(1, 9), k=n))",
    )
    shell.array_solver("ref.py", "print(n)")
    shell.array_solver("mine.py", "print(n + (n == 71))")
    assert shell(f"fuzz mine.py --ref ref.py --gen gen.py {QUICK}").finding["input"][:3] == "71\n"


def test_a_script_whose_size_is_its_seed_is_not_given_zero(shell):
    shell.write("gen.py", "import sys\nprint(n := int(sys.argv[1]))\nprint(*range(n))")
    shell.array_solver("ref.py", "print(n - 1)")
    shell.array_solver("mine.py", "print(max(a))")
    assert shell("fuzz mine.py --ref ref.py --gen gen.py --cases 50").status == 0


def test_a_generator_that_writes_the_input_file_is_read_from_there(shell):
    shell.write("gen.py", "import random\nprint(random.randint(1, 99), file=open('t.in', 'w'))")
    shell.write("ref.py", "print(int(input()))")
    shell.write("mine.py", "print(int(open('t.in').read()) % 50, file=open('t.out', 'w'))")
    finding = shell(f"fuzz mine.py --ref ref.py --gen gen.py --io t.in t.out {QUICK}").finding
    assert int(finding["input"]) >= 50


POINTS = "[randint(-10**9, 10**9) for _ in range(2 * n)]"
IN_LINE = "n > 2 and (a[2] - a[0]) * (a[5] - a[1]) == (a[4] - a[0]) * (a[3] - a[1])"


@pytest.mark.parametrize("slip", [IN_LINE, pytest.param("0 in a", marks=matrix)])
def test_related_values_and_a_zero_are_coincidences_too(shell, slip):
    shell.array_solver("mine.py", f"print(n + ({slip}))")
    assert shell(script(shell, POINTS)).question["doubt"] == "input"


@pytest.mark.matrix
def test_small_values_bring_in_no_failure_of_their_own(shell):
    shell.array_solver("mine.py", f"print(n + (n > 5 or {IN_LINE}))")
    run = shell(script(shell, POINTS))
    assert run.finding["input"].startswith("6\n")
