"""Start a program as a judge would, and end it together with all that it started."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import resource
import sys

from .processes import LISTS_CHILDREN, children, descendants, kill

_FILE_BYTES = 1 << 31  # keeps a flood into a file of the program's own from filling the disk
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
# The subshell waits at a gate, so that the shell has ended before the program can. Its CPU limit
# matters only if the supervisor and the runner are killed together.
_HANDOVER = b'(read -r _ <&3 || exit; ulimit -t %d 2>&-; exec "$@" <&4 3<&- 4<&-) &'


def _load_prctl():  # type: ignore[no-untyped-def]
    """Through `_ctypes`, as `ctypes` alone would double the supervisor's start-up time."""
    if sys.platform != "linux":
        return None
    try:
        import _ctypes
    except ImportError:
        return None
    address = _ctypes.dlsym(_ctypes.dlopen(None), "prctl")  # type: ignore[arg-type]
    return lambda *arguments: _ctypes.call_function(address, (*arguments, 0, 0, 0))


_prctl = _load_prctl()  # type: ignore[no-untyped-call]


def prepare_to_launch(stack_mb: int) -> bool:
    """Take on the settings that programs inherit. Return whether `launch_small` works here."""
    _set_limit(resource.RLIMIT_STACK, stack_mb << 20)
    _set_limit(resource.RLIMIT_FSIZE, _FILE_BYTES)
    _set_limit(resource.RLIMIT_CORE, 0)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    # A program inherits an ignored signal, while a handled one returns to its default.
    for number in (_signal.SIGINT, _signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(number, lambda *_: None)
    # As a subreaper we adopt orphans, so that no process escapes by leaving its group.
    adopts = bool(_prctl) and _prctl(_PR_SET_CHILD_SUBREAPER, 1) == 0
    return adopts and LISTS_CHILDREN and os.path.exists("/bin/sh")


def launch_small(command: list[bytes], folder: str, streams: list[int], seconds: float) -> int:
    """Have a shell start `command` and exit, so that we adopt it. We must have no other child.

    A program's peak memory starts at the size of the process that it replaces: 6 MB for a fork
    of ours, and about 1 MB for a shell's.
    """
    gate, latch = os.pipe()
    try:
        shell = [b"/bin/sh", b"-c", _HANDOVER % (min(seconds, 1e6) * 2 + 10), b"sh", *command]
        os.waitpid(launch(shell, folder, [*streams, gate, streams[0]]), 0)
        adopted = children(os.getpid())
        os.write(latch, b"\n")
    finally:
        os.close(gate)
        os.close(latch)
    return adopted[0] if adopted else launch(command, folder, streams)


def launch(command: list[bytes], folder: str, descriptors: list[int]) -> int:
    """Start `command` in a group of its own, with `descriptors` as its 0, 1, 2 and so on.

    It forks, as `posix_spawn` would pass all of our resident memory on as the program's peak.
    """
    pid = os.fork()
    if pid:
        return pid
    try:
        os.setpgid(0, 0)
        if _prctl:
            _prctl(_PR_SET_PDEATHSIG, _signal.SIGKILL)
        os.chdir(folder)
        spare = max(*descriptors, len(descriptors)) + 1
        for number, descriptor in enumerate(descriptors):
            os.dup2(descriptor, spare + number, inheritable=False)
        for number in range(len(descriptors)):
            os.dup2(spare + number, number)
        os.execv(command[0], command)
    except (OSError, ValueError) as error:
        os.write(2, f"cannot start the program: {error}\n".encode(errors="replace"))
    finally:
        os._exit(127)


def _set_limit(kind: int, wanted: int) -> None:
    hard = resource.getrlimit(kind)[1]
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    try:
        resource.setrlimit(kind, (soft, hard))
    except (ValueError, OSError):  # macOS may refuse to grow the stack; the usual one remains
        pass


def kill_descendants() -> None:
    """Return once we have no child left."""
    try:
        os.waitpid(-1, os.WNOHANG)
        while True:
            for process in descendants(os.getpid()):
                kill(process.pid)
            os.waitpid(-1, 0)
    except ChildProcessError:
        return
