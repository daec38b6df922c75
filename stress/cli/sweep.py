"""stress sweep"""

import re
from typing import Annotated

from stress import campaign
from stress.cli import flags
from stress.cli.campaigns import run_campaigns
from stress.cli.console import Console
from stress.cli.groups import grouped
from stress.cli.target import resolve
from stress.cli.watcher import Display
from stress.errors import StressError
from stress.inputs import Cap


@grouped
def command(
    inputs: flags.InputFlags,
    judging: flags.JudgeFlags,
    words: flags.Words = None,
    most: Annotated[
        list[str] | None,
        flags.option("--max", "N", "The greatest value and length. NAME=N narrows one field."),
    ] = None,
    time: Annotated[
        float | None, flags.amount("--time", "S", "Pause after so many seconds.", zero=True)
    ] = None,
    cases: Annotated[
        int | None, flags.option("--cases", "N", "Pause after so many more cases.", min=1)
    ] = None,
    shrink_time: flags.ShrinkTime = flags.DEFAULT_SECONDS,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    cluster: flags.Cluster = None,
    keep_going: flags.KeepGoing = False,
    fresh: flags.Fresh = False,
    out: flags.CampaignFiles = None,
    json: flags.Json = False,
) -> None:
    """Run every valid input, each once. The same command goes on where it stopped."""
    caps = tuple(map(_cap, most or ()))
    targets = resolve(words, inputs, judging, Console().note)
    settings = campaign.SearchOptions(
        seed=flags.chosen_seed(seed),
        time=time and time / len(targets),
        cases=cases,
        shrink_time=shrink_time,
        jobs=workers or campaign.usable_cores(),
        keep_going=keep_going,
        fresh=fresh,
        corpus=judging.corpus,
        cluster=cluster,
    )
    run_campaigns(
        targets,
        Display(json, out, seed=settings.seed),
        lambda on, listener: campaign.sweep(on.problem, on.solvers, settings, listener, caps),
    )


def _cap(word: str) -> Cap:
    found = re.fullmatch(r"(?:(\w+)=)?([0-9]{1,30})(?:e([0-9]{1,2}))?", word.replace(" ", ""))
    if found is None:
        remedy = "Give a whole number, such as --max 300, or a field's: --max n=5."
        raise StressError(f"--max cannot be {word}", remedy)
    return Cap(found[1] or "", int(found[2]) * 10 ** int(found[3] or 0))
