"""The bundled problems, and finding a problem by what the user calls it."""

import difflib
import re
import tomllib
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.problem.model import Problem
from stress.problem.packages import load_package
from stress.problem.toml import FILE_NAME, load_problem

PROBLEM_FILES = (FILE_NAME, "problem.yaml", "problem.xml", "metadata.yaml")

# A wheel carries solvers/ and corpora/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def bundled_problems() -> list[Problem]:
    return [_load_bundled(folder) for folder in _bundled_folders()]


def _bundled_folders() -> list[Path]:
    return sorted(path.parent for path in (_ROOT / "solvers").glob(f"*/{FILE_NAME}"))


def _load_bundled(folder: Path) -> Problem:
    return replace(load_problem(folder), bundled_corpus=_ROOT / "corpora" / folder.name)


def _bundled_by_word() -> dict[str, Path]:
    """Each bundled folder under its name and its judge number."""
    words = {}
    for folder in _bundled_folders():
        number = tomllib.loads((folder / FILE_NAME).read_text("utf-8"))["number"]
        words[folder.name] = words[str(number)] = folder
    return words


def find_problem(word: str) -> Problem | None:
    """The problem or package in the folder `word`, or else a bundled one by name or number."""
    path = Path(word)
    folder = path.parent if path.name in PROBLEM_FILES else path
    if (folder / FILE_NAME).is_file():
        return load_problem(folder)
    if package := load_package(folder):
        return package
    bundled = _bundled_by_word().get(word)
    return _load_bundled(bundled) if bundled else None


def number_in_path(*paths: str) -> str | None:
    """The bundled judge number in the paths, if they hold exactly one."""
    numbers = {run.lstrip("0") for path in paths for run in re.findall(r"[0-9]+", path)}
    numbers &= _bundled_by_word().keys()
    return numbers.pop() if len(numbers) == 1 else None


def unknown_problem(word: str) -> StressError:
    if Path(word).is_dir():
        return StressError(
            f"{word} has no {FILE_NAME}, and is no package of Kattis, Polygon or testcase.ac",
            f"Write one with: stress init {word}",
        )
    near = difflib.get_close_matches(word, _bundled_by_word(), n=1, cutoff=0.5)
    guess = f"Did you mean {near[0]}? " if near else ""
    return StressError(
        f"there is no problem or file called {word}",
        f"{guess}`stress list` shows the bundled problems; for any other, describe its input with "
        "--input, such as --input 'n:1..100; a[n]:1..1e9'.",
    )
