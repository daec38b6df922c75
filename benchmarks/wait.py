"""The whole wait, from Enter to the answer: each row beside a yardstick from the same run.

Give words to run only the rows whose names hold one of them.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus, shrinking
from benchmarks.harness import ARRAY, PROGRAMS, clean_rate, measured, show, show_machine, stress
from benchmarks.peers import interactive, rivals
from benchmarks.peers.workloads import WORKLOADS
from stress.corpus import Corpus

ARRAYS = PROGRAMS / "array"
LONG = "n:1..2e5; a[n]:-1e9..1e9"
SECONDS = 3  # for each rate
READ = "n = int(input())\na = list(map(int, input().split()))\n"


class Row(NamedTuple):
    ours: float
    yardstick: float
    note: str = ""


def folder_with(files: Mapping[str, str]) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    for name, text in files.items():
        Path(folder.name, name).write_text(text)
    return folder


def in_turns(turns: int, *figures: Callable[[], float]) -> Row:
    """A shared machine's speed drifts, so the two take turns. A first turn fills the caches."""
    _, *runs = ([figure() for figure in figures] for _ in range(1 + turns))
    ours, yardstick = map(statistics.median, zip(*runs, strict=True))
    return Row(ours, yardstick)


def seconds_of(*command: object, text: bytes = b"") -> float:
    began = time.monotonic()
    subprocess.run(list(map(str, command)), input=text, capture_output=True, check=True)
    return time.monotonic() - began


def time_limit() -> Row:
    files = {
        "slow.py": READ + "print(sum(sum(y < x for y in a) for x in a))",
        "ref.py": READ + "import bisect\na.sort()\nprint(sum(bisect.bisect_left(a, x) for x in a))",
    }
    with folder_with(files) as at:
        return Row(
            measured(at, 1, "fuzz", "slow.py", "--ref", "ref.py", "--input", LONG)[0], 10 + 2
        )


def long_output() -> Row:
    lines = "a = list(range(int(input())))\n{}\nprint('\\n'.join(map(str, a)))"
    files = {"ref.py": lines.format(""), "right.py": lines.format("a[0] = 0"), "big.in": "1000000"}
    with folder_with(files | {"wrong.py": lines.format("a[-1] = 0")}) as at:
        flags = "--ref", "ref.py", "--input", "n:1..3e6", "--case", "big.in", "--time-limit", 9
        row = in_turns(
            3,
            lambda: measured(at, 1, "replay", "wrong.py", *flags)[0],
            lambda: measured(at, 0, "replay", "right.py", *flags)[0],
        )
        Path(at, "big.in").write_text("3000000")
        megabytes = measured(at, 1, "replay", "wrong.py", *flags)[1]
    return row._replace(note=f"{megabytes:.0f} MB for two outputs of 22 MB")


def start() -> Row:
    def finding() -> float:
        with folder_with({"mine.py": "n, k = map(int, input().split())\nprint(abs(n - k))"}) as at:
            return measured(at, 1, "fuzz", 1697, "mine.py")[0]

    return in_turns(
        11, finding, lambda: seconds_of(sys.executable, "-c", "import typer, multiprocess")
    )


def small_array() -> Row:
    rivals.install()
    (own,) = (workload for workload in WORKLOADS if workload.name == "array, C++")
    words = own.solver, "--ref", own.reference, "--input", own.format, "--gen", own.generator
    return in_turns(
        1,
        lambda: clean_rate(*words, "--time", SECONDS),
        lambda: max(rate(own, SECONDS / 2) for rate in rivals.RIVALS.values()),
    )


def dialogue() -> Row:
    return Row(*interactive.against_pipes("C++", SECONDS))


def steered() -> Row:
    words = ARRAYS / "kadane.cpp", "--ref", ARRAYS / "prefix.cpp", "--time", SECONDS
    return in_turns(
        1,
        lambda: clean_rate(*words, "--gen", ARRAYS / "gen.py"),
        lambda: clean_rate(*words, "--input", ARRAY),
    )


