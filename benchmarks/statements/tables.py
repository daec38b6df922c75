"""Comparing a draft with the format that a table gives for the same problem."""

import csv
from collections.abc import Sequence
from pathlib import Path

from benchmarks.statements.cases import Checked, Finding, cases_of
from benchmarks.statements.problems import Drafted
from stress.errors import StressError
from stress.inputs import Format, parse_format

_LOOSE = "needs-validator"  # the class of a row that also admits invalid inputs


class Tables:
    """Each has the columns task and format, and may have class. The first row of a task counts."""

    def __init__(self, paths: Sequence[Path], large: int) -> None:
        self._rows: dict[str, dict[str, str]] = {}
        self._large = large
        for path in paths:
            lines = path.read_text(encoding="utf-8").splitlines()
            rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
            if not {"task", "format"} <= set(rows.fieldnames or ()):
                raise SystemExit(f"{path} needs the columns task and format, separated by tabs.")
            for row in rows:
                self._rows.setdefault(row["task"], row)

    def check(self, drafted: Drafted, ours: Format) -> Checked | None:
        if (row := self._rows.get(drafted.name)) is None:
            return None
        theirs = parse_format(row["format"], drafted.name)
        directions = [(ours, theirs, Finding.INVALID)]
        if row.get("class") != _LOOSE:
            directions.append((theirs, ours, Finding.STRICT))
        for source, judge, finding in directions:
            for text in cases_of(source, self._large):
                try:
                    judge.parse(text.decode(), "the input")
                except StressError as error:
                    return Checked(finding, f"{error.cause}; the table has {theirs.text}", text)
        return Checked()
