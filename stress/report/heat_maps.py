"""Own work over two numbers, as pictures: one for each solver, and one of who is faster."""

import math
from collections.abc import Callable
from functools import partial

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, to_hex
from matplotlib.patches import Rectangle

from stress.report.drawing import inline_svg, style_of
from stress.report.table import one_line, short_number
from stress.timing import Timings
from stress.timing.figures import Cell, HeatMap

SIZE = (3.4, 3.3)  # inches
KEY = (
    "Each cell is one input, with its own work in ms. > was cut off, and a blank was not run or is "
    "not valid. Grey has no clear winner."
)

_LEAST = 0.00005  # seconds: all below it have one colour
_CUT_COLOUR, _TIE_COLOUR = "#4a0016", "#d9dbde"
_NAME_LETTERS = 34

Panel = Callable[[Axes], None]


def panels(timings: Timings) -> list[Panel]:
    if (heat := timings.heat_map) is None:
        return []
    finite = [cpu for own in heat.work.values() for cpu in own.values() if cpu < math.inf]
    scale = LogNorm(_LEAST, max([20 * _LEAST, *finite]), clip=True)
    own: list[Panel] = [partial(_draw_work, heat, name, scale) for name in heat.work]
    return [partial(_draw_winners, timings, heat)] * (len(timings.right_names) > 1) + own


def inline_map(panel: Panel) -> str:
    return inline_svg(SIZE, lambda figure: panel(figure.subplots()))


def _draw_work(heat: HeatMap, name: str, scale: LogNorm, axes: Axes) -> None:
    for cell, cpu in heat.work[name].items():
        if cpu == math.inf:
            _fill(axes, cell, _CUT_COLOUR, f">{_label(heat.cuts[name])}", dark=True)
        else:
            shade = 0.85 * float(scale(max(cpu, _LEAST)))
            colour = to_hex(matplotlib.colormaps["YlOrRd"](shade))
            _fill(axes, cell, colour, _label(cpu), dark=shade > 0.6)
    _frame(axes, heat, one_line(name))


def _draw_winners(timings: Timings, heat: HeatMap, axes: Axes) -> None:
    """Each solver has the colour and the symbol of its curve."""
    styles = {f.solver.name: style_of(i) for i, f in enumerate(timings.solvers)}
    for cell in heat.inputs:
        if winner := heat.fastest(cell, timings.right_names):
            _fill(axes, cell, styles[winner].colour, styles[winner].symbol, dark=True)
        elif winner is not None:
            _fill(axes, cell, _TIE_COLOUR, "", dark=False)
    _frame(axes, heat, "Who is faster")


def _fill(axes: Axes, cell: Cell, colour: str, label: str, dark: bool) -> None:
    axes.add_patch(Rectangle((cell[0] - 0.5, cell[1] - 0.5), 1, 1, fc=colour, ec="white", lw=0.8))
    if label:
        axes.text(*cell, label, ha="center", va="center", size=6.5, c="white" if dark else "black")


def _frame(axes: Axes, heat: HeatMap, title: str) -> None:
    columns, rows = ([_tick(value) for value in values] for values in heat.values)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    axes.set(xlabel=heat.fields[0], ylabel=heat.fields[1])
    axes.set_xticks(range(len(columns)), columns, size=7.5)
    axes.set_yticks(range(len(rows)), rows, size=7.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    title = title if len(title) <= _NAME_LETTERS else f"…{title[1 - _NAME_LETTERS :]}"
    axes.set_title(title, loc="left", size=10.5)


def _tick(value: str) -> str:
    return value if len(value) <= 3 else short_number(float(value))


def _label(cpu: float) -> str:
    return f"{1000 * cpu:.1f}".removeprefix("0") if cpu < 0.00995 else f"{1000 * cpu:.0f}"
