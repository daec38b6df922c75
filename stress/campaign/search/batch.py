"""One batch of the search, inside a worker: draw the cases, run them, judge them and count them."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import MAIN, Patience, Share
from stress.campaign.inputs.base import Drawn
from stress.campaign.inputs.case_pool import Kept, Novelty
from stress.campaign.inputs.sources import Offer, Position
from stress.campaign.judges.base import Asking, Expected, Judge
from stress.campaign.judges.marker import FailedRun
from stress.campaign.search.behaviour import Finished, new_behaviour
from stress.campaign.search.screening import screen
from stress.campaign.search.suspects import Contestant, Suspect
from stress.campaign.tally import CaseTally, Size, Uncompared, Usage
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.generate import SMALL
from stress.inputs import LARGE_TOKENS, Case, longest
from stress.judge import Failure, Verdict
from stress.programs import BuiltSolver
from stress.run import Outcome, Program, RunMode

# Fresh runs that catch a host which hides a fault. The advance is for each new largest case, as
# most of those come early.
_AUDITS = Share("audits", 0.05, advance=0.5)
_MEASURED = 16  # cases of a batch, about: measuring all would cost a tenth of the time


class Order(NamedTuple):
    """What the coordinator asks of a worker."""

    offer: Offer
    start: Position
    most: int  # positions to look at, where the number between two can only be guessed
    patience: Patience
    fresh: bool
    seconds: float  # after which no program starts another case
    search_seconds: float  # until the whole search ends
    largest: Size  # of the search so far
    measures_reach: bool


class BatchResult(NamedTuple):
    stop: Position  # the cases from here on are still to do
    walked: int  # positions, also those that gave no case
    ended: bool  # the source has no case from `stop` on
    tally: CaseTally
    kept: list[Kept]
    suspects: list[Suspect]
    put_off: list[tuple[BuiltSolver, Case]]
    misleading: Program | None  # one that gave another expected output in a fresh process
    modes: dict[Program, RunMode]  # where runners stepped down by themselves
    seconds: float

    @property
    def is_alarming(self) -> bool:
        return bool(self.suspects or self.misleading)


def run_batch(
    runners: Runners, judge: Judge, contestants: Sequence[Contestant], order: Order
) -> BatchResult:
    time, (walk, stop, novelty) = Countdown(order.seconds), order.offer
    walking = walk(runners, order.start, stop)
    drawn = judge.inputs.draw(runners, walking, order.start, stop, order.most, time)
    # Beside so long a run a fresh process costs nothing, and it is what a judge would use.
    is_large = order.patience is Patience.LONG and any(
        c.tokens >= LARGE_TOKENS for c in drawn.cases
    )
    own = runners.fresh if order.fresh or is_large else runners
    try:
        (batch := _Batch(own, judge, drawn, order, time)).run(contestants)
    except StressError:  # a checker may fail on a case that is not valid
        valid = [row for row in drawn.valid if not judge.inputs.is_invalid_after_all(own, row)]
        if len(valid) == len(drawn.valid):
            raise
        drawn = drawn._replace(valid=valid)
        (batch := _Batch(own, judge, drawn, order, time)).run(contestants)
    misleading = batch.audit()
    kept = batch.keep(novelty) if novelty else []
    is_whole = batch.done == len(drawn.valid)
    stop = drawn.stop if is_whole else drawn.valid[batch.done - 1].following
    tally = batch.count(stop)
    runners.ledger.charge(MAIN, time.elapsed)
    return BatchResult(
        stop=stop,
        walked=drawn.walked if is_whole else batch.done,
        ended=drawn.ended and is_whole,
        tally=tally,
        kept=kept,
        suspects=sorted(batch.suspects.values(), key=lambda suspect: suspect.run.offset),
        put_off=[(solver, drawn.valid[i].case) for i, solver in batch.put_off.items()],
        misleading=misleading,
        modes=runners.slowed_down,
        seconds=time.elapsed - batch.waited_in_vain,
    )


class _Batch:
    """Every solver has met the first `done` cases. A suspect or the clock lowers `done`."""

    def __init__(
        self, runners: Runners, judge: Judge, drawn: Drawn, order: Order, time: Countdown
    ) -> None:
        self._runners, self._judge, self._order, self._time = runners, judge, order, time
        self._drawn, self._cases = drawn, drawn.cases
        self.done = len(self._cases)
        self.suspects: dict[BuiltSolver, Suspect] = {}
        self.put_off: dict[int, BuiltSolver] = {}
        # For the reference. That has a share of its own, so the source does not pay for it too.
        self.waited_in_vain = 0.0
        self._skipped: set[int] = set()  # by some solver
        self._ran: list[int] = []  # by some solver, to their end
        self._runs: dict[Contestant, dict[int, Outcome]] = {}
        self._answers: dict[int, Expected] = {}
        self._peak_mb: dict[Contestant, float] = {}  # of the fresh runs
        self._tally = CaseTally()

    def run(self, contestants: Sequence[Contestant]) -> None:
        """The solvers go first, since their time tells how long an answer is worth waiting for."""
        for contestant in contestants:
            self._screen(contestant)
        self._ran = sorted(set().union(*self._runs.values()).difference(self.put_off))
        self._consult(max(contestant.solver.limits.seconds for contestant in contestants))
        for contestant, runs in self._runs.items():
            self._compare(self._runners, contestant, runs)
            self._check_alone(contestant, runs)
        self._tally.largest = self._size_of(self._so_far(self._ran), sampled=not self._uncompared)

    def _so_far(self, indices: Sequence[int] | Mapping[int, object]) -> list[int]:
        return [i for i in indices if i < self.done]

    @property
    def _uncompared(self) -> dict[int, Uncompared]:
        answers, done = self._answers.items(), self.done
        return {i: why for i, why in answers if not isinstance(why, bytes) and i < done}

    def _screen(self, contestant: Contestant) -> None:
        order, rows = self._order, self._drawn.valid[: self.done]
        small = [i for i, row in enumerate(rows) if row.source == SMALL]
        cases = self._cases[: self.done]
        # Where a case only runs again, a solver that is known to be slow is not waited for.
        patience = Patience.HASTY if order.fresh and contestant.is_slow else order.patience
        screening = screen(self._runners, contestant, cases, small, patience, order.seconds)
        self.done, self._runs[contestant] = screening.done, screening.runs
        self._skipped |= screening.skipped
        if (i := screening.cut_off) is not None:
            del screening.runs[i]
            if contestant.is_slow:
                self._skipped.add(i)
            else:
                self.put_off[i] = contestant.solver

    def _consult(self, time_limit: float) -> None:
        asked, every, order = self._so_far(self._ran), self._runs.values(), self._order
        if asked and all(asked[-1] in runs and runs[asked[-1]].exceeded for runs in every):
            asked.pop()  # there is no answer to compare, and the reference may take as long
        cpu = [0.0] * len(self._cases)
        for runs in every:
            for i, outcome in runs.items():
                cpu[i] = max(cpu[i], outcome.cpu)
        # A search ends within one time limit of its time, if a brief wait allows it.
        brief = self._runners.calibration.reference.brief_wait(0).seconds
        longest_wait = max(brief, order.search_seconds + time_limit - self._time.elapsed)
        if order.patience is Patience.FULL:
            longest_wait = Asking().longest_wait
        seconds = order.seconds + 2 * self._time.elapsed
        asking = Asking(order.patience, [cpu[i] for i in asked], seconds, longest_wait)
        waiting = Countdown()
        answers = self._judge.answers(self._runners, [self._cases[i] for i in asked], asking)
        if order.patience is Patience.LONG and Uncompared.SLOW in answers:
            self.waited_in_vain = waiting.elapsed
        self._answers = dict(zip(asked, answers, strict=False))
        if len(answers) < len(asked):
            self.done = asked[len(answers)]

    def _among(
        self, runs: Mapping[int, Outcome]
    ) -> tuple[list[int], list[Case], list[bytes | None], list[Outcome]]:
        chosen = self._so_far(runs)
        answers = map(self._answers.get, chosen)
        expected = [answer if isinstance(answer, bytes) else None for answer in answers]
        return chosen, [self._cases[i] for i in chosen], expected, [runs[i] for i in chosen]

    def _compare(
        self, runners: Runners, contestant: Contestant, runs: Mapping[int, Outcome]
    ) -> None:
        chosen, cases, expected, outcomes = self._among(runs)
        program = contestant.solver.program
        failures = self._judge.marker.failures(runners, program, cases, expected, outcomes)
        for run in filter(None, (self._news(contestant, run) for run in failures)):
            i = chosen[run.offset]
            if not self._judge.inputs.is_invalid_after_all(runners, self._drawn.valid[i]):
                self._suspect(runners, contestant.solver, run._replace(offset=i))
                return

    def _news(self, contestant: Contestant, run: FailedRun) -> FailedRun | None:
        if run.failure in contestant.known:
            return None
        if weight := contestant.questioned.get(run.failure):
            return self._judge.surer(self._runners, contestant.solver, run, weight)
        return run

    def _check_alone(self, contestant: Contestant, runs: Mapping[int, Outcome]) -> None:
        if Failure(Verdict.WA) in contestant.known or not self._uncompared:
            return
        solver, order = contestant.solver, self._order
        asked = {i: outcome for i, outcome in runs.items() if i in self._answers}
        chosen, cases, expected, outcomes = self._among(asked)
        seconds = None if order.patience is Patience.FULL else order.seconds
        checked = self._judge.check_alone(self._runners, solver, cases, expected, outcomes, seconds)
        self._tally.independent[solver.name] += checked.agreed
        if run := checked.failed and self._news(contestant, checked.failed):
            self._suspect(self._runners, solver, run._replace(offset=chosen[run.offset]))

    def _suspect(self, runners: Runners, solver: BuiltSolver, run: FailedRun) -> None:
        i, fresh = run.offset, not runners.is_warm(solver.program)
        number = 1 + sum(earlier < i for earlier in self._counted)
        self.suspects[solver] = Suspect(solver, run, self._drawn.valid[i].source, fresh, number)
        self.done = i + 1

    @property
    def _counted(self) -> list[int]:
        left_out = self._skipped.difference(self._ran).union(self.put_off)
        return [i for i in range(self.done) if i not in left_out]

    def audit(self) -> Program | None:
        """Run some of the cases fresh as well. Returns a program whose answer then differs."""
        runners, ran = self._runners, self._so_far(self._ran)
        if not ran or len(self.suspects) == len(self._runs):  # confirming them runs all fresh
            return None
        time, chosen = Countdown(), self._worth_auditing(ran)
        for i in sorted(chosen.intersection(self._answers)):
            if program := self._judge.misleading(runners, self._cases[i], self._answers[i]):
                return program
        for contestant, runs in self._runs.items():
            program = contestant.solver.program
            if runners.is_warm(program):
                suspect = self.suspects.get(contestant.solver)
                passed = chosen - {suspect.run.offset} if suspect else chosen
                again = [i for i in sorted(passed) if i in runs and not runs[i].exceeded]
                texts = [self._cases[i].text for i in again]
                with runners.fresh.run(program, texts, contestant.limits) as run:
                    runs = dict(zip(again, run, strict=True))
                self._compare(runners.fresh, contestant, runs)
            self._peak_mb[contestant] = max((run.peak_mb for run in runs.values()), default=0)
        runners.ledger.charge(_AUDITS, time.elapsed)
        return None

    def _worth_auditing(self, ran: list[int]) -> set[int]:
        """The largest cases so far, and if the share allows the last and one that has no answer."""
        order, cases, size = self._order, self._cases, self._tally.largest
        credit = self._runners.ledger.credit(_AUDITS) - self._time.elapsed / len(ran)
        is_late = self._time.elapsed > order.search_seconds
        if order.patience is Patience.FULL and self._judge.inputs.known.find(cases[0]):
            return set()  # the known cases run fresh a little later
        if credit < 0 or is_late:
            return set()
        chosen = set()
        if _scale(max(size.lengths, default=0)) > _scale(max(order.largest.lengths, default=0)):
            chosen.add(max(ran, key=lambda i: len(cases[i].text)))
        if _scale(size.magnitude) > _scale(order.largest.magnitude):
            chosen.add(max(ran, key=lambda i: cases[i].magnitude))
        if credit > _AUDITS.advance:
            crashes = [i for i, why in self._uncompared.items() if why is Uncompared.CRASHES]
            chosen.update(ran[-1:], crashes[:1])
        return chosen

    def keep(self, novelty: Novelty) -> list[Kept]:
        finished = []
        for i in self._so_far(self._ran):
            own = (runs[i] for runs in self._runs.values() if i in runs and not runs[i].exceeded)
            answer, row = self._answers.get(i), self._drawn.valid[i]
            output = answer if isinstance(answer, bytes) else next((o.stdout for o in own), b"")
            finished.append(Finished(row.case, row.following[0] - 1, output))
        return new_behaviour(novelty, finished)

    def count(self, stop: Position) -> CaseTally:
        tally, inputs, rows = self._tally, self._judge.inputs, self._drawn.valid
        counted, uncompared = self._counted, self._uncompared
        tally.sources = Counter(rows[i].source for i in counted)
        tally.uncompared = Counter(uncompared.values())
        refusal = self._runners.calibration.reference.refusal
        crashes = (rows[i].case for i, why in uncompared.items() if why is Uncompared.CRASHES)
        tally.reference_crash = min(
            (case for case in crashes if not refusal(case)), key=lambda c: c.rank, default=None
        )
        tally.skipped = len(self._so_far(list(self._skipped.difference(self._ran))))
        # If a suspect is cleared later, it may be because the reference was wrong there.
        unsure = {suspect.run.offset for suspect in self.suspects.values()}.union(uncompared)
        given = inputs.known.all_given(self._cases)
        unsure.update(i for i, output in enumerate(given) if output is not None)
        tally.largest_compared = tally.largest
        if unsure:
            compared = [i for i in self._so_far(self._ran) if i not in unsure]
            tally.largest_compared = self._size_of(compared, sampled=False)
        if self._order.measures_reach:
            tally.reach = inputs.reach_of([rows[i].case for i in counted if i not in self._skipped])
        for contestant, runs in self._runs.items():
            times = [runs[i].cpu for i in counted if i in runs]
            tally.usage[contestant.solver.name] = Usage(
                cases=len(times),
                compared=len(times) - len(uncompared.keys() & runs.keys()),
                cpu=max(times, default=0),
                peak_mb=self._peak_mb.get(contestant, 0),
                respaced=contestant.solver.program in self._judge.marker.respaced,
            )
        printed = [rows[i].case.text for i in counted if rows[i].case.origin]
        tally.printed, tally.generated = len(printed), set(map(zlib.crc32, printed))
        if rejected := [row for row in self._drawn.rejected if row.following <= stop]:
            tally.rejected = Counter(row.source for row in rejected)
            tally.largest_rejected = self._measured(_some_of([row.case for row in rejected]))
        return tally

    def _size_of(self, indices: Sequence[int], sampled: bool) -> Size:
        cases = [self._cases[i] for i in indices]
        return self._measured(_some_of(cases) if sampled else cases)

    def _measured(self, cases: Sequence[Case]) -> Size:
        """Sizes are those of the format's fields, if there is one. Plain text then has none."""
        is_plain = self._judge.inputs.format is None
        return Size.of([case for case in cases if is_plain or case.format])


def _scale(size: int) -> int:
    """It grows by one each time that the size is four times as large."""
    return (size.bit_length() + 1) // 2


def _some_of(cases: list[Case]) -> list[Case]:
    """These few can only understate the size."""
    if len(cases) <= 2 * _MEASURED:
        return cases
    return [longest(cases), *cases[:: -(len(cases) // _MEASURED)]]
