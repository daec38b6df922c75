"""Run one program on batches of calls, in the fastest run mode that suits it."""

import os
import weakref
from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from stress.errors import StressError
from stress.run.hosts import scratch
from stress.run.hosts.wire import ENDED, NEVER_READY, UNFIT, refill
from stress.run.limits import cannot_start, lacked_address_space
from stress.run.outcome import Call, Limit, Limits, Outcome
from stress.run.program import Program, RunMode
from stress.run.protocol import decode_results, encode_batch
from stress.run.supervisor import Report, SupervisorClient, SupervisorLostError
from stress.run.system import KILLED, address_space_kb

_POLL_SECONDS = 0.004  # how long a finished outcome may lie unread
_GRACE_SECONDS = 0.03  # about what a new host costs
_ATTEMPTS = 3
_START_SECONDS = 3
_HOST_MB = 64  # more than any host needs for itself
_CALLS_PER_DEATH = 50  # a host that dies more often than this is slower than the next run mode


class Runs(Protocol):
    """A runner, or a solver's runner together with an interactor."""

    def run(
        self, calls: Sequence[bytes | Call], limits: Limits
    ) -> Generator[Outcome, None, None]: ...


class Runner(AbstractContextManager["Runner"]):
    """Owns at most one supervisor and one host. `mode` only ever changes to a slower one.

    A supervisor costs as much to start as a run does. So a fresh runner may borrow that of a
    `lender`, which must be fresh too, and have a program with the same environment and stack.
    """

    def __init__(self, program: Program, mode: RunMode, lender: "Runner | None" = None) -> None:
        self._lender = lender
        self.program = program
        self.mode = mode
        self._supervisor: SupervisorClient | None = None
        self._finalizer: weakref.finalize[[], Runner] | None = None
        self._batch: weakref.ref[Generator[Outcome, None, None]] | None = None
        self._host: tuple[str, ...] = ()  # the command of the latest host
        self._answered = 0
        self._deaths = 0

    def run(self, calls: Sequence[bytes | Call], limits: Limits) -> Generator[Outcome, None, None]:
        """Yield one outcome for each call, in order. An unfinished earlier batch is abandoned."""
        self._abandon_batch()
        if (io := self.program.io) and io[0]:
            plain = (Call(call) if isinstance(call, bytes) else call for call in calls)
            calls = [Call(b"", args, (*files, (io[0], text))) for text, args, files in plain]
        if self.program.arguments or self.program.files:
            calls = list(map(self._with_arguments, calls))
        batch = self._outcomes(calls, limits)
        self._batch = weakref.ref(batch)
        return batch

    def prepare(self) -> SupervisorClient:
        """Start the supervisor without waiting for it, so that a first run begins sooner."""
        if self._lender is not None:
            return self._lender.prepare()
        if self._supervisor is None:
            self._supervisor = SupervisorClient(self.program)
            self._finalizer = weakref.finalize(self, self._supervisor.close)
        return self._supervisor

    def close(self) -> None:
        self._drop_supervisor()
        self._abandon_batch()

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _with_arguments(self, call: bytes | Call) -> Call:
        stdin, args, files = Call(call) if isinstance(call, bytes) else call
        return Call(stdin, (*args, *self.program.arguments), (*self.program.files, *files))

    def _outcomes(
        self, calls: Sequence[bytes | Call], limits: Limits
    ) -> Generator[Outcome, None, None]:
        done = 0
        try:
            while done < len(calls):
                if self.mode is not RunMode.FRESH:
                    before = self._answered
                    host_died = yield from self._run_in_host(calls[done:], limits)
                    done += self._answered - before
                    if done == len(calls) or not host_died:
                        continue
                # Only a fresh process can tell whether the call or the host was at fault.
                yield self._run_fresh(calls[done], limits)
                done += 1
        except GeneratorExit:
            self._stop_host()
            raise
        except BaseException:
            # An interrupt may have cut a message in two, so the supervisor cannot be used again.
            self._drop_supervisor()
            raise

    def _run_in_host(
        self, calls: Sequence[bytes | Call], limits: Limits
    ) -> Generator[Outcome, None, bool]:
        """Yield what one host answers; return whether it died with no verdict on the next call."""
        answered = offset = 0
        try:
            supervisor = self._live_supervisor()
            self._request_batch(supervisor, calls, limits)
            report = None
            while report is None:
                if supervisor.ready(_POLL_SECONDS):
                    report = supervisor.report()
                    self._reconsider_mode(report)
                size = os.fstat(supervisor.results).st_size
                data = os.pread(supervisor.results, size - offset, offset)
                outcomes, used = decode_results(data, self.program, limits)
                offset += used
                for outcome in outcomes:
                    if outcome.exit in KILLED:
                        supervisor.kill_program()
                        return True
                    answered += 1
                    self._answered += 1
                    yield outcome
        except SupervisorLostError:
            self._drop_supervisor()
            return True
        # The results may have grown between the supervisor's decision and its kill. Then the call
        # that it killed is not the one that exceeded the limit.
        if report.limit and report.progress == offset and answered < len(calls):
            self._answered += 1
            yield supervisor.outcome(report, self._supervised_limits(limits))
            return False
        return report.state in (ENDED, NEVER_READY)

    def _request_batch(
        self, supervisor: SupervisorClient, calls: Sequence[bytes | Call], limits: Limits
    ) -> None:
        host = self.program.host_command(self.mode, limits.memory_mb)
        if self._host not in ((), host):
            supervisor.kill_program()
        self._host = host
        refill(supervisor.batch, encode_batch(calls, supervisor.program, limits))
        refill(supervisor.results, b"")
        supervisor.request("batch", host, self._supervised_limits(limits))

    def _request_run(
        self, supervisor: SupervisorClient, call: bytes | Call, limits: Limits
    ) -> None:
        stdin, args, files = Call(call) if isinstance(call, bytes) else call
        refill(supervisor.stdin, stdin)
        for name, content in files:
            scratch.write(str(supervisor.folder), name, content)
        supervisor.request("run", (*self.program.fresh_command(limits.memory_mb), *args), limits)

    def _supervised_limits(self, limits: Limits) -> Limits:
        """A host with a heap holds earlier cases' garbage, so it checks the memory limit itself."""
        if self.program.heap_flags:
            return replace(limits, memory_mb=2 * limits.memory_mb + _HOST_MB)
        return limits

    def _reconsider_mode(self, report: Report) -> None:
        if report.state in (ENDED, NEVER_READY) and not report.limit and report.exit not in KILLED:
            self._deaths += 1
        dies_often = self._deaths >= _ATTEMPTS and self._deaths * _CALLS_PER_DEATH > self._answered
        # A host that was killed from outside while it started deserves another try.
        broken = report.state == NEVER_READY and (report.limit or report.exit not in KILLED)
        if report.state == UNFIT or broken or dies_often:
            self.mode = self.program.modes[self.program.modes.index(self.mode) + 1]
            self._deaths = 0

    def _run_fresh(self, call: bytes | Call, limits: Limits) -> Outcome:
        outcome = None
        for _ in range(_ATTEMPTS):
            try:
                supervisor = self._live_supervisor()
                self._request_run(supervisor, call, limits)
                outcome = supervisor.outcome(supervisor.report(), limits)
            except SupervisorLostError:
                self._drop_supervisor()
                continue
            if outcome.exceeded or outcome.exit not in KILLED:
                break
        if outcome is None:
            raise killed_again(self.program)
        return self._checked(outcome, limits)

    def _checked(self, outcome: Outcome, limits: Limits) -> Outcome:
        if outcome.exit and lacked_address_space(outcome, limits):
            said = outcome.stderr or outcome.stdout
            raise cannot_start(_runtime(self.program), self.program.name, said)
        return outcome

    def _stop_host(self) -> None:
        supervisor = self._supervisor
        if supervisor is None or not supervisor.busy:
            return
        os.pwrite(supervisor.batch, b"\0", 0)
        with suppress(SupervisorLostError):
            if supervisor.ready(_GRACE_SECONDS):
                self._reconsider_mode(supervisor.report())
            else:
                supervisor.kill_program()
            return
        self._drop_supervisor()

    def _live_supervisor(self) -> SupervisorClient:
        supervisor = self.prepare()
        supervisor.await_start()
        supervisor.program = self.program
        return supervisor

    def _drop_supervisor(self) -> None:
        if self._lender is not None:
            self._lender._drop_supervisor()
        if self._finalizer:
            self._finalizer()
        self._supervisor = self._finalizer = None

    def _abandon_batch(self) -> None:
        if self._batch and (batch := self._batch()):
            batch.close()


def open_runner(program: Program, mode: RunMode) -> Runner:
    """It starts nothing until it is used."""
    return Runner(program, program.suitable(mode))


def killed_again(program: Program) -> StressError:
    return StressError(
        "the process that runs this program was killed again and again",
        "Check that the machine has memory to spare, and that the program kills nothing.",
        program.name,
    )


def check_start(program: Program, limits: Limits) -> None:
    """Refuse a runtime that `ulimit -v` keeps from starting. It might hang silently."""
    if address_space_kb() is None or not program.idle:
        return
    with Runner(
        replace(program, command=program.idle, io=None, piped=False), RunMode.FRESH
    ) as runner:
        (outcome,) = runner.run([b""], replace(limits, seconds=_START_SECONDS))
    if outcome.exit or outcome.exceeded is Limit.TIME:
        raise cannot_start(_runtime(program), program.name, outcome.stderr)


def _runtime(program: Program) -> str:
    if program.sanitized:
        return "a build with the sanitizers"
    is_native = program.language in ("c", "cpp", "rust")
    return "the program" if is_native else Path(program.command[0]).name
