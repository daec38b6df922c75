import pytest

from stress.judge import TokenComparison, first_difference, suggest_flag
from stress.text import locate

EXACT, LOOSE = TokenComparison(), TokenComparison(float_tol=1e-6)


@pytest.mark.parametrize(
    ("comparison", "actual", "expected", "same"),
    [
        (EXACT, b"1  2 \r\n3", b"1 2\n3\n", True),
        (EXACT, b"12", b"1 2", False),
        (EXACT, b"1 2 3", b"1 2", False),
        (EXACT, b"1.0", b"1", False),
        (EXACT, b"yes", b"YES", False),
        (TokenComparison(ignore_case=True), b"yes \xff", b"YES \xff", True),
        (LOOSE, b"0.500001", b"0.5", True),
        (LOOSE, b"0.500002", b"0.5", False),
        (LOOSE, b"1000000.9", b"1e6", True),
        (LOOSE, b"1000001.1", b"1e6", False),
        (LOOSE, b"-0.000", b"0", True),
        (LOOSE, b"nan", b"1.0", False),
        (LOOSE, b"5", b"1e999", False),
        (LOOSE, b"1_0", b"10", False),
    ],
)
def test_outputs_are_compared_token_by_token(comparison, actual, expected, same):
    assert comparison.matches(actual, expected) is same


def test_the_first_difference_allows_for_the_tolerance():
    assert first_difference(LOOSE, b"1.0000001 2 4", b"1 2 3") == 2
    assert first_difference(EXACT, b"1 2", b"1 2 3") == 2


@pytest.mark.parametrize(
    ("actual", "expected", "flag"),
    [
        (b"Yes", b"YES", "--ignore-case"),
        (b"2 1", b"1 2", None),
        (b"1000000001", b"1000000000", None),
        (b"0.5", b"0.7", None),
    ],
)
def test_a_near_miss_suggests_a_flag(actual, expected, flag):
    advice = suggest_flag(EXACT, actual, expected)
    assert advice is None if flag is None else flag in advice


@pytest.mark.parametrize("place", [0, 12_773, 12_774, 12_775, 39_999])
@pytest.mark.parametrize("gap", [b"\n", b" \r\n"])
def test_long_outputs_are_compared_across_the_pieces_that_they_are_cut_into(place, gap):
    tokens = [str(number).encode() for number in range(40_000)]
    expected = b"\n".join(tokens)
    assert EXACT.matches(gap.join(tokens), expected)
    tokens[place] += b"0"
    actual = gap.join(tokens)
    assert not EXACT.matches(actual, expected)
    assert first_difference(EXACT, actual, expected) == place
    spot = locate(actual.decode(), place)
    assert (spot.token, spot.line, spot.place) == (f"{place}0", place, 0)
