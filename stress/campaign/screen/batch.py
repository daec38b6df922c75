"""A range of cases, screened in a worker, and the summary that comes back."""

import time
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stress.campaign.coverage import GENERATOR, CaseTally, Size, Usage
from stress.campaign.reference.answers import Answers, ask_reference
from stress.campaign.reference.pace import Pace
from stress.campaign.reference.reach import Reach
from stress.campaign.screen.bench import FRESH, Bench, RunModes, Trial
from stress.campaign.screen.supply import Mark, Supply, supply, swept
from stress.generate import SMALL
from stress.inputs import Case, longest
from stress.judge import Failure, Verdict
from stress.programs import BuiltSolver
from stress.run import Limits, Outcome, Program, RunMode

_AUDITED_FIRST = 2  # generated cases
_MEASURED = 64  # cases of a batch, about


@dataclass(frozen=True)
class Part:
    """One solver's part in the search."""

    entrant: BuiltSolver
    limits: Limits  # for screening
    confined: bool  # to the cases that its `only` rule admits
    known: frozenset[Failure] = frozenset()  # already reported

    @property
    def is_slow(self) -> bool:
        """Another TLE would tell nothing new, so there is no point in waiting for it."""
        return Failure(Verdict.TLE) in self.known

    def wants(self, trial: Trial) -> bool:
        return trial.failure not in self.known


class Suspect(NamedTuple):
    """A failure that is not yet confirmed."""

    entrant: BuiltSolver
    trial: Trial
    source: str
    fresh: bool  # it was seen in a fresh process


@dataclass
class Summary:
    start: Mark
    stop: Mark  # the cases from here on are still to do
    walked: int  # indices or walks, also those that gave no case
    ended: bool  # every valid input lies below `stop`
    coverage: CaseTally
    suspects: list[Suspect]
    misled: Program | None  # the reference, if it answered otherwise in a fresh process
    modes: dict[Program, RunMode]  # where runners stepped down by themselves
    seconds: float

    @property
    def alarming(self) -> bool:
        return bool(self.suspects or self.misled)


@dataclass(frozen=True)
class Batch:
    parts: tuple[Part, ...]
    modes: RunModes
    reach: Reach
    start: Mark = 0
    stop: Mark = 0
    most: int = 0  # walks between two places, whose number is only guessed
    seconds: float = 0  # after which no program starts another case

    def run(self, bench: Bench) -> Summary:
        began = time.monotonic()
        if bench.job.swept is None:
            cases = supply(bench, self.modes, self.start, self.stop, self.seconds)
        else:
            cases = swept(bench, self.modes, self.start, self.stop, self.most)
        screening = _Screening(self, bench, cases)
        for part in self.parts:
            screening.screen(part)
        screened = time.monotonic()
        misled = screening.audit()
        bench.auditor.account(screened - began, time.monotonic() - screened)
        whole = screening.done == len(cases.cases)
        stop = cases.stop if whole else cases.marks[screening.done]
        used = {program: bench.runner(program, self.modes).mode for program in self.modes}
        return Summary(
            self.start,
            stop,
            cases.walked if whole else screening.done,
            cases.ended and whole,
            screening.coverage(stop),
            screening.suspects,
            misled,
            {program: mode for program, mode in used.items() if mode != self.modes[program]},
            screened - began,
        )


