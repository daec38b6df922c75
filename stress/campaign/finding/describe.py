"""Turning a confirmed failure into a finding, with the notes that help to understand it."""

from stress.campaign.finding.confirm import Rerun
from stress.campaign.finding.minimizer import Minimized
from stress.campaign.job import SAMPLE
from stress.campaign.lab import Lab
from stress.campaign.result import Finding
from stress.campaign.screen.bench import Trial
from stress.judge import Verdict, suggest_flag
from stress.lineup import Entrant
from stress.run import Limits, locate_crash
from stress.text import listed

_EXPLAIN_LIMITS = Limits(seconds=2, memory_mb=1024)


def describe(
    lab: Lab, entrant: Entrant, minimized: Minimized, source: str, found_after: int
) -> Finding:
    confirmed, solver = minimized.confirmed, entrant.solver
    trial = confirmed.trial
    verdict, outcome = trial.failure.verdict, trial.outcome
    inside = solver.only is not None and solver.only.holds(trial.case)
    steady = confirmed.failed_runs == confirmed.total_runs
    notes = [f"the checker says: {trial.comment}"] if trial.comment else []
    if verdict is Verdict.WA and not solver.expect:
        notes += filter(None, (_advice(lab, trial), _dissent(lab, entrant, trial)))
    if minimized.other and not (solver.expect or lab.settings.keep_going):
        other = minimized.other[1]
        notes.append(
            f"a smaller input fails in another way ({other.kind or other.verdict}): "
            "--keep-going reports both"
        )
    program, crash = entrant.program, None
    if verdict is Verdict.RE:
        crash = locate_crash(program, trial.case.text, outcome, entrant.limits)
    elif program.hint and not program.io:
        notes.append(program.hint)
    return Finding(
        solver=entrant.name,
        verdict=verdict,
        input=_text(trial.case.text),
        expected=None if trial.expected is None else _text(trial.expected),
        actual=_text(outcome.stdout),
        stderr=crash.message if crash and program.sanitized else _text(outcome.stderr),
        crash=crash,
        limits=entrant.limits,
        source=source,
        found_after=found_after,
        failed_runs=confirmed.failed_runs,
        total_runs=confirmed.total_runs,
        as_declared=verdict in solver.expect and not inside,
        proven_smallest=minimized.proven and steady,
        explanation="" if solver.expect else _explanation(lab, trial),
        notes=tuple(notes),
    )


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _explanation(lab: Lab, trial: Trial) -> str:
    program = lab.job.lineup.explain
    if program is None or trial.expected is None:
        return ""
    outcome, failed = lab.pool.call(Rerun(program, trial.case, None, _EXPLAIN_LIMITS))
    return "" if failed else _text(outcome.stdout).strip()


def _advice(lab: Lab, trial: Trial) -> str | None:
    if lab.job.lineup.checker or trial.expected is None:
        return None
    return suggest_flag(lab.job.tokens, trial.outcome.stdout, trial.expected)


def _dissent(lab: Lab, entrant: Entrant, trial: Trial) -> str | None:
    """Say so if other solvers give the answer that this one is blamed for."""
    lineup, case = lab.job.lineup, trial.case
    sample = any(known.source == SAMPLE and known.case == case for known in lab.job.known)
    if lineup.reference is None or sample:
        return None
    others = [
        other
        for other in lineup.entrants
        if other.program.digest != entrant.program.digest
        and not other.solver.expect
        and (other.solver.only is None or other.solver.only.holds(case))
    ]
    limits = lab.reach.limits(case.tokens)
    runs = lab.pool.map([Rerun(other.program, case, trial.expected, limits) for other in others])
    allies = [
        other.name
        for other, (outcome, failed) in zip(others, runs, strict=True)
        if failed
        and failed.failure.verdict is Verdict.WA
        and lab.job.tokens.matches(outcome.stdout, trial.outcome.stdout)
    ]
    if not allies:
        return None
    names = listed([entrant.name, *allies])
    return f"{names} agree here, so the reference {lineup.reference.name} may be the wrong one"
