"""Timings as the cells of a table, which every kind of report shares."""

from tabulate import tabulate

from stress.text import counted, printable, seconds
from stress.timing import Figures, Timings

HEADERS = (
    *("solver", "verdict", "median ms", "worst ms", "start ms", "of time"),
    *("peak MB", "of memory", "relative", "growth"),
)
ALIGNMENT = ("left", "left", *["right"] * (len(HEADERS) - 2))
LEGEND = (
    "Times are CPU times of fresh processes, run one at a time. An input costs the median of its "
    "runs; worst is the slowest input ± the standard deviation of its runs, and start is the "
    "smallest input. Shares are of the limits, with the judge's allowance for the language. "
    "Relative compares the total over all inputs with the fastest right solver's. Growth is the "
    "exponent of time, net of start-up, against size: 1 is linear and 2 quadratic."
)


def text_table(timings: Timings) -> str:
    """Headers take two lines and no padding, so that the table fits a terminal."""
    halves = [header.split() if " " in header else ["", header] for header in HEADERS]
    rows = [*zip(*halves, strict=True), *map(row, timings.solvers)]
    lines = tabulate(rows, (), "plain", disable_numparse=True, colalign=ALIGNMENT).split("\n")
    return "\n".join([*lines[:2], "-" * len(lines[1]), *lines[2:]])


def row(figures: Figures) -> tuple[str, ...]:
    name = one_line(figures.solver.name)
    if not figures.runs:
        return name, *["-"] * (len(HEADERS) - 1)
    spread = "" if figures.spread is None else f" ±{milliseconds(figures.spread)}"
    worst = milliseconds(figures.worst)
    return (
        name,
        f"{figures.verdict}*" if figures.excused else figures.verdict,
        milliseconds(figures.median),
        f">{worst}" if figures.stopped else worst + spread,
        "-" if figures.startup is None else milliseconds(figures.startup),
        share(figures.time_share),
        f"{figures.peak_mb:,.{1 if figures.peak_mb < 10 else 0}f}",
        share(figures.memory_share),
        "-" if figures.relative is None else f"{figures.relative:,.2f}×",
        "-" if figures.growth is None else f"{figures.growth:.1f}",
    )


def caption(timings: Timings) -> str:
    runs = sum(len(own) for figures in timings.solvers for own in figures.runs.values())
    return f"{counted(timings.cases, 'input')}, {counted(runs, 'run')} {time_spent(timings)}"


def time_spent(timings: Timings) -> str:
    spent = f"in {seconds(timings.seconds)} (seed {timings.seed})"
    return f"{spent}; interrupted" if timings.interrupted else spent


def slowest_files(timings: Timings) -> list[str]:
    files = [figures.slowest_file for figures in timings.solvers if figures.slowest_file]
    if len(files) > 1:
        return [f"each solver's slowest input is in {files[0].parent}"]
    return [f"the slowest input is {file}" for file in files]


def remarks(timings: Timings) -> list[str]:
    """The footnotes of the table."""
    solvers, lines = timings.solvers, []
    if any(figures.excused for figures in solvers):
        lines.append("* marks a declared fault, or a limit of the reference")
    if any(figures.stopped for figures in solvers):
        lines.append("> marks a solver that exceeded a limit, and was not run on larger inputs")
    rules = ((f.solver.name, f.solver.only) for f in solvers if not f.solver.expect)
    return lines + [f"{name} ran only where {only.text}" for name, only in rules if only]


def milliseconds(value: float) -> str:
    return f"{1000 * value:,.{1 if value < 0.00995 else 0}f}"


def share(value: float) -> str:
    return "<1%" if value < 0.005 else f"{value:.0%}"


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")
