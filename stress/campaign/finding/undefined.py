"""Running some of a search's cases again with the sanitizers, and weighing each objection.

If the judge's build fails on that input, it is a finding. If it is right there, that is only worth
a note, as accepted programs often overflow a hash, and the line is tolerated from then on. If
neither can be told, even on the smallest such input, it is an open question.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from stress.campaign.bench import Bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import MAIN, Duty
from stress.campaign.budget.turns import Budget
from stress.campaign.events import Working
from stress.campaign.finding.confirm import Confirmed
from stress.campaign.finding.minimizer import Minimizer
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.inputs.base import MOST_FRESH, Inputs
from stress.campaign.inputs.sources import Maker, Series, Source
from stress.campaign.judges.marker import FailedRun
from stress.campaign.notices import HarmlessObjection, NoSanitizers
from stress.campaign.questions import INVALID, Cause, Question
from stress.campaign.search.suspects import Suspect
from stress.campaign.workers.runners import Runners
from stress.judge import Verdict, failure_in
from stress.programs import BuiltSolver
from stress.run import describe_crash, site_of
from stress.text import one_line_excerpt

_SHARE, _HEAD_SECONDS = 0.15, 0.6  # of the search's time; and what the search gets before that
_CHEAP, _COSTLY = 128, 3  # cases of a source in one round
_BRIEF_SECONDS, _LEAST_SECONDS = 0.1, 1.0  # for such a stretch; and for a round that comes last
_SHORT_TOKENS = 200
_MOST_SITES = 5  # that are tolerated, before a solver is left alone


class _Stretch(NamedTuple):
    make: Maker
    numbers: range
    seconds: float


def _first_objection(
    runners: Runners, inputs: Inputs, checked: BuiltSolver, stretch: _Stretch
) -> tuple[int, Suspect | None]:
    """With the number of cases that have run."""
    rows = [row for row in inputs.draw_some(runners, *stretch).valid if checked.admits(row.case)]
    limits, ran = replace(checked.limits, seconds=checked.limits.seconds / 2), 0
    if checked.name in runners.calibration.slow:
        limits = runners.cut_off(checked)
    with runners.run(checked.program, [row.case.text for row in rows], limits) as run:
        for row, outcome in zip(rows, Countdown(stretch.seconds).limit(run), strict=False):
            failure = failure_in(checked.program, outcome)
            if outcome.exceeded:
                break
            ran += 1
            if failure and failure.verdict is Verdict.RE:
                failed = FailedRun(0, row.case, None, outcome, failure)
                return ran, Suspect(checked, failed, row.source, fresh=False)
    return ran, None


class Sanitizing:
    """Under --time it has rounds between the search's batches. Under --cases it has one, last."""

    def __init__(
        self, bench: Bench, tracker: FindingTracker, budget: Budget, shrink_seconds: float
    ) -> None:
        self.cases: Counter[str] = Counter()  # by solver
        self._bench, self._tracker, self._budget = bench, tracker, budget
        self._shrink_seconds = shrink_seconds
        # Each solver's build with the sanitizers, once it has been asked for.
        self._checked: dict[BuiltSolver, BuiltSolver | None] = {
            solver: None
            for solver in bench.programs.solvers
            if solver.solver in bench.background.solvers and not solver.program.piped
        }
        self._done: dict[Source, int] = {}
        self._spent = 0.0
        self._told: set[object] = set()

    @property
    def is_due(self) -> bool:
        elapsed = self._budget.time.elapsed
        if self._budget.repeats or not self._checked.keys() & self._tracker.contestants:
            return False
        is_owed = elapsed > _HEAD_SECONDS and self._spent < _SHARE * elapsed - _BRIEF_SECONDS / 2
        return is_owed and self._bench.background.is_done

    def run(self, sources: Sequence[Source]) -> None:
        """One round, on some of the cases that have run since the last."""
        solvers = [solver for solver in self._checked if solver in self._tracker.contestants]
        solvers = [solver for solver in solvers if self._checked[solver] or self._build(solver)]
        time, stretches = self._budget.time, list(self._stretches(sources))
        before = time.elapsed
        for solver in solvers:
            self._bench.tell(Working(f"running {solver.name} with the sanitizers"))
            self._check(solver, stretches, Countdown(max(_LEAST_SECONDS, time.left)))
        self._spent = max(self._spent + time.elapsed - before, _SHARE * before)

    def _build(self, solver: BuiltSolver) -> bool:
        self._bench.tell(Working(f"building {solver.name} with the sanitizers"))
        time = self._budget.time
        with time.stopped():
            program = self._bench.pool.call(Runners.sanitized, solver.program)
        if program is None:
            del self._checked[solver]
            self._tell_once(NoSanitizers, NoSanitizers(solver.name))
            return False
        self._checked[solver] = checked = replace(solver, program=program)
        self._bench.calibrator.add(checked.program, like=solver.program)
        return True

    def _stretches(self, sources: Sequence[Source]) -> Iterator[_Stretch]:
        """Cheap cases come first, as on those an objection is soon seen to be harmless."""
        brief = math.inf if self._budget.repeats else _BRIEF_SECONDS
        series = (each for each in sources if isinstance(each, Series) and not each.rerun)
        for source in sorted(series, key=lambda s: (s.duty is not Duty.REQUIRED, s.share != MAIN)):
            numbers = range(self._done.get(source, source.start[0]), source.done[0])
            self._done[source] = numbers.stop
            if source.duty is Duty.OWED:
                yield from (_Stretch(source.make, range(n, n + 1), math.inf) for n in numbers)
            elif source.duty is Duty.REQUIRED and numbers:
                yield _Stretch(source.make, numbers[-MOST_FRESH:], math.inf)
            elif numbers:
                # The last ones are the longest, where cases grow. A small format ends at its top.
                count = _CHEAP if source.cost == 1 else _COSTLY
                ends = filter(None, (numbers[:count], numbers[count:][-count:]))
                parts = 1 if self._budget.repeats else max(1, self._bench.pool.size // 2)
                for end in ends:  # so that each worker has one
                    step = -(-len(end) // parts)
                    own = (end[at : at + step] for at in range(0, len(end), step))
                    yield from (_Stretch(source.make, part, brief) for part in own)

    def _check(self, solver: BuiltSolver, stretches: Sequence[_Stretch], time: Countdown) -> None:
        bench = self._bench
        while stretches and (checked := self._checked.get(solver)):
            calls = time.limit((bench.inputs, checked, stretch) for stretch in stretches)
            with closing(bench.pool.map(_first_objection, calls)) as results:
                suspect = None
                for ran, suspect in results:
                    self.cases[solver.name] += ran
                    if suspect:
                        break
                    stretches = stretches[1:]
            if suspect is None:
                return
            with self._budget.time.stopped(), time.stopped():
                self._weigh(solver, suspect._replace(found_after=self.cases[solver.name]))

    def _weigh(self, solver: BuiltSolver, suspect: Suspect) -> None:
        checked, minimizer = suspect.solver, Minimizer(self._bench, suspect, self._shrink_seconds)
        confirmed = minimizer.confirm()
        is_settled = confirmed is None or self._is_settled(solver, suspect, confirmed)
        if not is_settled:
            confirmed = minimizer.run()
            is_settled = confirmed is None or self._is_settled(solver, suspect, confirmed)
        if confirmed and not is_settled:
            questions = Question(Cause.UNDEFINED), *confirmed.questions
            self._tracker.ask(suspect, replace(confirmed, questions=questions))
        crash = describe_crash(checked.program, (confirmed or suspect).run.outcome)
        tolerated = (checked.program.tolerated or frozenset()) | {site_of(crash)}
        is_over = tolerated == checked.program.tolerated or len(tolerated) > _MOST_SITES
        # One overflow often leads to others, and a long input takes seconds to shrink.
        is_over |= not is_settled and (confirmed or suspect).run.case.tokens > _SHORT_TOKENS
        if is_over or solver not in self._tracker.contestants:
            del self._checked[solver]
            return
        program = replace(checked.program, tolerated=tolerated)
        self._checked[solver] = replace(checked, program=program)
        self._bench.calibrator.add(program, like=solver.program)

    def _is_settled(self, solver: BuiltSolver, suspect: Suspect, confirmed: Confirmed) -> bool:
        """Whether the judge's build has shown what the objection comes to."""
        bench, case, expected = self._bench, confirmed.run.case, confirmed.run.expected
        if INVALID in confirmed.questions:
            return True
        failed = bench.pool.call(bench.judge.run_fresh, solver, case, expected, solver.limits)
        if failed:
            is_known = not self._tracker.contestants[solver].is_news(failed.failure)
            plain = suspect._replace(solver=solver, run=failed, fresh=True)
            return is_known or self._tracker.settle(plain)
        if expected is None and not bench.judge.marker.helpers:
            return False
        crash = describe_crash(suspect.solver.program, confirmed.run.outcome)
        shown = one_line_excerpt(case.text)
        notice = HarmlessObjection(solver.name, crash.kind, crash.line, shown, not crash.place)
        self._tell_once(solver, notice)
        return True

    def _tell_once(self, topic: object, notice: HarmlessObjection | NoSanitizers) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self._bench.tell(notice)
