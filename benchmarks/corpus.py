"""What a corpus costs a clean campaign: many small cases in time, a few large ones in memory.

Give the path of another installation's Python to measure that one on the same corpora.
"""

import random
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import PROGRAMS, show, show_machine
from benchmarks.memory import MEASURED, UNITS_PER_MB
from stress.corpus import Corpus, Record

FORMAT = "n:1..2e5; a[n]:-1e9..1e9"
CORPORA = ((0, 0), (5000, 20), (30, 200_000))  # cases, and the items in each


def fill(corpus: Corpus, cases: int, items: int) -> None:
    """Findings that could not be shrunk, and that today's reference has to answer again."""
    draw = random.Random(1)
    for _ in range(cases):
        numbers = [draw.randint(-(10**9), 10**9) for _ in range(items)]
        text = f"{items}\n{' '.join(map(str, numbers))}\n"
        answer = b"%d\n" % max(accumulate(numbers, lambda run, x: max(x, run + x)))
        corpus.publish(text.encode(), answer, "an earlier one", Record("a.py", "WA", 1, text))


def measure(python: str, cases: int, items: int) -> tuple[float, float, float]:
    """The megabytes of the inputs, and the campaign's seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reference, solver = (PROGRAMS / "array" / name for name in ("prefix.py", "kadane.py"))
        (folder / "p").mkdir()
        (folder / "p" / "problem.toml").write_text(
            f'input = "{FORMAT}"\nreference = "{reference}"\n'
        )
        corpus = Corpus(folder / "corpora" / "p")
        fill(corpus, cases, items)
        size = sum(path.stat().st_size for path in corpus.folder.glob("*.in"))
        command = [python, "-c", MEASURED, "fuzz", "p", str(solver), "--cases", "1", "-j", "1"]
        began = time.monotonic()
        output = subprocess.check_output(command, cwd=folder, text=True)
        return size / 2**20, time.monotonic() - began, int(output.split()[-1]) / UNITS_PER_MB


if __name__ == "__main__":
    show_machine()
    interpreter = sys.argv[1] if sys.argv[1:] else sys.executable
    rows = [(*corpus, *measure(interpreter, *corpus)) for corpus in CORPORA]
    show(("cases", "items", "inputs MB", "seconds", "coordinator MB"), rows)
