"""Running solvers fresh and alone, in turn on each input, and keeping every run."""

import hashlib
import math
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace

from stress.campaign import Listener, SearchOptions
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.reference.answers import consult
from stress.campaign.reference.probe import probe
from stress.campaign.search.observation import Suspect
from stress.campaign.sources import check_generable
from stress.campaign.start import open_pool
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.judging import FailedRun, judge_fresh
from stress.campaign.workers.pool import WorkerPool
from stress.corpus import corpus_of
from stress.errors import StressError
from stress.inputs import Case, read_text
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.target import Target
from stress.text import counted
from stress.timing import inference
from stress.timing.figures import Figures, Input, Kind, Run, Timings
from stress.timing.sizes import size_of, size_unit


@dataclass
class Lane:
    """One solver, and its runs so far."""

    built: BuiltSolver
    verdict: Verdict = Verdict.OK  # its first failure
    stopped_at: float = math.inf  # the size at which it exceeded a limit
    runs: dict[Input, list[Run]] = field(default_factory=dict)

    def takes(self, case: Case) -> bool:
        return bool(self.built.expect) or self.built.admits(case)


@contextmanager
def open_stopwatch(target: Target, listener: Listener) -> Iterator["Stopwatch"]:
    with open_pool(target, listener) as pool:
        check_generable(pool.job, listener.note)
        probe(pool, listener)
        with closing(Stopwatch(pool, replace(target.search, shrink_time=0), listener)) as watch:
            yield watch


class Stopwatch:
    """The timed runs start from this process, while the pool is idle."""

    def __init__(self, pool: WorkerPool, options: SearchOptions, listener: Listener) -> None:
        self.pool, self._job, self._listener = pool, pool.job, listener
        self._context = WorkerContext(pool.job, calibration=pool.calibration)
        self.close = self._context.close
        self.lanes = [Lane(solver) for solver in pool.job.programs.solvers]
        self.texts: dict[Input, bytes] = {}  # a case's values take many times the memory
        corpus = corpus_of(pool.job.problem, options.corpus)
        self._tracker = FindingTracker(pool, listener, options, corpus)
        self._folder = corpus.within("slowest")
        self._seconds = options.seconds
        self._began = time.monotonic()
        self._compared = 0
        self._turn = 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def saved_slowest(self) -> list[Case]:
        """The slowest inputs that earlier runs have saved for these solvers."""
        cases, job = [], self._job
        if job.problem.format is None and job.programs.validator is None:
            return []  # nothing can tell whether they are inputs of today's problem
        for lane in self.lanes:
            path = self._folder.find(_file_name(lane.built))
            with suppress(StressError):  # there is none, or the format has changed
                cases.append(self._job.problem.admit(read_text(path), str(path)))
        return list(filter(None, cases))

    def add(self, case: Case | None, kind: Kind) -> Input | None:
        """Run every solver on a case and judge the outputs, unless it is invalid or a repeat."""
        if case is None or case.text in self.texts.values():
            return None
        size = size_of(case)
        lanes = [lane for lane in self._in_turn() if size < lane.stopped_at and lane.takes(case)]
        valid, expected = consult(self._context, case, brief=True) if lanes else (False, None)
        if not valid:
            return None
        self._compared += expected is not None
        item = Input(len(self.texts) + 1, kind, size)
        self.texts[item] = case.text
        for lane in lanes:
            self._run(lane, item, case, expected)
        return item

    def repeat(self, item: Input, only: Lane | None = None) -> None:
        for lane in [only] if only else self._in_turn():
            if item in lane.runs and item.size < lane.stopped_at:
                self._run(lane, item, Case.raw(self.texts[item]), None)

    def figures(self, lane: Lane) -> Figures:
        excused, growth = self._excused(lane, lane.verdict), inference.growth(lane.runs)
        return Figures(lane.built, lane.verdict, excused, lane.runs, growth=growth)

    def timings(self, interrupted: bool, cases: int | None = None) -> Timings:
        """Sum up, and save each solver's slowest input."""
        problem = self._job.problem
        whole = [item for item in self.texts if any(item in lane.runs for lane in self.lanes)]
        solvers = inference.ranked([self._save_slowest(lane) for lane in self.lanes], whole)
        warnings = list(inference.doubts(solvers))
        if (unanswered := len(self.texts) - self._compared) and cases is None:
            lack = f"the reference could not answer {counted(unanswered, 'input')}, and there"
            lack = lack if problem.reference else "there is no reference, so"
            warnings.append(f"{lack} OK means only that it did not crash or exceed a limit")
        return Timings(
            problem=problem.name,
            title=problem.heading,
            seed=self._job.seed,
            cases=len(whole) if cases is None else cases,
            seconds=self.elapsed,
            size_unit=size_unit(problem.format),
            solvers=tuple(solvers),
            findings=tuple(self._tracker.findings),
            warnings=tuple(warnings),
            interrupted=interrupted,
        )

    def _in_turn(self) -> list[Lane]:
        """Each time another solver goes first, so that none always follows the same one."""
        self._turn = (self._turn + 1) % len(self.lanes)
        return self.lanes[self._turn :] + self.lanes[: self._turn]

    def _run(self, lane: Lane, item: Input, case: Case, expected: bytes | None) -> None:
        built, left = lane.built, self._seconds - self.elapsed
        self._listener.working(
            f"timing {built.name} at size {item.size:,}"
            + (f", {left:.0f} s left" if 0 < left < math.inf else "")
        )
        began = time.monotonic()
        outcome, failed = judge_fresh(self._context, built.program, case, expected, built.limits)
        run = Run(outcome.cpu, outcome.peak_mb, time.monotonic() - began, bool(outcome.exceeded))
        if failed is not None and lane.verdict is Verdict.OK:
            if not self._upheld(lane, item, failed):
                return
            lane.verdict = failed.failure.verdict
        lane.runs.setdefault(item, []).append(run)
        if run.stopped:
            lane.stopped_at = item.size

    def _upheld(self, lane: Lane, item: Input, failed: FailedRun) -> bool:
        """A failure that nobody declared is confirmed and saved, like any other finding."""
        if self._excused(lane, failed.failure.verdict):
            return True
        case = self._job.problem.admit(failed.case.text.decode(), lane.built.name)
        run = failed._replace(case=case or failed.case)
        return self._tracker.settle(Suspect(lane.built, run, item.kind, True, item.number))

    def _excused(self, lane: Lane, verdict: Verdict) -> bool:
        """A declared fault may show in more ways than one, and a reference may be weak."""
        solver = lane.built.solver
        weak = solver is self._job.problem.reference
        return verdict is not Verdict.OK and bool(solver.expect or weak)

    def _save_slowest(self, lane: Lane) -> Figures:
        figures, path = self.figures(lane), None
        if figures.slowest:
            try:
                path = self._folder.keep(_file_name(lane.built), self.texts[figures.slowest])
            except StressError as error:
                self._listener.note(f"{error.cause}. {error.remedy}")
        return replace(figures, slowest_file=path)


def _file_name(built: BuiltSolver) -> str:
    """Readable, and different for each solver."""
    name = built.name
    plain = re.sub(r"[^\w.-]+", "-", name).lstrip(".-")[-60:]
    tag = "" if plain == name else "-" + hashlib.sha256(os.fsencode(name)).hexdigest()[:6]
    return f"{plain}{tag}.in"
