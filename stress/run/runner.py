"""Run one program on batches of calls, on the fastest mode that suits it."""

import os
import signal
import weakref
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from stress.errors import StressError
from stress.run.address_space import cannot_start, lacked_address_space, limit_kb
from stress.run.hosts import scratch
from stress.run.hosts.wire import ENDED, UNBORN, UNFIT, refill
from stress.run.keeper import Keeper, KeeperLostError, Report
from stress.run.outcome import Call, Limit, Limits, Outcome
from stress.run.program import Program, RunMode
from stress.run.protocol import decode_results, encode_batch

_BURST_SECONDS = 0.004  # how long a finished outcome may lie unread
_GRACE_SECONDS = 0.03  # about what a new host costs
_ATTEMPTS = 3
_START_SECONDS = 3
_HOST_MB = 64  # more than any host needs for itself
_CALLS_PER_DEATH = 50  # a host that dies more often than this is slower than the next mode
_KILLED = (-signal.SIGKILL, -signal.SIGTERM)  # more likely done to a program than by it


class Runner:
    """Owns at most one keeper and one host. `mode` is the one in use, and only ever steps down."""

    def __init__(self, program: Program, mode: RunMode) -> None:
        self.program = program
        self.mode = mode
        self._keeper: Keeper | None = None
        self._finalizer: weakref.finalize[[], Runner] | None = None
        self._batch: weakref.ref[Generator[Outcome, None, None]] | None = None
        self._host: tuple[str, ...] = ()  # the command of the latest host
        self._answered = 0
        self._deaths = 0

    def run(self, calls: Sequence[bytes | Call], limits: Limits) -> Generator[Outcome, None, None]:
        """Yield one outcome for each call, in order. An unfinished earlier batch is abandoned."""
        self._abandon_batch()
        if io := self.program.io:
            plain = (Call(call) if isinstance(call, bytes) else call for call in calls)
            calls = [Call(b"", args, (*files, (io[0], text))) for text, args, files in plain]
        batch = self._outcomes(calls, limits)
        self._batch = weakref.ref(batch)
        return batch

    def close(self) -> None:
        self._drop_keeper()
        self._abandon_batch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _outcomes(
        self, calls: Sequence[bytes | Call], limits: Limits
    ) -> Generator[Outcome, None, None]:
        done = 0
        try:
            while done < len(calls):
                if self.mode is not RunMode.FRESH:
                    before = self._answered
                    host_died = yield from self._run_warm(calls[done:], limits)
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
            # An interrupt may have cut a message in two, so the keeper cannot be used again.
            self._drop_keeper()
            raise

    def _run_warm(
        self, calls: Sequence[bytes | Call], limits: Limits
    ) -> Generator[Outcome, None, bool]:
        """Yield what one host answers; return whether it died with no verdict on the next call."""
        answered = offset = 0
        try:
            keeper = self._live_keeper()
            host = self.program.host_command(self.mode, limits.memory_mb)
            if self._host not in ((), host):
                keeper.kill_program()
            self._host = host
            refill(keeper.batch, encode_batch(calls, self.program, limits))
            refill(keeper.results, b"")
            keeper.request("batch", host, self._watched(limits))
            report = None
            while report is None:
                if keeper.ready(_BURST_SECONDS):
                    report = keeper.report()
                    self._reconsider_mode(report)
                size = os.fstat(keeper.results).st_size
                data = os.pread(keeper.results, size - offset, offset)
                outcomes, used = decode_results(data, self.program, limits)
                offset += used
                for outcome in outcomes:
                    if outcome.exit in _KILLED:
                        keeper.kill_program()
                        return True
                    answered += 1
                    self._answered += 1
                    yield outcome
        except KeeperLostError:
            self._drop_keeper()
            return True
        # The results may have grown between the keeper's decision and its kill. Then the call
        # that it killed is not the one that passed the limit.
        if report.limit and report.progress == offset and answered < len(calls):
            self._answered += 1
            yield keeper.outcome(report, self._watched(limits))
            return False
        return report.state in (ENDED, UNBORN)

    def _watched(self, limits: Limits) -> Limits:
        """A host with a heap holds earlier cases' garbage, so it judges memory for itself."""
        if self.program.heap_flags:
            return replace(limits, memory_mb=2 * limits.memory_mb + _HOST_MB)
        return limits

    def _reconsider_mode(self, report: Report) -> None:
        if report.state in (ENDED, UNBORN) and not report.limit and report.exit not in _KILLED:
            self._deaths += 1
        dies_often = self._deaths >= _ATTEMPTS and self._deaths * _CALLS_PER_DEATH > self._answered
        stillborn = report.state == UNBORN and (report.limit or report.exit not in _KILLED)
        if report.state == UNFIT or stillborn or dies_often:
            self.mode = _suitable(self.program, list(RunMode)[list(RunMode).index(self.mode) + 1])
            self._deaths = 0

    def _run_fresh(self, call: bytes | Call, limits: Limits) -> Outcome:
        stdin, args, files = Call(call) if isinstance(call, bytes) else call
        outcome = None
        for _ in range(_ATTEMPTS):
            try:
                keeper = self._live_keeper()
                refill(keeper.stdin, stdin)
                for name, content in files:
                    scratch.lay(str(keeper.folder), name, content)
                command = self.program.fresh_command(limits.memory_mb)
                keeper.request("run", (*command, *args), limits)
                outcome = keeper.outcome(keeper.report(), limits)
            except KeeperLostError:
                self._drop_keeper()
                continue
            if outcome.exceeded or outcome.exit not in _KILLED:
                break
        if outcome is None:
            raise StressError(
                "the process that runs this program was killed again and again",
                "Check that the machine has memory to spare, and that the program kills nothing.",
                self.program.name,
            )
        if outcome.exit and lacked_address_space(outcome, limits):
            said = outcome.stderr or outcome.stdout
            raise cannot_start(_runtime(self.program), self.program.name, said)
        return outcome

    def _stop_host(self) -> None:
        keeper = self._keeper
        if keeper is None or not keeper.busy:
            return
        os.pwrite(keeper.batch, b"\0", 0)
        with suppress(KeeperLostError):
            if keeper.ready(_GRACE_SECONDS):
                self._reconsider_mode(keeper.report())
            else:
                keeper.kill_program()
            return
        self._drop_keeper()

    def _live_keeper(self) -> Keeper:
        if self._keeper is None:
            self._keeper = Keeper(self.program)
            self._finalizer = weakref.finalize(self, self._keeper.close)
        self._keeper.await_start()
        return self._keeper

    def _drop_keeper(self) -> None:
        if self._finalizer:
            self._finalizer()
        self._keeper = self._finalizer = None

    def _abandon_batch(self) -> None:
        if self._batch and (batch := self._batch()):
            batch.close()


def open_runner(program: Program, mode: RunMode) -> Runner:
    """A runner on `mode`, or on the next that suits the program. It starts nothing until used."""
    return Runner(program, _suitable(program, mode))


def check_start(program: Program, limits: Limits) -> None:
    """Refuse a runtime that `ulimit -v` keeps from starting. It may hang without a word."""
    if limit_kb() is None or not program.idle:
        return
    with Runner(replace(program, command=program.idle, io=None), RunMode.FRESH) as runner:
        (outcome,) = runner.run([b""], replace(limits, seconds=_START_SECONDS))
    if outcome.exit or outcome.exceeded is Limit.TIME:
        raise cannot_start(_runtime(program), program.name, outcome.stderr)


def _runtime(program: Program) -> str:
    if program.sanitized:
        return "a build with the sanitizers"
    return (
        "the program" if program.language in ("c", "cpp", "rust") else Path(program.command[0]).name
    )


def _suitable(program: Program, fastest: RunMode) -> RunMode:
    ladder = list(RunMode)
    return next(mode for mode in ladder[ladder.index(fastest) :] if mode in program.modes)
