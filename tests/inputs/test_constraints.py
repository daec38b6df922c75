"""Reading inputs under positions, aggregates and the like, and formats that use their words."""

import pytest

from stress.errors import StressError
from stress.generate import small_cases
from stress.generate.exhaustive.listing import cases_between
from stress.inputs import parse_format
from stress.inputs.tree.primes import is_prime

MATRIX = "repeat 2: a[2]:1..9 symmetric diagonal 0"
MOVES = "n:1..2e5; repeat i in 1..n: t:1..1e9 k:0..i-1 a[k]:1..i-1 distinct; sum k <= 2e5"
CAKE = """
w,h:3..1e9; n:1..2e5; repeat n: p:1..w-1 q:1..h-1; distinct(p,q)
A:1..2e5; a[A]:1..w-1 increasing; B:1..2e5; b[B]:1..h-1 increasing
where p not in a and q not in b
"""
SLICES = """
n:1..2e5; a[n]:1..n; p:1..n; x[p]:1..n; q:1..n; y[q]:1..n
where x slice of a and y slice of a
"""
GAME = "t:1..1000; repeat t { n:2..1000 k:0..n; p[i in 2..n]:1..i-1; a[n]:-1..n }; sum n <= 2000"
POINTS = "/".join(["20", *["1"] * 18])

# A format, a valid input, an invalid one, and the cause. `/` ends a line.
INPUTS = [
    (MOVES, "3/4 0/2 1 1/9 2 2 1", "3/4 0/2 1 2/9 0", "`a` is 2, not 1"),
    (GAME, "1/3 0/1 2/-1 0 3", "1/3 0/1 3/-1 0 3", "`p` is 3, outside 1..2"),
    (CAKE, "5 4/1/2 2/2/1 4/1/3", "5 4/1/2 3/2/1 4/1/3", "`q not in b` does not hold"),
    (SLICES, "3/3 1 2/2/1 2/1/3", "3/3 1 2/2/3 2/1/3", "`x slice of a` does not hold"),
    ("s:[a-zA-Z]{2..100}; count s [A-Z] = 1", "tEn", "TeN", "`count s [A-Z] = 1` does not hold"),
    ("n:1..99; repeat i in 1..n: x:1..i", f"{POINTS}/19/20", f"{POINTS}/20/20", "outside 1..19"),
    ("a[2]:1..9; k:max(a)..sum(a)", "2 5/7", "2 5/4", "`k` is 4, outside 5..7"),
    ("repeat 2: x:1..9; k:1..sum(x)", "2/5/7", "2/5/8", "`k` is 8, outside 1..7"),
    ("a[2]:0.1..0.9; where sum(a) = 1", "0.3 0.7", "0.3 0.6", "`sum(a) = 1` does not hold"),
    ("a[3]:1..9; where 2*a < sum(a)", "3 4 5", "2 3 5", "`2*a < sum(a)` does not hold"),
    ("a,b:1..9; where gcd(a, b) = xor(a, b)", "4 6", "4 7", "does not hold"),
    ("repeat 3: y:1..2 x:1..9 sorted", "2 1/1 1/1 4", "1 1/1 5/1 4", "`x` falls from 5 to 4"),
    ("repeat 2: x:1..9 increasing", "1/4", "4/4", "`x:1..9 increasing` does not hold"),
    ("p[2]:1..99 prime", "2 97", "2 91", "`p` is 91, not a prime"),
    (r"s:[()[\]]{2..8} balanced", "([])", "([)]", "`s` is not balanced"),
    ("a[4]:1..2 each 2", "1 2 2 1", "2 1 1 1", "`a` holds 2 once instead of 2"),
    (MATRIX, "0 3/3 0", "0 3/4 0", "it has 3 in row 1, column 2, but 4 in row 2, column 1"),
    (MATRIX, "0 3/3 0", "0 3/3 1", "`a` has 1 in row 2, column 2, not 0"),
    (MATRIX, "0 3/3 0", "0 0/0 0", "`a` has 0 in row 1, column 2, which is not allowed there"),
    ("s:[ab]{4}; where s[i] != s[i+1]", "abab", "abba", "does not hold at i = 2"),
    ("k:1..9 s:[a-z ]{1..9}", "3 to be or", "3 to  be", "`s` has two spaces in a row"),
    ('repeat 1..9 until "a b": s:[ab ]{1..5}', "a b a/b/a b", "a b", "is 0, outside 1..9"),
]


@pytest.mark.parametrize(("text", "valid", "invalid", "cause"), INPUTS)
def test_reading_checks_an_input_and_names_the_cause(text, valid, invalid, cause):
    fmt, valid = parse_format(text), valid.replace("/", "\n") + "\n"
    assert fmt.parse(valid, "sample").text.decode() == valid
    with pytest.raises(StressError) as refusal:
        fmt.parse(invalid.replace("/", "\n"), "sample")
    assert cause in refusal.value.cause
    smallest = next(small_cases(fmt))
    assert fmt.parse(smallest.text.decode(), "case") == smallest


WORDS = "i j in each balanced prime symmetric diagonal slice of sum min max gcd xor"


@pytest.mark.parametrize("word", WORDS.split())
@pytest.mark.parametrize(
    "text",
    [
        "n:1..2 X:1..n; a[X]:1..X+1; where a[X] >= X",
        "s:[ab]{1} X[2]:1..2; where X[1] < X[2]",
        "n:2 X,y:1..2; graph n X directed: u v; where not X = 2",
        "X:1..2; repeat X: y:1..X; sum (y) <= X",
    ],
)
def test_a_field_may_have_the_name_of_a_keyword(text, word):
    def listed(name):
        return [case.text for _, case in cases_between(parse_format(text.replace("X", name)))]

    assert listed(word) == listed("x") != []


def test_keys_whose_bounds_move_from_row_to_row_leave_room_for_more_rows():
    for text in ("repeat i in 1..n: r:i..i", "repeat n: l:1..3 r:l..l"):
        assert parse_format(f"n:1..3; {text}; distinct(r)").ranges[0] == (1, 3)


def test_primes_are_told_from_numbers_that_pass_weaker_tests():
    assert sum(map(is_prime, range(-5, 10_000))) == 1229
    assert not any(map(is_prime, (3_215_031_751, 4_759_123_141, 318665857834031151167461)))
    assert all(map(is_prime, (10**9 + 7, 2**61 - 1)))
