"""Timings as one HTML file that needs nothing else."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from stress.report import drawing, heat_maps, plots, summary, table
from stress.target import Target
from stress.text import head
from stress.timing import Timings


def timings_page(results: Sequence[tuple[Target, Timings]]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["shown"] = lambda value: table.one_line(str(value))
    environment.filters["head"] = lambda text: "\n".join(head(text.decode()))
    modules = {"table": table, "plots": plots, "heat_maps": heat_maps, "summary": summary}
    return environment.get_template("page.html").render(
        problems=[timings for _, timings in results], style_of=drawing.style_of, **modules
    )
