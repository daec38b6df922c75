"""How long `stress minimize` takes on large failing inputs, and where it ends.

Give words to run only the rows whose names hold one of them.
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import show, show_machine, stress

READ = "import sys\nfirst, *rows = (list(map(int, line.split())) for line in sys.stdin)\n"
GRAPH = "n:2..1e5 m:n-1..min(2e5, n*(n-1)/2); graph n m simple connected: u v w:1..1e9"
SECOND = "import time\nwhile time.process_time() < 1: pass\n"
MARKED = 999_999_937  # no random weight or item is this large


class Workload(NamedTuple):
    format: str
    make: Callable[[random.Random], list[list[int]]]
    reference: str
    solver: str
    fewest_tokens: int
    shrink_time: float = 120
    flags: tuple[str, ...] = ()


def edges(draw: random.Random, nodes: int, count: int) -> list[list[int]]:
    """A connected graph, with its labels and edges in random order."""
    pairs = {(draw.randrange(node), node) for node in range(1, nodes)}
    while len(pairs) < count:
        u, v = sorted(draw.sample(range(nodes), 2))
        pairs.add((u, v))
    labels = draw.sample(range(1, nodes + 1), nodes)
    return [[labels[u], labels[v]] for u, v in draw.sample(sorted(pairs), count)]


def marked_graph(draw: random.Random) -> list[list[int]]:
    rows = [[*edge, draw.randint(1, 10**8)] for edge in edges(draw, 100_000, 200_000)]
    for number, row in enumerate(draw.sample(rows, 3)):
        row[2] = MARKED + number
    return [[100_000, 200_000], *rows]


def marked_tests(draw: random.Random) -> list[list[int]]:
    tests = [[draw.randint(1, 10**8) for _ in range(draw.randint(1, 6))] for _ in range(500)]
    draw.choice(tests)[0] = MARKED
    return [[len(tests)], *(row for items in tests for row in ([len(items)], items))]


WORKLOADS = {
    "3 edges of a graph with 200,000": Workload(
        GRAPH,
        marked_graph,
        "print(0)",
        READ + f"print(int({{{MARKED}, {MARKED + 1}, {MARKED + 2}}} <= {{r[2] for r in rows}}))",
        11,
    ),
    "1,000 nodes of a tree with 100,000": Workload(
        "n:1..1e5; tree n: u v",
        lambda draw: [[100_000], *edges(draw, 100_000, 99_999)],
        "print(0)",
        READ + "print(int(first[0] >= 1000))",
        1999,
    ),
    "1 test of 500, at a second a run": Workload(
        "t:1..1e4; repeat t { n:1..100; a[n]:1..1e9 }",
        marked_tests,
        READ + "for items in rows[1::2]: print(max(items))",
        SECOND + READ + "for items in rows[1::2]: print(min(max(items), 10**8))",
        3,
        10,
        ("--fresh", "--time-limit", "5"),
    ),
}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def minimize(workload: Workload, shrink_time: float) -> tuple[float, float, int]:
    """The command's seconds, its CPU seconds without the programs', and the tokens left."""
    rows = workload.make(random.Random(1))
    with tempfile.TemporaryDirectory() as folder:
        case, reference, solver = (Path(folder, name) for name in ("case.txt", "ref.py", "a.py"))
        case.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
        reference.write_text(workload.reference)
        solver.write_text(workload.solver)
        began, before = time.monotonic(), cpu_seconds()
        words = solver, "--ref", reference, "--input", workload.format, "--case", case
        flags = "-j", 1, "--shrink-time", shrink_time, *workload.flags
        (finding,) = stress("minimize", *words, *flags)["findings"]
    return time.monotonic() - began, cpu_seconds() - before, len(finding["input"].split())


def measure(workload: Workload) -> tuple[float, float, int]:
    """The same, less what reading the case and confirming its failure take."""
    idle_seconds, idle_cpu, _ = minimize(workload, 0)
    seconds, cpu, tokens = minimize(workload, workload.shrink_time)
    return seconds - idle_seconds, cpu - idle_cpu, tokens


if __name__ == "__main__":
    show_machine()
    chosen = [name for name in WORKLOADS if any(word in name for word in sys.argv[1:] or [""])]
    table = [(name, *measure(WORKLOADS[name]), WORKLOADS[name].fewest_tokens) for name in chosen]
    show(("what matters", "seconds", "our CPU seconds", "tokens left", "fewest possible"), table)
