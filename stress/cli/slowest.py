"""stress slowest"""

from typing import TYPE_CHECKING

from stress import text
from stress.campaign import SearchOptions, usable_cores
from stress.cli import flags
from stress.cli.console import Console
from stress.cli.groups import grouped
from stress.cli.target import one_problem, resolve
from stress.cli.timings import run_timings
from stress.cli.watcher import Display
from stress.errors import StressError
from stress.inputs import read_text
from stress.report.table import milliseconds, share

if TYPE_CHECKING:
    from stress.timing import Timings

_SHOWN_LINES = 4


@grouped
def command(
    inputs: flags.InputFlags,
    judging: flags.JudgeFlags,
    words: flags.OneSolver = None,
    time: flags.Time = None,
    cases: flags.Cases = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    fresh: flags.Fresh = False,
    out: flags.TimingFiles = None,
    json: flags.Json = False,
) -> None:
    """Search for the input on which a solver takes longest."""
    from stress.timing import slowest

    target = one_problem(resolve(words, inputs, judging, Console().note))
    if len(target.solvers) > 1:
        remedy = f"Name one, such as {target.solvers[0].name}. `stress report` compares several."
        raise StressError("which solver?", remedy)
    settings = SearchOptions(
        seed=flags.chosen_seed(seed),
        time=flags.chosen_time(time, cases),
        cases=cases,
        jobs=workers or usable_cores(),
        fresh=fresh,
        corpus=judging.corpus,
    )
    run_timings(
        [target],
        Display(json, out),
        lambda target, listener: slowest(target.problem, target.solvers[0], settings, listener),
        _show,
    )


def _show(console: Console, timings: "Timings") -> None:
    (figures,) = timings.solvers
    solver, path = figures.solver, figures.slowest_file
    spent = f"{text.counted(timings.cases, 'case')} in {text.seconds(timings.seconds)}"
    ending = f"  {spent} (seed {timings.seed})" + "; interrupted" * timings.interrupted
    if figures.slowest is None or timings.findings:
        console.say(console.paint(ending, "dim"))
        return
    cost = ">" * figures.stopped + f"{milliseconds(figures.worst)} ms"
    limit = f"{share(figures.time_share)} of its limit of {solver.limits.seconds:g} s"
    memory = f"{share(figures.memory_share)} of {solver.limits.memory_mb:g} MB"
    lines = text.head(read_text(path)) if path else []
    rows = [
        *(("input" if i == 0 else "", line) for i, line in enumerate(lines[:_SHOWN_LINES])),
        *[("", "…")] * (len(lines) > _SHOWN_LINES),
        ("size", f"{figures.slowest.size:,} ({timings.size_unit})"),
        ("memory", f"{figures.peak_mb:,.0f} MB, {memory}"),
        *[("saved", str(path))] * bool(path),
    ]
    colour = "yellow" if figures.time_share > 0.5 else None
    console.say(
        console.paint(
            f"{solver.name} takes {cost} on the slowest input found: {limit}", colour, True
        ),
        "",
        *(f"  {console.paint(label.ljust(11), 'cyan')}{value}" for label, value in rows),
        "",
        console.paint(f"{ending}; a slower input may exist", "dim"),
    )
