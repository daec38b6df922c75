"""Following a running command: its processes, found as its descendants, and its temporary files."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from stress.run.hosts.processes import children, descendants
from tests.run.programs import eventually, is_alive
from tests.shell import Run

PATIENCE = 120  # seconds; only a failing test waits this long
WORKER, SUPERVISOR, HOST = 1, 2, 3  # generations below the coordinator


class Watched:
    def __init__(self, process):
        self.process = process
        self._seen = {}

    def look(self):
        for child in descendants(self.process.pid):
            self._seen.setdefault(child.pid, _birth(child.pid))

    def until(self, condition):
        def met():
            assert self.process.poll() is None, self.process.communicate()
            self.look()
            return condition()

        assert eventually(met, PATIENCE)

    def generation(self, depth):
        pids = [self.process.pid]
        for _ in range(depth):
            pids = [child for pid in pids for child in children(pid)]
        return pids

    def press_ctrl_c(self):
        self.look()
        os.killpg(self.process.pid, signal.SIGINT)

    def send(self, number):
        self.look()
        self.process.send_signal(number)

    def finish(self):
        for _ in range(10 * PATIENCE):
            self.look()
            with suppress(subprocess.TimeoutExpired):
                out, err = self.process.communicate(timeout=0.1)
                assert "Traceback" not in err
                return Run(self.process.returncode, out, err)
        raise AssertionError("the command does not end")

    def survivors(self):
        return [pid for pid, birth in self._seen.items() if is_alive(pid) and _birth(pid) == birth]


@contextmanager
def watched(shell, line, **options):
    """In a group of its own, as in a terminal. Afterwards nothing of it may be left."""
    with shell.start(line, start_new_session=True, preexec_fn=_heed_signals, **options) as process:
        command = Watched(process)
        try:
            yield command
            assert eventually(lambda: not command.survivors())
            assert eventually(lambda: not temporary_files())
        finally:
            process.kill()
            for pid in command.survivors():
                kill(pid)


def kill(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def temporary_files():
    return list(Path(os.environ["TMPDIR"]).iterdir())


def _heed_signals():
    """A test run that was started with & or nohup would pass on that they are ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def _birth(pid):
    """Tells a process from a later one with the same id."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19]
