"""Which problem the words of a command name."""

import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from stress.errors import StressError
from stress.options import Options, flag_name
from stress.problem import FILE_NAME, Problem, catalogue
from stress.problem.toml import has_only_samples, recipes_in
from stress.target.habits import folder_of, habits, in_words
from stress.text import listed

EXAMPLE = "stress fuzz mine.py --ref brute.py --input 'n:1..100; a[n]:1..1e9'"
_SOURCES_OF_CASES = {"statement", "gen", "samples"}


class Named(NamedTuple):
    problems: list[tuple[str | None, Problem]]  # each with its word, if it has one
    solvers: Sequence[str]
    taken: Options  # what the folder adds to the flags


def read_words(
    command: str, words: Sequence[str], options: Options, note: Callable[[str], None]
) -> Named:
    problems, solvers = _problems(command, words, options, note)
    if not problems and (page := next((w for w in solvers if _is_a_page(w)), None)):
        remedy = f"If it is the statement, write: --statement {shlex.quote(page)}"
        raise StressError(f"{page} is not a solver", remedy)
    word, problem = problems[0] if problems else (None, Problem(""))
    taken: Options = {}
    passed_over: list[tuple[Path, str]] = []
    is_complete = problem.input.format or problem.input.generators or problem.package
    if not is_complete and (folder := problem.folder or folder_of(solvers)):
        taken, passed_over = habits(command, problem, folder, solvers, options)
    if taken:
        note(f"taking {in_words(taken, solvers)}")
    if passed_over and solvers:
        names, flags = (dict.fromkeys(map(str, each)) for each in zip(*passed_over, strict=True))
        remedy = listed([f"{flag_name(name)} FILE" for name in flags], "or")
        note(f"not taking {listed(list(names))}: add {remedy} if meant for {solvers[0]}")
    if not (problems or _SOURCES_OF_CASES & {*taken, *options}):
        raise _no_problem(words)
    nearby = recipes_in(Path(), folder_of(solvers)) if solvers else ()
    problems = [
        (name, each.with_settings(recipes=each.build.recipes or nearby))
        for name, each in problems or [(word, problem)]
    ]
    return Named(problems, solvers, taken)


def _is_a_page(word: str) -> bool:
    is_file = os.path.isfile(word) and Path(word).suffix.lower() in (".html", ".htm", ".md")
    return is_file or word.startswith(("http://", "https://"))


def _problems(
    command: str, words: Sequence[str], options: Options, note: Callable[[str], None]
) -> tuple[list[tuple[str | None, Problem]], Sequence[str]]:
    """The problems, each with its word, and the words that are left. None may be named."""
    first = words[0] if words else None
    is_file = (
        first is not None
        and os.path.isfile(first)
        and Path(first).name not in catalogue.PROBLEM_FILES
    )
    if first is not None and is_file and Path(first).suffix.lower() in (".zip", ".kpp"):
        from stress.target.package.archives import unpacked

        return [(first, unpacked(Path(first)))], words[1:]
    flag = next((f"--{name}" for name in ("input", "statement") if name in options), None)
    if first is not None and not is_file and (problem := catalogue.find_problem(first)):
        if problem.package and "statement" in options:
            raise StressError("a package has its own statement", "Drop --statement.")
        if flag and (problem.input.format or problem.input.generators) and not problem.package:
            remedy = "Drop one of the two. To narrow a problem's inputs, use --where RULE."
            raise StressError(f"both the problem {first} and {flag} give a format", remedy)
        word = first if problem.number is None or not problem.bundled_corpus else problem.number
        return [(str(word), problem)], words[1:]
    if flag and not has_only_samples(Path()):
        return [(None, Problem(""))], words
    if "gen" in options and not Path(FILE_NAME).is_file():
        return [(None, Problem(""))], words
    if first is not None and not is_file and not Path(first).suffix and " " not in first:
        raise catalogue.unknown_problem(first)
    if problem := catalogue.find_problem("."):
        return [(".", problem)], words
    if first is None:
        if command == "gen":
            return [], words
        if options.keys() & {"where", "gen", "validator", "ref", "ref_only"}:
            raise StressError("these flags need a problem", f"Name one, or write: {EXAMPLE}")
        return [(str(problem.number), problem) for problem in catalogue.bundled_problems()], words
    if (number := catalogue.number_in_path(*words)) and (problem := catalogue.find_problem(number)):
        note(f"taking {first} as a solution to {number} ({problem.title}), from its path")
        return [(number, problem)], words
    if not is_file and " " not in first:
        raise StressError(f"there is no file {first}", "Check the name and the current folder.")
    if (folder := folder_of(words)) and (folder / FILE_NAME).is_file():
        note(f"taking {folder / FILE_NAME}, which lies beside {first}")
        return _problems(command, [str(folder / FILE_NAME), *words], options, note)
    return [], words


def _no_problem(words: Sequence[str]) -> StressError:
    return StressError(
        f"which problem does {words[0]} solve?" if words else "which problem?",
        "Give its statement with --statement FILE, or its samples with --samples DIR.\n"
        f"Or name it first (see `stress list`), or describe its input: {EXAMPLE}",
    )
