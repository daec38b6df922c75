"""What an entry in the table of languages holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from stress.run.languages.toolchain import Toolchain
from stress.run.outcome import Crash, Outcome
from stress.run.program import BuildSettings, Program, Snapshot


@dataclass(frozen=True)
class Source:
    """A user's file. `name` is as typed, and `path` is where it lies in its `origin`."""

    name: str
    path: Path
    content: bytes
    digest: str
    origin: Snapshot

    @property
    def own_path(self) -> Path:
        return self.origin.original(self.path)


@dataclass(frozen=True)
class Allowance:
    """What a judge grants to a language: each limit is multiplied, then added to."""

    time_factor: float = 1
    seconds: float = 0
    memory_factor: float = 1
    memory_mb: float = 0


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    build: Callable[[Source, BuildSettings], Program]
    read_crash: Callable[[Program, Outcome], Crash | None] | None = None
    allowances: Mapping[str, Allowance] = field(default_factory=dict)  # by judge
    toolchain: Toolchain | None = None
    thread_death: bytes = b""  # a pattern: how stderr begins to report a crash that is survived
