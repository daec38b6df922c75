"""Timings as CSV: a row for each solver. The raw runs are in the JSON."""

import csv
import io
from collections.abc import Sequence

from stress.report.table import one_line
from stress.report.timing_values import row_values
from stress.target import Target
from stress.timing import Timings

_FORMULA_STARTS = ("=", "+", "-", "@")


def timings_sheet(results: Sequence[tuple[Target, Timings]]) -> str:
    rows = [row_values(timings, figures) for _, timings in results for figures in timings.solvers]
    sheet, columns = io.StringIO(), [key for row in rows[:1] for key in row]
    csv.writer(sheet).writerows([columns, *([_cell(row[key]) for key in columns] for row in rows)])
    return sheet.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(_FORMULA_STARTS) else "") + one_line(value)
