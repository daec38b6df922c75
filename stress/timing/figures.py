"""What was measured, as values. Times are CPU seconds."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from stress.campaign import Finding
from stress.judge import Verdict
from stress.programs import BuiltSolver


class Kind(StrEnum):
    """Why an input was chosen."""

    SMALLEST = "smallest"
    LADDER = "ladder"
    SHAPE = "shape"
    SAVED = "saved"
    SAMPLE = "sample"
    SLOWEST = "slowest"


class Input(NamedTuple):
    number: int  # from 1, in the order in which they were first run
    kind: Kind
    size: int


class Run(NamedTuple):
    cpu: float
    peak_mb: float
    wall: float
    stopped: bool  # at a limit, so the real cost is higher


def median_cpu(runs: Sequence[Run]) -> float:
    return statistics.median(run.cpu for run in runs)


@dataclass(frozen=True)
class Figures:
    """One solver's raw runs, and what follows from them. A case costs the median of its runs."""

    solver: BuiltSolver
    verdict: Verdict
    excused: bool  # the verdict is declared, or is the reference's
    runs: Mapping[Input, Sequence[Run]]
    relative: float | None = None  # to the fastest, if it finished every case
    growth: float | None = None
    slowest_file: Path | None = None

    @property
    def slowest(self) -> Input | None:
        """By each input's quickest run: noise only adds time, so medians pick the unluckiest."""

        def cost(case: Input) -> tuple[bool, float]:
            runs = self.runs[case]
            return any(run.stopped for run in runs), min(run.cpu for run in runs)

        return max(self.runs, key=cost, default=None)

    @property
    def median(self) -> float:
        return statistics.median(list(map(median_cpu, self.runs.values())) or [0])

    @property
    def worst(self) -> float:
        return max(self.median, median_cpu(self.runs[self.slowest])) if self.slowest else 0

    @property
    def spread(self) -> float | None:
        """The standard deviation of the runs on the slowest input."""
        runs = self.runs[self.slowest] if self.slowest else ()
        return statistics.stdev(run.cpu for run in runs) if len(runs) > 1 else None

    @property
    def stopped(self) -> bool:
        return any(run.stopped for runs in self.runs.values() for run in runs)

    @property
    def startup(self) -> float | None:
        """The cost of the smallest input."""
        smallest = (runs for case, runs in self.runs.items() if case.kind is Kind.SMALLEST)
        return next(map(median_cpu, smallest), None)

    @property
    def peak_mb(self) -> float:
        return max((run.peak_mb for runs in self.runs.values() for run in runs), default=0)

    @property
    def time_share(self) -> float:
        return self.worst / self.solver.limits.seconds

    @property
    def memory_share(self) -> float:
        return self.peak_mb / self.solver.limits.memory_mb


@dataclass(frozen=True)
class Timings:
    problem: str
    title: str
    seed: int
    cases: int
    seconds: float
    size_unit: str
    solvers: tuple[Figures, ...]
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]
    interrupted: bool

    @property
    def ok(self) -> bool:
        return not self.findings
