"""Turning a confirmed failure into a finding, with the notes that help to understand it."""

from collections.abc import Iterator
from dataclasses import replace

from stress.campaign.bench import Bench
from stress.campaign.finding.advice import advice_on
from stress.campaign.finding.confirm import Confirmed
from stress.campaign.finding.parts import failing_part
from stress.campaign.judges.marker import FailedRun
from stress.campaign.result import Counterexample
from stress.campaign.search.suspects import Suspect
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.judge import TIMEOUT, Verdict
from stress.programs import BuiltSolver
from stress.run import (
    Crash,
    Limit,
    Limits,
    Program,
    locate_crash,
    loosened,
    objections_in,
)
from stress.run.hosts.wire import EXCERPT_BYTES
from stress.text import as_text, seconds

_CLOSE = 1.5  # times the limit, within which a time is called close to it
_EXPLAIN_LIMITS = Limits(seconds=2, memory_mb=1024)
_MAY_BE_INVALID = (
    "the original is the input that is vouched for, and the one that is saved. The shorter one "
    "fits the format, which may allow more than the problem does"
)


def describe(bench: Bench, suspect: Suspect, confirmed: Confirmed, hurried: bool) -> Counterexample:
    """If `hurried`, there is no time to run the case as it was first found once more."""
    solver, run, verdict = suspect.solver, confirmed.run, confirmed.verdict
    program, declared, crash, explanation = solver.program, solver.solver, None, ""
    if verdict is Verdict.RE:
        crash = locate_crash(program, run.case.text, run.outcome, solver.limits)
    if bench.programs.explain and run.expected is not None and not declared.expect:
        explanation = bench.pool.call(_explanation, bench.programs.explain, run.case)
    notes: list[str | None] = []
    if confirmed.original:
        notes.append(_MAY_BE_INVALID)
    elif not confirmed.questions:
        notes.append(bench.inputs.note_on(run.case))
    if verdict is Verdict.WA and not confirmed.questions:
        notes.append(advice_on(bench, solver, run, suspect.run))
    notes += _notes(bench, solver, run, None if hurried else suspect.run.case)
    finding = Counterexample(
        solver=solver.name,
        verdict=verdict,
        input=as_text(run.case.text),
        expected=None if run.expected is None else as_text(run.expected),
        actual=as_text(dialogue.said if (dialogue := run.outcome.dialogue) else run.outcome.stdout),
        stderr=crash.message if crash and program.sanitized else as_text(run.outcome.stderr),
        crash=crash,
        limits=solver.limits,
        source=suspect.source,
        vouched_by=bench.inputs.voucher(run.case),
        found_after=suspect.found_after,
        failed_runs=confirmed.failed_runs,
        total_runs=confirmed.total_runs,
        as_declared=bool(declared.expect)
        and verdict in declared.expect | declared.tolerated
        and not confirmed.questions
        and not (declared.only and declared.only.holds(run.case)),
        proven_smallest=confirmed.proven_smallest and confirmed.failed_runs == confirmed.total_runs,
        explanation=explanation,
        leak=run.leak,
        dialogue=run.outcome.dialogue,
        original=as_text(confirmed.original.run.case.text) if confirmed.original else None,
        random_interactor=confirmed.random_interactor,
        questions=confirmed.questions,
        notes=tuple(filter(None, notes)),
        part=None if hurried else failing_part(bench, run),
        warnings=() if declared.expect else program.warnings,
    )
    return bench.judge.annotate(bench.pool, solver, finding, run)


def may_be_undefined(bench: Bench, solver: BuiltSolver, finding: Counterexample) -> bool:
    is_checked = solver.solver in bench.background.solvers and not solver.program.sanitized
    return is_checked and finding.verdict in (Verdict.WA, Verdict.RE)


def objections(runners: Runners, solver: BuiltSolver, run: FailedRun) -> tuple[Crash, ...]:
    """What the sanitizers say of a failure of the judge's build, beyond what that has said."""
    if (checked := runners.sanitized(solver.program)) is None:
        return ()
    checked = replace(checked, piped=False)
    text = run.outcome.dialogue.heard if run.outcome.dialogue else run.case.text
    (outcome,) = runners.fresh.runner(checked).run([text], loosened(solver.limits))
    by_line: dict[int | None, Crash] = {}
    for crash, _ in objections_in(checked, outcome):
        if crash.kind != run.failure.kind:
            by_line.setdefault(crash.line, crash)
    return tuple(by_line.values())


def _notes(
    bench: Bench, solver: BuiltSolver, run: FailedRun, first: Case | None
) -> Iterator[str | None]:
    verdict, outcome, marker = run.failure.verdict, run.outcome, bench.judge.marker
    yield from marker.notes(run)
    if run.leak:
        earlier = "the test before" if run.leak.test == 2 else "an earlier test"
        yield f"{run.leak.difference}: something is left over from {earlier}"
    if run.failure == TIMEOUT and not solver.expect:
        if first:
            yield from _about_time(bench, solver, run.case, first)
        if solver.program.language == "python":
            yield "if you submit it as PyPy, test it so: start it with `#!/usr/bin/env pypy3`"
    if verdict is Verdict.OLE and len(outcome.stderr) >= EXCERPT_BYTES:
        cause = "is too long" if len(outcome.stdout) < EXCERPT_BYTES else "counts too"
        yield f"what it prints on stderr {cause}: remove the debug prints"
    if verdict is not Verdict.RE and not solver.program.io:
        yield solver.program.hint


def _about_time(bench: Bench, solver: BuiltSolver, case: Case, first: Case) -> Iterator[str]:
    """Whether the judge may see a TLE differently. Shrinking always ends near the limit, so it
    is the first input that tells how far the solver is from passing."""
    limit = solver.limits.seconds
    others = [s for s in bench.judge.trusted if s.program != solver.program and s.admits(case)]
    wait = replace(bench.calibrator.current.reference.wait(case.tokens), seconds=limit)
    reruns = [(solver.program, first, None, replace(solver.limits, seconds=_CLOSE * limit))]
    reruns += [(other.program, case, None, wait) for other in others]
    own, *theirs = [outcome for outcome, _ in bench.pool.map(bench.judge.marker.run_fresh, reruns)]
    if own.exceeded is None:
        yield (
            f"this is close: it takes {seconds(own.cpu)} on the input as first found, so a faster "
            "judge may accept it"
        )
    for other, outcome in zip(others, theirs, strict=True):
        if outcome.exceeded is Limit.TIME or outcome.cpu > limit / 2:
            cost = f"over {limit:g} s" if outcome.exceeded else seconds(outcome.cpu)
            yield (
                f"the reference {other.name} is about as slow here ({cost}). A brute force may "
                "be, but if the judge accepts it, raise --time-limit for this machine"
            )


def _explanation(runners: Runners, program: Program, case: Case) -> str:
    outcome = runners.fresh.run_once(program, case, _EXPLAIN_LIMITS)
    return as_text(outcome.stdout).strip() if outcome.is_answer else ""
