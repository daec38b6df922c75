"""Cases a second on the guessing game of the manual, on all cores and without builds.

Every case takes nine or ten questions. The process loop does what `oj test-reactive` does, but
without starting `oj` for each case.
"""

import argparse
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness import PROGRAMS, ROOT, show, show_machine, stress
from benchmarks.peers.rivals import OJ, install
from stress.run.system import usable_cores

_EXAMPLE = ROOT / "docs" / "examples" / "guessing"
_WORKLOADS = {
    "Python": (_EXAMPLE / "right.py", _EXAMPLE / "interactor.py"),
    "C++": (PROGRAMS / "guess.cpp", PROGRAMS / "guess_interactor.cpp"),
}
_LEAST, _MOST = 600, 1000  # numbers to choose from

Command = Sequence[str]
Play = Callable[[Command, Command], None]


def _with_oj(solver: Command, interactor: Command) -> None:
    command = [str(OJ), "test-reactive", "-c", shlex.join(solver), shlex.join(interactor)]
    subprocess.run(command, check=True, capture_output=True)


def _with_pipes(solver: Command, interactor: Command) -> None:
    with subprocess.Popen(solver, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as player:
        subprocess.run(interactor, stdin=player.stdout, stdout=player.stdin, check=True)


def _loop(play: Play, solver: Command, interactor: Command, seconds: float) -> float:
    cases, began = 0, time.monotonic()
    with tempfile.NamedTemporaryFile() as hidden:
        while time.monotonic() - began < seconds:
            n = random.randint(_LEAST, _MOST)
            Path(hidden.name).write_text(f"{n} {random.randint(1, n)}\n", encoding="utf-8")
            play(solver, [*interactor, hidden.name])
            cases += 1
    return cases / (time.monotonic() - began)


def _command(source: Path, folder: str) -> Command:
    if source.suffix == ".py":
        return [sys.executable, str(source)]
    binary = f"{folder}/{source.stem}"
    subprocess.run(["g++", "-O2", "-static", source, "-o", binary], check=True)
    return [binary]


def _their_rate(play: Play, commands: Sequence[Command], seconds: float) -> float:
    solver, interactor = commands
    with ProcessPoolExecutor(cores := usable_cores()) as pool:
        loops = [pool.submit(_loop, play, solver, interactor, seconds) for _ in range(cores)]
        return sum(loop.result() for loop in loops)


def _our_rate(solver: Path, interactor: Path, seconds: float) -> float:
    flags = "--interactor", interactor, "--input", f"n:{_LEAST}..{_MOST} x:1..n", "--time", seconds
    document = stress("fuzz", solver, *flags)
    if document["findings"]:
        raise RuntimeError(f"a right solver was accused: {document['findings']}")
    return float(document["cases"] / document["seconds"])


def against_pipes(name: str, seconds: float) -> tuple[float, float]:
    """Our cases a second, and those of the process loop."""
    with tempfile.TemporaryDirectory() as folder:
        commands = [_command(source, folder) for source in _WORKLOADS[name]]
        return _our_rate(*_WORKLOADS[name], seconds), _their_rate(_with_pipes, commands, seconds)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.peers.interactive", description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each figure; default: 10")
    seconds, rows = parser.parse_args().seconds, []
    install()
    for name, sources in _WORKLOADS.items():
        with tempfile.TemporaryDirectory() as folder:
            commands = [_command(source, folder) for source in sources]
            oj, loop = (_their_rate(play, commands, seconds) for play in (_with_oj, _with_pipes))
        ours = _our_rate(*sources, seconds)
        rows.append((name, oj, loop, ours, ours / oj, ours / loop))
    show_machine()
    show(("both sides in", "oj", "process loop", "stress", "ratio to oj", "to the loop"), rows)


if __name__ == "__main__":
    main()
