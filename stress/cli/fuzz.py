"""stress fuzz"""

from stress import campaign
from stress.cli import flags
from stress.cli.campaigns import run_campaigns
from stress.cli.console import Console
from stress.cli.groups import grouped
from stress.cli.target import resolve
from stress.cli.watcher import Display


@grouped
def command(
    inputs: flags.InputFlags,
    judging: flags.JudgeFlags,
    words: flags.Words = None,
    time: flags.Time = None,
    cases: flags.Cases = None,
    shrink_time: flags.ShrinkTime = flags.DEFAULT_SECONDS,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    cluster: flags.Cluster = None,
    keep_going: flags.KeepGoing = False,
    fresh: flags.Fresh = False,
    out: flags.CampaignFiles = None,
    json: flags.Json = False,
) -> None:
    """Search for a failing input, shrink it, and save it.

    With no SOLVER, the problem's own solvers run. With no arguments at all: the problem.toml in
    this folder, or else every bundled problem.
    """
    targets = resolve(words, inputs, judging, Console().note)
    time = flags.chosen_time(time, cases)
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
        lambda target, listener: campaign.fuzz(target.problem, target.solvers, settings, listener),
    )
