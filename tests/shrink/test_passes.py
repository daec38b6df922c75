"""Shrinking from large cases, with a function in place of a solver."""

import random
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

from stress.generate import sized_case
from stress.generate.sampling.profiles import PLAIN, RANDOM
from stress.inputs import Case, parse_format
from stress.shrink import shrink, shrink_text
from tests.shell import every_third
from tests.shrink.classics import asking

ARRAY = "n:1..2e5; a[n]:-1e9..1e9"
TREE = "n:1..1e5; tree n: u v"
GRAPH = "n:2..1e5 m:n-1..min(2e5, n*(n-1)/2); graph n m simple connected: u v w:1..1e9"
TESTS = "t:1..1e4; repeat t { n:1..100; a[n]:1..1e9 }"


def shrunk(text, fails, lengths, seed=1):
    """`fails` takes the values of a case."""
    fmt = parse_format(text)
    starts = (
        sized_case(
            fmt, 1000 * seed + attempt, lengths, 10**9 - attempt, RANDOM if attempt else PLAIN
        )
        for attempt in range(999)
    )
    start = next(case for case in starts if fails(*case.values))
    return shrink(fmt, start, asking(lambda case: fails(*case.values))).case.text.decode()


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def degrees(edges):
    return Counter(end for edge in edges for end in edge[:2]).values()


