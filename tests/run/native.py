"""Build C, C++ and Rust for the tests, which share one cache and so compile each program once."""

import textwrap
from pathlib import Path

from stress.run import BuildSettings, build_all, open_runner
from tests.run.programs import ROOMY

PROGRAMS = Path(__file__).with_name("native_programs")


def build(folder, name, text, **settings):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip().encode())
    return build_all([(name, path)], BuildSettings(**settings))[0]


def prepared(name, **settings):
    """One of `PROGRAMS`. The first word of its input chooses what it does."""
    return build_all([(name, PROGRAMS / name)], BuildSettings(**settings))[0]


def run_on(program, mode, calls, limits=ROOMY, ends_on=None):
    """Checks the mode afterwards, as stepping down would hide a broken host."""
    with open_runner(program, mode) as runner:
        outcomes = list(runner.run(calls, limits))
        assert runner.mode is (ends_on or mode)
    return outcomes


def marked_line(program, mark):
    lines = program.source.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))
