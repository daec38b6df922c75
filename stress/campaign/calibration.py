"""What a campaign has learnt about its programs, and the one object that may change it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import ge
from typing import NamedTuple

from stress.campaign.notices import Notify, SteppedDown
from stress.campaign.tally import Uncompared
from stress.inputs import Case, Condition
from stress.run import Limits, Program, RunMode

Point = tuple[int, ...]
"""What may make a case costly: each of its lengths, their product, and its largest value."""

_PER_TOKEN = 1e-5  # seconds more that the reference gets for each token
_BRIEF, _LONGEST_BRIEF = 0.4, 2.5  # seconds, where an answer is not worth a long wait
_SURPRISE = 5  # times its usual cost, past which a case's shape has made the reference slow
_SLOW_START = 0.1  # seconds, at which dozens of trial runs would be a long wait
_LEAST_MEMORY = 1024  # MB


def point_of(case: Case) -> Point:
    lengths = case.lengths
    return (*lengths, math.prod(n or 1 for n in lengths), case.magnitude)


def is_at_least(point: Point, other: Point) -> bool:
    return all(map(ge, point, other))


class SizeLimit(NamedTuple):
    """The reference is not asked about a case of this size or more."""

    point: Point
    reason: Uncompared


@dataclass(frozen=True)
class ReferenceLimits:
    """Where the reference may be asked, and how long we wait for it.

    Past a size limit it is never run. A brute force there is not only slow: it may shift past
    32 bits, and answer quickly and wrongly.
    """

    only: Condition | None = None
    sizes: tuple[SizeLimit, ...] = ()
    probed: Point = ()  # how far each coordinate has been grown in search of such a limit
    startup: float = 0  # its CPU seconds on the smallest cases
    patience: float = 1  # the seconds that it gets for a small case
    memory_mb: float = 0

    @property
    def starts_slowly(self) -> bool:
        return self.startup > _SLOW_START

    def refusal(self, case: Case) -> Uncompared | None:
        """Why the reference must not be asked about this case."""
        if self.only is not None and not self.only.holds(case):
            return Uncompared.UNTRUSTED
        if not self.sizes or case.format is None:  # sizes are those of a format's fields
            return None
        point = point_of(case)
        return next((size.reason for size in self.sizes if is_at_least(point, size.point)), None)

    def wait(self, tokens: float, patience: float = 1) -> Limits:
        """The reference is not being judged, so these limits only say when we give up."""
        seconds = self.patience + 3 * self.startup + _PER_TOKEN * tokens
        return Limits(patience * seconds, max(_LEAST_MEMORY, self.memory_mb))

    def brief_wait(self, tokens: float, least: float = 0) -> Limits:
        """For one case among many. A brute force that is quick on random cases may take for ever
        on a path or on equal items, and the search must not wait for that."""
        full = self.wait(tokens)
        brief = 3 * self.startup + min(_LONGEST_BRIEF, _BRIEF + _SURPRISE * _PER_TOKEN * tokens)
        return replace(full, seconds=min(full.seconds, max(least, brief)))


@dataclass(frozen=True)
class Calibration:
    """It travels with every task."""

    modes: Mapping[Program, RunMode] = field(default_factory=dict)  # one that is missing runs fresh
    reference: ReferenceLimits = ReferenceLimits()
    sanitized: bool = False  # the reference has undefined behaviour, so its checked build answers
    retired: frozenset[str] = frozenset()  # solvers that have a finding, and so no vote
    slow: frozenset[str] = frozenset()  # solvers that are known to exceed their time limit

    @property
    def distrust(self) -> tuple[bool, tuple[SizeLimit, ...]]:
        """It changes whenever the reference is found to be unsound on some more cases."""
        return self.sanitized, self.reference.sizes

    def mode(self, program: Program) -> RunMode:
        return self.modes.get(program, RunMode.FRESH)


class Calibrator:
    """Lives in the coordinator. `current` is replaced here, and nowhere else."""

    def __init__(self, hosted: Iterable[Program], notify: Notify) -> None:
        self.current = Calibration({program: program.modes[0] for program in hosted})
        self.stepped_down: list[Program] = []  # once for each step
        self._notify = notify
        self._spared: Mapping[Program, RunMode] = {}

    def spare_hosts(self) -> None:
        """For so few cases that each would run fresh in any case."""
        self._spared, self.current = self.current.modes, replace(self.current, modes={})

    @contextmanager
    def with_hosts(self) -> Iterator[None]:
        """Use the hosts that were spared, for runs that decide no verdict."""
        spared = self._spared
        self.current = replace(self.current, modes={**self.current.modes, **spared})
        try:
            yield
        finally:
            self.current = replace(self.current, modes={}) if spared else self.current

    def add(self, build: Program, like: Program) -> None:
        """Another build of a program. It runs in a host only if that one does."""
        if self.current.mode(like) is not RunMode.FRESH:
            self.current = replace(
                self.current, modes={**self.current.modes, build: build.modes[0]}
            )

    def step_down(self, program: Program) -> bool:
        """Give a slower mode to a program whose fresh run differed. False if there is none."""
        mode = self.current.mode(program)
        if mode is RunMode.FRESH:
            return False
        self.slow_down({program: program.modes[program.modes.index(mode) + 1]})
        if program not in self.stepped_down:
            self._notify(SteppedDown(program.name, mode))
        self.stepped_down.append(program)
        return True

    def slow_down(self, modes: Mapping[Program, RunMode]) -> None:
        """Adopt those of the modes that suit their program, and are slower than it has now."""
        slower = {
            program: mode
            for program, mode in modes.items()
            if mode in program.modes[program.modes.index(self.current.mode(program)) :]
        }
        if slower:
            self.current = replace(self.current, modes={**self.current.modes, **slower})

    def limit_reference(self, limits: ReferenceLimits) -> None:
        self.current = replace(self.current, reference=limits)

    def sanitize_reference(self) -> None:
        self.current = replace(self.current, sanitized=True)

    def retire(self, solvers: Iterable[str]) -> None:
        self.current = replace(self.current, retired=self.current.retired.union(solvers))

    def reinstate(self, solver: str) -> None:
        self.current = replace(self.current, retired=self.current.retired - {solver})

    def mark_slow(self, solver: str) -> None:
        self.current = replace(self.current, slow=self.current.slow | {solver})
