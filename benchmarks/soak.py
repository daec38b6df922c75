"""A long campaign whose processes are killed at random, then campaigns killed as they save.

Linux only. It prints what it measured, and exits with 1 if a guarantee was broken.
"""

import argparse
import ctypes
import json
import os
import random
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import PROGRAMS, STRESS, show, show_machine
from stress.corpus import Corpus, corpus_of
from stress.problem import load_problem
from stress.run.hosts.processes import Process, children, descendants

PROBLEM = PROGRAMS / "soak"
ROLES = ("worker", "supervisor", "host")  # the generations below the coordinator
LOOK_SECONDS = 0.05
END_SECONDS = 2  # for everything to go, once the coordinator has
TRUCE_SECONDS = 3
MOST_GROWTH = 1.1
SAVING_STEPS = 8  # a draft is made and renamed for each of .pending, .out, .json and .in

PR_SET_CHILD_SUBREAPER = 36
IN_MOVED_TO, IN_CREATE = 0x80, 0x100
EVENT_BYTES = 32  # with a name of under 16 bytes
libc = ctypes.CDLL(None)


class Check(NamedTuple):
    what: str
    measured: str
    passed: bool = True


class Usage(NamedTuple):
    memory_mb: float
    descriptors: int


def start(folder: Path, *words: object) -> subprocess.Popen[bytes]:
    command = [*STRESS, *map(str, words), "--json"]
    environment = os.environ | {"TMPDIR": str(folder / "tmp")}
    with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=err)


def long_campaign(folder: Path, cases: int, pause: float, seed: int) -> Iterator[Check]:
    dice, kills = random.Random(seed), Counter[str]()
    words = ("fuzz", PROBLEM, PROBLEM / "forwards.c", "--seed", seed)
    start(folder, *words, "--cases", 1).wait()  # builds, so that no compiler is taken for a worker
    coordinator = start(folder, *words, "--cases", cases, "-j", max(2, os.cpu_count() or 1))
    history: dict[int, list[Usage]] = {}
    while coordinator.poll() is None:
        time.sleep(LOOK_SECONDS)
        family = {process.pid: process for process in descendants(os.getpid())}
        workers = children(coordinator.pid)
        supervisors = [pid for worker in workers for pid in children(worker)]
        hosts = [pid for supervisor in supervisors for pid in children(supervisor)]
        # The oldest worker is spared, or a leak in workers would never have time to show.
        for pid in {coordinator.pid, *workers[:1]} & family.keys():
            history.setdefault(pid, []).extend(usage_of(family[pid]))
        # A campaign rightly gives up if no new worker ever lives to finish its batch.
        resting = time.monotonic() % (2 * TRUCE_SECONDS) < TRUCE_SECONDS
        targets = ([] if resting else workers[1:], supervisors, hosts)
        role, victims = dice.choice(list(zip(ROLES, targets, strict=True)))
        if victims and dice.random() < LOOK_SECONDS / pause:
            with suppress(ProcessLookupError):
                os.kill(dice.choice(victims), signal.SIGKILL)
                kills[role] += 1
        reap(sparing=coordinator.pid)
    result = json.loads((folder / "out").read_text() or "{}")
    notes = (folder / "err").read_text() if coordinator.returncode else ""
    yield Check("killed", ", ".join(f"{kills[role]:,} {role}s" for role in ROLES))
    yield Check("exit status", f"{coordinator.returncode} {notes}", not coordinator.returncode)
    counted = f"{result.get('compared', 0):,} of {cases:,}, in {result.get('seconds', 0):,.0f} s"
    yield Check("cases compared", counted, result.get("cases") == result.get("compared") == cases)
    yield Check("false findings", str(len(result.get("findings", ()))), not result.get("findings"))
    yield Check("run mode at the end", ", ".join(result.get("rungs", {}).values()))
    yield from flatness("coordinator", history.pop(coordinator.pid))
    yield from flatness("oldest worker", max(history.values(), key=len))
    left = survivors()
    yield Check("processes left", str(left), not left)


def usage_of(process: Process) -> list[Usage]:
    try:
        return [Usage(process.resident_mb, len(list(Path(f"/proc/{process.pid}/fd").iterdir())))]
    except OSError:  # it has just ended
        return []


