"""Rows without a token take work but no text, so they have a bound of their own."""

import math
from itertools import islice

import pytest

from stress.errors import StressError
from stress.generate import largest, sized_case, smaller_cases
from stress.generate.exhaustive.listing import cases_between
from stress.generate.exhaustive.small import Capped, SmallSource
from stress.generate.sampling.sizes import plan_series
from stress.inputs import parse_format
from stress.shrink import shrink

NOTHING = "repeat m: x:1..2"
ROWS = f"n:1..1e18 m:0..0; repeat n {{ {NOTHING} }}"
NESTED = f"n,k:1..1e18 m:0..0; repeat n {{ repeat k {{ {NOTHING} }} }}"
FORMATS = [
    ROWS,
    NESTED,
    "n:1..1e18 m:0..0; repeat n: a[m]:1..2",
    "n:1..1e18 m:0..0; repeat n: s:[ab]{m}",
    "n:1..1e18 m:0..0; repeat n either { a[m]:1..2; b[m]:3..4 }",
]


@pytest.mark.parametrize("text", [*FORMATS, "n:1..1e18; repeat n: s:[ab]{0..0}"])
def test_no_plan_has_too_many(text):
    for ladder in plan_series(parse_format(text)):
        assert math.prod(n or 1 for n in ladder.top.lengths) <= 100_000


def test_nor_has_a_plan_millions_of_rows_that_are_nearly_empty():
    assert largest(parse_format(ROWS.replace("0..0", "0..1")))[0] == (250_000, 1)


def test_the_largest_case_can_be_read_back():
    fmt = parse_format(ROWS)
    case = sized_case(fmt, 1, [10**18, 0], 1)
    assert (case.text, case.tokens, case.cost) == (b"100000 0\n", 2, 100_000)
    assert fmt.parse(case.text.decode(), "case") == case


def test_a_count_that_no_plan_foretells_is_not_drawn():
    fmt = parse_format(f"a:0..3 m:0..0; repeat a * (3 - a) * 400000 {{ {NOTHING} }}")
    cases = [sized_case(fmt, seed, [3, 0], 1) for seed in range(20)]
    assert {case.text for case in cases if case} == {b"3 0\n"}


@pytest.mark.parametrize("text", FORMATS)
def test_the_small_source_counts_them_as_effort(text):
    source = SmallSource(parse_format(text), Capped(2000))
    assert 0 < sum(case.cost for case in source) < 3 * 2000
    assert not source.complete


def test_a_case_with_too_many_is_never_taken_for_invalid():
    fmt = parse_format(f"n:0..3 m:0..0; repeat n^30 {{ {NOTHING} }}")
    source = SmallSource(fmt)
    assert ([case.text for case in source], source.complete) == ([b"0 0\n", b"1 0\n"], False)
    listed = cases_between(fmt)
    assert len(list(islice(listed, 2))) == 2
    with pytest.raises(StressError, match=r"(?s)1,000,000 empty rows.*--max"):
        next(listed)


def test_a_format_in_which_every_case_has_too_many_is_refused():
    with pytest.raises(StressError, match="Lower the least count"):
        parse_format(f"m:0..0; repeat 1e18 {{ {NOTHING} }}")


def test_nested_counts_are_refused_before_their_rows_are_read():
    with pytest.raises(StressError, match="`repeat n` makes over 1,000,000 empty rows"):
        parse_format(NESTED).parse("1000000 1000000 0", "case")


def test_the_limit_is_for_the_whole_case(monkeypatch):
    monkeypatch.setattr("stress.inputs.values.empty_rows.MAX_EMPTY_ROWS", 100)
    fmt = parse_format(f"t:1..9 m:0..0; repeat t {{ n:1..99; repeat n {{ {NOTHING} }} }}")
    assert fmt.parse("2 0\n50\n50", "case").cost == 102
    with pytest.raises(StressError, match="over 100 empty rows"):
        fmt.parse("2 0\n50\n51", "case")


def test_the_shrinker_does_not_take_two_tokens_for_a_small_case():
    fmt, asked = parse_format(ROWS), []

    def question(cases):
        asked.append(sum(case.cost for case in cases[:-1]))
        return next((i for i, case in enumerate(cases) if case.values[0] >= 1600), None)

    assert shrink(fmt, fmt.parse("4000 0", "case"), question).case.text == b"1600 0\n"
    assert max(asked) < 20_000
    assert not smaller_cases(fmt, fmt.parse("4000 0", "case"), 100)[1]


@pytest.mark.parametrize(
    "command",
    [
        "fuzz mine.py --cases 70",
        "sweep mine.py --cases 70",
        pytest.param("gen --cases 70", marks=pytest.mark.matrix),
        pytest.param("report mine.py --time 0", marks=pytest.mark.matrix),
        pytest.param("slowest mine.py --cases 3", marks=pytest.mark.matrix),
    ],
)
def test_each_command_ends(shell, command):
    shell.write("mine.py", "input()")
    run = shell(f"{command} --input '{ROWS}' --seed 1 --json")
    assert (run.status, run.json["cases"] > 0) == (0, True)
