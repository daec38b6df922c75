"""stress report"""

from typing import TYPE_CHECKING, Annotated

from stress.campaign import SearchOptions, usable_cores
from stress.cli import flags
from stress.cli.console import Console
from stress.cli.groups import grouped
from stress.cli.target import Target, resolve
from stress.cli.timings import run_timings
from stress.cli.watcher import Display
from stress.problem import Solver
from stress.report.table import caption, remarks, text_table, whereabouts

if TYPE_CHECKING:
    from stress.timing import Timings

_DEFAULT_SECONDS = 20.0


@grouped
def command(
    inputs: flags.InputFlags,
    judging: flags.JudgeFlags,
    words: flags.Words = None,
    time: Annotated[
        float, flags.amount("--time", "S", "About how long to measure. Default: 20.", zero=True)
    ] = _DEFAULT_SECONDS,
    cases: Annotated[int | None, flags.option("--cases", "N", "Most inputs to use.", min=1)] = None,
    seed: flags.Seed = None,
    workers: flags.AlreadyAlone = None,
    fresh: flags.AlreadyFresh = False,
    out: flags.TimingFiles = None,
    json: flags.Json = False,
) -> None:
    """Compare the solvers' time, memory and growth."""
    from stress.timing import compare

    targets = resolve(words, inputs, judging, Console().note)
    settings = SearchOptions(
        seed=flags.chosen_seed(seed),
        time=time / len(targets),
        cases=cases,
        jobs=workers or usable_cores(),
        fresh=fresh,
        corpus=judging.corpus,
    )
    run_timings(
        targets,
        Display(json, out),
        lambda target, listener: compare(target.problem, _solvers(target), settings, listener),
        _show,
    )


def _solvers(target: Target) -> tuple[Solver, ...]:
    """The reference is one of a problem's own solvers."""
    reference = target.problem.reference
    if reference is None or target.named:
        return target.solvers
    others = (solver for solver in target.solvers if solver.name != reference.name)
    return reference, *others


def _show(console: Console, timings: "Timings") -> None:
    details = [caption(timings), *remarks(timings), *whereabouts(timings)]
    console.say(
        console.paint(timings.title, bold=True),
        "",
        text_table(timings),
        "",
        *(console.paint(f"  {detail}", "dim") for detail in details),
    )