SHRINKS = {
    "a threshold": (ARRAY, lambda n, a: max(a) >= 123456, [300], lines(1, 123456)),
    "an item goes down with the partner that bounds it": (
        "n:1..50; a[n]:1..1e9; b[n]:1..1e9; where a <= b",
        lambda n, a, b: max(a) >= 5000,
        [20],
        lines(1, 5000, 5000),
    ),
    "fifty items": (ARRAY, lambda n, a: n >= 50, [3000], lines(50, " ".join("0" * 50))),
    "a large total needs few items": (
        "n:1..2e5; a[n]:1..1e9",
        lambda n, a: sum(a) >= 2**31,
        [500],
        lines(3, "147483648 1000000000 1000000000"),
    ),
    "equal values go down together": (
        ARRAY,
        lambda n, a: (n > 1 and min(a) > 5000 and len(set(a)) < n) or sum(a) > 10**10,
        [2000],
        lines(2, "5001 5001"),
    ),
    "a difference is kept": ("n,k:0..1e9", lambda n, k: n - k >= 40000, [], lines("40000 0")),
    "a product is kept": ("a,b:1..1e9", lambda a, b: a * b >= 2**32, [], lines("65536 65536")),
    "parity hides a threshold": ("n:1..1e9", lambda n: n > 99999 and n % 7 == 3, [], lines(100005)),
    "parallel arrays lose the same indices": (
        "n:1..1e5; a[n]:0..1e9; b[n]:0..1e9",
        lambda n, a, b: any(x > 9 * 10**8 < y for x, y in zip(a, b, strict=True)),
        [900],
        lines(1, 900000001, 900000001),
    ),
    "digits are dropped": (
        "n:1..1e18",
        lambda n: "99" in str(n)[:-2],
        [],
        lines(9900),
    ),
    "bits are cleared": ("n:1..1e18", lambda n: n.bit_count() >= 12, [], lines(4095)),
    "magnitude moves between values": (
        "n:2..2e5; a[n]:-1e9..1e9 distinct",
        lambda n, a: max(a) - min(a) > 10**9,
        [300],
        lines(2, "1 -1000000000"),
    ),
    "a permutation is ranked again": (
        "n:1..2e5; p[n]:perm",
        lambda n, p: n >= 9 and p[0] > p[-1],
        [700],
        lines(9, "2 3 4 5 6 7 8 9 1"),
    ),
    "a grid loses rows and columns": (
        'h,w:1..500; repeat h: row:[.#S]{w}; count row "S" = 1',
        lambda h, w, rows: h > 3 and any("###" in row for (row,) in rows),
        [40, 40],
        lines("4 3", "...", "...", "..S", "###"),
    ),
    "a tree stays a tree": (
        TREE,
        lambda n, edges: n > 7 and max(degrees(edges)) >= 3,
        [900],
        lines(8, *(f"1 {v}" for v in range(2, 9))),
    ),
    "a graph stays connected": (
        GRAPH,
        lambda n, m, edges: m >= n + 2,
        [300, 900],
        lines("4 6", "1 2 1", "1 3 1", "1 4 1", "2 3 1", "2 4 1", "3 4 1"),
    ),
    "two trees lose the same nodes": (
        f"{TREE}; tree n: x y",
        lambda n, one, other: n >= 6,
        [200],
        lines(6, *[f"1 {v}" for v in range(2, 7)] * 2),
    ),
    "as many edges as nodes": (
        "n:3..1e5; graph n n simple connected: u v",
        lambda n, edges: n >= 5,
        [200],
        lines(5, "1 2", "1 3", "1 4", "1 5", "2 3"),
    ),
    "two tests are kept for state that leaks": (
        TESTS,
        lambda t, tests: any(a[0] > b[0] + 3 for a, b in pairwise(tests)),
        [60, 30],
        lines(2, 5, "1 1 1 1 1", 1, 1),
    ),
    "indices follow the items that they name": (
        "n,q:1..1e5; a[n]:0..1e9; repeat q: l:1..n r:l..n",
        lambda n, q, a, rows: any(r > l and a[l - 1] > 9 * 10**8 < a[r - 1] for l, r in rows),  # noqa: E741
        [600, 600],
        lines("2 1", "900000001 900000001", "1 2"),
    ),
    "a length that no halving reaches": (
        ARRAY,
        lambda n, a: n % 7 == 0 and n > 9,
        [63],
        lines(14, " ".join("0" * 14)),
    ),
    "a large case needs a full block": (
        ARRAY,
        lambda n, a: n % 256 == 0,
        [256 * 47],
        lines(256, " ".join("0" * 256)),
    ),
    "both ends stay while a width jumps": (
        "h,w:2..40; repeat h: row:[.#]{w}",
        lambda h, w, rows: w % 11 == 0 and rows[0][0][0] == rows[0][0][-1] == "#",
        [9, 33],
        lines("2 11", "#.........#", "..........."),
    ),
    "two strings that must match change together": (
        "n:1..99; s:[a-c]{n}; t:[a-c]{n}",
        lambda n, s, t: n > 5 and sum(map(str.__eq__, s, t)) > 5 and s[-1] == t[-1] == "c",
        [60],
        lines(6, "aaaaac", "aaaaac"),
    ),
    "distinct values close up": (
        "n:1..1e5; a[n]:1..1e9 distinct",
        lambda n, a: n >= 30,
        [500],
        lines(30, " ".join(map(str, range(1, 31)))),
    ),
}


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(s, marks=pytest.mark.matrix) for s in (2, 3, 4))]
)
@pytest.mark.parametrize("name", every_third(SHRINKS))
def test_a_large_case_ends_at_the_minimum(name, seed):
    text, fails, lengths, smallest = SHRINKS[name]
    assert shrunk(text, fails, lengths, seed) == smallest


def test_three_needles_among_200000_items():
    fmt = parse_format(ARRAY)
    _, items = sized_case(fmt, 1, [200_000], 10**9).values
    needles = items[1234], items[99_999], items[170_000]
    start = fmt.make((200_000, items))
    result = shrink(fmt, start, asking(lambda case: set(needles) <= set(case.values[1])))
    assert sorted(result.case.values[1]) == sorted(set(needles))


