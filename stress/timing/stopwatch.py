"""Running solvers fresh and alone, in turn on each input, and keeping every run."""

import hashlib
import math
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from stress.campaign import SolverSummary
from stress.campaign.finding.docket import Docket
from stress.campaign.lab import Lab
from stress.campaign.reference.answers import ask_reference
from stress.campaign.reference.trust import check_accepted
from stress.campaign.screen.batch import Suspect
from stress.campaign.screen.bench import FRESH, Bench, Trial
from stress.campaign.screen.validation import validate
from stress.errors import StressError
from stress.inputs import Case, read_text
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.run import RunMode
from stress.text import counted
from stress.timing import inference
from stress.timing.figures import Figures, Input, Kind, Run, Timings
from stress.timing.sizes import size_of, size_unit


@dataclass
class Lane:
    entrant: BuiltSolver
    verdict: Verdict = Verdict.OK  # its first failure
    wall: float = math.inf  # the size at which it passed a limit
    runs: dict[Input, list[Run]] = field(default_factory=dict)


class Stopwatch:
    def __init__(self, lab: Lab) -> None:
        self.lanes = [Lane(entrant) for entrant in lab.job.lineup.solvers]
        self.texts: dict[Input, bytes] = {}  # a case's values take many times the memory
        self._lab, self._bench, self._docket = lab, Bench(lab.job), Docket(lab)
        self._shelf = lab.corpus.within("slowest")
        self._began = time.monotonic()
        self._compared = 0
        self._turn = 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def close(self) -> None:
        self._bench.close()

    def shelved(self) -> list[Case]:
        """The slowest inputs that earlier runs have saved for these solvers."""
        cases, job = [], self._lab.job
        if job.problem.format is None and job.lineup.validator is None:
            return []  # nothing can tell whether they are inputs of today's problem
        for lane in self.lanes:
            path = self._shelf.find(_file_name(lane.entrant))
            with suppress(StressError):  # there is none, or the format has changed
                cases.append(self._lab.job.problem.admit(read_text(path), str(path)))
        return list(filter(None, cases))

    def add(self, case: Case | None, kind: Kind) -> Input | None:
        """Run every solver on a case and judge the outputs, unless it is invalid or a repeat."""
        bench, job = self._bench, self._lab.job
        if case is None or case.text in self.texts.values():
            return None
        size = size_of(case)
        lanes = [lane for lane in self._in_turn() if size < lane.wall and _admits(lane, case)]
        if not lanes or not validate(bench, FRESH, [case])[0]:
            return None
        (expected,) = ask_reference(
            bench, FRESH, self._lab.reach, [case], [job.given(case)], brief=True
        ).outputs
        if expected is not None:
            check_accepted(bench, FRESH, case, expected)
        self._compared += expected is not None
        item = Input(len(self.texts) + 1, kind, size)
        self.texts[item] = case.text
        for lane in lanes:
            self._run(lane, item, case, expected)
        return item

    def repeat(self, item: Input, only: Lane | None = None) -> None:
        for lane in [only] if only else self._in_turn():
            if item in lane.runs and item.size < lane.wall:
                self._run(lane, item, Case.raw(self.texts[item]), None)

    def figures(self, lane: Lane) -> Figures:
        entrant = lane.entrant
        standing, excused = (
            SolverSummary.of(entrant, RunMode.FRESH),
            self._excused(lane, lane.verdict),
        )
        growth = inference.growth(lane.runs)
        return Figures(standing, lane.verdict, excused, lane.runs, growth=growth)

    def timings(self, interrupted: bool, cases: int | None = None) -> Timings:
        """Sum up, and save each solver's slowest input."""
        problem = self._lab.job.problem
        whole = [item for item in self.texts if any(item in lane.runs for lane in self.lanes)]
        solvers = inference.ranked([self._shelve(lane) for lane in self.lanes], whole)
        warnings = list(inference.doubts(solvers))
        if (unanswered := len(self.texts) - self._compared) and cases is None:
            lack = f"the reference could not answer {counted(unanswered, 'input')}, and there"
            lack = lack if problem.reference else "there is no reference, so"
            warnings.append(f"{lack} OK means only that it did not crash or pass a limit")
        return Timings(
            problem=problem.name,
            title=problem.heading,
            seed=self._lab.job.seed,
            cases=len(whole) if cases is None else cases,
            seconds=self.elapsed,
            size_unit=size_unit(problem.format),
            solvers=tuple(solvers),
            findings=tuple(self._docket.findings),
            warnings=tuple(warnings),
            interrupted=interrupted,
        )

    def _in_turn(self) -> list[Lane]:
        """Each time another solver goes first, so that none always follows the same one."""
        self._turn = (self._turn + 1) % len(self.lanes)
        return self.lanes[self._turn :] + self.lanes[: self._turn]

    def _run(self, lane: Lane, item: Input, case: Case, expected: bytes | None) -> None:
        entrant, left = lane.entrant, (self._lab.settings.time or 0) - self.elapsed
        self._lab.listener.working(
            f"timing {entrant.name} at size {item.size:,}" + f", {left:.0f} s left" * (left > 0)
        )
        began = time.monotonic()
        (outcome,), trial = self._bench.judge(
            entrant.program, FRESH, [case], [expected], entrant.limits
        )
        run = Run(outcome.cpu, outcome.peak_mb, time.monotonic() - began, bool(outcome.exceeded))
        if trial is not None and lane.verdict is Verdict.OK:
            if not self._upheld(lane, item, trial):
                return
            lane.verdict = trial.failure.verdict
        lane.runs.setdefault(item, []).append(run)
        if run.stopped:
            lane.wall = item.size

    def _upheld(self, lane: Lane, item: Input, trial: Trial) -> bool:
        """A failure that nobody declared is confirmed and saved, like any other finding."""
        if self._excused(lane, trial.failure.verdict):
            return True
        case = self._lab.job.problem.admit(trial.case.text.decode(), lane.entrant.name)
        suspect = Suspect(lane.entrant, trial._replace(case=case or trial.case), item.kind, True)
        return self._docket.settle(suspect, item.number)

    def _excused(self, lane: Lane, verdict: Verdict) -> bool:
        """A declared fault may show in more ways than one, and a reference may be weak."""
        solver = lane.entrant.solver
        weak = solver is self._lab.job.problem.reference
        return verdict is not Verdict.OK and bool(solver.expect or weak)

    def _shelve(self, lane: Lane) -> Figures:
        figures, path = self.figures(lane), None
        if figures.slowest:
            try:
                path = self._shelf.keep(_file_name(lane.entrant), self.texts[figures.slowest])
            except StressError as error:
                self._lab.listener.note(f"{error.cause}. {error.remedy}")
        return replace(figures, slowest_file=path)


def _admits(lane: Lane, case: Case) -> bool:
    solver = lane.entrant.solver
    return solver.only is None or bool(solver.expect) or solver.only.holds(case)


def _file_name(entrant: BuiltSolver) -> str:
    """Readable, and different for each solver."""
    name = entrant.name
    plain = re.sub(r"[^\w.-]+", "-", name).lstrip(".-")[-60:]
    tag = "" if plain == name else "-" + hashlib.sha256(os.fsencode(name)).hexdigest()[:6]
    return f"{plain}{tag}.in"
