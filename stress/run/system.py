"""The operating system: every call that is particular to POSIX, Linux or macOS.

The programs under hosts/ are this module's other half. They make such calls too, but they run in
other interpreters and import nothing of `stress`, so they cannot come here for them. A port to
another system would add a module like this one, and its own hosts.
"""

import fcntl
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stress.errors import StressError

CAN_FORK = sys.platform == "linux"  # on macOS, the system's libraries may crash in a fork

_ORPHAN_CHECK_SECONDS = 0.25


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def folder_lock(path: Path) -> Iterator[None]:
    """Wait until no other process holds the lock on this existing folder, and hold it."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Delay Ctrl-C until the end of the block. A process started inside inherits the delay."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def become_worker(parent_pid: int) -> None:
    """From now on, leave Ctrl-C to the parent, and exit soon after the parent has died."""

    def exit_if_orphaned(*_: object) -> None:
        if os.getppid() != parent_pid:
            os._exit(1)

    # A handler, not SIG_IGN, which the solvers would inherit.
    signal.signal(signal.SIGINT, exit_if_orphaned)
    signal.signal(signal.SIGALRM, exit_if_orphaned)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGALRM})
    signal.setitimer(signal.ITIMER_REAL, _ORPHAN_CHECK_SECONDS, _ORPHAN_CHECK_SECONDS)


@contextmanager
def exit_statuses_kept() -> Iterator[None]:
    """Stop ignoring SIGCHLD for a while: ignoring it throws away each child's exit status."""
    ignored = signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN
    if ignored and threading.current_thread() is not threading.main_thread():
        remedy = "Call stress from the main thread, or set SIGCHLD to SIG_DFL first."
        raise StressError("SIGCHLD is ignored, so no program's exit status can be read", remedy)
    if ignored:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        yield
    finally:
        if ignored:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