@pytest.mark.parametrize("nodes", [5000, pytest.param(100_000, marks=pytest.mark.matrix)])
def test_three_edges_of_a_large_tree(nodes):
    fmt = parse_format(f"{TREE} w:1..1e9")
    start = sized_case(fmt, 1, [nodes], 10**9)
    needles = {weight for _, _, weight in start.values[1][7 :: nodes // 3]}
    result = shrink(fmt, start, asking(lambda case: needles <= {e[2] for e in case.values[1]}))
    edges = tuple((1, end, weight) for end, weight in enumerate(sorted(needles), 2))
    assert result.case.values == (4, edges)


def counted(fails):
    """The question, and the tokens of each case that it has run."""
    tokens = []
    return asking(lambda case: tokens.append(case.tokens) or fails(*case.values)), tokens


def test_three_edges_of_a_large_graph_cost_a_few_times_its_size():
    fmt = parse_format(GRAPH)
    start = sized_case(fmt, 1, [1000, 2000], 10**9)
    needles = {weight for _, _, weight in start.values[2][250::700]}
    question, tokens = counted(lambda n, m, edges: needles <= {edge[2] for edge in edges})
    edges = tuple((1, end, weight) for end, weight in enumerate(sorted(needles), 2))
    assert shrink(fmt, start, question).case.values == (4, 3, edges)
    assert sum(count for count in tokens if count > 1500) < 8 * start.tokens


def height(edges):
    level, levels = {1}, 0
    neighbours = defaultdict(set)
    for u, v, *_ in edges:
        neighbours[u].add(v)
        neighbours[v].add(u)
    while level:
        level = {v for u in level for v in neighbours.pop(u, ())} & neighbours.keys()
        levels += 1
    return levels


@pytest.mark.parametrize(
    ("fails", "parent"),
    [
        pytest.param(lambda n, edges: n >= 110, lambda node: 1, marks=pytest.mark.matrix),
        (lambda n, edges: height(edges) >= 110, lambda node: node - 1),
    ],
    ids=["its size", "its depth"],
)
def test_a_tree_that_must_stay_large_becomes_a_star_or_a_path(fails, parent):
    fmt, draw = parse_format(TREE), random.Random(1)
    labels = [1, *draw.sample(range(2, 1001), 999)]
    edges = [(labels[max(0, i - draw.randint(1, 5))], labels[i]) for i in range(1, 1000)]
    start = fmt.make((1000, tuple(draw.sample(edges, 999))))
    result = shrink(fmt, start, asking(lambda case: fails(*case.values)))
    assert result.case.values == (110, tuple((parent(node), node) for node in range(2, 111)))


def test_a_large_threshold_of_length_is_found_exactly_and_in_few_runs():
    fmt, tokens = parse_format(ARRAY), []

    def fails(case):
        tokens.append(case.tokens)
        return case.values[0] > 20_005

    assert shrink(fmt, sized_case(fmt, 1, [50_000], 9), asking(fails)).case.values == (
        20_006,
        (0,) * 20_006,
    )
    assert sum(count > 10_000 for count in tokens) < 300


def test_a_local_minimum_is_left_through_the_small_source():
    fmt = parse_format("n,k:0..100000")
    failing = {(13110, 91223), (0, 87), (25, 7)}
    result = shrink(fmt, fmt.make((0, 87)), asking(lambda case: case.values in failing))
    assert (result.case.values, result.proven) == ((25, 7), True)


def test_nothing_is_proven_where_smaller_cases_went_untried():
    fmt = parse_format("n,k:0..100000")
    assert not shrink(fmt, fmt.make((0, 87)), asking(lambda case: False)).proven


def test_text_shrinks_with_its_counts():
    def fails(case):
        head, *rows = (line.split() for line in case.text.decode().splitlines())
        valid = len(head) == 2 and all(len(row) == 1 for row in rows) and head[0] == str(len(rows))
        return valid and {str(len(row[0])) for row in rows} == {head[1]} and b"#" in case.text

    start = Case.raw(lines("3 4", "....", "..#.", "....").encode())
    assert shrink_text(start, asking(fails)).text == b"1 1\n#\n"
