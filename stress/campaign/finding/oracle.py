"""The shrinker's one question, put to the workers: which of these still fails the same way?"""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import compress

from stress.campaign.lab import Lab
from stress.campaign.reference.answers import ask_reference
from stress.campaign.reference.reach import Reach
from stress.campaign.screen.bench import Bench, RunModes, Trial
from stress.campaign.screen.validation import try_validator
from stress.inputs import Case
from stress.judge import Failure, Verdict
from stress.programs import BuiltSolver
from stress.run import Limits

_TARGET = 0.02  # seconds for one worker's share of the candidates
_LARGEST = 512
_TRAIL_STEP = 1.4


class OutOfTimeError(Exception):
    pass


@dataclass
class _Reply:
    asked: int
    found: Trial | None = None
    undecided: list[Case] = field(default_factory=list)  # may or may not fail that way
    others: list[tuple[Case, Failure]] = field(default_factory=list)  # fail in another way
    seconds: float = 0


@dataclass(frozen=True)
class _Question:
    entrant: BuiltSolver
    failure: Failure
    limits: Limits
    modes: RunModes
    reach: Reach
    cases: Sequence[Case] = ()

    def run(self, bench: Bench) -> _Reply:
        began, reply = time.monotonic(), _Reply(len(self.cases))
        valid = try_validator(bench, self.modes, self.cases)
        cases = list(compress(self.cases, valid))
        reply.undecided = [c for c, v in zip(self.cases, valid, strict=True) if v is None]
        expected: list[bytes | None] = [None] * len(cases)
        if self.failure.verdict is Verdict.WA and (
            bench.job.lineup.reference or not bench.job.lineup.checker
        ):
            given = [bench.job.given(case) for case in cases]
            expected = ask_reference(
                bench, self.modes, self.reach, cases, given, brief=True
            ).outputs
            reply.undecided += [c for c, e in zip(cases, expected, strict=True) if e is None]
            cases = [c for c, e in zip(cases, expected, strict=True) if e is not None]
            expected = [output for output in expected if output is not None]

        def wanted(trial: Trial) -> bool:
            if trial.failure == self.failure:
                return True
            if trial.failure.verdict is Verdict.TLE and self.limits != self.entrant.limits:
                reply.undecided.append(trial.case)  # only our own cutoff has stopped it
            else:
                reply.others.append((trial.case, trial.failure))
            return False

        program, real = self.entrant.program, self.entrant.limits
        outcomes, reply.found = bench.judge(
            program, self.modes, cases, expected, self.limits, wanted
        )
        reply.undecided += [  # past the real limit, but not clearly
            case
            for case, outcome in zip(cases, outcomes, strict=False)
            if not outcome.exceeded
            and (outcome.cpu > real.seconds or outcome.peak_mb > real.memory_mb)
        ]
        reply.seconds = time.monotonic() - began
        return reply


class Oracle:
    """Answers until its deadline, and remembers the smallest failure that it has seen."""

    def __init__(
        self, lab: Lab, entrant: BuiltSolver, start: Trial, limits: Limits, deadline: float
    ) -> None:
        self.best = start
        self.trail = [start.case]  # earlier bests, each clearly shorter than the one before
        self.other: tuple[Case, Failure] | None = None  # the smallest to fail in another way
        self._undecided: Case | None = None  # the smallest
        self._lab = lab
        self._deadline = deadline
        self._question = _Question(entrant, start.failure, limits, lab.modes, lab.reach)
        self._share = 4
        # A declaration speaks of one side of `only`: a finding must not change sides.
        self._only = entrant.solver.only
        self._inside = self._only is not None and self._only.holds(start.case)

    @property
    def decided(self) -> bool:
        """Every candidate smaller than the best got a real answer."""
        return self._undecided is None or self._undecided.rank >= self.best.case.rank

    def first_failing(self, candidates: Sequence[Case]) -> int | None:
        cases = list(candidates)
        if only := self._only:
            self._doubt([case for case in cases if only.holds(case) != self._inside])
            cases = [case for case in cases if only.holds(case) == self._inside]
        with closing(self._lab.pool.map(self._questions(cases))) as replies:
            answered = 0
            for reply in replies:
                answered += reply.asked
                self._learn(reply)
                if reply.found is not None:
                    self.best = min(reply.found, self.best, key=lambda trial: trial.case.rank)
                    if _TRAIL_STEP * self.best.case.tokens <= self.trail[-1].tokens:
                        self.trail.append(self.best.case)
                    return candidates.index(reply.found.case)
        if answered < len(cases):
            raise OutOfTimeError
        return None

    def _questions(self, cases: list[Case]) -> Iterator[_Question]:
        start = 0
        while start < len(cases) and time.monotonic() < self._deadline:
            share = cases[start : start + self._share]
            start += len(share)
            yield replace(self._question, cases=share)

    def _learn(self, reply: _Reply) -> None:
        fitting = _TARGET * reply.asked / max(reply.seconds, 1e-6)
        self._share = int(max(1, min(fitting, 2 * self._share, _LARGEST)))
        self._doubt(reply.undecided)
        others = [*reply.others, self.other] if self.other else reply.others
        self.other = min(others, key=lambda other: other[0].rank, default=None)

    def _doubt(self, cases: list[Case]) -> None:
        cases = [*cases, self._undecided] if self._undecided else cases
        self._undecided = min(cases, key=lambda case: case.rank, default=None)
