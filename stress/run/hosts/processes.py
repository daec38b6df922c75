"""Inspect and kill processes: through /proc where there is one, and through `ps` elsewhere."""

from __future__ import annotations

import os
import sys

Ending = tuple[int, float, float]

HAS_PROC = os.path.exists("/proc/self/stat")
LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")
MAXRSS_PER_MB = 1 << 20 if sys.platform == "darwin" else 1 << 10
_SIGKILL = 9
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_MB = os.sysconf("SC_PAGE_SIZE") / (1 << 20)


class Process:
    """`cpu` includes the children it has waited for. `awake`: running or ready to run."""

    def __init__(self, pid: int, parent: int, cpu: float, resident_mb: float, awake: bool) -> None:
        self.pid = pid
        self.parent = parent
        self.cpu = cpu
        self.resident_mb = resident_mb
        self.awake = awake


def descendants(root: int) -> list[Process]:
    """Parents come before their children."""
    table = [] if LISTS_CHILDREN else _all_processes()
    found: list[Process] = []
    parents = [root]
    while parents:
        parent = parents.pop()
        for child in _inspect(children(parent)) if LISTS_CHILDREN else table:
            if child.parent == parent:
                found.append(child)
                parents.append(child.pid)
    return found


def wait_channels(pid: int) -> bytes:
    """The kernel functions in which the threads of a process sleep, if the system tells."""
    return b" ".join(_read(f"{thread}/wchan") for thread in _threads(pid))


def is_awake(pid: int) -> bool:
    return any(process.awake for process in _inspect([pid]))


def wait_for(pid: int, options: int = 0) -> tuple[int, Ending]:
    """Like `os.waitpid`, with the process's exit status, CPU seconds and peak memory in MB."""
    pid, status, usage = os.wait4(pid, options)
    cpu = usage.ru_utime + usage.ru_stime
    return pid, (os.waitstatus_to_exitcode(status), cpu, usage.ru_maxrss / MAXRSS_PER_MB)


def kill(pid: int) -> None:
    """A negative `pid` names a group."""
    try:
        os.kill(pid, _SIGKILL)
    except (ProcessLookupError, PermissionError):  # it is dead already
        pass


def kill_session(session: int) -> None:
    """A session's id is not given to another process while the session has a member."""
    for process in _all_processes():
        try:
            if os.getsid(process.pid) == session:
                kill(process.pid)
        except (ProcessLookupError, PermissionError):
            continue


def listed_by_ps() -> list[Process]:
    reader, writer = os.pipe()
    command = ["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "time=", "-o", "rss=", "-o", "state="]
    actions = [(os.POSIX_SPAWN_DUP2, writer, 1)]
    ps = os.posix_spawn("/bin/ps", command, {"LC_ALL": "C"}, file_actions=actions)
    os.close(writer)
    with open(reader, "rb") as listing:
        rows = [line.split() for line in listing]
    os.waitpid(ps, 0)
    return [
        Process(int(pid), int(parent), _seconds(clock), int(rss) / 1024, state[:1] in b"RDU")
        for pid, parent, clock, rss, state in (row for row in rows if len(row) == 5)
        if int(pid) != ps
    ]


def _seconds(clock: bytes) -> float:
    parts = clock.replace(b"-", b":").split(b":")[::-1]
    return sum(float(part) * (1, 60, 3600, 86400)[place] for place, part in enumerate(parts))


def _all_processes() -> list[Process]:
    if not HAS_PROC:
        return listed_by_ps()
    return _inspect([int(name) for name in os.listdir("/proc") if name.isdigit()])


def children(pid: int) -> list[int]:
    """Empty where the system keeps no such list."""
    listings = [_read(f"{thread}/children") for thread in _threads(pid)]
    return [int(child) for listing in listings for child in listing.split()]


def _inspect(pids: list[int]) -> list[Process]:
    found = []
    for pid in pids:
        fields = _status(f"/proc/{pid}")
        if not fields:
            continue
        threads = [_status(thread) for thread in _threads(pid)] if fields[17] != b"1" else [fields]
        awake = any(thread and thread[0] in b"RD" for thread in threads)
        cpu = sum(map(int, fields[11:15])) / _TICKS_PER_SECOND
        found.append(Process(pid, int(fields[1]), cpu, int(fields[21]) * _PAGE_MB, awake))
    return found


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:  # it has just ended
        return []


def _status(folder: str) -> list[bytes]:
    """The fields of `stat` from the state on; the name before them may hold any character."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:  # it has just ended
        return b""