def shrunk_graph() -> Row:
    workload = shrinking.WORKLOADS["3 edges of a graph with 200,000"]
    idle = shrinking.minimize(workload, 0)[0]
    seconds, _, tokens = shrinking.minimize(workload, workload.shrink_time)
    return Row(seconds - idle, idle, f"{tokens} tokens are left")


def replay() -> Row:
    programs = ARRAYS / "kadane.py", ARRAYS / "prefix.py"
    with folder_with({"problem.toml": f'input = "{LONG}"\nreference = "{programs[1]}"'}) as at:
        saved = Corpus(Path(at, "corpora", Path(at).name))
        corpus.fill(saved, 30, 200_000)
        seconds, megabytes = measured(at, 0, "replay", ".", programs[0], "-j", 1)
        texts = (path.read_bytes() for path in saved.folder.glob("*.in"))
        own = sum(seconds_of(sys.executable, each, text=t) for t in texts for each in programs)
    return Row(seconds, own, f"{megabytes:.0f} MB")


def odd_statements() -> Row:
    names = ", ".join(f"x_{{{i}}}" for i in range(3000))
    texts = (
        f"The first line contains an integer $n$ ($1 \\le n \\le {'9' * 50_000}$).",
        f"The first line contains integers ${names}$ ($1 \\le {names} \\le 9$).",
        " ".join(
            f"The next line contains an integer $v{i}$ ($1 \\le v{i} \\le 9$)." for i in range(3000)
        ),
    )
    times = []
    for text in texts:
        with folder_with({"s.md": f"## Input\n\n{text}\n\n## Output\n\nPrint it.\n"}) as at:
            times.append(measured(at, None, "gen", "--statement", "s.md", "--cases", 1)[0])
    return Row(max(times), 1)


def sleepers(suffix: str, nap: str) -> Row:
    """A case takes 2 × 50 ms of a worker, and next to no processor."""
    with folder_with({f"a{suffix}": nap % "1", f"b{suffix}": nap % " 1"}) as at:
        words = Path(at, f"a{suffix}"), "--ref", Path(at, f"b{suffix}"), "--input", ARRAY
        stress("fuzz", *words, "--cases", 1)
        return Row(clean_rate(*words, "-j", 16, "--time", 10), 16 / 0.1)


sleeping_python = partial(sleepers, ".py", "import time\ntime.sleep(0.05)\nprint('%s')")
sleeping_c = partial(
    sleepers,
    ".c",
    '#include <unistd.h>\n#include <stdio.h>\nint main() { usleep(50000); puts("%s"); }',
)


ROWS: dict[str, tuple[Callable[[], Row], str, str]] = {
    "a run that ends in a TLE, s": (time_limit, "`--time` plus one limit", "≤ 1.6"),
    "a wrong output of a million lines, s": (long_output, "a right one", "≤ 1.5"),
    "start to a finding in Python, s": (start, "importing typer and multiprocess", "≤ 4"),
    "a small array in C++, cases/s": (small_array, "the best other tool", "≥ 25"),
    "a dialogue in C++, cases/s": (dialogue, "a loop of two processes", "≥ 2"),
    "a steered `gen.py` beside C++, cases/s": (steered, "the format", "≥ 0.6"),
    "shrinking 200,000 edges to 3, s": (shrunk_graph, "confirming that failure", ""),
    "replaying 30 cases of 200,000 items, s": (replay, "the programs' own runs", "≤ 1.5"),
    "a statement with 50,000 digits or 3,000 variables, s": (odd_statements, "a second", "≤ 1"),
    "16 workers whose programs sleep, cases/s": (sleeping_python, "all of them busy", "1"),
    "the same in C, which has sanitizers, cases/s": (sleeping_c, "all of them busy", "1"),
}

if __name__ == "__main__":
    table = []
    for name, (measure, against, target) in ROWS.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            ours, yardstick, note = measure()
            table.append((name, ours, against, yardstick, ours / yardstick, target, note))
    show_machine()
    show(("what", "", "against", "", "ratio", "target", ""), table)
