"""What holds for the cases of any format."""

import pickle
import random

from hypothesis import assume

from stress.errors import StressError
from stress.generate import (
    Constants,
    Stream,
    count_cases,
    largest,
    sized_case,
    small_cases,
    smaller_cases,
)
from stress.generate.exhaustive.listing import cases_between
from stress.generate.exhaustive.small import SmallSource
from stress.generate.sampling.sources import PROFILES, Sources
from stress.generate.strategy import block
from stress.inputs import parse_format
from tests.inputs.formats import brute_force, over_seeds, random_format, random_text, tiny_format

CONSTANTS = Constants((7, 1000, 10**9 + 7), ("ab",))


def assert_valid(fmt, cases):
    for case in filter(None, cases):
        assert fmt.make(case.values) == case
        assert fmt.parse(case.text.decode(), "case").values == case.values


def texts(cases):
    return sorted(case.text for case in cases)


@over_seeds(60)
def test_every_sampled_case_is_valid_and_survives_a_round_trip(seed):
    fmt = random_format(seed)
    sources = Sources(fmt, CONSTANTS)
    sources.sampler.source.seed(seed)
    assert_valid(fmt, [sources.ordinary(profile) for profile in [*PROFILES.values()] * 4])
    assert_valid(fmt, [sources.large(number) for number in (0, 2, seed % 24, 30)])
    assert_valid(fmt, [sized_case(fmt, seed, *largest(fmt))])
    assert_valid(fmt, [sized_case(fmt, seed, [3] * len(fmt.dimensions), 2)])


@over_seeds(15)
def test_every_case_from_hypothesis_is_valid(seed):
    fmt = random_format(seed)
    assert_valid(fmt, block(fmt, str(seed), 4))


@over_seeds(8)
def test_a_case_depends_only_on_its_index(seed):
    fmt = random_format(seed)
    whole = list(Stream(fmt, seed, CONSTANTS).cases(0, 200))
    assert_valid(fmt, [case for _, case in whole])
    elsewhere = Stream(pickle.loads(pickle.dumps(fmt)), seed, CONSTANTS)
    for start in (150, 50, 100, 0):
        assert list(elsewhere.cases(start, start + 50)) == whole[start : start + 50]


@over_seeds(20)
def test_a_stream_that_ends_has_given_every_case_once(seed):
    fmt, cases = tiny_format(seed)
    slots = list(Stream(fmt, seed).cases(0, 4000))
    assume(len(slots) < 4000)
    assert texts(case for _, case in slots if case) == texts(cases)


@over_seeds(80)
def test_a_format_is_refused_only_if_it_has_no_case(seed):
    text = random_text(seed, tiny=True)
    values = brute_force(text)
    try:
        fmt = parse_format(text)
    except StressError as error:
        assume("empty rows" not in error.cause)
        assert not values
    else:
        assert texts(case for _, case in cases_between(fmt)) == texts(map(fmt.trust, values))


@over_seeds(60)
def test_a_listing_can_be_cut_anywhere(seed):
    fmt, _ = tiny_format(seed)
    listing = list(cases_between(fmt))
    cut = listing[seed % len(listing)][0]
    halves = [*cases_between(fmt, (), cut), *cases_between(fmt, cut)]
    assert [case for _, case in halves] == [case for _, case in listing]


@over_seeds(80)
def test_the_case_count_is_an_upper_bound_and_exact_when_it_says_so(seed):
    fmt, cases = tiny_format(seed)
    most, exact = count_cases(fmt)
    assert most == len(cases) if exact else most >= len(cases)


@over_seeds(60)
def test_the_small_source_lists_each_case_once(seed):
    fmt, cases = tiny_format(seed)
    source = SmallSource(fmt)
    listed = texts(source)
    assume(source.complete)
    assert listed == texts(cases) == texts(small_cases(fmt))


@over_seeds(80)
def test_a_complete_list_of_smaller_cases_misses_none(seed):
    fmt, cases = tiny_format(seed)
    for position in random.Random(seed).choices(range(min(len(cases), 150)), k=3):
        smaller, complete = smaller_cases(fmt, cases[position], 100)
        assert set(smaller) <= set(cases[:position])
        assert not complete or smaller == cases[:position]
