"""Reading and writing problem.toml."""

import os
import re
import tomllib
from pathlib import Path

from stress.errors import StressError
from stress.inputs import Condition, Format, parse_format, read_text
from stress.inputs.text import plain
from stress.problem.model import CheckerStyle, Problem, Recipe, Sample, Solver, is_io
from stress.problem.table import Table

FILE_NAME = "problem.toml"

_KEYS = (
    *("title", "judge", "number", "input", "time_limit", "memory_limit"),
    *("reference", "ref_only", "explain", "generator", "validator"),
    *("checker", "checker_style", "float_tol", "ignore_case", "exact", "samples", "solvers"),
    *("cflags", "io", "languages"),
)
_FAILING_VERDICTS = ("WA", "RE", "TLE", "MLE", "OLE")


def load_problem(folder: Path) -> Problem:
    table = _read(folder / FILE_NAME)
    table.allow(_KEYS)
    generator = table.file("generator")
    text = table.text("input") if generator else table.required("input")
    fmt = None if text is None else parse_format(text, f"{table.place('input')}, input")
    style = table.words("checker_style", list(CheckerStyle))
    return Problem(
        name=folder.resolve().name,
        format=fmt,
        title=table.text("title") or "",
        judge=table.text("judge"),
        number=table.label("number"),
        time_limit=table.amount("time_limit") or Problem.time_limit,
        memory_limit=table.amount("memory_limit") or Problem.memory_limit,
        reference=_reference(table, fmt),
        explain=table.file("explain"),
        checker=table.file("checker"),
        checker_style=CheckerStyle(style[0]) if style else None,
        float_tol=table.amount("float_tol", zero=True),
        ignore_case=table.switch("ignore_case"),
        exact=table.switch("exact"),
        generator=generator,
        validator=table.file("validator"),
        samples=tuple(_sample(item, n) for n, item in enumerate(table.tables("samples"), 1)),
        solvers=tuple(_solver(item, fmt) for item in table.tables("solvers")),
        recipes=tuple(_recipe(name, item) for name, item in table.named("languages").items()),
        cflags=table.command("cflags") or (),
        io=_io(table),
        folder=folder,
    )


def dump_problem(problem: Problem, folder: Path) -> str:
    """The problem.toml, to be kept in `folder`, that says what is valid and what is right."""
    import tomli_w

    def relative(path: Path | None) -> str | None:
        return relative_path(path, folder) if path and can_name(path, folder) else None

    reference = problem.reference
    values = {
        "input": problem.format and problem.format.text,
        "reference": relative(reference.path if reference else None),
        "generator": relative(problem.generator),
        "validator": relative(problem.validator),
        "checker": relative(problem.checker),
        "checker_style": problem.checker_style and problem.checker_style.value,
        "float_tol": problem.float_tol,
        "ignore_case": problem.ignore_case or None,
        "exact": problem.exact or None,
    }
    given = {key: value for key, value in values.items() if value is not None}
    return tomli_w.dumps(given, multiline_strings=True)


def can_name(path: Path, folder: Path) -> bool:
    """False for a command, and for a name that reading a problem.toml in `folder` would alter."""
    if not os.path.isfile(path):
        return False
    name = relative_path(path, folder)
    return plain(name.encode(errors="replace").decode()) == name


def relative_path(path: Path, folder: Path) -> str:
    """How a problem.toml in `folder` names `path`."""
    return os.path.relpath(path.parent.resolve() / path.name, folder.resolve())


def _read(path: Path) -> Table:
    text = read_text(path)
    lines = text.split("\n")
    try:
        return Table(tomllib.loads(text), path, lines)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines)
        raise StressError(
            f"this is not valid TOML: {cause}",
            'Write key = value, with text in straight quotes ("…", or """…""" over several lines).',
            f"{path}:{line}",
            lines[line - 1],
        ) from None


def _condition(table: Table, key: str, fmt: Format | None) -> Condition | None:
    rule = table.text(key)
    if rule is None:
        return None
    if fmt is None:
        raise table.error(key, f"`{key}` needs the names of a format", "Add `input`.")
    return fmt.condition(rule, f"{table.place(key)}, {key}")


def _reference(table: Table, fmt: Format | None) -> Solver | None:
    path = table.file("reference")
    if path is None:
        return None
    return Solver(table.required("reference"), path, _condition(table, "ref_only", fmt))


def _io(table: Table) -> tuple[str, str] | None:
    names = table.command("io")
    if names is None:
        return None
    if not is_io(names):
        raise table.error("io", "`io` must be two file names", 'Write io = ["a.in", "a.out"].')
    return names[0], names[1]


def _recipe(name: str, table: Table) -> Recipe:
    table.allow(("extensions", "tool", "flags", "build", "run"))
    if "build" in table.values and not table.command("run"):
        raise table.error("build", "`build` needs `run`", 'Add run = "{out}".')
    return Recipe(
        name,
        tuple("." + suffix.lower().lstrip(".") for suffix in table.command("extensions") or ()),
        table.text("tool"),
        table.command("flags"),
        table.command("build") or (),
        table.command("run") or (),
    )


def _sample(table: Table, number: int) -> Sample:
    table.allow(("input", "output"))
    origin = f"{table.place('input')}, sample {number}"
    return Sample(table.required("input"), table.required("output"), origin)


def _solver(table: Table, fmt: Format | None) -> Solver:
    table.allow(("file", "only", "expect"))
    name = table.required("file")
    path = table.file("file")
    assert path is not None
    expect = frozenset(table.words("expect", _FAILING_VERDICTS))
    return Solver(name, path, _condition(table, "only", fmt), expect)
