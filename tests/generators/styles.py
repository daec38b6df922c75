"""Generators as people write them. Each has a reference, a faulty solver, a check that an input is
valid, and the smallest input on which the solver fails."""

from typing import NamedTuple

SEEDED = "import random, sys\nrandom.seed(int(sys.argv[1]))\n"
ARRAY = "n = int(input())\na = list(map(int, input().split()))\n"
ROWS = "import sys\nfirst, *rows = [list(map(int, line.split())) for line in sys.stdin]\n"
DEGREES = ROWS + "ends = [x for row in rows for x in row[:2]]\nmost = max(map(ends.count, ends))\n"


class Style(NamedTuple):
    generator: str
    reading: str  # what the programs below start with
    valid: str  # an expression
    right: str
    wrong: str
    tokens: int  # of the smallest failing input
    smallest: str | None = None  # where there is just one


QUERIES = Style(
    SEEDED
    + """
q = random.randint(1, 41)
print(q)
present = []
for _ in range(q):
    op = random.randint(1, 3) if present else 1
    if op == 1:
        present.append(random.randint(1, 50))
        print(1, present[-1])
    elif op == 2:
        x = random.choice(present)
        present.remove(x)
        print(2, x)
    else:
        print(3)
""",
    ROWS
    + """
def run(forgets):
    bag, out = [], []
    for op, *x in rows:
        if op == 1: bag += x
        elif op == 2 and forgets: bag = [y for y in bag if y != x[0]]
        elif op == 2: bag.remove(x[0])
        else: out.append(max(bag) if not forgets else max(bag, default=0))
    return out
""",
    "first == [len(rows)] and run(False) is not None",
    "run(False)",
    "run(True)",
    8,
    "4\n1 1\n1 1\n2 1\n3\n",
)

