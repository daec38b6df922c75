"""How a campaign is to be run."""

import os
from dataclasses import dataclass, field
from pathlib import Path


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class SearchOptions:
    seed: int = 0
    time: float | None = None  # None: no bound
    cases: int | None = None
    shrink_time: float = 10
    jobs: int = field(default_factory=usable_cores)
    keep_going: bool = False
    fresh: bool = False
    corpus: Path = Path("corpora")
    cluster: str | None = None  # the address of a Dask scheduler
