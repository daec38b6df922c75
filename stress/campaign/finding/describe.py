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
from stress.inputs.outline import shape_of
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

_EXPLAIN_LIMITS = Limits(seconds=2, memory_mb=1024)
_MAY_BE_INVALID = (
    "the original is the input that is vouched for, and the one that is saved. The shorter one "
    "fits the format, which may allow more than the problem does"
)


def describe(bench: Bench, suspect: Suspect, confirmed: Confirmed, hurried: bool) -> Counterexample:
    """If `hurried`, there is no time for more runs."""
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
    notes += _notes(bench, solver, confirmed, hurried)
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
        shape=shape_of(run.case),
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
    bench: Bench, solver: BuiltSolver, confirmed: Confirmed, hurried: bool
) -> Iterator[str | None]:
    run = confirmed.run
    verdict, outcome, marker = run.failure.verdict, run.outcome, bench.judge.marker
    yield from marker.notes(run)
    if run.leak:
        earlier = "the test before" if run.leak.test == 2 else "an earlier test"
        yield f"{run.leak.difference}: something is left over from {earlier}"
    if run.failure == TIMEOUT and not solver.expect:
        if confirmed.finished:
            yield (
                f"this is close: it takes {seconds(confirmed.finished)} on the input as first "
                "found, so a faster judge may accept it"
            )
        yield from () if hurried else _slow_references(bench, solver, run)
        if solver.program.language == "python":
            yield "if you submit it as PyPy, test it so: start it with `#!/usr/bin/env pypy3`"
    if verdict is Verdict.OLE and len(outcome.stderr) >= EXCERPT_BYTES:
        cause = "is too long" if len(outcome.stdout) < EXCERPT_BYTES else "counts too"
        yield f"what it prints on stderr {cause}: remove the debug prints"
    if verdict is not Verdict.RE and not solver.program.io:
        yield solver.program.hint


def _slow_references(bench: Bench, solver: BuiltSolver, run: FailedRun) -> Iterator[str]:
    """Then it may be this machine that is slow. One that has answered in a brief wait is not."""
    half, limits = solver.limits.seconds / 2, bench.calibrator.current.reference
    wait = replace(limits.wait(run.case.tokens), seconds=half)
    has_answered = run.expected is not None and bench.inputs.known.given(run.case) is None
    if has_answered and limits.brief_wait(0).seconds <= half:
        return
    for other in bench.judge.trusted:
        if other.program != solver.program and other.admits(run.case):
            outcome = bench.pool.call(Runners.run_once, other.program, run.case, wait)
            if outcome.exceeded is Limit.TIME:
                yield (
                    f"the reference {other.name} is slow here too (over {half:g} s). A brute "
                    "force may be, but if the judge accepts it, raise --time-limit for this machine"
                )


def _explanation(runners: Runners, program: Program, case: Case) -> str:
    outcome = runners.fresh.run_once(program, case, _EXPLAIN_LIMITS)
    return as_text(outcome.stdout).strip() if outcome.is_answer else ""
