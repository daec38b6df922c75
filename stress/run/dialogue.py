"""Letting a solver and an interactor talk, and seeing how their talk ends.

Each is joined to us by two pipes, and we pass on what it says. So we have the transcript, and we
choose when one side learns that the other has gone. A side that has failed is not missed until the
other waits for it. Whether it mattered then no longer depends on which process was quicker.
"""

import os
import select
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from stress.run.hosts.meter import SLEEP_ALLOWANCE_SECONDS, TICK_SECONDS
from stress.run.hosts.pipes import close_all
from stress.run.outcome import INTERACTOR, OMITTED, SOLVER, Call, Limit, Limits, Outcome, Turn
from stress.run.piped import Activity, PipedRunner, RunLostError
from stress.run.runner import killed_again
from stress.run.supervisor import SupervisorLostError

_ATTEMPTS = 3
_CHUNK_BYTES = 1 << 16
_KEPT_BYTES = 1 << 18  # of each end of a transcript
# How long both must wait before it is a deadlock: if both are seen to be blocked on pipes, or not.
_SURE_SECONDS, _UNSURE_SECONDS = 0.04, 0.5
_DIRECT_SECONDS = 0.1
_GRACE_SECONDS = 0.03  # for a rejected solver to leave its host alive


class SideRun(NamedTuple):
    """How one side is run."""

    runner: PipedRunner
    call: Call
    limits: Limits
    output: str = ""  # the file that becomes its outcome's `stdout`
    success: int = 0  # the exit status with which it is content


class Ending(NamedTuple):
    solver: Outcome  # it shows no failure if we stopped it
    interactor: Outcome
    transcript: tuple[Turn, ...]
    solver_was_missed: bool  # the interactor was told that the solver would say no more
    deadlock: bool
    afterwards: bytes  # what the interactor said once a deadlock over empty pipes was broken


def converse(solver: SideRun, interactor: SideRun) -> Ending:
    """A dialogue that is lost, as when a host dies, is held again in fresh processes."""
    runners = solver.runner, interactor.runner
    for attempt in range(_ATTEMPTS):
        try:
            with ExitStack() as stack:
                return _Relay(stack, solver, interactor, fresh=attempt > 0).run()
        except (RunLostError, SupervisorLostError):
            for runner in runners:
                runner.abandon()
        except BaseException:
            # An interrupt may have cut a message in two, so the supervisors cannot be used again.
            for runner in runners:
                runner.close()
            raise
    raise killed_again(solver.runner.program)


def converse_directly(solver: SideRun, interactor: SideRun) -> Ending | None:
    """With nothing between their hosts, which is quicker, and leaves no transcript.

    None unless both end well. Only a relayed dialogue can then say what went wrong.
    """
    runners = solver.runner, interactor.runner
    (heard, told), (asked, said) = os.pipe(), os.pipe()
    try:
        try:
            for part, pipes in ((solver, (heard, said)), (interactor, (asked, told))):
                part.runner.begin(part.call, part.limits, pipes, part.output, fresh=False)
        finally:
            close_all([heard, told, asked, said])
        ours, theirs = _outcomes(runners)
    except (RunLostError, SupervisorLostError):
        for runner in runners:
            runner.abandon()
        return None
    except BaseException:
        for runner in runners:
            runner.close()
        raise
    is_well = ours.is_answer and theirs.exit == interactor.success and not theirs.exceeded
    return Ending(ours, theirs, (), False, False, b"") if is_well else None


def _outcomes(runners: Sequence[PipedRunner]) -> list[Outcome]:
    """Raises if they take long, as they may be stuck."""
    poll, waiting = select.poll(), {runner.fileno(): runner for runner in runners}
    outcomes: dict[PipedRunner, Outcome] = {}
    for descriptor in waiting:
        poll.register(descriptor, select.POLLIN)
    while waiting:
        if not (events := poll.poll(_DIRECT_SECONDS * 1000)):
            raise RunLostError
        for descriptor, _ in events:
            poll.unregister(descriptor)
            runner = waiting.pop(descriptor)
            outcomes[runner] = runner.finish()
    return [outcomes[runner] for runner in runners]


