"""From the words and options of a command, or of an API call, to its problems and solvers."""

import hashlib
import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from stress.errors import StressError
from stress.inputs import Format
from stress.options import FLAGS, Options, SearchOptions, search_options
from stress.problem import (
    FILE_NAME,
    Generator,
    Problem,
    Solver,
    catalogue,
    read_format,
    read_generator,
    read_samples,
)
from stress.problem.toml import PLAIN_KEYS, can_name, dump_problem
from stress.programs import runnable

_EXAMPLE = "stress fuzz mine.py --ref brute.py --input 'n:1..100; a[n]:1..1e9'"


@dataclass(frozen=True)
class Target:
    """One problem of a command, with all that is needed to run it and to report on it."""

    problem: Problem
    word: str | None  # what names the problem in a command; None if it is given by flags
    solvers: tuple[Solver, ...]
    solvers_named: bool  # the user named them, so they are not the problem's own list
    options: Options  # as the user gave them
    search: SearchOptions
    searches: bool  # the command tries new cases, and not only known ones

    @property
    def case(self) -> Path | None:
        """The one input file to run, if there is one."""
        return Path(case) if (case := self.options.get("case")) else None


def resolve(
    command: str,
    words: Sequence[str],
    options: Options,
    note: Callable[[str], None],
    only_one: bool = False,
) -> list[Target]:
    named, files = _problems(words, options, note)
    if only_one and len(named) > 1:
        raise StressError("which problem?", "Name one (see `stress list`), or give --input FORMAT.")
    search, searches = search_options(command, options, len(named)), command in ("fuzz", "sweep")
    targets = []
    for word, stated in named:
        problem = _with_options(stated, options)
        if word is None:
            # Earlier versions left a tolerance of zero out of the name.
            former = _name(replace(problem, float_tol=problem.float_tol or None), search.corpus)
            problem = replace(problem, name=_name(problem, search.corpus), former_name=former)
        for text in problem.inputs.notes if problem.inputs else ():
            note(text)
        solvers = tuple(_solver(problem, file, note) for file in dict.fromkeys(files))
        solvers = solvers or runnable(problem, note)
        if not solvers and command != "gen":
            remedy = f"Name it after the problem, or list it under [[solvers]] in {FILE_NAME}."
            if word is None:
                remedy = f"Name it before the flags: {_EXAMPLE}"
            raise StressError("there is no solver to run", remedy)
        targets.append(Target(problem, word, solvers, bool(files), options, search, searches))
    return targets


def _problems(
    words: Sequence[str], options: Options, note: Callable[[str], None]
) -> tuple[list[tuple[str | None, Problem]], Sequence[str]]:
    """The problems, each with its word, and the words that are left."""
    first = words[0] if words else None
    is_file = first is not None and os.path.isfile(first) and Path(first).name != FILE_NAME
    if first is not None and not is_file and (problem := catalogue.find_problem(first)):
        if "input" in options:
            remedy = "Drop one of the two. To narrow a problem's inputs, use --where RULE."
            raise StressError(f"both the problem {first} and --input give a format", remedy)
        word = first if problem.number is None or not problem.bundled_corpus else problem.number
        return [(str(word), problem)], words[1:]
    if "input" in options:
        return [(None, Problem("", read_format(options["input"])))], words
    if "gen" in options and not Path(FILE_NAME).is_file():
        return [(None, Problem("", None))], words
    if first is not None and not is_file and not Path(first).suffix and " " not in first:
        raise catalogue.unknown_problem(first)
    if problem := catalogue.find_problem("."):
        return [(".", problem)], words
    if first is None:
        if options.keys() & {"where", "gen", "validator", "ref", "ref_only"}:
            raise StressError("these flags need a problem", f"Name one, or write: {_EXAMPLE}")
        return [(str(problem.number), problem) for problem in catalogue.bundled_problems()], words
    if (number := catalogue.number_in_path(*words)) and (problem := catalogue.find_problem(number)):
        note(f"taking {first} as a solution to {number} ({problem.title}), from its path")
        return [(number, problem)], words
    if not is_file and " " not in first:
        raise StressError(f"there is no file {first}", "Check the name and the current folder.")
    raise StressError(
        f"which problem does {first} solve?",
        f"Name it first (see `stress list`), or describe its input: {_EXAMPLE}",
    )


def _with_options(problem: Problem, options: Options) -> Problem:
    """The problem as the options change it."""
    subtask = None
    for rule in options.get("where", ()):
        subtask = (subtask or _need_format(problem, "--where")).where(rule)
    reference = _reference(problem, options)
    if "checker" in options:
        problem = replace(problem, checker_style=None)  # that was the style of another checker
    keyed: dict[str, Any] = {FLAGS[name].key: value for name, value in options.items()}
    problem = replace(problem, **{key: keyed[key] for key in keyed.keys() & PLAIN_KEYS})
    if problem.checker and options.keys() & {"float_tol", "ignore_case", "exact"}:
        remedy = "Drop --float-tol, --ignore-case and --exact, and leave those to the checker."
        raise StressError(f"the checker {problem.checker.name} alone decides what is right", remedy)
    try:
        cflags = shlex.split(options.get("cflags", ""))
    except ValueError:
        raise StressError("a quote in --cflags is not closed", "Close it.") from None
    if "gen" in options:
        lines = cast(list[str], options["gen"])
        problem = replace(problem, generators=tuple(map(read_generator, lines)))
    samples = read_samples(Path(options["samples"])) if "samples" in options else ()
    return replace(
        problem,
        subtask=subtask,
        reference=reference,
        cflags=(*problem.cflags, *cflags),
        sanitize="sanitize" in options,
        samples=problem.samples + samples,
        exact_time_limit=options.get("time_limit"),
        exact_memory_limit=options.get("memory_limit"),
    )


def _reference(problem: Problem, options: Options) -> Solver | None:
    reference = problem.reference
    if "ref" in options:
        reference = _solver(problem, os.fspath(options["ref"]), lambda text: None)
    if "ref_only" not in options:
        return reference
    if reference is None:
        raise StressError("--ref-only needs a reference", "Add --ref FILE.")
    only = _need_format(problem, "--ref-only").condition(options["ref_only"], "--ref-only")
    return replace(reference, only=only)


def _need_format(problem: Problem, flag: str) -> Format:
    if problem.format is None:
        raise StressError(f"{flag} needs the names of a format", "Add --input FORMAT.")
    return problem.format


def _name(problem: Problem, corpus: Path) -> str:
    """A name for a problem given by flags. The same flags give the same name and corpus."""
    digest = hashlib.sha256(dump_problem(problem, corpus / "any").encode(errors="replace"))
    programs = [Generator(problem.reference.path)] if problem.reference else problem.generators
    if not all(can_name(program.path, corpus / "any") for program in programs):
        for program in programs:  # the problem.toml leaves them out
            digest.update(os.fsencode(program.line(str(program.path))))
    stem = "".join(filter(str.isalnum, programs[0].path.stem))[:24] if programs else ""
    return f"{stem or 'input'}-{digest.hexdigest()[:6]}"


def _solver(problem: Problem, word: str, note: Callable[[str], None]) -> Solver:
    """The user's file, or else the problem's own solver of that name, without its declarations."""
    if not os.path.lexists(word):
        for own in (*problem.solvers, problem.reference):
            if own is not None and word in (own.name, own.path.stem):
                note(f"there is no {word} in this folder, so it is the problem's own {own.name}")
                return Solver(own.name, own.path)
    return Solver(word, Path(word))
