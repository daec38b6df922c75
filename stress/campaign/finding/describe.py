"""Turning a confirmed failure into a finding, with the notes that help to understand it."""

from collections.abc import Iterator
from dataclasses import replace

from stress.campaign.finding.confirm import Rerun
from stress.campaign.finding.minimizer import Minimized
from stress.campaign.job import SAMPLE
from stress.campaign.lab import Lab
from stress.campaign.reference.voting import Ballot, camps
from stress.campaign.result import Finding
from stress.campaign.screen.bench import Trial
from stress.inputs import Case
from stress.judge import Verdict, suggest_flag
from stress.programs import BuiltSolver
from stress.run import Limit, Limits, locate_crash
from stress.run.hosts.wire import EXCERPT_BYTES
from stress.text import listed, seconds

_CLOSE = 1.5  # times the limit, within which a time is called close to it
_EXPLAIN_LIMITS = Limits(seconds=2, memory_mb=1024)


def describe(
    lab: Lab,
    entrant: BuiltSolver,
    minimized: Minimized,
    source: str,
    found_after: int,
    first: Case | None,
) -> Finding:
    """`first` is the case before shrinking, or None if there is no time to run it again."""
    confirmed, solver = minimized.confirmed, entrant.solver
    trial = confirmed.trial
    verdict, outcome = trial.failure.verdict, trial.outcome
    inside = solver.only is not None and solver.only.holds(trial.case)
    steady = confirmed.failed_runs == confirmed.total_runs
    notes = [f"the checker says: {trial.comment}"] if trial.comment else []
    if verdict is Verdict.WA and not solver.expect:
        notes += filter(None, (_advice(lab, trial), _dissent(lab, entrant, trial)))
    if verdict is Verdict.TLE and not solver.expect:
        notes += _about_time(lab, entrant, trial.case, first)
    if verdict is Verdict.OLE and len(outcome.stderr) >= EXCERPT_BYTES:
        alone = len(outcome.stdout) < EXCERPT_BYTES
        notes.append(
            f"{'it is stderr that is too long' if alone else 'stderr counts too'}: "
            "remove the debug prints"
        )
    voted = lab.job.lineup.reference is None and lab.job.given(trial.case) is None
    answers: dict[str, str] = {}
    disputed = False
    if voted and verdict is Verdict.WA and trial.expected is not None:
        answers, disputed, note = _disagreement(lab, entrant, trial)
        notes.insert(0, note)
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
        expected=None if trial.expected is None or voted else _text(trial.expected),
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
        answers=answers,
        disputed=disputed,
    )


def _disagreement(lab: Lab, entrant: BuiltSolver, trial: Trial) -> tuple[dict[str, str], bool, str]:
    """Each solver's answer, whether there is no majority, and a note that says so."""
    assert trial.expected is not None
    votes = lab.pool.call(Ballot(lab.reach.voters, trial.case))
    votes[entrant.name] = trial.outcome.stdout
    if len(camps(lab.job.tokens, votes)) == 1:  # the solver that it lost to is flaky
        votes[next(v.name for v in lab.reach.voters if v != entrant)] = trial.expected
    leaders, second, *_ = camps(lab.job.tokens, votes)
    disputed = len(leaders) == len(second) or entrant.name in leaders
    note = f"there is no reference, so {'neither' if len(votes) == 2 else 'no'} answer is trusted"
    if not disputed:
        note += f", but {listed(leaders)} agree, and {entrant.name} is in the minority"
    note += ". Check the input by hand, or add --ref FILE"
    return {name: _text(output) for name, output in votes.items()}, disputed, note


def _about_time(lab: Lab, entrant: BuiltSolver, case: Case, first: Case | None) -> Iterator[str]:
    """Whether the judge may see a TLE differently. Shrinking always ends near the limit, so it
    is the first input that tells how far the solver is from passing."""
    limit, reference = entrant.limits.seconds, lab.job.lineup.reference
    if first is not None:
        longer = replace(entrant.limits, seconds=_CLOSE * limit)
        reruns = [Rerun(entrant.program, first, None, longer)]
        only = reference and reference.solver.only
        if reference and reference.program != entrant.program and (not only or only.holds(case)):
            limits = replace(lab.reach.limits(case.tokens), seconds=limit)
            reruns.append(Rerun(reference.program, case, None, limits))
        own, *others = (outcome for outcome, _ in list(lab.pool.map(reruns)))
        if own.exceeded is None:
            yield (
                f"this is close: it takes {seconds(own.cpu)} on the input as first found, so a "
                "faster judge may accept it"
            )
        if reference and others and (others[0].exceeded is Limit.TIME or others[0].cpu > limit / 2):
            cost = f"over {limit:g} s" if others[0].exceeded else seconds(others[0].cpu)
            yield (
                f"the reference {reference.name} is about as slow here ({cost}). If the judge "
                "accepts the reference, raise --time-limit for this machine"
            )
    if entrant.program.language == "python":
        yield "if you submit it as PyPy, run it so too: make `#!/usr/bin/env pypy3` its first line"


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


def _dissent(lab: Lab, entrant: BuiltSolver, trial: Trial) -> str | None:
    """Say so if other solvers give the answer that this one is blamed for."""
    lineup, case = lab.job.lineup, trial.case
    sample = any(known.source == SAMPLE and known.case == case for known in lab.job.known)
    if lineup.reference is None or sample:
        return None
    others = [
        other
        for other in lineup.solvers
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
