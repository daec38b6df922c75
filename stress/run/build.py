"""Turn the files that a user names into programs."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from stress.errors import StressError
from stress.run.languages import LANGUAGES, language_of
from stress.run.languages.command import command_program
from stress.run.languages.language import Language, Source
from stress.run.languages.python import PYPY, PYTHON
from stress.run.languages.toolchain import MissingToolError
from stress.run.outcome import Limits
from stress.run.program import BuildSettings, Program, Snapshot

_MOST_MB = 256  # a static executable may be large


def build_all(sources: Sequence[tuple[str, Path]], settings: BuildSettings) -> list[Program]:
    """Build each (name, path), side by side. A mistyped path is reported before any build."""
    _check_recipes(settings)
    found = [_command(name, path, settings) or _read(name, path) for name, path in sources]
    return _build_each(found, settings)


def rebuild_all(programs: Sequence[Program], settings: BuildSettings) -> list[Program]:
    """Build from the snapshots, whatever has become of the user's files. No commands."""
    sources = [
        Source(p.name, p.snapshot.copy_of(p.source), p.text, p.digest, p.snapshot) for p in programs
    ]
    built = _build_each(sources, settings)
    return [replace(new, io=old.io) for old, new in zip(programs, built, strict=True)]


def _build_each(found: Sequence[Source | Program], settings: BuildSettings) -> list[Program]:
    languages = {s: language_of(s, settings) for s in found if isinstance(s, Source)}
    # Python is parsed in this thread: neither `ast` nor `warnings` is safe in two at once.
    compiled = {s: language for s, language in languages.items() if language not in (PYTHON, PYPY)}
    with ExitStack() as stack:
        builds = {s: partial(language.build, s, settings) for s, language in languages.items()}
        waits: dict[Source, Callable[[], Program]] = dict(builds)
        if compiled:
            from concurrent.futures import ThreadPoolExecutor

            pool = ThreadPoolExecutor(os.cpu_count())
            # An interrupt does not wait for the compilers: they end when this process does.
            stack.push(
                lambda kind, *_: pool.shutdown(kind is not KeyboardInterrupt, cancel_futures=True)
            )
            waits |= {source: pool.submit(builds[source]).result for source in compiled}
        return [waits[item]() if isinstance(item, Source) else item for item in found]


def missing_tool(language: Language, settings: BuildSettings) -> MissingToolError | None:
    """What keeps a language from working on this machine."""
    try:
        if language.toolchain:
            language.toolchain.find(settings.recipe(language.name).tool)
    except MissingToolError as error:
        return error
    return None


def allowance(program: Program, judge: str | None, limits: Limits) -> Limits:
    """A problem's limits, plus what the judge grants to the program's language."""
    extra = LANGUAGES[program.language].allowances.get(judge or "")
    if extra is None:
        return limits
    return replace(
        limits,
        seconds=limits.seconds * extra.time_factor + extra.seconds,
        memory_mb=limits.memory_mb * extra.memory_factor + extra.memory_mb,
    )


def _check_recipes(settings: BuildSettings) -> None:
    for recipe in settings.recipes:
        if recipe.name not in LANGUAGES and not (recipe.run and recipe.extensions):
            raise StressError(
                f"[languages.{recipe.name}] names no known language, and does not describe one",
                f"Use one of {', '.join(LANGUAGES)}, or give `extensions` and `run`.",
                "problem.toml",
            )


def _command(name: str, path: Path, settings: BuildSettings) -> Program | None:
    return None if os.path.lexists(path) else command_program(name, str(path), settings)


def _read(name: str, path: Path) -> Source:
    try:
        if path.stat().st_size > _MOST_MB << 20:
            raise StressError(f"the file is larger than {_MOST_MB} MB", "Name a program.", name)
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise StressError("there is no such file", _remedy_for_missing(path), name) from None
    except IsADirectoryError:
        raise StressError(
            "this is a folder, not a program", "Name the source file inside it.", name
        ) from None
    except OSError as error:
        raise StressError(
            f"the file cannot be read: {error.strerror}", "Check its path and permissions.", name
        ) from None
    digest = hashlib.sha256(content).hexdigest()
    return Source(name, path.resolve(), content, digest, Snapshot.live())


def _remedy_for_missing(path: Path) -> str:
    from difflib import get_close_matches

    listable = os.access(path.parent, os.R_OK) and path.parent.is_dir()
    neighbours = [entry.name for entry in path.parent.iterdir()] if listable else []
    for nearest in get_close_matches(path.name, neighbours, n=1, cutoff=0.75):
        return f"Did you mean {nearest}?"
    return f"Check the path: it leads to {path.absolute()}."