def end_in_silence(run: SideRun) -> Outcome | None:
    """How one side ends if nobody speaks to it. None if it waits, as it should."""
    runner, waited = run.runner, 0.0
    with ExitStack() as stack:
        _start(stack, INTERACTOR, run, fresh=True)
        stack.callback(runner.abandon)
        while not runner.prepare().ready(TICK_SECONDS):
            activity = runner.activity()
            waited = 0 if activity in (Activity.BUSY, None) else waited + TICK_SECONDS
            if waited >= (_SURE_SECONDS if activity is Activity.READING else _UNSURE_SECONDS):
                return None
        with suppress(RunLostError):  # something outside has killed it, which shows nothing
            return runner.finish()
    return None


class _Transcript:
    """Keeps the start and the end of a long one."""

    def __init__(self) -> None:
        self._head: list[tuple[str, bytes]] = []
        self._tail = deque[tuple[str, bytes]]()
        self._head_size = self._tail_size = self._omitted = 0

    def add(self, speaker: str, text: bytes) -> None:
        if self._head_size < _KEPT_BYTES:
            self._head.append((speaker, text))
            self._head_size += len(text)
            return
        self._tail.append((speaker, text))
        self._tail_size += len(text)
        while self._tail_size > _KEPT_BYTES:
            dropped = len(self._tail.popleft()[1])
            self._tail_size -= dropped
            self._omitted += dropped

    def turns(self) -> tuple[Turn, ...]:
        gap = [(OMITTED, f"{self._omitted:,} bytes".encode())] if self._omitted else []
        runs = groupby((*self._head, *gap, *self._tail), key=lambda piece: piece[0])
        return tuple(Turn(who, b"".join(text for _, text in pieces)) for who, pieces in runs)


@dataclass(eq=False)
class _Side:
    name: str
    part: SideRun
    source: int  # what it says arrives here
    sink: int | None  # and what it hears goes here, until this is closed
    unsent: bytes = b""  # for its full pipe. Meanwhile the other is not listened to
    said: int = 0  # bytes
    is_silent: bool = False  # all that it will ever say has been read
    asleep: float = 0  # seconds
    outcome: Outcome | None = None

    @property
    def has_succeeded(self) -> bool:
        outcome = self.outcome
        return outcome is not None and not outcome.exceeded and outcome.exit == self.part.success

    def hang_up(self) -> None:
        if self.sink is not None:
            os.close(self.sink)
            self.sink = None


