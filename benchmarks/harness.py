"""Running `stress` as a user does, and printing what was measured."""

import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from stress.run.system import usable_cores

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "benchmarks" / "programs"
ARRAY = "n:1..20; a[n]:-100..100"
STRESS = (sys.executable, "-m", "stress")
# A process inherits the peak memory of the one that starts it, so a small one has to.
_METER = """import os, subprocess, sys, time
began = time.monotonic()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, ending, usage = os.wait4(process.pid, 0)
print(os.waitstatus_to_exitcode(ending), time.monotonic() - began, usage.ru_maxrss)"""

# Some shells set these. They would slow every Python process that is started for a case.
for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
    os.environ.pop(name, None)


def stress(*words: object) -> dict[str, Any]:
    """One command, in an empty folder. Returns its JSON object."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*STRESS, *map(str, words), "--json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        raise RuntimeError(done.stderr)
    document: dict[str, Any] = json.loads(done.stdout)
    return document


def measured(folder: str, status: int | None, *words: object) -> tuple[float, float]:
    """The seconds of one command, which must exit with that status if there is one, and the peak
    megabytes of the largest of its coordinator and workers."""
    command = [sys.executable, "-S", "-c", _METER, *STRESS, *map(str, words)]
    got, seconds, peak = subprocess.check_output(command, cwd=folder).split()
    if status not in (None, int(got)):
        raise RuntimeError(f"stress {words} exited with {int(got)}")
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def clean_rate(*words: object) -> float:
    """Cases compared a second, in a campaign that must find nothing."""
    document = stress("fuzz", *words)
    if document["findings"]:
        raise RuntimeError(f"a right solver was accused: {document['findings']}")
    return float(document["compared"] / document["seconds"])


def show(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(tabulate(rows, headers, tablefmt="pipe", floatfmt=",.2f", intfmt=","), end="\n\n")


def show_machine() -> None:
    system = f"{platform.system()} {platform.machine()}"
    print(f"{system}, {usable_cores()} cores, Python {platform.python_version()}\n")
