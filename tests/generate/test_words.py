"""Letters and words from the programs' text, in strings, lists of words and grids."""

import re
from itertools import islice

import pytest

from stress.generate import Constants, Stream, constants_in, small_cases
from stress.generate.exhaustive.small import SmallSource
from stress.generate.sampling.profiles import CONSTANT, RANDOM
from stress.generate.sampling.sources import Sources
from stress.inputs import parse_format

STRING = "n:1..2e5; s:[a-z]{n}"
GRID = "h,w:5..100; repeat h: s:[a-z]{w}"


def drawn(text, words, count, profile=CONSTANT):
    """The last field of some ordinary cases."""
    sources = Sources(parse_format(text), Constants(words=words))
    return [sources.ordinary(profile).values[-1] for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("a.py", "d = {'L': 1, \"R\": 2}  # 'no'\nif c == b'#': pass", "L R #"),
        ("a.py", "'''a note'''\nfor w in 'red green'.split(): print(w, end='\\n')", "red green"),
        ("a.py", "re.match('(ab|c)+', s)", "(ab|c)+ ab c"),
        ("a.cpp", "if (c == '\\\\' || c == '\\'' || n > 1'000'000) t = \"ARC\";", "\\ ' ARC"),
    ],
)
def test_letters_and_words_are_read_from_the_text(name, code, words):
    assert constants_in([(name, code.encode())]).words == tuple(words.split())


def test_strings_often_keep_to_the_named_letters_with_or_without_a_stranger():
    used = [set(s) for s in drawn(STRING, ("o", "x", "Yes"), 200, RANDOM) if len(s) > 5]
    assert sum(letters == set("ox") for letters in used) > len(used) / 10
    assert sum(letters > set("ox") and len(letters) == 3 for letters in used) > len(used) / 20
    assert any(len(letters) > 15 for letters in used)


def test_a_word_is_planted_with_its_near_misses():
    strings = set(drawn(STRING, ("fox",), 1500))
    assert {"fox", "foxfox", "fofox", "fofoxx", "ffoxx", "fo", "ox", "xof"} <= strings
    assert any(re.search("ffooxx", s) for s in strings)
    assert any(re.fullmatch("fo[^x]", s) for s in strings)


@pytest.mark.parametrize("words", [("ARC",), ("A", "R", "C")])
def test_nested_words_follow_each_other(words):
    strings = drawn("n:3..2e5; s:[ARC]{n}", words, 2000)
    assert any("AAARCCCAAARCCC" in s for s in strings)


def test_a_word_is_a_whole_item_of_a_list():
    lists = drawn("n:1..100; w[n]:[a-z]{1..50}", ("and", "that", "you"), 60)
    assert {"and", "that", "you"} <= {word for words in lists for word in words}


def test_a_word_runs_through_a_grid_in_every_direction():
    found = set()
    for rows in drawn("h,w:5..8; repeat h: s:[a-z]{w}", ("snuke",), 400):
        cells = {(y, x): c for y, (row,) in enumerate(rows) for x, c in enumerate(row)}
        for y, x in (cell for cell in cells if cells[cell] == "s"):
            for dy, dx in ((dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)):
                if [cells.get((y + i * dy, x + i * dx)) for i in range(5)] == list("snuke"):
                    found.add((dy, dx))
    assert len(found) == 8


def test_a_word_winds_from_corner_to_corner():
    def crossed(rows):
        reached = {(-1, 0)}
        for y, (row,) in enumerate(rows):
            for x, letter in enumerate(row):
                if letter == "snuke"[(y + x) % 5] and {(y - 1, x), (y, x - 1)} & reached:
                    reached.add((y, x))
        return (y, x) in reached

    assert any(map(crossed, drawn(GRID, ("snuke",), 100)))


def test_the_smallest_cases_reach_each_run_and_the_named_letters():
    def first(text, *words):
        cases = islice(SmallSource(parse_format(text), words=words), 4)
        return "".join(case.values[0] for case in cases)

    assert first("c:[a-z?]") == "a?bc"
    assert first("c:[A-Za-z_.]") == "Aa_."
    assert first("c:[a-z]", "x", "o") == "aobx"
    assert len(list(small_cases(parse_format("c:[A-Za-z_.]")))) == 54


def test_the_odd_letter_of_a_class_meets_itself_early():
    def fails(case):
        pairs = set(zip(*case.values[1:], strict=True))
        return ("?", "?") in pairs and any(a != b and "?" not in (a, b) for a, b in pairs)

    def found_after(seed):
        stream = Stream(parse_format("n:1..1000; s:[a-z?]{n}; t:[a-z?]{n}"), seed)
        cases = (case for _, case in stream.cases(0, 60) if case)
        return next((number for number, case in enumerate(cases) if fails(case)), 60)

    assert sorted(map(found_after, range(9)))[4] < 40