STYLES = {
    "stateful queries": QUERIES,
    "a tree by shuffled labels": Style(
        SEEDED
        + """
n = random.randint(2, 60)
labels = list(range(1, n + 1))
random.shuffle(labels)
edges = [(labels[random.randrange(i)], labels[i]) for i in range(1, n)]
random.shuffle(edges)
print(n)
for u, v in edges:
    print(u, v)
""",
        DEGREES,
        "set(ends) == set(range(1, first[0] + 1)) and len(rows) == first[0] - 1",
        "most",
        "min(most, 3)",
        9,
    ),
    "a rejection loop for a simple graph": Style(
        """
from random import randint, seed
from sys import argv
seed(argv[1])
n = randint(2, 12)
m = randint(1, n * (n - 1) // 2)
edges = set()
while len(edges) < m:
    u, v = randint(1, n), randint(1, n)
    if u < v:
        edges.add((u, v))
print(n, m)
for edge in sorted(edges):
    print(*edge)
""",
        DEGREES,
        "len({tuple(r) for r in rows}) == first[1] and all(u < v <= first[0] for u, v in rows)",
        "most",
        "min(most, 2)",
        8,
        "4 3\n1 2\n1 3\n1 4\n",
    ),
    "sample": Style(
        SEEDED + "n = random.randint(1, 50)\nprint(n)\nprint(*random.sample(range(1, 10**9), n))",
        ARRAY,
        "len(set(a)) == n and min(a) >= 1",
        "a.index(max(a))",
        "n - 1 if a[-1] > a[0] else a.index(max(a))",
        4,
        "3\n1 3 2\n",
    ),
    "choices": Style(
        "import random as r\nprint(''.join(r.choices('abc', k=r.randint(1, 80))))",
        "s = input()\n",
        "set(s) <= set('abc')",
        "s.count('cab')",
        "0",
        1,
        "cab\n",
    ),
    "weighted choices": Style(
        "from random import *\nn = randrange(1, 40)\nprint(n)\n"
        "print(*choices([0, 1, 7], weights=[5, 3, 1], k=n))",
        ARRAY,
        "len(a) == n and set(a) <= {0, 1, 7}",
        "a.count(7)",
        "int(7 in a)",
        3,
        "2\n7 7\n",
    ),
    "a grid by random() < p": Style(
        SEEDED
        + """
h, w = random.randint(1, 12), random.randint(1, 12)
print(h, w)
for _ in range(h):
    print("".join("#" if random.random() < 0.3 else "." for _ in range(w)))
""",
        "h, w = map(int, input().split())\ng = [input() for _ in range(h)]\n",
        "all(len(row) == w for row in g)",
        "sum(x + y == '.#' for a, b in zip(g, g[1:]) for x, y in zip(a, b))",
        "0",
        4,
        "2 1\n.\n#\n",
    ),
    "no seed at all, and equal values needed": Style(
        "import random\nn = random.randint(1, 100)\nprint(n)\n"
        "print(*[random.randint(1, 10**9) for _ in range(n)])",
        ARRAY,
        "len(a) == n and min(a) >= 1",
        "sum(a)",
        "sum(set(a))",
        3,
        "2\n1 1\n",
    ),
    "seeded by the clock, and the top value needed": Style(
        "import random, time\nrng = random.Random(time.time())\nn = rng.randint(1, 30)\nprint(n)\n"
        "print(*(rng.randint(-10**9, 10**9) for _ in range(n)))",
        ARRAY,
        "len(a) == n and max(map(abs, a)) <= 10**9",
        "max(a)",
        "min(max(a), int('9' * 9))",
        2,
        "1\n1000000000\n",
    ),
    "several tests, with a constant seed and a helper": Style(
        """
import random
random.seed(42)
def rnd(a, b):
    return random.randint(a, b)
t = rnd(1, 10)
print(t)
for _ in range(t):
    n = rnd(1, 15)
    print(n)
    print(*[rnd(0, 99) for _ in range(n)])
""",
        ROWS,
        "[[len(a)] for a in rows[1::2]] == rows[::2] and len(rows) == 2 * first[0]",
        "[a == sorted(a) for a in rows[1::2]]",
        "[a[0] <= a[-1] for a in rows[1::2]]",
        5,
        "1\n3\n0 1 0\n",
    ),
    "two arrays with one count": Style(
        SEEDED
        + """
n = random.randint(1, 40)
a = [random.randint(1, 1000) for _ in range(n)]
b = [random.randint(x, 1000) for x in a]
print(n); print(*a); print(*b)
""",
        ROWS + "a, b = rows\n",
        "len(a) == len(b) == first[0] and all(x <= y for x, y in zip(a, b))",
        "sum(x > 700 and y - x > 100 for x, y in zip(a, b))",
        "0",
        3,
        "1\n701\n802\n",
    ),
    "a loop with no count": Style(
        """
from random import SystemRandom
rng = SystemRandom()
s, depth = "(", 1
while depth or rng.random() < 0.8:
    opens = not depth or rng.random() < 0.4
    s, depth = s + "()"[not opens], depth + 2 * opens - 1
print(s)
""",
        "s = input()\n",
        "all(s[:i].count(')') <= i / 2 for i in range(len(s))) and 2 * s.count('(') == len(s)",
        "'(((' in s",
        "False",
        1,
        "((()))\n",
    ),
    "one of several modes": Style(
        SEEDED
        + """
if random.randint(1, 4) > 1:
    n = random.randint(40, 50)
    a = [random.randint(0, 1000) for _ in range(n)]
else:
    n = random.randint(1, 5)
    a = [random.randint(0, 9) for _ in range(n)]
print(n)
print(*a)
""",
        ARRAY,
        "len(a) == n and not 5 < n < 40",
        "len(set(a))",
        "min(2, len(set(a)))",
        4,
        "3\n0 1 2\n",
    ),
    "large by default": Style(
        SEEDED + "n = random.randint(1, 200000)\nprint(n)\n"
        "print(*sorted(random.randint(1, 10**9) for _ in range(n)))",
        ARRAY,
        "len(a) == n and a == sorted(a)",
        "a[n // 2]",
        "a[(n - 1) // 2]",
        3,
        "2\n1 2\n",
    ),
    "rand() in C": Style(
        r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    srand(time(0));
    int n = rand() % 40 + 1;
    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d ", rand() % 1000 + 1);
    puts("");
}
""",
        ARRAY,
        "len(a) == n and 1 <= min(a) <= max(a) <= 1000",
        "sum(a)",
        "sum(min(x, 700) for x in a)",
        2,
        "1\n701 \n",
    ),
    "rnd in C++": Style(
        r"""
#include "testlib.h"
#include <cstdio>
int main(int, char **argv) {
    rnd.seed(argv[1]);
    int n = rnd.next(1, 40);
    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d%c", rnd.next(-99999, 99999), i + 1 < n ? ' ' : '\n');
}
""",
        ARRAY,
        "len(a) == n and max(map(abs, a)) <= 99999",
        "len(a)",
        "len(set(a))",
        3,
        "2\n0 0\n",
    ),
}

# A header of our own with the signatures of testlib's.
TESTLIB = """
#include <cstdlib>
class random_t {
    unsigned long long state = 1;
public:
    void seed(const char *text) { state = atoi(text); }
    int next(int n) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return (state >> 33) % n;
    }
    int next(int from, int to) {
        return from + next(to - from + 1);
    }
} rnd;
"""