@dataclass
class _Screening:
    """Every solver has run on the first `done` cases. A suspect or the clock lowers `done`."""

    batch: Batch
    bench: Bench
    supply: Supply
    answers: Answers = field(init=False)
    done: int = field(init=False)
    suspects: list[Suspect] = field(default_factory=list)
    runs: dict[Part, dict[int, Outcome]] = field(default_factory=dict)
    peaks: dict[Part, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        batch, job, marks = self.batch, self.bench.job, self.supply.marks
        self.given: list[bytes | None] = []
        if job.swept is None:  # `opening` counts the cases that are among a search's first
            self.given = [
                job.known[i].expected for i in marks[: bisect_left(marks, len(job.known))]
            ]
            self.opening = bisect_left(marks, len(job.known) + _AUDITED_FIRST)
        else:
            self.opening = 0 if batch.start else _AUDITED_FIRST
        self.answers = ask_reference(
            self.bench,
            batch.modes,
            batch.reach,
            self.supply.cases,
            self.given,
            batch.seconds,
            paced=not self.given and job.swept is None,
        )
        self.done = self.answers.done

    def screen(self, part: Part) -> None:
        positions: Sequence[int] = range(self.done)
        if part.confined and (only := part.entrant.solver.only):
            positions = [i for i in positions if only.holds(self.supply.cases[i])]
        program, cases, pace = part.entrant.program, self.supply.cases, None
        if part.is_slow:  # the sizes that it cannot finish get a bounded share of the time
            pace = self.bench.solver_paces.setdefault(program, Pace(self.bench.job.problem.inputs))
            small = {i for i in positions if i < self.opening or self.supply.sources[i] == SMALL}
            positions = [i for i in positions if i in small or pace.admits(cases[i])]
        outcomes = self._judge(part, self.batch.modes, positions, self.batch.seconds)
        self.runs[part] = run = dict(zip(positions, outcomes, strict=False))
        startup = self.bench.startup
        if finished := [outcome.cpu for outcome in outcomes[:4] if not outcome.exceeded]:
            startup[program] = min(*finished, startup.get(program, finished[0]))
        for i, outcome in run.items() if pace else ():
            assert pace is not None
            pace.charge(cases[i], outcome, startup.get(program, 0))
        if len(outcomes) < len(positions):
            self.done = min(self.done, positions[len(outcomes)])
        for i, (tier, cpu) in self.answers.costly.items():
            if i in run:
                self.bench.pace.refund(tier, min(cpu, 2 * run[i].cpu) / len(self.batch.parts))

    def audit(self) -> Program | None:
        """Run some of the cases fresh as well. Returns the reference if it then disagrees."""
        cases = self.supply.cases[: self.done]
        self.size = Size.of(cases if self.answers.reasons else _telling(cases))
        if not cases:
            return None
        chosen = set(range(min(self.done, self.opening)))
        chosen |= self.bench.auditor.choose(cases, self.size.magnitude)
        if reference := self._misleading_reference(chosen):
            return reference
        for part, run in self.runs.items():
            if self._is_warm(part.entrant.program):
                failed = {s.trial.position for s in self.suspects if s.entrant == part.entrant}
                positions = [i for i in sorted(chosen - failed) if i in run and i < self.done]
                outcomes = self._judge(part, FRESH, positions, float("inf"))
            else:
                outcomes = list(run.values())
            self.peaks[part] = max((outcome.peak_mb for outcome in outcomes), default=0)
        return None

    def coverage(self, stop: Mark) -> CaseTally:
        cases, done = self.supply.cases, self.done
        reasons = {i: why for i, why in self.answers.reasons.items() if i < done}
        compared = self.size
        if reasons or self.given:
            compared = Size.of([cases[i] for i in range(len(self.given), done) if i not in reasons])
        usage = {}
        for part, run in self.runs.items():
            times = [outcome.cpu for i, outcome in run.items() if i < done]
            counts = len(times), len(times) - len(reasons.keys() & run.keys())
            cpu, peak = max(times, default=0), self.peaks.get(part, 0)
            respaced = part.entrant.program in self.bench.respaced
            usage[part.entrant.name] = Usage(*counts, cpu, peak, respaced)
        sources = Counter(self.supply.sources[:done])
        coverage = CaseTally(sources, Counter(reasons.values()), self.size, compared, usage)
        if sources[GENERATOR]:
            coverage.generated = {zlib.crc32(case.text) for case in cases[len(self.given) : done]}
        if rejected := [row[1:] for row in self.supply.rejected if row[0] < stop]:
            coverage.rejected = Counter(source for source, _ in rejected)
            coverage.largest_rejected = Size.of(_telling([case for _, case in rejected]))
        return coverage

    def _is_warm(self, program: Program) -> bool:
        return self.bench.runner(program, self.batch.modes).mode is not RunMode.FRESH

    def _judge(
        self, part: Part, modes: RunModes, positions: Sequence[int], seconds: float
    ) -> list[Outcome]:
        entrant = part.entrant
        limits = self.bench.cut_off(entrant) if part.is_slow and not self.given else part.limits
        outcomes, trial = self.bench.judge(
            entrant.program,
            modes,
            [self.supply.cases[i] for i in positions],
            [self.answers.outputs[i] for i in positions],
            limits,
            part.wants,
            seconds,
        )
        if trial is not None:
            position = positions[trial.position]
            source = self.supply.sources[position]
            fresh = self.bench.runner(entrant.program, modes).mode is RunMode.FRESH
            suspect = Suspect(entrant, trial._replace(position=position), source, fresh)
            self.suspects = [s for s in self.suspects if s.entrant != entrant] + [suspect]
            self.done = min(self.done, position + 1)
        return outcomes

    def _misleading_reference(self, chosen: set[int]) -> Program | None:
        reference = self.bench.job.lineup.reference
        if reference is None or not self._is_warm(reference.program):
            return None
        crashed = set(self.answers.crashed[:1]) if self.bench.auditor.has_time else set()
        for i in sorted(chosen | crashed):
            case, warm = self.supply.cases[i], self.answers.outputs[i]
            given = i < len(self.given) and self.given[i] is not None
            if given or (warm is None and i not in self.answers.crashed):
                continue
            (fresh,) = ask_reference(self.bench, FRESH, self.batch.reach, [case]).outputs
            if fresh in (warm, None):
                continue
            if warm is None or self.bench.objection(FRESH, case, warm, fresh) is not None:
                return reference.program
        return None


def _telling(cases: list[Case]) -> list[Case]:
    """Measuring every case would cost a tenth of the time. These few can only understate."""
    if len(cases) <= 2 * _MEASURED:
        return cases
    return [longest(cases), *cases[:: -(len(cases) // _MEASURED)]]
