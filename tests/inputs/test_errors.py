"""Whatever is wrong with a format or a case, the error has a place, a cause and a remedy."""

import random
import re
from contextlib import suppress

import pytest

from stress.errors import StressError
from stress.generate import sized_case
from stress.inputs import parse_format, read_text
from tests.inputs.formats import over_seeds, random_format, random_text

# A format, what the carets point at, part of the cause, and part of the remedy.
MISTAKES = [
    ("n:1..9; a[N]:1..9", "N", "unknown name `N`", "Did you mean `n`?"),
    ("a[size]:1..9", "size", "unknown name", "an earlier field"),
    ("n:1..9; p[n]:1..i", "i", "unknown name `i`", "p[i in 2..n]:1..i-1"),
    ("q:1..9; repeat q: k:1..size", "size", "unknown name", "use --gen"),
    ("n:1..9; k:1..sum(n)", "n", "not an array of numbers", "Give `sum` an array"),
    ("a[2]:0.1..0.9; k:0..xor(a)", "a", "holds decimals", "whole numbers"),
    ("a[2]:1..9; where sum(a) > 18", "sum(a) > 18", "no input satisfies", "Loosen"),
    ("s:[)(]{2} balanced", "balanced", "does not suit", "opening bracket before"),
    ("s:[ab]{2} prime", "prime", "does not suit", "whole numbers"),
    ("x:1..9 each 2", "each 2", "does not suit", "an array"),
    ("n,m:1..9; repeat n: a[m]:0..9 symmetric", "symmetric", "does not suit", "a square"),
    ('repeat 2: s:[ab]{2} diagonal "xy"', '"xy"', "not a letter", "one letter"),
    ("s:[a-z ]{1..9} k:1..9", "s:[a-z ]{1..9}", "may hold spaces", "end its line"),
    ('repeat 2: x:1..9; count x "10" = 1', '"10"', "never holds", "in its range"),
    ("s:[ab]{2}; count s [A-Z] = 1", "[A-Z]", "never holds", "a b"),
    ("a[4]:1..9; where a[2*i] = 1", "a[2*i] = 1", "how far `i` goes", "a[i+1]"),
    ("repeat 2: x,y:1..9; where y not in x", "x", "only one value", "earlier repetition"),
    ("repeat 2: x:1..9; k:1..9; where x < k", "x < k", "comes after", "earlier ones"),
    ("s:[ab]{2}; a[2]:1..9; where a slice of s", "a", "cannot be a slice", "two strings"),
    ("repeat 2: x:1..9; y:1..x", "x", "only inside its own repetition", "Use names"),
    ("n:9..1", "n:9..1", "is empty: 9..1", "lower bound first"),
    ("n:2..2 odd", "n:2..2 odd", "is empty", "leave room"),
    ("n:1..9; where n > 9", "n > 9", "no input satisfies", "Loosen it"),
    ("n:5..9; a[n]:1..3 distinct", "a[n]:1..3 distinct", "no input satisfies", "widen"),
    ("t:5..9; repeat t: n:1..9; sum n <= 4", "sum n <= 4", "no input satisfies", "Loosen"),
    ("n:1..9 n:1..9", "n:1..9", "defined twice", "Rename"),
    ("n:1..9 distinct", "n:1..9 distinct", "describes an array", "n[n]"),
    ("n:1..9; sum n <= 5", "sum n <= 5", "nothing here is repeated", "`where`"),
    ("n:1..9; where n", "n", "a condition is needed", "Compare it"),
    ("n:1..sqrt(9)", "sqrt(", "cannot call `sqrt`", "min(a, b)"),
    ("n:1..9/0", "9/0", "has no value", "divide by zero"),
    ("a[2]:1..9; k:1..a", "a", "is an array", "a[1]"),
    ("s:[z-a]{2}", "[z-a]", "not a usable range", "lower letter first"),
    ('s:[ab]{2}; count s "c" = 1', '"c"', "never holds", "a b"),
    ("repeat 1..9: x:1..9", "repeat 1..9", "where these lines end", "until"),
    ("repeat 1..9 until eof: x:1..9; y:1", "repeat 1..9 until eof", "more input", "last line"),
    ("n 1..9", "1", "unexpected `1`", "`:`"),
    ("n:1..", " ", "ends too early", "A number"),
    ("n:1..min(100,000)", "100,000", "one number or several", "without commas"),
    ("n:1..9 k:1..min(n, 2,500)", "2,500", "one number or several", "without commas"),
    ("n:1..9 k:1..min(2,500, n)", "2,500", "one number or several", "without commas"),
    ("n:1..9^9^9", "9^9^9", "more than 1000 digits", "as a string"),
    ("n:1..1e999999", "1e999999", "more than 1000 digits", "as a string"),
    ("a[1e9]:1..9", "a[1e9]:1..9", "larger than 64 MB", "Lower"),
]


