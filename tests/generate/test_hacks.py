"""The standard hacks, measured by what their victims count and never by the clock."""

import heapq
import subprocess
import sys
from collections import defaultdict, deque

import pytest

from stress.generate import Constants, hints_of
from stress.generate.hints import Hint
from stress.generate.sampling.hacks import hacks
from stress.generate.sampling.sizes import plan_series
from stress.generate.sampling.sources import Sources
from stress.inputs import parse_format
from tests.generate.statements import FORMATS

N = 1500
ARRAY = f"n:1..{N}; a[n]:1..1e9"


def hacked(text, hint, numbers=()):
    """The values of each hack for this hint."""
    fmt = parse_format(text)
    sources = Sources(fmt)
    chosen = [h for h in hacks(fmt, Constants(numbers), sources.tops[0]) if h.hint is hint]
    return [sources.planned(hack.profile, hack.plan).values for hack in chosen]


@pytest.mark.parametrize(
    ("name", "language", "code", "hints"),
    [
        ("a.cpp", "cpp", "unordered_map<int, int> m; // queue", [Hint.UNORDERED]),
        ("a.cpp", "cpp", "unordered_set<int> s; s.reserve(n);", [Hint.RESERVE, Hint.UNORDERED]),
        ("a.cpp", "cpp", "priority_queue<int> q; map<int, int> m{};", [Hint.HEAP]),
        ("a.py", "python", "seen = {}; q = deque()", [Hint.QUEUE, Hint.DICT]),
        ("a.py", "python", "print(f'{len(set(a))}', {x for x in a})", [Hint.SET]),
        ("a.py", "pypy", "c = Counter(a)", [Hint.PYPY_DICT]),
        ("A.java", "java", "HashMap<Long, Long> m; void dfs() {}", [Hint.RECURSION]),
    ],
)
def test_hints_come_from_a_solvers_code(name, language, code, hints):
    assert list(hints_of([(name, code.encode(), language)])) == hints


def test_a_hack_comes_early_only_with_its_hint():
    def turn(*hints):
        sources = Sources(parse_format(ARRAY), Constants(hints=hints))
        return next(i for i in range(99) if sources.large(i).values == wanted)

    (wanted,) = hacked(ARRAY, Hint.SET)
    assert turn(Hint.SET) == 2
    assert turn(Hint.PIVOT, Hint.SET) == 4
    assert turn() > 25


