"""A built program: all that a runner needs to know, in any language."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from stress.encoding import decode_source
from stress.online_judges import OnlineJudge, online_judge
from stress.problem import Dialect, Recipe

_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "PYTHONPATH")


class RunMode(StrEnum):
    """The ways to run a program, fastest first."""

    IN_PROCESS = "in-process"
    FORK = "fork"
    FRESH = "fresh"


@dataclass(frozen=True)
class BuildSettings:
    """`cflags` follow the judge's flags, for C and C++. `cache` holds builds."""

    judge: str | None = None
    cflags: tuple[str, ...] = ()
    sanitize: bool = False
    check: bool = False  # with fewer of the sanitizers, and quicker to build
    recipes: tuple[Recipe, ...] = ()
    cache: Path | None = None
    instrument: bool = False  # Python, C and C++ then record their coverage: see coverage.py
    steer: bool = False  # they let their random draws be steered: see draws.py
    switch: bool = False  # their arguments choose an edit: see mutants/switch.py
    standard: str | None = None  # of C or C++: the only one to try. Empty for the judge's first
    submitted: frozenset[str] = frozenset()  # the names of the solvers and the reference
    dialects: tuple[tuple[Path, Dialect], ...] = ()

    @property
    def online_judge(self) -> OnlineJudge:
        return online_judge(self.judge)

    def dialect(self, source: "SourceFile") -> Dialect:
        path = source.origin.original(source.path)
        return next((own for at, own in self.dialects if path.is_relative_to(at)), Dialect())

    def recipe(self, language: str) -> Recipe:
        """The user's changes to a language; an empty recipe if there are none."""
        return next((r for r in reversed(self.recipes) if r.name == language), Recipe(language))


@dataclass(frozen=True)
class Snapshot:
    """The user's files as they were at a build. The copy of /a/b.py is `root`/a/b.py."""

    root: Path
    folder: Path  # where the user ran the command
    variables: tuple[tuple[str, str], ...]  # the search paths in their environment
    files: tuple[Path, ...] = ()  # by the user's paths, the source first
    is_submitted: bool = False  # it finds no data file beside it, as at a judge

    @classmethod
    def live(cls, is_submitted: bool = False) -> "Snapshot":
        """The user's files themselves, as they are now."""
        variables = ((name, os.environ[name]) for name in _SEARCH_PATHS if name in os.environ)
        return cls(Path("/"), Path.cwd(), tuple(variables), is_submitted=is_submitted)

    def copy_of(self, path: Path) -> Path:
        return self.root / os.path.normpath(path).lstrip("/")

    def contents(self) -> list[bytes]:
        return [self.copy_of(path).read_bytes() for path in self.files]

    def original(self, copy: Path) -> Path:
        return "/" / copy.relative_to(self.root) if copy.is_relative_to(self.root) else copy

    def folders_above(self, copy: Path) -> list[Path]:
        """The copy's folder and its parents, as far as they are in the snapshot."""
        return [folder for folder in copy.parents if folder.is_relative_to(self.root)]

    def with_own_names(self, text: bytes) -> bytes:
        """Turn the copies' paths in a traceback into those of the user's own files."""
        return text.replace(os.fsencode(self.root), b"")


@dataclass(frozen=True)
class SourceFile:
    """What a program is built from. `name` is as typed, and `path` is in the `origin`."""

    name: str
    path: Path
    content: bytes
    origin: Snapshot

    @property
    def text(self) -> str:
        return decode_source(self.content)


class Remark(NamedTuple):
    """About one line of a source."""

    line: int
    text: str


@dataclass(frozen=True)
class Program:
    name: str  # as the user typed it
    source: Path
    language: str
    digest: str  # of the source's content
    command: tuple[str, ...]  # starts a fresh run
    out_of_memory: bytes  # a pattern: what stderr shows when an allocation was refused
    fingerprint: str  # of its source, the local files that it reads, its flags and its tool
    snapshot: Snapshot  # those files
    modes: tuple[RunMode, ...] = (RunMode.FRESH,)  # the run modes that suit it, fastest first
    piped_modes: tuple[RunMode, ...] = (RunMode.FRESH,)  # those that can run it in a dialogue
    piped: bool = False  # it is one side of a dialogue
    host: tuple[str, ...] = ()  # starts a host, once the run mode is appended
    environment: tuple[tuple[str, str | None], ...] = ()  # changes to ours; None removes
    io: tuple[str, str] | None = None  # the files that stand in for stdin and stdout
    arguments: tuple[str, ...] = ()  # they follow those of every call
    files: tuple[tuple[str, bytes], ...] = ()  # that every call finds in its working folder
    is_command: bool = False  # `source` is only the last file that the command names
    sanitized: bool = False  # its time and memory say nothing about the judge's
    plain: "Program | None" = None  # of a sanitized program: the judge's build, for those two
    line_table: Path | None = None  # of an instrumented program: the blocks of each source line
    steered: bool = False  # it reads how to make its random draws on stdin
    # Of a build with `check`: the sites of the objections that do not stop it.
    tolerated: frozenset[str] | None = None
    standard: str = ""  # of C or C++, if it did not compile in the judge's first
    warnings: tuple[Remark, ...] = ()  # of its compiler
    differences: tuple[Remark, ...] = ()  # between this machine and the judge, that it relies on
    hint: str = ""  # a likely cause of any failure, unless `io` is set
    tracer: tuple[str, ...] = ()  # starts a run that says where it crashes
    idle: tuple[str, ...] = ()  # starts its runtime, which does nothing and ends
    stack_mb: int = 1024  # also what each of its threads reserves, unless it names a size
    # For a runtime that collects garbage: the flags that fit its heap to a memory limit in MB.
    heap_flags: Callable[[float], tuple[str, ...]] | None = None

    @property
    def text(self) -> bytes:
        """The source as it was built, whatever has become of the user's file."""
        try:
            return self.snapshot.copy_of(self.source).read_bytes()
        except OSError:  # a command's tool is not copied
            return b""

    def suitable(self, mode: RunMode) -> RunMode:
        """That run mode, or the next slower one that suits it."""
        allowed = list(RunMode)[list(RunMode).index(mode) :]
        return next(mode for mode in allowed if mode in self.modes)

    def in_dialogue(self) -> "Program":
        modes = tuple(mode for mode in self.modes if mode in self.piped_modes)
        return replace(self, piped=True, modes=modes)

    def in_role_of(self, other: "Program") -> "Program":
        """For another build of the same source: it gets its input in the same way."""
        return replace(
            self.in_dialogue() if other.piped else self,
            io=other.io,
            arguments=other.arguments,
            files=other.files,
        )

    def fresh_command(self, memory_mb: float) -> tuple[str, ...]:
        flags = self.heap_flags(memory_mb) if self.heap_flags else ()
        return self.command[0], *flags, *self.command[1:]

    def host_command(self, mode: RunMode, memory_mb: float) -> tuple[str, ...]:
        if not self.heap_flags:
            return *self.host, mode.value
        return self.host[0], *self.heap_flags(memory_mb), *self.host[1:], str(memory_mb), mode.value
