"""Turn the files that a user names into programs."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from stress.errors import StressError
from stress.run.languages import LANGUAGES, PYPY, PYTHON, Language, language_of
from stress.run.languages.toolchain import MissingToolError
from stress.run.outcome import Limits
from stress.run.program import BuildSettings, Program, Snapshot, SourceFile

_MOST_MB = 256  # a static executable may be large


def build_all(sources: Sequence[tuple[str, Path]], settings: BuildSettings) -> list[Program]:
    """Build each (name, path), in parallel. A mistyped path is reported before any build."""
    _check_recipes(settings)
    return _build_each([_find(name, path, settings) for name, path in sources], settings)


def rebuild_all(programs: Sequence[Program], settings: BuildSettings) -> list[Program]:
    """Build from the snapshots, whatever has become of the user's files. Not for commands."""
    sources = [
        SourceFile(p.name, p.snapshot.copy_of(p.source), p.text, p.snapshot) for p in programs
    ]
    built = _build_each(sources, settings)
    return [new.in_role_of(old) for old, new in zip(programs, built, strict=True)]


def _build_each(found: Sequence[SourceFile | Program], settings: BuildSettings) -> list[Program]:
    languages = {s: language_of(s, settings) for s in found if isinstance(s, SourceFile)}
    # Python is parsed in this thread: neither `ast` nor `warnings` is safe in two at once.
    compiled = [s for s, language in languages.items() if language not in (PYTHON, PYPY)]
    builds: dict[SourceFile, Callable[[], Program]] = {
        # Loaded here too, as two threads that import the same package can deadlock.
        source: partial(language.load().build, language, source, settings)
        for source, language in languages.items()
    }
    with ExitStack() as stack:
        if compiled:
            from concurrent.futures import ThreadPoolExecutor

            pool = ThreadPoolExecutor(os.cpu_count())
            # An interrupt does not wait for the compilers: they end when this process does.
            stack.push(
                lambda kind, *_: pool.shutdown(kind is not KeyboardInterrupt, cancel_futures=True)
            )
            builds |= {source: pool.submit(builds[source]).result for source in compiled}
        return [builds[item]() if isinstance(item, SourceFile) else item for item in found]


def missing_tool(language: Language, settings: BuildSettings) -> MissingToolError | None:
    """What keeps a language from working on this machine."""
    try:
        if language.toolchain.tools:
            language.find_tool(settings)
    except MissingToolError as error:
        return error
    return None


def allowance(program: Program, judge: str | None, limits: Limits) -> Limits:
    """A problem's limits, plus what the judge grants to the program's language."""
    extra = LANGUAGES[program.language].allowances.get(judge or "")
    if extra is None:
        return limits
    seconds = limits.seconds * extra.time_factor + extra.seconds
    memory_mb = limits.memory_mb * extra.memory_factor + extra.memory_mb
    return Limits(seconds, memory_mb, limits.output_mb)


def _check_recipes(settings: BuildSettings) -> None:
    for recipe in settings.recipes:
        if recipe.name not in LANGUAGES and not (recipe.run and recipe.extensions):
            raise StressError(
                f"[languages.{recipe.name}] names no known language, and does not describe one",
                f"Use one of {', '.join(LANGUAGES)}, or give `extensions` and `run`.",
                "problem.toml",
            )


def _find(name: str, path: Path, settings: BuildSettings) -> SourceFile | Program:
    """The file at the path. If there is none, the name may be a command, which needs no build."""
    if not os.path.lexists(path):
        from stress.run.languages.executable import command_program

        if command := command_program(name, str(path), settings):
            return command
    try:
        if path.stat().st_size > _MOST_MB << 20:
            raise StressError(f"the file is larger than {_MOST_MB} MB", "Name a program.", name)
        return SourceFile(name, path.resolve(), path.read_bytes(), Snapshot.live())
    except (FileNotFoundError, NotADirectoryError):
        cause, remedy = "there is no such file", _remedy_for_missing(path)
    except IsADirectoryError:
        cause, remedy = "this is a folder, not a program", "Name the source file inside it."
    except OSError as error:
        cause = f"the file cannot be read: {error.strerror}"
        remedy = "Check its path and permissions."
    raise StressError(cause, remedy, name)


def _remedy_for_missing(path: Path) -> str:
    from difflib import get_close_matches

    listable = os.access(path.parent, os.R_OK) and path.parent.is_dir()
    neighbours = [entry.name for entry in path.parent.iterdir()] if listable else []
    for nearest in get_close_matches(path.name, neighbours, n=1, cutoff=0.75):
        return f"Did you mean {nearest}?"
    return f"Check the path: it leads to {path.absolute()}."