BUCKETS = """
#include <cstdio>
#include <unordered_set>
int main() {
    long long room, sums, x, sum = 0, walked = 0;
    scanf("%lld %lld", &room, &sums);
    std::unordered_set<long long> table;
    if (room) table.reserve(room);
    table.insert(0);
    while (scanf("%lld", &x) == 1) {
        table.insert(x = sums ? sum += x : x);
        walked += table.bucket_size(table.bucket(x));
    }
    printf("%lld", walked);
}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the table must be GCC's")
def test_keys_share_a_bucket_of_gccs_table(tmp_path):
    program, count = tmp_path / "buckets", 2000
    subprocess.run(
        ["g++", "-w", "-O1", "-xc++", "-", "-o", program], input=BUCKETS.encode(), check=True
    )

    def walked(values, room=0, sums=0):
        text = " ".join(map(str, (room, sums, *values[1])))
        return int(subprocess.check_output([program], input=text.encode()))

    for high in ("1e18", "2e6"):
        items, sums = hacked(f"n:1..{count}; a[n]:-5..{high}", Hint.UNORDERED)
        assert walked(items) > 400 * count
        assert walked(sums, sums=1) > 400 * count
    cases = hacked(f"n:1..{count}; a[n]:1..1e9", Hint.RESERVE, (30_000,))
    for values, room in zip(cases, (count, 2 * count, 4 * count, 30_000), strict=True):
        assert walked(values, room) > 400 * count


def probes(keys, size, linear, shifts_first):
    """Of an open-addressing table that is already as large as it will grow."""
    table, total = {}, 0
    for key in keys:
        slot, perturb = key % size, key
        while True:
            tried = range(slot, slot + 1 + (linear if slot + linear < size else 0))
            home = next((i for i in tried if table.get(i, key) == key), None)
            total += len(tried)
            if home is not None:
                table[home] = key
                break
            slot = (5 * slot + 1 + (perturb >> 5 if shifts_first else perturb)) % size
            perturb >>= 5
    return total


@pytest.mark.parametrize("values", ["1..1e9", "-1e18..1e18", "777..3000"])
@pytest.mark.parametrize(
    ("hint", "linear", "shifts_first"),
    [(Hint.DICT, 0, True), (Hint.SET, 9, True), (Hint.PYPY_DICT, 0, False)],
)
def test_one_key_walks_past_all_others_in_a_python_table(values, hint, linear, shifts_first):
    ((_, keys),) = hacked(f"n:1..1000; a[n]:{values}", hint)
    for size in (1024, 2048):
        others = probes(keys[:500], size, linear, shifts_first)
        assert probes(keys[:501], size, linear, shifts_first) - others > 400
    assert set(keys[500:]) == {keys[500]}


def hoare(a, low, high, place):
    pivot, i, j = a[place], low, high
    while i <= j:
        while a[i] < pivot:
            i += 1
        while a[j] > pivot:
            j -= 1
        if i <= j:
            a[i], a[j], i, j = a[j], a[i], i + 1, j - 1
    return (low, j), (i, high)


def lomuto(a, low, high, place):
    a[place], a[high], i = a[high], a[place], low
    for j in range(low, high + 1):
        if a[j] <= a[high]:
            a[i], a[j], i = a[j], a[i], i + 1
    return (low, i - 2), (i, high)


def copying(a, low, high, place):
    part, pivot = a[low : high + 1], a[place]
    below = [x for x in part if x < pivot]
    a[low : high + 1] = [*below, pivot, *(x for x in part if x > pivot)]
    return (low, low + len(below) - 1), (low + len(below) + 1, high)


@pytest.mark.parametrize("partition", [hoare, lomuto, copying])
@pytest.mark.parametrize("three", [False, True])
@pytest.mark.parametrize("upper", [False, True])
def test_some_order_makes_each_quicksort_quadratic(partition, three, upper):
    def compared(a):
        """In a hundred partitions, each of the larger side of the last."""
        low, high, total = 0, len(a) - 1, 0
        for _ in range(100):
            total += high - low
            middle = (low + high + upper) // 2
            place = sorted((low, middle, high), key=a.__getitem__)[1] if three else middle
            low, high = max(partition(a, low, high, place), key=lambda side: side[1] - side[0])
            if low >= high:
                break
        return total

    text = "n:1..1000; p[n]:perm" if upper else "n:1..1000; a[n]:1..1e9"
    assert any(compared(list(items)) > 85_000 for _, items in hacked(text, Hint.PIVOT))


def neighbours(edges, directed):
    around = defaultdict(list)
    for u, v, w in edges:
        around[u].append((v, w))
        around[v] += [] if directed else [(u, w)]
    return around


GRAPHS = [
    ("simple connected: u v w:1..1e9", False),
    ("directed: u v w:0..1e4", True),
    ("simple dag: u v w:-1e9..1e9", True),
    ("simple: u v w:1..1e4; where u < v", False),
]


@pytest.mark.parametrize(("kind", "directed"), GRAPHS)
def test_spfa_scans_each_edge_many_times(kind, directed):
    ((_, count, edges),) = hacked(f"n:2..{N} m:n-1..{N}; graph n m {kind}", Hint.QUEUE)
    around, far, todo, scanned = neighbours(edges, directed), {1: 0}, deque([1]), 0
    waiting = {1}
    while todo and scanned <= 100 * count:
        waiting.remove(u := todo.popleft())
        for v, w in around[u]:
            scanned += 1
            if far[u] + w < far.get(v, 10**30):
                far[v] = far[u] + w
                todo += {v} - waiting
                waiting.add(v)
    assert scanned > 100 * count == 100 * N


@pytest.mark.parametrize(("kind", "directed"), GRAPHS)
def test_dijkstra_that_keeps_stale_entries_scans_a_hub_many_times(kind, directed):
    ((_, count, edges),) = hacked(f"n:2..{N} m:n-1..{N}; graph n m {kind}", Hint.HEAP)
    around, far, todo, scanned = neighbours(edges, directed), {1: 0}, [(0, 1)], 0
    while todo:
        _, u = heapq.heappop(todo)
        for v, w in around[u]:
            scanned += 1
            if far[u] + w < far.get(v, 10**30):
                far[v] = far[u] + w
                heapq.heappush(todo, (far[v], v))
    assert scanned > 50 * count


@pytest.mark.parametrize("rule", ["", "; where u < v"])
def test_a_union_find_that_hangs_v_below_u_gets_one_chain(rule):
    def depth(edges):
        above = {}

        def root(node):
            steps = 0
            while node in above:
                node, steps = above[node], steps + 1
            return node, steps

        for u, v in edges:
            above[root(v)[0]] = root(u)[0]
        return max(root(1)[1], root(N)[1])

    cases = hacked(f"n:2..{N}; tree n: u v{rule}", Hint.RECURSION)
    assert any(depth(edges) == N - 1 for _, edges in cases)


def test_a_permutation_is_one_cycle():
    for _, items in hacked(f"n:1..{N}; p[n]:perm", Hint.RECURSION):
        seen, item = set(), 1
        while item not in seen:
            seen.add(item)
            item = items[item - 1]
        assert len(seen) == N


AWKWARD = [
    "t:1..99; repeat t { n:1..1200; a[n]:1..1e9 odd distinct }; sum n <= 1200",
    "n:1..1200; a[n]:-2000..-1; b[n]:0.00..99.99 increasing",
    "n:2..50 m:0..n*(n-1)/2; graph n m simple dag from 0: u v w:5..7 c:[ab]",
    "n:1..1e9 m:0..400; graph n m directed simple: u v w:1..9",
    "a[2]:400; graph a[1] a[2]: u v w:1..9",
]


@pytest.mark.parametrize(
    "text", [*AWKWARD, *(pytest.param(t, marks=pytest.mark.matrix) for t in FORMATS.values())]
)
def test_every_hack_is_a_valid_case(text):
    fmt = parse_format(text)
    sources = Sources(fmt)
    found = hacks(fmt, Constants(), plan_series(fmt)[0].within(4000))
    assert found or text not in AWKWARD
    for hack in found:
        case = sources.planned(hack.profile, hack.plan)
        assert fmt.make(case.values) == case


@pytest.mark.parametrize(
    "command", [pytest.param("fuzz --shrink-time 0", marks=pytest.mark.matrix), "slowest"]
)
def test_a_command_finds_the_hack_that_a_solver_hints_at(shell, command):
    solver = """
def select(a):
    pivot = sorted((a[0], a[len(a) // 2], a[-1]))[1]
    sides = [x for x in a if x < pivot], [x for x in a if x > pivot]
    return select(max(sides, key=len)) if len(a) > 2 and any(sides) else pivot
input()
print(select(list(map(int, input().split()))))
"""
    shell.write("mine.py", solver)
    flags = "--input 'n:1..2500; a[n]:perm' --cases 1500 --time 60 --seed 1 --json"
    assert shell(f"{command} mine.py {flags}").finding["verdict"] == "RE"
