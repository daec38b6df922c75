"""stress replay"""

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
    words: flags.Words = None,
    case: Annotated[
        Path | None, flags.option("--case", "FILE", "Run this input, and no other.")
    ] = None,
    workers: flags.Workers = None,
    keep_going: flags.KeepGoing = False,
    fresh: flags.AlreadyFresh = False,
    out: flags.CampaignFiles = None,
    json: flags.Json = False,
) -> None:
    """Run the samples and the saved cases, each in a fresh process."""
    targets = resolve(words, inputs, judging, Console().note)
    settings = campaign.SearchOptions(
        jobs=workers or campaign.usable_cores(), keep_going=keep_going, corpus=judging.corpus
    )

    def run(target: Target, listener: campaign.Listener) -> campaign.Result:
        result = campaign.replay(target.problem, target.solvers, settings, listener, case)
        if not (result.cases or result.findings or result.interrupted):
            listener.note("there is no sample and no saved case: `stress fuzz` saves what it finds")
        return result

    run_campaigns([one_problem(targets)] if case else targets, Display(json, out, case=case), run)
