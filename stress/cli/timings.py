"""The commands that measure time and memory: report and slowest."""

from collections.abc import Callable, Sequence

from stress import text, timing
from stress.cli.console import Console
from stress.cli.watcher import Watcher, run_each
from stress.errors import StressError
from stress.inputs import read_text
from stress.options import Options
from stress.report import table
from stress.report.documents import result_document
from stress.report.files import TIMING_WRITERS
from stress.report.finding import labelled_lines
from stress.target import Target, resolve
from stress.timing import Timings

_SHOWN_LINES = 4


def report(words: list[str], options: Options) -> int:
    targets = resolve("report", words, _unsanitized(options), Console().note)
    return _run(targets, timing.compare, _show_table)


def slowest(words: list[str], options: Options) -> int:
    (target,) = resolve("slowest", words, _unsanitized(options), Console().note, only_one=True)
    if len(target.solvers) > 1:
        remedy = f"Name one, such as {target.solvers[0].name}. `stress report` compares several."
        raise StressError("which solver?", remedy)
    return _run([target], timing.slowest, _show_slowest)


def _unsanitized(options: Options) -> Options:
    if options.pop("sanitize", False):
        Console().note("times are those of the judge's build, so --sanitize is left out")
    return options


def _run(
    targets: Sequence[Target],
    measure: Callable[[Target, Watcher], Timings],
    show: Callable[[Console, Timings], None],
) -> int:
    def measure_and_show(target: Target, watcher: Watcher) -> Timings:
        timings = measure(target, watcher)
        if "json" in target.options:
            watcher.say(result_document(target, timings))
        else:
            show(watcher, timings)
        for warning in timings.warnings:
            watcher.note(warning)
        return timings

    return run_each(targets, TIMING_WRITERS, measure_and_show)


def _show_table(console: Console, timings: Timings) -> None:
    details = [table.caption(timings), *table.remarks(timings), *table.slowest_files(timings)]
    console.say(console.paint(timings.title, bold=True), "", table.text_table(timings), "")
    console.say(*(console.paint(f"  {detail}", "dim") for detail in details))


def _show_slowest(console: Console, timings: Timings) -> None:
    (figures,) = timings.solvers
    solver, path = figures.solver, figures.slowest_file
    ending = f"  {text.counted(timings.cases, 'case')} {table.time_spent(timings)}"
    if figures.slowest is None or timings.findings:
        console.say(console.paint(ending, "dim"))
        return
    cost = f"{'>' if figures.stopped else ''}{table.milliseconds(figures.worst)} ms"
    limit = f"{table.share(figures.time_share)} of its limit of {solver.limits.seconds:g} s"
    title = f"{solver.name} takes {cost} on the slowest input found: {limit}"
    memory = f"{table.share(figures.memory_share)} of {solver.limits.memory_mb:g} MB"
    lines = text.head(read_text(path)) if path else []
    if len(lines) > _SHOWN_LINES:
        lines[_SHOWN_LINES:] = ["…"]
    console.say(
        console.paint(title, "yellow" if figures.time_share > 0.5 else None, bold=True),
        "",
        *labelled_lines("input", lines, console.paint),
        *labelled_lines("size", [f"{figures.slowest.size:,} ({timings.size_unit})"], console.paint),
        *labelled_lines("memory", [f"{figures.peak_mb:,.0f} MB, {memory}"], console.paint),
        *labelled_lines("saved", [str(path)] if path else [], console.paint),
        "",
        console.paint(f"{ending}; a slower input may exist", "dim"),
    )
