"""Writing the command that shows a finding again."""

import os
import re
import shlex
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path

from stress.campaign import Finding
from stress.cli.flags import InputFlags, JudgeFlags
from stress.cli.target import Target
from stress.problem import FILE_NAME, can_name
from stress.text import UNSAFE

# A problem given by flags keeps these in the problem.toml of its corpus.
_SAVED = (
    "input",
    "gen",
    "validator",
    "ref",
    "checker",
    "checker_style",
    "float_tol",
    "ignore_case",
    "exact",
)


def replay_command(target: Target, finding: Finding, *more: str) -> str:
    """`stress replay`, with every flag that the verdict needs."""
    folder = target.judging.corpus / target.problem.name
    # Without a format or a generator of its own, the saved problem.toml would not load.
    saved = os.path.exists(folder / FILE_NAME) and "gen" not in _commands(target)
    word = target.word or (str(folder) if saved else None)
    return _command("replay", word, target, finding, more)


def fuzz_command(target: Target, finding: Finding, seed: int) -> str:
    """For a finding that could not be saved: the search that finds it again."""
    return _command("fuzz", target.word, target, finding, ("--seed", str(seed)))


def typable(command: str) -> str:
    """The same command, with what cannot be shown left to printf. All such is in single quotes."""

    def spelt(found: re.Match[str]) -> str:
        octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(found[0]))
        return f"'\"$(printf '{octal}')\"'"

    return UNSAFE.sub(spelt, command)


def _command(
    name: str, word: str | None, target: Target, finding: Finding, more: tuple[str, ...]
) -> str:
    omitted = set(_SAVED) - _commands(target) if word != target.word else ()
    flags = [*_flags(target.inputs, omitted), *_flags(target.judging, omitted)]
    words = [word, *(_solver_word(target, name) for name in finding.answers or [finding.solver])]
    return shlex.join(["stress", name, *(_as_argument(w) for w in words if w), *flags, *more])


def _commands(target: Target) -> set[str]:
    """The flags that a problem.toml cannot keep: a command, or a file with a very odd name."""
    inputs = target.inputs
    given = {"gen": inputs.gen, "validator": inputs.validator, "ref": inputs.ref}
    given["checker"] = target.judging.checker
    folder = target.judging.corpus / target.problem.name
    return {flag for flag, word in given.items() if word and not can_name(Path(word), folder)}


def _solver_word(target: Target, name: str) -> str:
    """A problem's own solver goes by its name, unless a file here would be taken for it."""
    path = next(solver.path for solver in target.solvers if solver.name == name)
    bundled = target.problem.bundled_corpus is not None and not os.path.lexists(name)
    return name if bundled or path == Path(name) else str(path)


def _as_argument(word: str) -> str:
    return f"./{word}" if word.startswith("-") else word


def _flags(group: InputFlags | JudgeFlags, omitted: Collection[str]) -> list[str]:
    words = []
    for field in fields(group):
        flag, value = "--" + field.name.replace("_", "-"), getattr(group, field.name)
        if value == field.default or field.name in omitted:
            continue
        if value is True:
            words.append(flag)
            continue
        if isinstance(value, tuple):
            words += [flag, *value]
            continue
        for item in value if isinstance(value, list) else [value]:
            words += [flag, str(item).removesuffix(".0") if isinstance(item, float) else str(item)]
    return words
