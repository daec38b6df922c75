"""How long a command takes from start to exit, beside importing the libraries that it needs."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import STRESS, show, show_machine

BASELINE = 'python -c "import typer, multiprocess"'
COMMANDS = {  # the command, the exit status that it must give, and the most times the baseline
    BASELINE: ((sys.executable, "-c", "import typer, multiprocess"), 0, None),
    "stress list --help": ((*STRESS, "list", "--help"), 0, 2),
    "stress fuzz 1697 mine.py": ((*STRESS, "fuzz", "1697", "mine.py"), 1, 5),
}
WRONG_SOLVER = "n, k = map(int, input().split())\nprint(abs(n - k))\n"
TURNS = 15  # a shared machine's speed drifts, so the commands take turns


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name: str) -> tuple[float, float]:
    """The wall time and the CPU time of one run, in a folder with no corpus."""
    command, status, _ = COMMANDS[name]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(WRONG_SOLVER)
        wall, cpu = time.perf_counter(), children_cpu()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        spent = time.perf_counter() - wall, children_cpu() - cpu
    if done.returncode != status:
        raise RuntimeError(f"{name} exited with {done.returncode}: {done.stderr}")
    return spent


if __name__ == "__main__":
    turns = int(sys.argv[1]) if sys.argv[1:] else TURNS
    # The first turn fills the caches, and is not counted.
    _, *runs = ({name: measure(name) for name in COMMANDS} for _ in range(1 + turns))
    wall, cpu = (
        {name: 1000 * statistics.median(run[name][i] for run in runs) for name in COMMANDS}
        for i in (0, 1)
    )
    show_machine()
    show(
        ("command", "ms", "CPU ms", "times the baseline", "target"),
        [
            (name, round(wall[name]), round(cpu[name]), wall[name] / wall[BASELINE], target)
            for name, (_, _, target) in COMMANDS.items()
        ],
    )
