"""How each command's time and memory grow from an array of 200,000 items to one of 2,000,000."""

import random
import tempfile
from pathlib import Path

from benchmarks.harness import PROGRAMS, measured, show, show_machine

SIZES = 200_000, 2_000_000
SOLVER, REFERENCE = (PROGRAMS / "array" / name for name in ("kadane.cpp", "prefix.cpp"))
MARKED = "import sys\nprint(int(b' 1000000000' in sys.stdin.buffer.read()))"
COMMANDS: dict[str, tuple[object, ...]] = {
    "gen": ("gen", ".", "--cases", 1, "--where", "n = SIZE"),
    "replay": ("replay", ".", SOLVER, "--case", "tests/1.in"),
    "minimize": ("minimize", ".", "marked.py", "--ref", "zero.py", "--case", "tests/1.in"),
    "fuzz": ("fuzz", ".", SOLVER, "--cases", 2000, "--seed", 1),
    "slowest": ("slowest", ".", SOLVER, "--time", 2),
    "tests": ("tests", ".", SOLVER),
}


def measure(size: int, command: tuple[object, ...]) -> tuple[float, float]:
    draw = random.Random(1)
    items = [*(draw.randint(-(10**6), 10**6) for _ in range(size - 1)), 10**9]
    files = {
        "problem.toml": f'input = "n:1..{size}; a[n]:-1e9..1e9"\nreference = "{REFERENCE}"',
        "tests/1.in": f"{size}\n{' '.join(map(str, items))}\n",
        "marked.py": MARKED,
        "zero.py": "print(0)",
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tests").mkdir()
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return measured(folder, None, *(str(word).replace("SIZE", str(size)) for word in command))


if __name__ == "__main__":
    measure(10, COMMANDS["fuzz"])  # for the builds
    rows = []
    for name, command in COMMANDS.items():
        (usual, usual_mb), (large, large_mb) = (measure(size, command) for size in SIZES)
        rows.append((name, usual, large, large / usual, usual_mb, large_mb, large_mb / usual_mb))
    show_machine()
    show(("command", "seconds", "at ten times", "ratio", "MB", "at ten times", "ratio"), rows)
