"""The supervisor: a small process between a runner and its program, in any language.

It starts each fresh run and each host, so they inherit nothing of the runner's memory. It
enforces the limits even while the runner is busy elsewhere. And it outlives a runner that is
killed, just long enough to end every process and remove the scratch folder.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import select
import sys
import time

from . import scratch
from .launch import kill_descendants, launch, launch_small, prepare_to_launch
from .meter import TICK_SECONDS, Meter
from .pipes import close_all, waiting_pipes
from .processes import Ending, children, descendants, kill, wait_for
from .wire import ENDED, NEVER_READY, READY, encode_message, receive, refill

Report = tuple[bytes, int, float, float, str, int]  # see stress/run/supervisor.py

_IDLE_SECONDS = 0.25
_HOST_START_LIMITS = (30.0, 4096.0, 1 << 26, False)


class Supervisor:
    """At most one child lives at a time: a fresh run, or a host."""

    def __init__(
        self, folder: str, owner: int, stack_mb: int, channel: int, files: list[int]
    ) -> None:
        self._folder = folder
        self._owner = owner
        self._channel = channel
        self._files = files  # stdin, stdout, stderr, batch, results, and the socket for pipes
        self._launches_small = prepare_to_launch(stack_mb)
        self._child = 0
        self._ending: Ending | None = None  # the child's, once it is reaped
        self._output: tuple[str, int] | None = None  # the file that stands for stdout; its limit
        self._pipes: list[int] = []  # a host's commands and replies
        self._signals, alarm = os.pipe()
        os.set_blocking(alarm, False)
        _signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        _signal.signal(_signal.SIGCHLD, lambda *_: None)
        self._poll = select.poll()
        self._poll.register(channel, select.POLLIN)
        self._poll.register(self._signals, select.POLLIN)

    def serve(self) -> None:
        while True:
            ready = self._wait(_IDLE_SECONDS)
            if self._channel not in ready:
                if self._pipes and (self._pipes[1] in ready or self._child_has_ended()):
                    self.end_child()  # the host died between batches
                continue
            request = receive(self._channel)
            if not request:
                return
            if request[0] == "kill":
                self.end_child()
                send(self._channel, (ENDED,))
                continue
            verb, command, output_name, *limits = request
            act = self._run if verb == "run" else self._run_batch
            self._output = (output_name, limits[2]) if output_name else None
            send(self._channel, act(command, self._meter(*limits)))

    def _meter(self, seconds: float, memory_mb: float, output_bytes: int, piped: bool) -> Meter:
        named = [f"{self._folder}/{self._output[0]}"] if self._output else []
        return Meter(seconds, memory_mb, output_bytes, [*self._files[1:3], *named], piped)

    def _run(self, command: list[bytes], meter: Meter) -> Report:
        streams, pipes = self._emptied_streams(), waiting_pipes(self._files[5])
        streams[: len(pipes)] = pipes
        if self._launches_small:
            self._child = launch_small(command, self._folder, streams, meter.seconds)
        else:
            self._child = launch(command, self._folder, streams)
        close_all(pipes)
        return self._watch(meter, in_host=False)

    def _run_batch(self, command: list[bytes], meter: Meter) -> Report:
        if not self._child:
            (commands, our_commands), (our_replies, replies) = os.pipe(), os.pipe()
            self._pipes = [our_commands, our_replies]
            self._poll.register(our_replies, select.POLLIN)
            refill(self._files[0], b"")
            descriptors = [*self._emptied_streams(), commands, replies, *self._files[3:]]
            self._child = launch(command, self._folder, descriptors)
            os.close(commands)
            os.close(replies)
            state, status, _, _, limit, _ = self._watch(self._meter(*_HOST_START_LIMITS), False)
            if state != READY:
                return NEVER_READY if state == ENDED else state, status, 0.0, 0.0, limit, -1
        try:
            os.write(self._pipes[0], b"G")
        except BrokenPipeError:
            return self._end(ENDED, meter)
        return self._watch(meter, in_host=True)

    def _emptied_streams(self) -> list[int]:
        for stream in self._files[1:3]:
            refill(stream, b"")
        return self._files[:3]

    def _watch(self, meter: Meter, in_host: bool) -> Report:
        """Wait until the child ends or replies, exceeds a limit, or is no longer wanted."""
        progress = 0
        meter.restart(None if in_host else 0.0)
        next_look = time.monotonic() + TICK_SECONDS
        while True:
            ready = self._wait(max(0.0, next_look - time.monotonic()))
            if self._pipes and self._pipes[1] in ready:
                reply = os.read(self._pipes[1], 1)
                if reply == READY:
                    self._kill_orphans()
                    return READY, 0, 0.0, 0.0, "", 0
                return self._end(reply or ENDED, meter)
            if self._channel in ready or (self._signals in ready and self._child_has_ended()):
                return self._end(ENDED, meter)
            if time.monotonic() < next_look:
                continue
            next_look = time.monotonic() + TICK_SECONDS
            size = os.fstat(self._files[4]).st_size if in_host else 0
            if size != progress:
                progress = size
                meter.restart(None)
                self._kill_orphans()
            elif limit := meter.exceeded_limit():
                _, status, cpu, peak_mb, _, _ = self._end(ENDED, meter)
                if in_host:  # the system's figures cover the host's whole life
                    cpu, peak_mb = meter.cpu, meter.peak_mb
                return ENDED, status, cpu, peak_mb, limit, progress

    def _end(self, state: bytes, meter: Meter) -> Report:
        status, cpu, peak_mb = self.end_child()
        return state, status, max(cpu, meter.cpu), max(peak_mb, meter.peak_mb), "", 0

    def _kill_orphans(self) -> None:
        """End what a host's finished cases started outside their process groups."""
        for pid in children(os.getpid()):
            if pid != self._child:
                kill(-pid)
                kill(pid)

    def _child_has_ended(self) -> bool:
        """Reap all that have ended. An orphan that we adopted is of no further interest."""
        while self._ending is None:
            pid, ending = wait_for(-1, os.WNOHANG)
            if not pid:
                return False
            if pid == self._child:
                self._ending = ending
        return True

    def end_child(self) -> Ending:
        """Kill all that is left of the child, tidy up, and return its status, time and memory."""
        if not self._child:
            return 0, 0.0, 0.0
        if self._ending is None:
            # Listed first: where orphans cannot be adopted, they are lost with their parent.
            for process in descendants(os.getpid()):
                kill(process.pid)
            kill(self._child)
            self._ending = wait_for(self._child)[1]
        kill(-self._child)
        kill_descendants()
        ending, self._ending, self._child = self._ending, None, 0
        if self._pipes:
            self._poll.unregister(self._pipes[1])
            for pipe in self._pipes:
                os.close(pipe)
            self._pipes = []
        if self._output:
            scratch.collect(self._folder, self._output[0], self._files[1], self._output[1])
        scratch.empty(self._folder)
        return ending

    def _wait(self, seconds: float) -> list[int]:
        ready = [descriptor for descriptor, _ in self._poll.poll(seconds * 1000)]
        if self._signals in ready:
            os.read(self._signals, 4096)
        # A fork of the owner may hold the channel open after the owner's death.
        if os.getppid() != self._owner:
            raise SystemExit
        return ready


def send(channel: int, message: tuple[bytes | str | float, ...]) -> None:
    try:
        os.write(channel, encode_message(message))
    except ConnectionError:
        raise SystemExit from None


def main(_loaded: set[str]) -> None:
    folder = sys.argv[1]
    owner, stack_mb, channel, *files = map(int, sys.argv[2:])
    for descriptor in (channel, *files):
        os.set_inheritable(descriptor, False)
    for number in (_signal.SIGTERM, _signal.SIGHUP):
        _signal.signal(number, lambda *_: sys.exit(1))
    supervisor = Supervisor(folder, owner, stack_mb, channel, files)
    try:
        scratch.claim(folder)
    except OSError as error:
        send(channel, (str(error.strerror),))
        return
    try:
        send(channel, ("",))
        supervisor.serve()
    finally:
        supervisor.end_child()
        scratch.remove_tree(folder)
        scratch.sweep(os.path.dirname(folder))
    os._exit(0)  # the runner is waiting, and the interpreter has nothing to save
