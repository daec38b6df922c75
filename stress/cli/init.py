"""`stress init`: start a problem, and say what to do next."""

import os
import shlex
from pathlib import Path

from stress.cli.console import Console
from stress.cli.status import CLEAN
from stress.errors import StressError
from stress.options import Options
from stress.problem import Problem, Solver, write_template
from stress.target import with_inputs
from stress.target.drafting import caveats, with_guessed_format, with_statement

_EXAMPLE = "n:1..2e5\na[n]:-1e9..1e9\n"


def init(words: list[str], options: Options) -> int:
    if not words:
        raise StressError("FOLDER is missing", "Name the new problem's folder: stress init FOLDER")
    console, folder, ref = Console(), Path(words[0]), options.get("ref")
    problem = Problem("", None, reference=Solver(os.fspath(ref), Path(ref)) if ref else None)
    problem, drafted = with_inputs(problem, options), None
    if "statement" in options:
        problem, drafted = with_statement(problem, options, console.note)
    elif problem.samples and problem.format is None:
        problem = with_guessed_format(problem, console.note)
    for text in caveats(problem, judges=True):
        console.note(text)
    format_text = drafted or (problem.format.text if problem.format else _EXAMPLE)
    path = write_template(folder, problem, format_text)
    word = shlex.quote(str(folder))
    doubtful = problem.unread or problem.guesses
    steps = [
        None if problem.format else f"Describe the input under `input` in {path}.",
        f"Check `input` in {path} against the notes above." if doubtful else None,
        f"Set the judge's limits in {path}." if problem.default_limits else None,
        f"Look at some cases: stress gen {word}",
        None if ref else f"Put a brute force in {folder}, and name it under `reference`.",
        "Write a checker, and name it under `checker`." if problem.needs_checker else None,
        f"Test your solution: stress fuzz {word} mine.py",
    ]
    numbered = (f"  {n}. {step}" for n, step in enumerate(filter(None, steps), 1))
    console.say(f"wrote {path}. Next:", *numbered)
    return CLEAN