class _Relay:
    def __init__(self, stack: ExitStack, solver: SideRun, interactor: SideRun, fresh: bool) -> None:
        self._poll, self._transcript = select.poll(), _Transcript()
        self._solver = _start(stack, SOLVER, solver, fresh)
        self._interactor = _start(stack, INTERACTOR, interactor, fresh)
        self._other = {self._solver: self._interactor, self._interactor: self._solver}
        self._sources = {side.source: side for side in self._other}
        self._reports = {side.part.runner.fileno(): side for side in self._other}
        for descriptor in (*self._sources, *self._reports):
            self._poll.register(descriptor, select.POLLIN)
        self._waited = 0.0  # seconds for which both have been waiting
        self._solver_was_missed = False
        self._was_jammed = False  # at the deadlock, a pipe was full
        self._afterwards: bytes | None = None  # None while there has been no deadlock

    def run(self) -> Ending:
        solver, interactor = self._solver, self._interactor
        while not (solver.outcome and interactor.outcome):
            events = self._poll.poll(TICK_SECONDS * 1000)
            for descriptor, _ in events:
                self._serve(descriptor)
            if events:
                self._waited = 0
            else:
                self._look()
            if interactor.outcome and not (solver.outcome or interactor.has_succeeded):
                self._dismiss_solver()
        for descriptor, _ in self._poll.poll(0):  # their last words
            self._serve(descriptor)
        return Ending(
            solver.outcome,
            interactor.outcome,
            self._transcript.turns(),
            self._solver_was_missed,
            self._afterwards is not None,
            b"" if self._was_jammed else self._afterwards or b"",
        )

    def _serve(self, descriptor: int) -> None:
        if speaker := self._sources.get(descriptor):
            self._listen(speaker)
        elif (side := self._reports.get(descriptor)) and not side.outcome:
            self._end(side, side.part.runner.finish())
        elif side := next((s for s in self._other if s.sink == descriptor and s.unsent), None):
            self._resume(side)
            self._send(side, side.unsent)

    def _listen(self, speaker: _Side) -> None:
        listener, text = self._other[speaker], os.read(speaker.source, _CHUNK_BYTES)
        if not text:
            speaker.is_silent = True
            self._poll.unregister(speaker.source)
            self._pass_on_success(speaker)
            return
        if self._afterwards is None:
            self._transcript.add(speaker.name, text)
        elif speaker is self._interactor:
            self._afterwards = (self._afterwards + text)[:_CHUNK_BYTES]
        speaker.said += len(text)
        if speaker.said > speaker.part.limits.output_bytes and not speaker.outcome:
            self._stop(speaker, Limit.OUTPUT)
        elif not listener.outcome:
            self._send(listener, text)

    def _send(self, listener: _Side, text: bytes) -> None:
        if listener.sink is None:
            return
        try:
            listener.unsent = text[os.write(listener.sink, text) :]
        except BlockingIOError:
            listener.unsent = text
        if listener.unsent:
            self._poll.unregister(self._other[listener].source)
            self._poll.register(listener.sink, select.POLLOUT)

    def _resume(self, listener: _Side) -> None:
        """Stop waiting for room in its pipe."""
        if listener.unsent and listener.sink is not None:
            self._poll.unregister(listener.sink)
            self._poll.register(self._other[listener].source, select.POLLIN)

    def _end(self, side: _Side, outcome: Outcome) -> None:
        side.outcome = outcome
        self._poll.unregister(side.part.runner.fileno())
        self._resume(side)
        side.unsent = b""
        self._pass_on_success(side)

    def _stop(self, side: _Side, exceeded: Limit | None = None) -> None:
        self._end(side, side.part.runner.stop()._replace(exceeded=exceeded))

    def _pass_on_success(self, side: _Side) -> None:
        if side.is_silent and side.has_succeeded:
            self._hang_up(self._other[side])

    def _hang_up(self, listener: _Side) -> None:
        self._solver_was_missed |= listener is self._interactor and not listener.outcome
        self._resume(listener)
        listener.unsent = b""
        listener.hang_up()

    def _dismiss_solver(self) -> None:
        """Whatever it does once the interactor has had enough is of no account."""
        solver, runner = self._solver, self._solver.part.runner
        if runner.is_hosted:
            self._hang_up(solver)
        if runner.is_hosted and runner.prepare().ready(_GRACE_SECONDS):
            self._end(solver, runner.finish()._replace(exit=0, exceeded=None))
        else:
            self._stop(solver)

    def _look(self) -> None:
        """Nothing has happened for a tick. See who is waiting for what."""
        doing = {side: side.part.runner.activity() for side in self._other if not side.outcome}
        waiting = [s for s, what in doing.items() if what in (Activity.READING, Activity.IDLE)]
        for side in waiting:
            other = self._other[side]
            if side.sink is not None and not side.unsent and (other.is_silent or other.outcome):
                self._hang_up(side)
                return
        if Activity.BUSY in doing.values():
            self._waited = 0
        elif len(waiting) == 2:
            self._waited += TICK_SECONDS
            is_sure = all(what is Activity.READING for what in doing.values())
            if self._waited >= (_SURE_SECONDS if is_sure else _UNSURE_SECONDS):
                self._afterwards = b""
                self._was_jammed = any(side.unsent for side in waiting)
                self._stop(self._solver)
                self._hang_up(self._interactor)
        else:
            for side, what in doing.items():
                if what is Activity.SLEEPING or (side in waiting and len(doing) == 1):
                    side.asleep += TICK_SECONDS
                if side.asleep > side.part.limits.seconds + SLEEP_ALLOWANCE_SECONDS:
                    self._stop(side, Limit.TIME)


def _start(stack: ExitStack, name: str, part: SideRun, fresh: bool) -> _Side:
    """We keep its stdin open as well, so that writing to it never fails."""
    stdin, sink = os.pipe()
    source, stdout = os.pipe()
    side = _Side(name, part, source, sink)
    stack.callback(side.hang_up)
    stack.callback(os.close, stdin)
    stack.callback(os.close, source)
    os.set_blocking(sink, False)
    try:
        part.runner.begin(part.call, part.limits, (stdin, stdout), part.output, fresh)
    finally:
        os.close(stdout)
    return side
