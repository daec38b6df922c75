"""The kinds of report, by extension. A new kind is one module, and one line in a table here."""

import pkgutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from stress.errors import StressError
from stress.text import listed

# Each writer takes a list of pairs of a target and its result. The writers are given by name, since
# importing the plotting library takes longer than most campaigns do.
TIMING_WRITERS = {
    ".md": "stress.report.markdown:timings_page",
    ".csv": "stress.report.spreadsheet:timings_sheet",
    ".json": "stress.report.documents:json_lines",
    ".html": "stress.report.page:timings_page",
    ".svg": "stress.report.plots:timings_picture",
}
CAMPAIGN_WRITERS = {
    ".md": "stress.report.markdown:campaigns_page",
    ".xml": "stress.report.junit:campaigns_suite",
    ".json": "stress.report.documents:json_lines",
}


def check_paths(paths: Sequence[Path], writers: Mapping[str, str]) -> None:
    """Refuse a mistyped name before the work is done, not after."""
    for path in paths:
        if path.suffix.lower() not in writers:
            cause = f"cannot write a report as {path.name}"
            raise StressError(cause, f"This command writes {listed(list(writers))}.")
        if path.is_dir():
            raise StressError(f"{path} is a folder", "Give --out a file's name.")


def write_reports(
    paths: Sequence[Path], writers: Mapping[str, str], results: Sequence[object]
) -> None:
    failures = []
    for path in paths:
        text = pkgutil.resolve_name(writers[path.suffix.lower()])(results)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode(errors="replace"))
        except OSError as error:
            failures.append(f"{path}: {error.strerror}")
    if failures:
        raise StressError(f"cannot write {listed(failures)}", "Give --out another path.")
