"""Adds to each failure that has been shown what more runs can tell about it."""

from dataclasses import replace

from stress.campaign.bench import Bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.events import Explained, Working
from stress.campaign.explanation import Why
from stress.campaign.finding.describe import may_be_undefined, objections
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.judges.base import Judge
from stress.campaign.judges.marker import FailedRun
from stress.campaign.questions import Doubt
from stress.campaign.result import Counterexample
from stress.campaign.why.evidence import Evidence, Observation
from stress.campaign.workers.runners import Runners
from stress.judge import Verdict
from stress.programs import BuiltSolver

# Unasked, it adds at most half a second to the wait, or a third of it. A worker is stopped then.
_SECONDS, _PART, _SOFT = 0.45, 1 / 3, 0.75
_ASKED_SECONDS = 1.2
_ROUNDS, _ASKED_ROUNDS = 2, 4  # of `Evidence.survey`
_HEAVY_BYTES = 1 << 20  # of an output: cases like it would use up the time, and show nothing
_EDITED = ("python", "pypy", "c", "cpp")


class Explainer:
    """`with_lines`: look for the faulty line and for an edit too, which takes seconds."""

    def __init__(self, bench: Bench, tracker: FindingTracker, with_lines: bool) -> None:
        self._bench, self._tracker, self._with_lines = bench, tracker, with_lines
        self._waited = Countdown()
        self._surveyed: set[tuple[str, str]] = set()
        self._sanitized: set[tuple[str, str]] = set()

    def run(self, is_last: bool) -> None:
        """Open questions wait for the last time, as the search may yet replace them."""
        tracker = self._tracker
        for shown in (tracker.findings, tracker.unjudged if is_last else []):
            for index, finding in enumerate(shown):
                key = finding.solver, finding.input
                if key in tracker.runs and (self._with_lines or not finding.as_declared):
                    with self._bench.calibrator.with_hosts():
                        self._explain(shown, index, is_last)

    def _explain(self, shown: list[Counterexample], index: int, is_last: bool) -> None:
        bench, finding = self._bench, shown[index]
        key = finding.solver, finding.input
        solver, run = self._tracker.runs[key]

        def update(**more: object) -> None:
            if (new := replace(shown[index], **more)) != shown[index]:  # type: ignore[arg-type]
                shown[index] = new
                bench.tell(Explained(new))

        is_new, seen = key not in self._surveyed, list[Observation]()
        self._surveyed.add(key)
        is_comparable = not (finding.disputed or finding.leak or finding.doubt is Doubt.BEHAVIOUR)
        is_light = not run.outcome.exceeded and len(run.outcome.stdout) < _HEAVY_BYTES
        if is_new and is_comparable and (self._with_lines or is_light):
            why, seen = self._survey(solver, run)
            update(why=why)
        is_ready = is_last or self._with_lines or bench.background.is_done
        if is_ready and key not in self._sanitized and may_be_undefined(bench, solver, finding):
            self._sanitized.add(key)
            bench.tell(Working(f"running {solver.name} with the sanitizers"))
            update(undefined=bench.pool.call(objections, solver, run))
        if not (is_new and self._with_lines):
            return
        if solver.program.language not in _EDITED or solver.program.is_command:
            update(why=shown[index].why._replace(lack="lines are found only in Python, C and C++"))
            return
        from stress.campaign.why.lines import LineSearch  # late: it loads the parsers

        marked = _marked_lines(shown[index])
        if run.outcome.exceeded:
            bench.tell(Working(f"profiling {solver.name}"))
            marked = bench.pool.call(_busiest_lines, solver, run) + marked
        search = LineSearch(bench, solver, seen, marked)
        try:
            if seen:
                is_judged = run.expected is not None or bool(bench.judge.marker.helpers)
                search.run(may_mend=is_judged, is_too_slow=bool(run.outcome.exceeded))
        finally:
            why = shown[index].why._replace(lines=search.lines, edit=search.mend)
            update(why=why if why.lines else why._replace(lack="no line stands out"))

    def _survey(self, solver: BuiltSolver, run: FailedRun) -> tuple[Why, list[Observation]]:
        bench, is_asked = self._bench, self._with_lines
        bench.tell(Working(f"looking at when {solver.name} fails"))
        seconds = _ASKED_SECONDS if is_asked else max(_SECONDS, _PART * self._waited.elapsed)
        arguments = bench.judge, solver, run, _SOFT * min(seconds, _ASKED_SECONDS), is_asked
        if is_asked:
            return bench.pool.call(_survey, *arguments)
        return bench.pool.call_within(seconds, _survey, *arguments) or (Why(), [])


def _survey(
    runners: Runners,
    judge: Judge,
    solver: BuiltSolver,
    run: FailedRun,
    seconds: float,
    is_asked: bool,
) -> tuple[Why, list[Observation]]:
    """The cases themselves are sent back only if they are asked for."""
    from stress.campaign.why.condition import find_condition
    from stress.campaign.why.outputs import how_off, nearest_passing

    evidence, fmt = Evidence(runners, judge, solver, run, Countdown(seconds)), judge.inputs.format
    for _ in evidence.time.limit(range(_ASKED_ROUNDS if is_asked else _ROUNDS)):
        evidence.survey()
        if evidence.time.elapsed > seconds / 3:  # a rule has yet to be put to the test
            break
    is_steady = not run.outcome.exceeded
    when = find_condition(evidence, fmt) if fmt and is_steady else None
    is_compared = run.failure.verdict is Verdict.WA and not judge.marker.helpers
    off = how_off(judge.marker.tokens, evidence.failing) if is_compared else None
    passing = nearest_passing(evidence.failing[0].case, evidence.passing) if is_steady else None
    seen = [each._replace(case=each.case.compact()) for each in evidence.seen if is_asked]
    return Why(when, off, len(evidence.failing), passing), seen


def _busiest_lines(_: Runners, solver: BuiltSolver, run: FailedRun) -> list[int]:
    from stress.run.profiler import profile

    found = profile(solver.program, run.case.text, run.outcome.cpu, solver.limits)
    return [hot.line for hot in found.lines] if found else []


def _marked_lines(finding: Counterexample) -> list[int]:
    crashes = (finding.crash, *reversed(finding.undefined))
    lines = [crash.line for crash in crashes if crash and crash.line]
    return lines + [warning.line for warning in finding.warnings]