def flatness(role: str, history: Sequence[Usage]) -> Iterator[Check]:
    """The second quarter of the run against the last: the first is spent filling caches."""
    quarter = max(1, len(history) // 4)
    for field, label in enumerate(("memory, MB", "descriptors")):
        early, late = (
            statistics.median(usage[field] for usage in part)
            for part in (history[quarter : 2 * quarter], history[-quarter:])
        )
        yield Check(f"{role}: {label}", f"{early:.1f} → {late:.1f}", late <= MOST_GROWTH * early)


def killed_savers(folder: Path, kills: int, seed: int) -> Iterator[Check]:
    dice, corpus = random.Random(seed), corpus_of(load_problem(PROBLEM), folder / "corpora")
    corpus.folder.mkdir(parents=True, exist_ok=True)
    published: set[str] = set()
    kept: set[str] = set()
    states = Counter[str]()
    rounds = lost = damaged = left = 0
    while states.total() < kills:
        rounds += 1
        text = f"1\n{rounds}\n"
        (folder / "case.txt").write_text(text)
        was_held, status = kill_while_saving(folder, corpus, dice.randint(1, SAVING_STEPS))
        if status not in (-signal.SIGKILL, 1) or rounds > 10 * kills:
            raise RuntimeError(f"no campaign to kill: {(folder / 'err').read_text()}")
        left += survivors()
        entries, errors = corpus.read()
        whole = {e.input for e in entries if e.expected == e.input[2:].encode() and e.records}
        pending = {entry.input for entry in entries if entry.pending}
        damaged += len(errors) + len({entry.input for entry in entries} - whole - pending)
        lost += len((published - whole) | ((kept | {text} if was_held else kept) - whole - pending))
        published, kept = whole, whole | pending
        if status != 1:
            states[
                "published" if text in whole else "pending" if text in pending else "unsaved"
            ] += 1
    yield Check("coordinators killed", ", ".join(f"{n} {state}" for state, n in states.items()))
    yield Check("entries lost", str(lost), not lost)
    yield Check("entries damaged", str(damaged), not damaged)
    yield Check("processes left", str(left), not left)
    status = start(folder, "replay", PROBLEM, PROBLEM / "forwards.c").wait()
    replayed = json.loads((folder / "out").read_text() or "{}").get("compared")
    yield Check("replayed", f"{replayed} of {len(kept)}", not status and replayed == len(kept))


def kill_while_saving(folder: Path, corpus: Corpus, step: int) -> tuple[bool, int]:
    """Kill at that change to the corpus. Returns whether the case was held, and the status."""
    changes = libc.inotify_init1(os.O_CLOEXEC)
    libc.inotify_add_watch(changes, bytes(corpus.folder), IN_CREATE | IN_MOVED_TO)
    words = ("minimize", PROBLEM, PROBLEM / "wrong.c", "--case", "case.txt", "--shrink-time", 0)
    coordinator, events = start(folder, *words), b""
    while len(events) < step * EVENT_BYTES and coordinator.poll() is None:
        if select.select([changes], [], [], LOOK_SECONDS)[0]:
            events += os.read(changes, 4096)
    coordinator.kill()
    os.close(changes)
    return b".pending" in events, coordinator.wait()


def reap(sparing: int = 0) -> None:
    for pid in set(children(os.getpid())) - {sparing}:
        os.waitpid(pid, os.WNOHANG)


def survivors() -> int:
    """Orphans are handed to this process, so none can be overlooked. Those counted are ended."""
    deadline = time.monotonic() + END_SECONDS
    while children(os.getpid()) and time.monotonic() < deadline:
        time.sleep(0.01)
        reap()
    left = descendants(os.getpid())
    for process in left:
        with suppress(ProcessLookupError):
            os.kill(process.pid, signal.SIGKILL)
    return len(left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000_000)
    parser.add_argument("--kills", type=int, default=100, help="of coordinators, as they save")
    parser.add_argument("--pause", type=float, default=0.5, help="mean seconds between other kills")
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    show_machine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "tmp").mkdir()
        checks = [
            *long_campaign(folder, flags.cases, flags.pause, flags.seed),
            *killed_savers(folder, flags.kills, flags.seed),
        ]
        survivors()
        litter = len(list((folder / "tmp").iterdir()))
        checks.append(Check("temporary files left", str(litter), not litter))
    rows = [(what, measured, "" if passed else "BROKEN") for what, measured, passed in checks]
    show(("what", "measured", ""), rows)
    sys.exit(not all(check.passed for check in checks))


if __name__ == "__main__":
    main()
