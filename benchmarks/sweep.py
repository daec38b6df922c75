"""A sweep beside `fuzz`, a two-worker cluster beside the local pool, and what a batch costs."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from distributed import Client

from benchmarks.dask_cluster import Cluster, started
from benchmarks.harness import ARRAY, PROGRAMS, ROOT, STRESS, show, show_machine, stress

SECONDS, TURNS = 10, 3
PAIR = (PROGRAMS / "array/kadane.py", "--ref", PROGRAMS / "array/prefix.py", "--input", ARRAY)
# The first inputs of a sweep are short. These are as long as the usual ones of `fuzz`.
EQUAL = (*PAIR[:-1], "n:8..20; a[n]:-100..100")
SEEKER = ("1697", ROOT / "solvers/hide_and_seek/bfs.cpp")


def rate(command: str, *words: object) -> float:
    document = stress(command, *words, "--time", SECONDS, "-j", 2)
    if document["findings"]:
        raise RuntimeError(f"a right solver was accused: {document['findings']}")
    return float(document["compared"] / document["seconds"])


def side_by_side(name: str, base: tuple[object, ...], other: tuple[object, ...]) -> list[object]:
    pairs = [(rate(*base), rate(*other)) for _ in range(TURNS)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    return [name, round(first), round(second), second / first]


def batch_costs(cluster: Cluster, client: Client) -> list[float]:
    """The CPU seconds that one batch takes of the scheduler, and of the coordinator."""
    command = [*STRESS, "sweep", *map(str, EQUAL), "--cluster", cluster.address, "--time", "14"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as at, subprocess.Popen(command, cwd=at, **quiet) as run:
        processes = [psutil.Process(pid) for pid in (cluster.scheduler.pid, run.pid)]

        def reading(wait: float) -> list[float]:
            time.sleep(wait)
            batches = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
            return [batches, *(sum(process.cpu_times()[:2]) for process in processes)]

        before, after = reading(4), reading(10)
    batches, *spent = (b - a for a, b in zip(before, after, strict=True))
    return [seconds / batches for seconds in spent]


def main() -> None:
    show_machine()
    row = side_by_side("array, Python", ("fuzz", *EQUAL), ("sweep", *EQUAL))
    show(("cases a second", "fuzz", "sweep", "ratio"), [row])
    with tempfile.TemporaryDirectory() as folder, started(Path(folder)) as cluster:
        cluster.worker(), cluster.worker()
        with Client(cluster.address) as client:
            client.wait_for_workers(2)
            remote = "--cluster", cluster.address
            rows = [
                side_by_side(name, words, (*words, *remote))
                for name, words in (
                    ("sweep, array, Python", ("sweep", *EQUAL)),
                    ("fuzz, array, Python", ("fuzz", *PAIR)),
                    ("sweep, 1697, C++ BFS", ("sweep", *SEEKER)),
                )
            ]
            costs = batch_costs(cluster, client)
    show(("cases a second", "local pool", "cluster", "ratio"), rows)
    rows = [
        [name, 1000 * cost, int(client.Cluster.batch_seconds / cost)]
        for name, cost in zip(("scheduler", "coordinator"), costs, strict=True)
    ]
    show(("process", "CPU ms for a batch", "workers that it could feed"), rows)


if __name__ == "__main__":
    main()