def refusal(work, *arguments):
    with pytest.raises(StressError) as caught:
        work(*arguments)
    assert caught.value.remedy
    return caught.value


@pytest.mark.parametrize(("text", "culprit", "cause", "remedy"), MISTAKES)
def test_a_mistake_is_pointed_at(text, culprit, cause, remedy):
    error = refusal(parse_format, text)
    line, carets = error.detail.split("\n")
    assert (line + " ")[carets.index("^") : len(carets)] == culprit
    assert error.place == f"--input:1:{carets.index('^') - 1}"
    assert cause in error.cause
    assert remedy in error.remedy


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no fields"),
        ("n:1..9" + " " * 65536, "longer than 64 KB"),
        ("repeat 1: " * 17 + "x:1", "nested more than 16 deep"),
        ("repeat 1: " * 6000 + "x:1", "nested more than 16 deep"),
        ("n:1.." + "-" * 60_000 + "1", "operations deep"),
        ("n:1..9; where " + "+".join(["n"] * 9000) + " > 1", "operations deep"),
        ("n:1.." + "9" * 5000, "more than 1000 digits"),
        ("n:1..1e9 k:1..n^n^n", "more than 1000 digits"),
    ],
    ids=lambda text: text[:20],
)
def test_a_format_past_a_limit_is_refused(text, cause):
    assert cause in refusal(parse_format, text).cause


def test_sixteen_levels_are_allowed():
    assert parse_format("repeat 1: " * 16 + "x:7").parse("7", "case").text == b"7\n"


def test_an_error_names_the_line_of_the_file():
    assert refusal(parse_format, "n:1..9\n\nrepeat n:\n  x:1..m", "in.fmt").place == "in.fmt:4:8"
    assert refusal(parse_format("n:1..9").where, "k < 3").place == "--where:1:1"


def test_a_sample_that_does_not_fit_is_shown_at_its_line():
    rows = ["1 2"] * 40
    rows[29] = "1 10"
    fmt = parse_format("n:1..99; repeat n: x,y:1..9")
    error = refusal(fmt.parse, "\n".join(["40", *rows]), "1.in")
    assert (error.place, error.detail) == ("1.in:31", "  1 10")
    assert error.cause == "`y` is 10, outside 1..9"


def test_a_count_that_promises_too_much_is_refused_without_the_work():
    fmt = parse_format("n:0..1e18; repeat n: a[0]:1..9")
    assert "too short" in refusal(fmt.parse, str(10**18), "case").cause


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.in").open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    assert "larger than 64 MB" in refusal(read_text, tmp_path / "huge.in").cause


def test_a_file_that_is_not_text_is_refused_at_its_line(tmp_path):
    (tmp_path / "case.in").write_bytes(b"1\n\xff\n")
    assert refusal(read_text, tmp_path / "case.in").place.endswith("case.in:2")


_STRAYS = [
    *"\n\t\0 ;:,.#\"'“\\|^-−*/%()[]{}=<0é²٣\udc80",
    *("\n  ", "..", "1e9", "0.5", "1,000", "9" * 5000, "v0", "v1", '"a"', "[a]", "(a|b)", "len("),
    *(" repeat ", " either ", " until ", " where ", " sum ", " count ", " tree ", " perm", " not "),
]


def damaged(text, source):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(source.randint(1, 3)):
        start = source.randrange(len(pieces) + 1)
        new = [source.choice(source.choice((_STRAYS, pieces or _STRAYS)))]
        pieces[start : start + source.randrange(3)] = new * source.randrange(2)
    return "".join(pieces)


@over_seeds(100)
def test_any_text_is_a_format_or_an_error(seed):
    source = random.Random(seed)
    for _ in range(10):
        with suppress(StressError):
            assert parse_format(damaged(random_text(seed), source)).root.parts


@over_seeds(60)
def test_any_text_is_a_valid_case_or_an_error(seed):
    fmt, source = random_format(seed), random.Random(seed)
    case = sized_case(fmt, seed, [source.choice((2, 12))] * len(fmt.dimensions), 9)
    for _ in range(20):
        with suppress(StressError):
            read = fmt.parse(damaged(case.text.decode() if case else "", source), "case")
            assert fmt.make(read.values) == read
