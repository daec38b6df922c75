"""Positions, aggregates, brackets and the like are generated, listed, edited and shrunk."""

import random
from itertools import islice

import pytest

from stress.edit import Mutator, Parent
from stress.errors import StressError
from stress.generate import Packer, Sources, count_cases, largest, small_cases, smaller_cases
from stress.generate.exhaustive.listing import cases_between
from stress.generate.exhaustive.small import Capped, SmallSource
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.profiles import FULL_SIZE
from stress.generate.sampling.sources import PROFILES
from stress.generate.strategy import block
from stress.inputs import Case, parse_format
from stress.shrink import shrink
from tests.generate.constraints import FORMS, depth, lines_of
from tests.shrink.classics import asking

every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
_FIRST_OF_THEIR_KIND = (
    *("parents", "earlier rows", "given sum", "brackets", "each twice", "one such query"),
    *("one capital", "results", "absent", "slices", "near neighbours", "text"),
)
each_kind = pytest.mark.parametrize(
    "form",
    [
        pytest.param(
            form, id=name, marks=() if name in _FIRST_OF_THEIR_KIND else pytest.mark.matrix
        )
        for name, form in FORMS.items()
    ],
)


def assert_valid(form, fmt, cases):
    for case in cases:
        assert form.valid(lines_of(case)), case
        assert fmt.parse(case.text.decode(), "case").values == case.values


def random_cases(fmt, seed, rounds):
    sources = Sources(fmt)
    sources.sampler.source.seed(seed)
    return [sources.ordinary(profile) for profile in [*PROFILES.values()] * rounds]


@every_form
def test_random_cases_and_their_mutants_are_valid(form):
    fmt = form.at(30, 10**6)
    cases = random_cases(fmt, 1, 5)
    assert None not in cases
    mutator, parents = Mutator(fmt, Dice(random.Random(1)), ()), [Parent(fmt, c) for c in cases]
    mutants = set(filter(None, map(mutator.mutant, parents, parents[::-1]))) - set(cases)
    assert len(mutants) >= 4
    assert_valid(form, fmt, [*cases, *mutants, *islice(small_cases(fmt), 10)])


@every_form
def test_every_shape_reaches_full_size(form):
    fmt = form.at(40, 10**6)
    sources = Sources(fmt)
    cases = [sources.planned(profile, sources.tops[0]) for profile in FULL_SIZE]
    assert_valid(form, fmt, cases)
    assert max(largest(fmt)[0]) >= 37
    assert sum(max(case.lengths) >= 37 for case in cases) >= len(cases) - 1


@pytest.mark.matrix
@every_form
def test_the_costly_sources_give_valid_cases(form):
    fmt = form.at(100, 10**6)
    sources, packer = Sources(fmt), Packer(fmt)
    cases = [*map(sources.large, range(40)), *(packer.case(0, number) for number in range(2))]
    assert_valid(form, fmt, [*filter(None, cases), *block(fmt, "0", 10)])


@each_kind
def test_exactly_the_valid_cases_are_read_and_listed(form):
    fmt, valid = form.at(*form.tiny), []
    for _, loose in cases_between(form.at(*form.tiny, loose=True)):
        text = loose.text.replace(b"_", b" ")
        try:
            case = fmt.parse(text.decode(), "case")
        except StressError:
            case = Case.raw(b"")
        assert (case.text == text) == form.valid(lines_of(Case.raw(text))), text
        valid += [case] * (case.text == text)
    valid.sort(key=lambda case: case.rank)
    small = SmallSource(fmt)
    for listed in (small, [case for _, case in cases_between(fmt)]):
        assert sorted(listed, key=lambda case: case.rank) == valid
    assert small.complete
    most, exact = count_cases(fmt)
    assert most == len(valid) if exact else most >= len(valid)
    for place in (len(valid) // 3, len(valid) - 1):
        assert smaller_cases(fmt, valid[place], 2000) == (valid[:place], True)


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.matrix) for s in (1, 2))])
@each_kind
def test_a_failure_shrinks_to_the_smallest(form, seed):
    def fails(case):
        lines = lines_of(case)
        assert form.valid(lines), case
        return bool(form.fails(lines))

    fmt = form.at(30, 10**6)
    start = max(filter(fails, random_cases(fmt, seed, 15)), key=lambda case: case.rank)
    shrunk = shrink(fmt, start, asking(fails)).case
    assert shrunk.text.decode().strip().replace("\n", "/") == form.smallest


@pytest.mark.parametrize("name", ["parents", "parents in rows"])
def test_parents_have_the_shapes_of_trees(name):
    sources = Sources(FORMS[name].at(201, 9))
    cases = [lines_of(sources.planned(profile, sources.tops[0])) for profile in FULL_SIZE]
    trees = [lines[1] if name == "parents" else [p for _, p in lines[1:]] for lines in cases]
    assert {200, 1, 101, 7} <= set(map(depth, trees))  # a path, a star, a broom, a binary tree


def test_parents_are_counted_exactly():
    assert count_cases(FORMS["parents"].at(6, 0)) == (1 + 2 + 6 + 24 + 120, True)


@pytest.mark.parametrize("letter", ".z")
@pytest.mark.parametrize("chooser", [lambda: None, lambda: Capped(1000)], ids=["search", "shrink"])
def test_the_small_source_reaches_a_late_letter_that_a_rule_needs(letter, chooser):
    rules = f'count s "{letter}" >= 1; where s[len(s)] != "{letter}"'
    source = SmallSource(parse_format(f"s:[a-z.]{{2..100}}; {rules}"), chooser())
    assert next(iter(source)).text.decode() == f"{letter}a\n"
