"""`stress report` beside the truth: growth beside the built exponent, CPU time beside hyperfine."""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import PROGRAMS, show, show_machine, stress
from stress.run import BuildSettings, Program, build_all

FOLDER = PROGRAMS / "growth"
CASES = (  # the true exponent, the program, its flags, its greatest n
    (1, "linear.py", "", 200_000),
    (2, "quadratic.py", "", 2000),
    (3, "cubic.py", "", 150),
    (1, "loops.c", "-DPOWER=1 -DSCALE=200", 1_000_000),
    (2, "loops.c", "-DPOWER=2 -DSCALE=2", 10_000),
    (3, "loops.c", "-DPOWER=3 -DSCALE=1", 600),
)
TWO_NUMBERS = "n,k:0..{}"
WORST_CASES = (  # the true exponent of the worst case, the program, its format
    (1, "follows_k.py", TWO_NUMBERS.format("1e6")),
    (1, "follows_gap.py", TWO_NUMBERS.format("1e6")),
    (2, "follows_gap_squared.py", TWO_NUMBERS.format(2000)),
    (2, "follows_gap_squared.py", TWO_NUMBERS.format("1e5")),
    (2, "first_pivot.py", "n:1..2e5; a[n]:1..1e9"),
    (2, "first_pivot.cpp", "n:1..2e5; a[n]:1..1e9"),
)
TURNS, RUNS = 8, 5  # a shared machine's speed drifts, so the two tools take turns


def hyperfine_ms(program: Program, case: str, folder: str) -> float:
    out = Path(folder, "hyperfine.json")
    line = f"{shlex.join(program.command)} < {shlex.quote(case)}"
    command = ["hyperfine", "--runs", str(RUNS), "--export-json", str(out), line]
    subprocess.run(command, check=True, capture_output=True)
    (result,) = json.loads(out.read_text())["results"]
    return float(1000 * (result["user"] + result["system"]))


def measure(exponent: int, name: str, flags: str, n: int) -> list[object]:
    path, items = FOLDER / name, "; a[n]:{}" * name.endswith(".py")
    (program,) = build_all([(name, path)], BuildSettings(cflags=tuple(flags.split())))
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        words = "report", path, f"--cflags={flags}", "--corpus", folder, "--input"
        (whole,) = stress(*words, f"n:1..{n}" + items.format("1..1e9"))["solvers"]
        for _ in range(TURNS):
            (solver,) = stress(*words, f"n:{n}" + items.format("12345"), "--time", 1.5)["solvers"]
            ours.append(solver["cpu_ms_max"])
            theirs.append(hyperfine_ms(program, solver["slowest_input_file"], folder))
    our, their = statistics.fmean(ours), statistics.fmean(theirs)
    return [name, exponent, whole["growth"], round(our), round(their), f"{our / their - 1:+.1%}"]


def worst_case(exponent: int, name: str, fmt: str) -> list[object]:
    began = time.monotonic()
    (solver,) = stress("report", FOLDER / name, "--input", fmt)["solvers"]
    found = (solver[key] for key in ("growth", "growth_class", "verdict"))
    return [name, fmt, exponent, *found, round(time.monotonic() - began)]


if __name__ == "__main__":
    if not shutil.which("hyperfine"):
        sys.exit("Install hyperfine: apt install hyperfine, or brew install hyperfine.")
    show_machine()
    headers: tuple[str, ...] = ("program", "format", "exponent", "growth", "class", "verdict", "s")
    show(headers, [worst_case(*case) for case in WORST_CASES])
    headers = ("program", "exponent", "growth", "stress ms", "hyperfine ms", "difference")
    show(headers, [measure(*case) for case in CASES])
