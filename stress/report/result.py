"""The lines that sum up a campaign. They say what was covered, and never "correct"."""

from collections.abc import Sequence

from stress.campaign import MOST_TESTS, CampaignResult, Size, SweepSummary, Uncompared, Usage
from stress.problem import FAILING_VERDICTS, Problem
from stress.programs import BuiltSolver
from stress.report.notices import in_words
from stress.report.questions import doubt_rows
from stress.report.rows import aligned
from stress.target import Target
from stress.text import Paint, counted, listed, printable, seconds, unpainted

_MOST_STRETCHES = 8
_WHY = {
    Uncompared.SLOW: "where {reference} gets slow",
    Uncompared.CRASHES: "where {reference} crashes",
    Uncompared.UNTRUSTED: "as {reference} is trusted only where {only}",
}


def result_lines(target: Target, result: CampaignResult, paint: Paint = unpainted) -> list[str]:
    problem, clean, searched = target.problem, result.clean, result.searched
    spent = f"in {seconds(result.seconds)}"
    if searched and not result.sweep:
        spent += f" (seed {result.seed})"
    lines = []
    for solver in clean:
        verdict = _passed_line(paint, problem, result, solver, searched)
        lines.append(f"{verdict} {spent}" if len(result.solvers) == 1 else verdict)
    for solver in () if result.interrupted else result.missed:
        is_any = solver.expect.issuperset(FAILING_VERDICTS)
        declared = (
            "any verdict"
            if is_any
            else " or ".join(sorted(solver.expect - {"OLE"} or solver.expect))
        )
        missed = f"✗ {solver.name}: its declared fault ({declared}) was not caught"
        lines.append(paint(missed, "red", bold=True))
    faults = (printable(f"✗ {name} {fault}") for name, fault in result.faults.items())
    lines += (paint(fault, "red", bold=True) for fault in faults)
    blamed = {name for found in result.findings for name in found.accused}
    asked = dict.fromkeys(name for found in result.unjudged for name in found.accused)
    asked = asked if target.is_verbose or len(result.solvers) > 1 else {}
    mark = paint("?", "yellow", bold=True)
    lines += [
        f"{mark} {name} has no failure that is certain" for name in asked if name not in blamed
    ]
    if result.unsettled:
        lines.append(f"? {result.unsettled} seemed to fail: run the command again to confirm it")
    details = []
    if searched and (len(result.solvers) > 1 or not clean):
        modes = "" if clean or not target.is_verbose else f"; {_modes(result, result.solvers)}"
        details.append(f"{counted(result.cases, 'case')} {spent}{modes}")
    if clean and result.cases:
        details += _covered(problem, result, clean, searched)
        details += _tried(result, clean) if target.is_verbose else ()
    if result.interrupted:
        details.append("interrupted")
    lines += [f"  {paint('warning:', 'yellow', bold=True)} {text}" for text in result.warnings]
    if clean and not target.is_verbose:  # or else notes have said it all
        lines += aligned(paint, doubt_rows(problem) if result.searched else [])
    for name, (stretches, traced) in result.unreached.items() if target.is_verbose else ():
        cases = counted(traced, "case")
        lines.append(f"  {_places(name, stretches)} never ran in the {cases} that were traced")
    return lines + [paint(f"  {detail}", "dim") for detail in details]


def _places(name: str, stretches: Sequence[range]) -> str:
    named = [f"{name}:{s.start}" + f"-{s[-1]}" * (len(s) > 1) for s in stretches]
    if len(named) > _MOST_STRETCHES:  # a template comes first in a file, and the solution last
        named = [*named[-_MOST_STRETCHES:], "some earlier lines"]
    return listed(named)


def _passed_line(
    paint: Paint, problem: Problem, result: CampaignResult, solver: BuiltSolver, searched: bool
) -> str:
    tally = result.tally
    usage = tally.usage.get(solver.name, Usage())
    where = f" where {solver.only.text}" if solver.only and not solver.expect else ""
    if not usage.cases:
        return f"- {solver.name} ran on no case{where}"
    cases = counted(usage.cases, "case") + where
    if tally.repeats > tally.cases / 10:
        cases += f" ({tally.cases - tally.repeats:,} different)"
    has_gaps = result.warnings or result.faults
    mark = paint("!", "yellow", bold=True) if has_gaps else paint("✓", "green")
    compared = counted(usage.compared, "case") + where if usage.compared < usage.cases else cases
    if problem.output.judged_by and problem.output.reference is None:
        return f"{mark} {solver.name} is accepted by {problem.output.judged_by.name} on {cases}"
    if not searched and usage.compared:
        return f"{mark} {solver.name} passes {cases}"
    reference = problem.output.reference
    is_itself = reference is not None and reference.path.resolve() == solver.solver.path.resolve()
    if is_itself or not usage.compared or not (reference or _compared_with_peers(result)):
        return f"{mark} {solver.name} neither crashes nor exceeds a limit on {cases}"
    peers = [other.name for other in result.clean if other != solver and not other.expect]
    other = problem.output.reference.name if problem.output.reference else listed(peers)
    if checker := problem.output.checker:
        return f"{mark} {solver.name} is accepted by {checker.name}, beside {other}, on {compared}"
    by = f" ({problem.output.builtin_checker})" if problem.output.builtin_checker else ""
    return f"{mark} {solver.name} agrees with {other}{by} on {compared}"


