"""Turn the files that a user names into programs."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock

from stress.errors import StressError
from stress.run.cache import name_for, remove_unused
from stress.run.languages import LANGUAGES, PYPY, PYTHON, Language, language_of
from stress.run.languages.toolchain import MissingToolError
from stress.run.program import BuildSettings, Program, Snapshot, SourceFile

_MOST_MB = 256  # a static executable may be large

Wanted = tuple[str, Path] | tuple[str, Path, bytes | None]
"""A program's name and path, and perhaps a text in place of its file's."""


def build_all(sources: Sequence[Wanted], settings: BuildSettings) -> list[Program]:
    """Build them in parallel. A mistyped path is reported before any build."""
    _check_recipes(settings)
    programs = _build_each([_find(settings, *wanted) for wanted in sources], settings)
    return [_with_data(each, wanted[1]) for each, wanted in zip(programs, sources, strict=True)]


def _with_data(program: Program, path: Path) -> Program:
    if not os.path.isdir(path):
        return program
    from stress.run.languages.folders import data_files

    files = data_files(path)
    return replace(program, files=files, fingerprint=name_for([program.fingerprint, files]))


def try_builds(
    sources: Sequence[Wanted], settings: BuildSettings
) -> Iterator[Program | StressError]:
    """The same, each as it is ready. One that cannot be built does not stop the others."""
    from concurrent.futures import ThreadPoolExecutor

    def attempt(wanted: Wanted) -> Program | StressError:
        try:
            with python if wanted[1].suffix in ("", *PYTHON.suffixes) else nullcontext():
                return build_all([wanted], settings)[0]
        except StressError as error:
            return error

    python = Lock()  # see `_build_each`
    for language in LANGUAGES.values():
        language.load()
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from pool.map(attempt, sources)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def rebuild_all(programs: Sequence[Program], settings: BuildSettings) -> list[Program]:
    """Build from the snapshots, whatever has become of the user's files. Not for commands."""
    sources = [
        SourceFile(p.name, p.snapshot.copy_of(p.source), p.text, p.snapshot) for p in programs
    ]
    built = _build_each(sources, settings)
    return [new.in_role_of(old) for old, new in zip(programs, built, strict=True)]


def rebuild_with(program: Program, content: bytes, settings: BuildSettings) -> Program:
    """The program with another text in place of its source's."""
    origin, settings = program.snapshot, replace(settings, standard=program.standard)
    source = SourceFile(program.name, origin.copy_of(program.source), content, origin)
    return _build_each([source], settings)[0].in_role_of(program)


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


def _check_recipes(settings: BuildSettings) -> None:
    for recipe in settings.recipes:
        if recipe.name not in LANGUAGES and not (recipe.run and recipe.extensions):
            raise StressError(
                f"[languages.{recipe.name}] names no known language, and does not describe one",
                f"Use one of {', '.join(LANGUAGES)}, or give `extensions` and `run`.",
                "problem.toml",
            )


def _find(
    settings: BuildSettings, name: str, path: Path, text: bytes | None = None
) -> SourceFile | Program:
    """The file at the path. If there is none, the name may be a command, which needs no build."""
    if not os.path.lexists(path):
        from stress.run.languages.executable import command_program

        if command := command_program(name, str(path), settings):
            return command
    origin = Snapshot.live(name in settings.submitted and not os.path.isdir(path))
    try:
        if path.is_dir() or path.suffix == ".ctd":
            from stress.run.languages.folders import main_file

            path = main_file(name, path, settings)
        if path.stat().st_size > _MOST_MB << 20:
            raise StressError(f"the file is larger than {_MOST_MB} MB", "Name a program.", name)
        return SourceFile(name, path.resolve(), text or path.read_bytes(), origin)
    except (FileNotFoundError, NotADirectoryError):
        cause, remedy = "there is no such file", _remedy_for_missing(path)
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


def precompile_now(settings: BuildSettings) -> None:
    """Make the header that the last build would have gained from, for the builds that follow."""
    from stress.run.languages.native.precompiled import make_wanted

    make_wanted(settings, wait=True)


def tidy_cache(settings: BuildSettings) -> None:
    """For when a command has finished: make the next one quicker, and the cache no larger."""
    from stress.run.languages.native.precompiled import make_wanted

    make_wanted(settings)
    remove_unused(settings)
