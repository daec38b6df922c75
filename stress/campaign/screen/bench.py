"""A worker's equipment: warm runners, and judging a solver on a list of cases."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from stress.campaign.job import Job
from stress.campaign.reference.pace import Pace
from stress.campaign.screen.audit import Auditor
from stress.generate import Stream
from stress.inputs import Case
from stress.judge import Checker, Comparison, Failure, Verdict, failure_in, spacing_difference
from stress.programs import BuiltSolver, sanitized_build
from stress.run import (
    Call,
    Limits,
    Outcome,
    Program,
    RunMode,
    Runner,
    open_runner,
    run_sanitized,
    swallowed_crash,
)

RunModes = Mapping[Program, RunMode]
"""The mode that each program is on. Empty means that everything runs fresh."""

FRESH: RunModes = {}

_CUTOFF = 0.1  # CPU seconds past its start-up, for a solver that is known to be too slow
_CHECKER_GROUP = 128  # answers that cross to a checker at once
_KEPT_OUTPUT = 1 << 16  # bytes of what a run printed before it crashed or passed a limit


class Trial(NamedTuple):
    """One failing run."""

    position: int  # among the cases that were given
    case: Case
    expected: bytes | None
    outcome: Outcome
    failure: Failure
    comment: str = ""  # the checker's


class Bench:
    """On another machine, `built` maps each of the job's programs to its build there."""

    def __init__(self, job: Job, built: Mapping[Program, Program] | None = None) -> None:
        self.job = job
        self._built = built or {}
        self.pace = Pace(job.problem.inputs)
        self.solver_paces: dict[Program, Pace] = {}  # of those known to exceed a limit
        self.startup: dict[Program, float] = {}  # each solver's quickest run, in CPU seconds
        self.auditor = Auditor()
        self.respaced: set[Program] = set()  # these passed with other spacing than was expected
        self._runners: dict[tuple[Program, RunMode], Runner] = {}
        self._checkers: dict[Runner, Checker] = {}

    @cached_property
    def stream(self) -> Stream:
        assert self.job.problem.inputs is not None
        return Stream(self.job.problem.inputs, self.job.seed, self.job.constants)

    @cached_property
    def sanitized_reference(self) -> Program | None:
        """None if the reference's language has no sanitizers."""
        assert self.job.lineup.reference is not None
        program = self.job.lineup.reference.program
        return sanitized_build(self.job.problem, self._built.get(program, program))

    def runner(self, program: Program, modes: RunModes) -> Runner:
        key = program, modes.get(program, RunMode.FRESH)
        if key not in self._runners:
            self._runners[key] = open_runner(self._built.get(program, program), key[1])
        return self._runners[key]

    def close(self) -> None:
        """End the hosts. They start again when they are needed."""
        for runner in self._runners.values():
            runner.close()

    def run(
        self, program: Program, modes: RunModes, calls: Sequence[bytes | Call], limits: Limits
    ) -> closing[Generator[Outcome, None, None]]:
        runner = self.runner(program, modes)
        if program.plain is None:
            return closing(runner.run(calls, limits))
        return closing(run_sanitized(runner, self.runner(program.plain, FRESH), calls, limits))

    def run_once(self, program: Program, modes: RunModes, case: Case, limits: Limits) -> Outcome:
        (outcome,) = self.runner(program, modes).run([case.text], limits)
        return outcome

    def run_helper(
        self, program: Program, modes: RunModes, calls: Sequence[bytes | Call], limits: Limits
    ) -> closing[Generator[Outcome, None, None]]:
        """Run a program whose word we take. If one of its threads dies, it has crashed."""
        runner = self.runner(program, modes)

        def outcomes() -> Generator[Outcome, None, None]:
            with closing(runner.run(calls, limits)) as run:
                for outcome in run:
                    died = outcome.stderr and swallowed_crash(runner.program, outcome)
                    yield outcome._replace(exit=1) if died else outcome

        return closing(outcomes())

    def run_helper_once(
        self, program: Program, modes: RunModes, case: Case, limits: Limits
    ) -> Outcome:
        with self.run_helper(program, modes, [case.text], limits) as run:
            (outcome,) = run
        return outcome

    def cut_off(self, solver: BuiltSolver) -> Limits:
        """The limits for a solver that is already known to be too slow."""
        seconds = _CUTOFF + 3 * self.startup.get(solver.program, math.inf)
        return replace(solver.limits, seconds=min(solver.limits.seconds, seconds))

    def comparison(self, modes: RunModes) -> Comparison:
        program = self.job.lineup.checker
        if program is None:
            return self.job.tokens
        runner = self.runner(program, modes)
        if runner not in self._checkers:
            self._checkers[runner] = Checker(runner.program, runner, self.job.problem.checker_style)
        return self._checkers[runner]

    def objection(self, modes: RunModes, case: Case, actual: bytes, expected: bytes) -> str | None:
        (objection,) = self.comparison(modes).objections([(case.text, actual, expected)])
        return objection

    def judge(
        self,
        program: Program,
        modes: RunModes,
        cases: Sequence[Case],
        expected: Sequence[bytes | None],
        limits: Limits,
        wanted: Callable[[Trial], bool] = lambda trial: True,
        seconds: float = math.inf,
    ) -> tuple[list[Outcome], Trial | None]:
        """Run the cases in turn, up to the first wanted failure or until the time is spent."""
        outcomes: list[Outcome] = []
        trials = self._failures(program, modes, cases, expected, limits, seconds, outcomes)
        with closing(trials):
            trial = next(filter(wanted, trials), None)
        return (outcomes if trial is None else outcomes[: trial.position + 1]), trial

    def _check_spacing(self, program: Program, actual: bytes, expected: bytes) -> None:
        if spacing_difference(actual, expected) is not None:
            self.respaced.add(program)

    def _failures(
        self,
        program: Program,
        modes: RunModes,
        cases: Sequence[Case],
        expected: Sequence[bytes | None],
        limits: Limits,
        seconds: float,
        outcomes: list[Outcome],
    ) -> Generator[Trial, None, None]:
        checked = self.job.lineup.checker is not None
        # With no reference, a checker is shown the output as the answer: it may still refuse it.
        alone = checked and self.job.lineup.reference is None
        doubtful: list[int] = []

        def wrong_answers() -> Iterator[Trial]:
            answers = [
                (cases[i].text, outcomes[i].stdout, _or(expected[i], outcomes[i].stdout))
                for i in doubtful
            ]
            objections = list(self.comparison(modes).objections(answers))
            for i, objection in zip(doubtful, objections, strict=True):
                if objection is not None:
                    wrong = Failure(Verdict.WA)
                    yield Trial(i, cases[i], expected[i], outcomes[i], wrong, objection)
                elif not checked and program not in self.respaced:
                    self._check_spacing(program, outcomes[i].stdout, expected[i] or b"")
            doubtful.clear()

        deadline, built = time.monotonic() + seconds, self._built.get(program, program)
        with self.run(program, modes, [case.text for case in cases], limits) as run:
            for i, outcome in enumerate(run):
                outcomes.append(outcome)
                if failure := failure_in(built, outcome):
                    yield from wrong_answers()
                    cut = outcome._replace(stdout=outcome.stdout[:_KEPT_OUTPUT])
                    yield Trial(i, cases[i], expected[i], cut, failure)
                elif alone if expected[i] is None else checked or outcome.stdout != expected[i]:
                    doubtful.append(i)
                    if not checked or len(doubtful) == _CHECKER_GROUP:
                        yield from wrong_answers()
                if time.monotonic() > deadline:
                    break
        yield from wrong_answers()


def _or(expected: bytes | None, otherwise: bytes) -> bytes:
    return otherwise if expected is None else expected
