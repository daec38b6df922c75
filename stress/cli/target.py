"""From the words and flags of a command to the problems and solvers that it means."""

import hashlib
import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stress.cli.flags import InputFlags, JudgeFlags
from stress.errors import StressError
from stress.inputs import Format, parse_format, read_text
from stress.problem import (
    FILE_NAME,
    Problem,
    Solver,
    bundled_folders,
    can_name,
    dump_problem,
    find_problem,
    is_io,
    load_bundled,
    number_in_path,
    read_samples,
    unknown_problem,
)
from stress.programs import runnable

_EXAMPLE = "stress fuzz mine.py --ref brute.py --input 'n:1..100; a[n]:1..1e9'"


@dataclass(frozen=True)
class Target:
    problem: Problem
    word: str | None  # what names it in a command; None if it is given by flags
    solvers: tuple[Solver, ...]
    inputs: InputFlags
    judging: JudgeFlags
    named: bool  # the user named the solvers


def resolve(
    words: Sequence[str] | None,
    inputs: InputFlags,
    judging: JudgeFlags,
    note: Callable[[str], None],
) -> list[Target]:
    named, files = _problems(list(words or ()), inputs, note)
    targets = []
    for word, stated in named:
        problem = _with_judging(_with_inputs(stated, inputs), judging)
        if word is None:
            # A tolerance of zero was once left out of the name.
            former = _name(replace(problem, float_tol=problem.float_tol or None), judging.corpus)
            problem = replace(problem, name=_name(problem, judging.corpus), former_name=former)
        for text in problem.inputs.notes if problem.inputs else ():
            note(text)
        solvers = tuple(_solver(problem, file, note) for file in dict.fromkeys(files))
        solvers = solvers or runnable(problem, note)
        targets.append(Target(problem, word, solvers, inputs, judging, bool(files)))
    return targets


def one_problem(targets: list[Target]) -> Target:
    if len(targets) > 1:
        raise StressError("which problem?", "Name one (see `stress list`), or give --input FORMAT.")
    return targets[0]


def need_solvers(target: Target) -> None:
    if not target.solvers:
        remedy = f"Name it after the problem, or list it under [[solvers]] in {FILE_NAME}."
        if target.word is None:
            remedy = f"Name it before the flags: {_EXAMPLE}"
        raise StressError("there is no solver to run", remedy)


def _problems(
    words: list[str], inputs: InputFlags, note: Callable[[str], None]
) -> tuple[list[tuple[str | None, Problem]], list[str]]:
    """The problems, each with its word, and the words that are left."""
    first = words[0] if words else None
    is_file = first is not None and os.path.isfile(first) and Path(first).name != FILE_NAME
    if first is not None and not is_file and (problem := find_problem(first)):
        if inputs.input is not None:
            remedy = "Drop one of the two. To narrow a problem's inputs, use --where RULE."
            raise StressError(f"both the problem {first} and --input give a format", remedy)
        word = first if problem.number is None or not problem.bundled_corpus else problem.number
        return [(str(word), problem)], words[1:]
    if inputs.input is not None or (inputs.gen is not None and not Path(FILE_NAME).is_file()):
        return [
            (None, Problem("", None if inputs.input is None else read_format(inputs.input)))
        ], words
    if first is not None and not is_file and not Path(first).suffix and " " not in first:
        raise unknown_problem(first)
    if problem := find_problem("."):
        return [(".", problem)], words
    if first is None:
        if inputs != InputFlags():
            raise StressError("these flags need a problem", f"Name one, or write: {_EXAMPLE}")
        problems = map(load_bundled, bundled_folders())
        return [(str(problem.number), problem) for problem in problems], words
    if (number := number_in_path(*words)) and (problem := find_problem(number)):
        note(f"taking {first} as a solution to {number} ({problem.title}), from its path")
        return [(number, problem)], words
    if not is_file and " " not in first:
        raise StressError(f"there is no file {first}", "Check the name and the current folder.")
    raise StressError(
        f"which problem does {first} solve?",
        f"Name it first (see `stress list`), or describe its input: {_EXAMPLE}",
    )


def read_format(text: str) -> Format:
    # Every field has a colon, so text without one can only be meant as a path.
    if os.path.isfile(text) or (":" not in text and Path(text).suffix[1:].isalpha()):
        return parse_format(read_text(Path(text)), text)
    return parse_format(text)


def _with_inputs(problem: Problem, flags: InputFlags) -> Problem:
    fmt, reference = problem.format, problem.reference
    subtask = None
    for rule in flags.where or ():
        subtask = _names(subtask or fmt, "--where").where(rule)
    if flags.ref is not None:
        reference = _solver(problem, flags.ref, lambda text: None)
    if flags.ref_only is not None:
        if reference is None:
            raise StressError("--ref-only needs a reference", "Add --ref FILE.")
        only = _names(fmt, "--ref-only").condition(flags.ref_only, "--ref-only")
        reference = replace(reference, only=only)
    return replace(
        problem,
        subtask=subtask,
        reference=reference,
        generator=flags.gen or problem.generator,
        validator=flags.validator or problem.validator,
    )


def _names(fmt: Format | None, flag: str) -> Format:
    if fmt is None:
        raise StressError(f"{flag} needs the names of a format", "Add --input FORMAT.")
    return fmt


def _with_judging(problem: Problem, flags: JudgeFlags) -> Problem:
    checker = flags.checker or problem.checker
    if checker and (flags.float_tol is not None or flags.ignore_case or flags.exact):
        remedy = "Drop --float-tol, --ignore-case and --exact, and leave those to the checker."
        raise StressError(f"the checker {checker.name} alone decides what is right", remedy)
    if flags.io and not is_io(flags.io):
        remedy = "Give two different names with no folder, such as --io input.txt output.txt."
        raise StressError(f"--io cannot be {' '.join(flags.io)}", remedy)
    try:
        cflags = shlex.split(flags.cflags or "")
    except ValueError:
        raise StressError("a quote in --cflags is not closed", "Close it.") from None
    return replace(
        problem,
        cflags=(*problem.cflags, *cflags),
        sanitize=flags.sanitize,
        io=flags.io or problem.io,
        samples=problem.samples + (read_samples(flags.samples) if flags.samples else ()),
        exact_time_limit=flags.time_limit,
        exact_memory_limit=flags.memory_limit,
        checker=checker,
        checker_style=flags.checker_style or (None if flags.checker else problem.checker_style),
        float_tol=problem.float_tol if flags.float_tol is None else flags.float_tol,
        ignore_case=flags.ignore_case or problem.ignore_case,
        exact=flags.exact or problem.exact,
    )


def _name(problem: Problem, corpus: Path) -> str:
    """The same flags give the same name, and so the same corpus."""
    digest = hashlib.sha256(dump_problem(problem, corpus / "any").encode(errors="replace"))
    path = problem.reference.path if problem.reference else problem.generator
    if path and not can_name(path, corpus / "any"):
        digest.update(os.fsencode(path))  # the problem.toml leaves it out
    stem = "".join(filter(str.isalnum, path.stem))[:24] if path else ""
    return f"{stem or 'input'}-{digest.hexdigest()[:6]}"


def _solver(problem: Problem, word: str, note: Callable[[str], None]) -> Solver:
    """The user's file, or else the problem's own solver of that name, without its declarations."""
    if not os.path.lexists(word):
        for own in (*problem.solvers, problem.reference):
            if own is not None and word in (own.name, own.path.stem):
                note(f"there is no {word} in this folder, so it is the problem's own {own.name}")
                return Solver(own.name, own.path)
    return Solver(word, Path(word))