def _compared_with_peers(result: CampaignResult) -> bool:
    return sum(not solver.expect for solver in result.clean) > 1


def _covered(
    problem: Problem, result: CampaignResult, clean: list[BuiltSolver], searched: bool
) -> list[str]:
    tally, reference = result.tally, problem.output.reference
    usages = [tally.usage.get(solver.name, Usage()) for solver in clean]
    cpu, peak = max(u.cpu for u in usages), max(u.peak_mb for u in usages)
    cost = f"(at most {seconds(max(cpu, 0.01))}{f', {peak:,.0f} MB' if peak else ''})"
    largest = _size(problem, tally.largest)
    every = "input of the guessed format" if problem.input.guesses else "valid input"
    lines = [f"that is every {every}"] if result.exhausted else []
    if result.sweep:
        lines = [_swept(result, result.sweep)]
    if not searched:
        if (count := tally.uncompared.total()) and (reference or not problem.output.judged_by):
            lines.append(f"no expected output for {count:,}: only crashes and limits were checked")
    elif reference is None or tally.largest_compared == Size():
        lines.append(f"run up to {largest} {cost}")
        if reference is None and problem.output.checker:
            lines.append(
                "there is no reference, so only what the checker rejects is a wrong answer"
            )
        elif reference is None and not problem.output.interactor and _compared_with_peers(result):
            lines.append("there is no reference, so a fault that the solvers share cannot be found")
    elif not tally.uncompared:
        lines.append(f"compared up to {largest} {cost}")
    else:
        only = reference.only and reference.only.text
        reasons = (_WHY[why] for why, _ in tally.uncompared.most_common())
        why = " and ".join(r.format(reference=reference.name, only=only) for r in reasons)
        compared = _size(problem, tally.largest_compared)
        if compared == largest:
            lines.append(f"compared up to {largest} {cost}, except {why}")
        else:
            lines += f"compared up to {compared}, {why}", f"run alone up to {largest} {cost}"
    if result.exhausted and result.sweep and result.sweep.file:
        lines.append(f"the record is {result.sweep.file}")
    return lines


def _tried(result: CampaignResult, clean: list[BuiltSolver]) -> list[str]:
    """Which cases ran, and how."""
    tally, lines = result.tally, []
    if tally.skipped:
        lines.append(f"{counted(tally.skipped, 'case')} looked slow, and made way for quicker ones")
    if files := min(tally.independent[solver.name] for solver in clean):
        lines.append(
            f"in {counted(files, 'file')} of several tests, each of the first {MOST_TESTS} got the "
            "same answer alone, which does not show that it is right"
        )
    sources = ", ".join(f"{count:,} {source}" for source, count in tally.sources.items())
    modes = _modes(result, clean)
    if checked := max(result.sanitized.get(solver.name, 0) for solver in clean):
        modes += f"; {checked:,} also ran with the sanitizers"
    return [*lines, modes if result.sweep else f"{sources}; {modes}"]


def _swept(result: CampaignResult, sweep: SweepSummary) -> str:
    if result.exhausted:
        return f"that is every valid input of {sweep.scope}"
    resumable = ": the same command goes on from there" if sweep.file else ""
    done = f"{result.cases:,} of {in_words(sweep.total)}"
    return f"the sweep is not finished, with {done}{resumable}"


def _modes(result: CampaignResult, solvers: Sequence[BuiltSolver]) -> str:
    modes = {solver.name: result.modes[solver.program] for solver in solvers}
    if len(set(modes.values())) == 1:
        return f"run mode: {modes[solvers[0].name]}"
    return "run modes: " + ", ".join(f"{name} {mode}" for name, mode in modes.items())


def _size(problem: Problem, size: Size) -> str:
    if problem.input.format is None:
        return counted(max(size.lengths, default=0), "token")
    pairs = zip(problem.input.format.dimensions, size.lengths, strict=False)
    lengths = ", ".join(f"{name} = {length:,}" for name, length in pairs)
    if lengths and size.magnitude <= max(size.lengths):
        return lengths
    if not size.magnitude:  # there are only words and letters, or zeros and fractions
        return "values below 1" if problem.input.format.ranges else "the only size"
    values = f"values of {size.magnitude:,}"
    return f"{lengths} and {values}" if lengths else values
