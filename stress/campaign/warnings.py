"""The warnings of a clean run: each way in which it may have shown less than it seems to."""

from collections.abc import Iterator

from stress.campaign.bench import Bench
from stress.campaign.notices import MayDiffer, NearTimeLimit, Notice, SpacingDiffers
from stress.campaign.result import CampaignResult
from stress.campaign.tally import Usage
from stress.online_judges import online_judge
from stress.text import counted


def remarks_on(result: CampaignResult, bench: Bench) -> Iterator[Notice]:
    """What a solver that has passed should still look into."""
    blamed = {finding.solver for finding in result.findings}
    usages = {
        s: result.tally.usage.get(s.name, Usage()) for s in result.solvers if s.name not in blamed
    }
    for solver, usage in usages.items():
        limit = solver.limits.seconds
        if limit / 2 < usage.cpu <= limit and not (solver.program.sanitized or solver.only):
            yield NearTimeLimit(solver.name, usage.cpu, limit)
    if not online_judge(bench.problem.build.judge).title:
        for solver in (each for each in usages if each.solver in bench.background.solvers):
            yield from (MayDiffer(solver.name, *each) for each in solver.program.differences)
    if names := tuple(solver.name for solver, usage in usages.items() if usage.respaced):
        yield SpacingDiffers(names)


def warnings_about(result: CampaignResult, bench: Bench, ran_out: bool) -> Iterator[str]:
    """Each warning names a cause and its remedy. `ran_out`: no more valid cases came."""
    inputs, judge, tally = bench.inputs, bench.judge, result.tally
    if package := bench.problem.package:
        yield from package.gaps
    if not result.clean or not (tally.cases or result.put_off):
        return
    if result.searched and not (result.exhausted or result.sweep):
        yield from inputs.gaps(tally, ran_out)
    if result.put_off:
        cases = counted(result.put_off, "slow case")
        ending = "was not run to its end" if result.put_off == 1 else "were not run to their end"
        yield f"{cases} {ending}, and may exceed the time limit: raise --time"
    if online_judge(bench.problem.build.judge).title:
        for solver in result.clean:
            yield from (
                f"{solver.name}:{line}: {text}" for line, text in solver.program.differences
            )
    if result.searched:
        yield from inputs.doubts()
    yield from judge.gaps(tally, result.clean, result.searched)
    if not result.interrupted and (judge.marker.helpers or tally.reference_crash):
        yield from bench.pool.call(judge.distrust, tally, result.clean[0], result.searched)
