"""Formats with constraints that random values rarely meet, each with a check of its own.

In a format, N stands for the greatest length and V for the greatest value. `loose` allows more, so
that its cases can be sorted into valid and invalid ones. The functions get a case's lines, each as
a list of numbers and words.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from math import gcd, isqrt
from operator import xor
from typing import NamedTuple

from stress.inputs import parse_format


class Form(NamedTuple):
    text: str
    loose: str
    valid: Callable
    fails: Callable  # a fault
    smallest: str  # the smallest case that shows it, with `/` between lines
    tiny: tuple[int, int] = (3, 4)

    def at(self, length, value, loose=False):
        sizes = {"N": str(length), "V": str(value)}
        text = self.loose if loose else self.text
        return parse_format(re.sub(r"(?<![-\w])[NV]\b", lambda found: sizes[found[0]], text))


def lines_of(case):
    words = (line.split(" ") if line else [] for line in case.text.decode().splitlines())
    return [[int(w) if re.fullmatch(r"-?\d+", w) else w for w in line] for line in words]


def is_prime(number):
    return number > 1 and all(number % d for d in range(2, isqrt(number) + 1))


def is_balanced(text):
    while text != (shorter := text.replace("()", "").replace("[]", "")):
        text = shorter
    return not text


def depth(parents):
    depths = [0, 0]
    for parent in parents:
        depths.append(depths[parent] + 1)
    return max(depths)


def is_slice(part, whole):
    return any(whole[i : i + len(part)] == part for i in range(len(whole)))


def is_square(rows, diagonal, others):
    cells = ((i, j, x) for i, row in enumerate(rows) for j, x in enumerate(row))
    return all(x == rows[j][i] and (x == diagonal if i == j else others(x)) for i, j, x in cells)


def column(rows, index=0):
    return [row[index] for row in rows]


ARRAY = "n:1..N; a[n]:1..V"
WITH_K = "n:1..N k:1..V; a[n]:1..V"
ASKED = "n,q:1..N; a[n]:1..V; repeat q: x:1..V"
QUERIES = "q:1..N; repeat q either { op:1 x:1..V; op:2; op:3 }"
COMMANDS = "q:1..N; repeat q either { c:(push) x:1..V; c:(pop|top) }"
SLICES = "n:1..N; a[n]:1..n; p:1..n; x[p]:1..n; q:1..n; y[q]:1..n"
CUTS = "w:3..V; n:1..N; repeat n: p:1..w-1; distinct(p); m:1..N; a[m]:1..w-1 increasing"


def array(rule, valid, fails, smallest, tiny=(3, 4)):
    """A rule on one array, which the functions get."""
    text = f"{ARRAY}; where {rule}"
    return Form(text, ARRAY, lambda c: valid(c[1]), lambda c: fails(c[1]), smallest, tiny)


def string(loose, more, valid, fails, smallest, tiny=(4, 0)):
    """A rule on the string of the last line, which the functions get."""

    def text(lines):
        return " ".join(lines[-1])

    return Form(
        loose + more, loose, lambda c: valid(text(c)), lambda c: fails(text(c)), smallest, tiny
    )


FORMS = {
    "parents": Form(
        "n:2..N; p[i in 2..n]:1..i-1",
        "n:2..N; p[n-1]:1..n",
        lambda c: all(1 <= p < i for i, p in enumerate(c[1], 2)),
        lambda c: depth(c[1]) >= 4 and len(set(c[1])) < len(c[1]),
        "6/1 2 3 1 4",
        (4, 0),
    ),
    "parents in rows": Form(
        "n:2..N; repeat i in 2..n: w:1..V p:1..i-1",
        "n:2..N; repeat n-1: w:1..V p:1..n",
        lambda c: all(1 <= p < i for i, (_, p) in enumerate(c[1:], 2)),
        lambda c: depth(column(c[1:], 1)) >= 3 and max(column(c[1:])) > 6,
        "4/1 1/1 2/7 3",
        (4, 2),
    ),
    "tests with parents": Form(
        "t:1..9; repeat t { n:2..N k:0..n; p[i in 2..n]:1..i-1 }; sum n <= N",
        "t:1..9; repeat t { n:2..N k:0..n; p[n-1]:1..n }; sum n <= N",
        lambda c: all(p < i for line in c[2::2] for i, p in enumerate(line, 2)),
        lambda c: any(depth(p) >= 3 and k > 1 for (_, k), p in zip(c[1::2], c[2::2], strict=True)),
        "1/4 2/1 2 3",
        (4, 0),
    ),
    "earlier rows": Form(
        "n:1..N; repeat i in 1..n: k:0..i-1 a[k]:1..i-1 distinct; sum k <= N",
        "n:1..N; repeat n: k:0..n-1 a[k]:1..n distinct; sum k <= N",
        lambda c: all(max(row) < i for i, row in enumerate(c[1:], 1)),
        lambda c: any(len(row) > 2 and row[1] > row[2] for row in c[1:]),
        "3/0/0/2 2 1",
    ),
    "triangle": Form(
        "n:2..N; repeat i in 1..n-1: k:n-i a[j in i+1..n]:1..j",
        "n:2..N; repeat n-1: k:1..n-1 a[k]:1..n",
        lambda c: all(
            row[0] == c[0][0] - i and all(x <= j for j, x in enumerate(row[1:], i + 1))
            for i, row in enumerate(c[1:], 1)
        ),
        lambda c: max(c[1][1:]) >= 4,
        "4/3 1 1 4/2 1 1/1 1",
    ),
    "queries by position": Form(
        "q:1..N; repeat i in 1..q either { op:1 x:1..V; op:2 k:0..i-1 }",
        "q:1..N; repeat q either { op:1 x:1..V; op:2 k:0..q }",
        lambda c: all(op == 1 or k < i for i, (op, k) in enumerate(c[1:], 1)),
        lambda c: any(op == 2 and k >= 2 for op, k in c[1:]),
        "3/1 1/1 1/2 2",
        (3, 2),
    ),
    "rising bounds": Form(
        "n:1..N; a[i in 1..n]:i..2*i increasing",
        "n:1..N; a[n]:1..2*n increasing",
        lambda c: all(i <= x <= 2 * i for i, x in enumerate(c[1], 1)),
        lambda c: c[1][-1] >= 5,
        "3/1 2 5",
    ),
    "aggregates as bounds": Form(
        f"{ARRAY}; k:max(a)..sum(a)",
        f"{ARRAY}; k:1..N*V",
        lambda c: max(c[1]) <= c[2][0] <= sum(c[1]),
        lambda c: c[2][0] >= 9 and len(c[1]) > 1 and c[2][0] > max(c[1]),
        "2/1 8/9",
    ),
    "even sum": array(
        "sum(a) % 2 = 0", lambda a: sum(a) % 2 == 0, lambda a: a[0] % 2 and a[0] > 20, "2/21 1"
    ),
    "whole mean": array(
        "sum(a) % n = 0", lambda a: sum(a) % len(a) == 0, lambda a: len(set(a)) > 2, "3/1 2 3"
    ),
    "xor": array("xor(a) = 0", lambda a: not reduce(xor, a), lambda a: len(a) % 2, "3/1 2 3"),
    "coprime": array("gcd(a) = 1", lambda a: gcd(*a) == 1, lambda a: min(a) > 5, "2/6 7"),
    "common factor": array("gcd(a) > 2", lambda a: gcd(*a) > 2, lambda a: a[0] < a[-1], "2/3 6"),
    "maximum": array("max(a) = n", lambda a: max(a) == len(a), lambda a: a[0] > 4, "5/5 1 1 1 1"),
    "minimum": array("min(a) = 2", lambda a: min(a) == 2, lambda a: a[0] > 30, "2/31 2"),
    "spread": array(
        "max(a) - min(a) <= 2", lambda a: max(a) - min(a) <= 2, lambda a: a[-1] - a[0] > 1, "2/1 3"
    ),
    "given sum": Form(
        f"{WITH_K}; where sum(a) = k",
        WITH_K,
        lambda c: sum(c[1]) == c[0][1],
        lambda c: len(c[1]) > 2 and c[1][1] >= 50,
        "3 52/1 50 1",
    ),
    "given sum of distinct": Form(
        "n:1..N k:1..V; a[n]:1..V distinct; where sum(a) = k",
        "n:1..N k:1..V; a[n]:1..V distinct",
        lambda c: sum(c[1]) == c[0][1] and len(set(c[1])) == len(c[1]),
        lambda c: len(c[1]) > 3,
        "4 10/1 2 3 4",
        (3, 7),
    ),
    "later sum": Form(
        f"{ARRAY}; k:1..V; where sum(a) = k",
        f"{ARRAY}; k:1..V",
        lambda c: sum(c[1]) == c[2][0],
        lambda c: len(c[1]) > 1 and c[1][0] >= 50,
        "2/50 1/51",
    ),
    "brackets": string(
        "s:[()]{2..N}", " balanced", is_balanced, lambda s: "))(" in s, "(())()", (8, 0)
    ),
    "brackets of an announced length": string(
        "n:1..N; s:[()]{n}", " balanced", is_balanced, lambda s: "))(" in s, "6/(())()", (7, 0)
    ),
    "each three times": Form(
        f"{ARRAY} each 3",
        ARRAY,
        lambda c: set(Counter(c[1]).values()) == {3},
        lambda c: c[1][0] > c[1][1],
        "6/2 1 1 1 2 2",
        (6, 2),
    ),
    "two kinds of bracket": string(
        r"n:1..N; s:[()[\]]{2*n}", " balanced", is_balanced, lambda s: "[(" in s, "2/[()]", (2, 0)
    ),
    "each twice": Form(
        "n:1..N; a[2*n]:1..n each 2",
        "n:1..N; a[2*n]:1..n",
        lambda c: Counter(c[1]) == dict.fromkeys(range(1, c[0][0] + 1), 2),
        lambda c: all(x != y for x, y in pairwise(c[1])) and c[0][0] > 2,
        "3/1 2 1 3 2 3",
    ),
    "a kind of query": Form(
        f'{QUERIES}; count op "3" >= 1',
        QUERIES,
        lambda c: [3] in c[1:],
        lambda c: any(sum(row) > 9 for row in c[1:]),
        "2/1 9/3",
    ),
    "one such query": Form(
        f'{QUERIES}; count op "3" = 1',
        QUERIES,
        lambda c: c[1:].count([3]) == 1,
        lambda c: c[1:].count([2]) > 1,
        "3/2/2/3",
    ),
    "a word of a later alternative": Form(
        f'{COMMANDS}; count c "top" = 1',
        COMMANDS,
        lambda c: c.count(["top"]) == 1,
        lambda c: ["pop"] in c,
        "2/pop/top",
    ),
    "a word that tells its alternative": Form(
        f'{COMMANDS}; count c "push" <= 1',
        COMMANDS,
        lambda c: column(c).count("push") <= 1,
        lambda c: ["top"] in c and "push" in column(c),
        "2/push 1/top",
    ),
    "one root": Form(
        'n:1..N; a[n]:-1..n; count a "-1" = 1',
        "n:1..N; a[n]:-1..n",
        lambda c: c[1].count(-1) == 1,
        lambda c: max(c[1]) > 2,
        "3/0 -1 3",
    ),
    "one capital": string(
        "s:[a-cX-Z]{2..N}",
        "; count s [A-Z] = 1",
        lambda s: sum(map(str.isupper, s)) == 1,
        lambda s: s[0].isupper() and "c" in s,
        "Xc",
        (3, 0),
    ),
    "overlapping counts": string(
        "s:[abc]{1..N}",
        '; count s [ab] >= 2; count s "a" >= 1',
        lambda s: "a" in s and len(s) - s.count("c") >= 2,
        lambda s: "cb" in s,
        "acb",
    ),
    "primes": Form(
        "n:2..N prime; a[n]:1..V prime",
        "n:2..N; a[n]:1..V",
        lambda c: all(map(is_prime, {*c[0], *c[1]})),
        lambda c: len(c[1]) > 3 and c[1][-1] > 114,
        "5/2 2 2 2 127",
        (4, 5),
    ),
    "different primes": Form(
        "n:1..N; a[n]:1..V prime increasing",
        "n:1..N; a[n]:1..V increasing",
        lambda c: all(map(is_prime, c[1])) and c[1] == sorted(set(c[1])),
        lambda c: len(c[1]) > 2 and c[1][1] > 23,
        "3/2 29 31",
        (3, 11),
    ),
    "events": Form(
        "n:1..N; repeat n: t:1..V increasing y:t..V",
        "n:1..N; repeat n: t:1..V y:t..V",
        lambda c: all(a[0] < b[0] for a, b in pairwise(c[1:])),
        lambda c: len(c) > 2 and c[2][1] >= 20,
        "2/1 1/2 20",
    ),
    "distances": Form(
        "n:1..N; repeat n: a[n]:2..V symmetric diagonal 0",
        "n:1..N; repeat n: a[n]:0..V",
        lambda c: is_square(c[1:], 0, lambda x: x >= 2),
        lambda c: len(c) > 3 and max(c[3]) >= 20,
        "3/0 2 2/2 0 20/2 20 0",
        (2, 4),
    ),
    "results": Form(
        'n:1..N; repeat n: s:[ab]{n} symmetric diagonal "-"',
        "n:1..N; repeat n: s:[ab-]{n}",
        lambda c: is_square(column(c[1:]), "-", "ab".__contains__),
        lambda c: any(row.count("b") > 1 for row in column(c[1:])),
        "3/-ab/a-b/bb-",
        (2, 0),
    ),
    "present": Form(
        f"{ASKED}; where x in a",
        ASKED,
        lambda c: set(column(c[2:])) <= set(c[1]),
        lambda c: any(x > min(c[1]) + 20 for x in column(c[2:])),
        "2 1/1 22/22",
        (2, 4),
    ),
    "absent": Form(
        f"{ASKED}; where x not in a",
        ASKED,
        lambda c: set(c[1]).isdisjoint(column(c[2:])),
        lambda c: min(c[1]) < c[2][0] < max(c[1]),
        "2 1/1 3/2",
        (2, 4),
    ),
    "present later": Form(
        f"{WITH_K}; where k in a",
        WITH_K,
        lambda c: c[0][1] in c[1],
        lambda c: c[0][1] > c[1][0] + 20,
        "2 22/1 22",
    ),
    "absent later": Form(
        f"{WITH_K}; where k not in a",
        WITH_K,
        lambda c: c[0][1] not in c[1],
        lambda c: len(set(c[1])) > 1,
        "2 1/2 3",
    ),
    "cuts that miss points": Form(
        f"{CUTS}; where p not in a",
        CUTS,
        lambda c: set(c[-1]).isdisjoint(column(c[2:-2])),
        lambda c: c[-1][0] < c[2][0] < c[-1][-1],
        "4/1/2/2/1 3",
        (3, 5),
    ),
    "a known name": Form(
        "n:1..N; repeat n: w:[ab]{1..2}; t:[ab]{1..2}; where t in w",
        "n:1..N; repeat n: w:[ab]{1..2}; t:[ab]{1..2}",
        lambda c: c[-1] in c[1:-1],
        lambda c: c[-1] != c[1],
        "2/a/b/b",
    ),
    "slices": Form(
        f"{SLICES}; where x slice of a and y slice of a",
        SLICES,
        lambda c: is_slice(c[3], c[1]) and is_slice(c[5], c[1]),
        lambda c: len(c[3]) > 1 and c[3][0] > c[5][0],
        "2/2 1/2/2 1/1/1",
        (2, 0),
    ),
    "different neighbours": array(
        "a[i] != a[i+1]",
        lambda a: all(x != y for x, y in pairwise(a)),
        lambda a: len(a) > 4,
        "5/1 2 1 2 1",
    ),
    "near neighbours": array(
        "abs(a[i] - a[i+1]) <= 1",
        lambda a: all(abs(x - y) <= 1 for x, y in pairwise(a)),
        lambda a: max(a) - min(a) > 2,
        "4/1 2 3 4",
    ),
    "gaps": array(
        "a[i] >= a[i-1] + 2",
        lambda a: all(y - x >= 2 for x, y in pairwise(a)),
        lambda a: len(a) > 3,
        "4/1 3 5 7",
        (3, 6),
    ),
    "derangement": Form(
        "n:2..N; p[n]:perm; where p[i] != i",
        "n:2..N; p[n]:perm",
        lambda c: all(p != i for i, p in enumerate(c[1], 1)),
        lambda c: len(c[1]) > 2,
        "3/2 3 1",
        (5, 0),
    ),
    "different letters": string(
        "s:[abc]{1..N}",
        "; where s[i] != s[i+1]",
        lambda s: not re.search(r"(.)\1", s),
        lambda s: s.count("c") > 1,
        "cac",
    ),
    "palindrome": string(
        "n:1..N; s:[abc]{n}",
        "; where s[i] = s[n+1-i]",
        lambda s: s == s[::-1],
        lambda s: "bc" in s,
        "3/bcb",
    ),
    "text": Form(
        "n:1..2; repeat n: k:1..2 s:[ab ]{1..N}",
        "n:1..2; repeat n: k:1..2 s:[ab_]{1..N}",
        lambda c: all("" not in line for line in c),
        lambda c: any(len(line) > 3 and "b" in line[-1] for line in c),
        "1/1 a a b",
        (3, 0),
    ),
}
