"""Time and memory against size, as SVG."""

import io
import warnings
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from stress.report.table import one_line
from stress.run import Limits
from stress.target import Target
from stress.timing import Kind, Run, Timings
from stress.timing.figures import median_cpu

_COLOURS = (
    *("#1f77b4", "#e8710a", "#2a9235", "#8856c2", "#8c564b"),
    *("#d956ad", "#0f9fb0", "#8f9110", "#555555"),
)
_MARKERS = (("o", "●"), ("s", "■"), ("^", "▲"))
_LIMIT_COLOUR = "#c62828"
_SIZE = (5.0, 3.7)  # inches: small enough for the labels to be read on a phone
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "stress",
    "text.parse_math": False,
    "font.size": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Measure(NamedTuple):
    title: str
    unit: str
    of_runs: Callable[[Sequence[Run]], float]
    of_limits: Callable[[Limits], float]


MEASURES = (
    Measure("CPU time", "ms", lambda runs: 1000 * median_cpu(runs), lambda to: 1000 * to.seconds),
    Measure(
        "Peak memory", "MB", lambda runs: max(r.peak_mb for r in runs), lambda to: to.memory_mb
    ),
)


class Style(NamedTuple):
    colour: str
    marker: str
    symbol: str  # the marker, as text


def style_of(position: int) -> Style:
    turn, colour = divmod(position, len(_COLOURS))
    return Style(_COLOURS[colour], *_MARKERS[turn % len(_MARKERS)])


def inline_plot(timings: Timings, measure: Measure) -> str:
    """An <svg> element with no legend: the page has one that can wrap."""
    svg = _svg(_SIZE, lambda figure: _draw(figure.subplots(), timings, measure))
    return svg[svg.index("<svg") :]


def timings_picture(results: Sequence[tuple[Target, Timings]]) -> str:
    """Both plots of each problem, in one picture."""

    def draw(figure: Figure) -> None:
        rows = figure.subfigures(len(results), squeeze=False).flat
        for row, (_, timings) in zip(rows, results, strict=True):
            row.suptitle(one_line(timings.title), fontweight="bold")
            for measure, axes in zip(MEASURES, row.subplots(1, len(MEASURES)), strict=True):
                lines = _draw(axes, timings, measure)
            names = [one_line(figures.solver.name) for figures in timings.solvers]
            row.legend(lines, names, loc="outside lower center", ncols=4, frameon=False)

    return _svg((2 * _SIZE[0], (_SIZE[1] + 0.7) * len(results)), draw)


def _svg(size: tuple[float, float], draw: Callable[[Figure], object]) -> str:
    # The text stays text, so a letter that the measuring font lacks is still shown.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure, out = Figure(size, layout="constrained"), io.StringIO()
        draw(figure)
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", metadata=metadata)
    return out.getvalue()


def _draw(axes: Axes, timings: Timings, measure: Measure) -> list[Line2D]:
    """A line joins inputs that differ only in size. Others are dots; stopped runs are crosses."""
    lines = []
    for position, figures in enumerate(timings.solvers):
        colour, marker, _ = style_of(position)
        growing: list[tuple[float, float]] = []
        others: list[tuple[float, float]] = []
        stops: list[tuple[float, float]] = []
        for case, runs in sorted(figures.runs.items(), key=lambda item: item[0].size):
            point = max(1.0, float(min(case.size, 10**300))), max(0.01, measure.of_runs(runs))
            (growing if case.kind in (Kind.SMALLEST, Kind.LADDER) else others).append(point)
            if any(run.stopped for run in runs):
                stops.append(point)
        lines += axes.plot(*_axes(growing), color=colour, marker=marker, ms=3.5, lw=1.4)
        axes.plot(*_axes(others), color=colour, marker=marker, ms=3, ls="", alpha=0.3, mew=0)
        axes.plot(*_axes(stops), color=colour, marker="x", ms=8, ls="", mew=1.8)
    _draw_limits(axes, timings, measure)
    axes.set(xscale="log", yscale="log", xlabel=f"size ({timings.size_unit})")
    axes.set_ylabel(f"{measure.title} ({measure.unit})")
    axes.set_ylim(top=1.8 * axes.get_ylim()[1])
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=8))
        axis.set_major_formatter(FuncFormatter(lambda value, _: _number(value)))
        axis.set_minor_formatter(NullFormatter())
    axes.grid(color="#e6e6e6")
    return lines


def _draw_limits(axes: Axes, timings: Timings, measure: Measure) -> None:
    """One line for each limit. Those that lie close together share a label."""
    languages: dict[float, dict[str, None]] = {}
    solvers = [figures.solver for figures in timings.solvers]
    for solver in sorted(solvers, key=lambda solver: measure.of_limits(solver.limits)):
        languages.setdefault(measure.of_limits(solver.limits), {})[solver.program.language] = None
    labels: list[str] = []
    for limit, above in zip_longest(languages, list(languages)[1:]):
        axes.axhline(limit, color=_LIMIT_COLOUR, ls="--", lw=1)
        whose = f" ({', '.join(languages[limit])})" if len(languages) > 1 else ""
        labels.append(f"{limit:,.0f} {measure.unit}{whose}")
        if above is None or above > 1.9 * limit:
            axes.annotate(
                f"limit {', '.join(labels)}",
                (0.01, limit),
                (0, 3),
                xycoords=("axes fraction", "data"),
                textcoords="offset points",
                color=_LIMIT_COLOUR,
                fontsize=8.5,
            )
            labels = []


def _axes(points: Sequence[tuple[float, float]]) -> tuple[list[float], list[float]]:
    return [x for x, _ in points], [y for _, y in points]


def _number(value: float) -> str:
    if value >= 1e9:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    unit, letter = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / unit:g}{letter}"
