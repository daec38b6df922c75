"""stress minimize"""

from pathlib import Path
from typing import Annotated

from stress import campaign
from stress.cli import flags
from stress.cli.campaigns import run_campaigns
from stress.cli.console import Console
from stress.cli.groups import grouped
from stress.cli.target import Target, one_problem, resolve
from stress.cli.watcher import Display


@grouped
def command(
    inputs: flags.InputFlags,
    judging: flags.JudgeFlags,
    case: Annotated[Path, flags.option("--case", "FILE", "The input on which the solver fails.")],
    words: flags.OneSolver = None,
    shrink_time: flags.ShrinkTime = flags.DEFAULT_SECONDS,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    fresh: flags.Fresh = False,
    out: flags.CampaignFiles = None,
    json: flags.Json = False,
) -> None:
    """Shrink and save a failing input that you already have."""
    target = one_problem(resolve(words, inputs, judging, Console().note))
    settings = campaign.SearchOptions(
        seed=flags.chosen_seed(seed),
        shrink_time=shrink_time,
        jobs=workers or campaign.usable_cores(),
        fresh=fresh,
        corpus=judging.corpus,
    )

    def run(target: Target, listener: campaign.Listener) -> campaign.Result:
        result = campaign.minimize(target.problem, target.solvers, settings, listener, case)
        if not (result.findings or result.interrupted):
            listener.note(f"nothing was seen to fail on {case}, so there is nothing to minimize")
        return result

    run_campaigns([target], Display(json, out, case=case), run)
