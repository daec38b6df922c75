"""What a campaign has learnt about its programs. A copy travels with every task."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import ge
from typing import NamedTuple

from stress.campaign.tally import Uncompared
from stress.inputs import Case, Condition
from stress.programs import BuiltSolver
from stress.run import Limits, Program, RunMode

Point = tuple[int, ...]
"""What may make a case costly: each of its lengths, their product, and its largest value."""

_PER_TOKEN = 1e-5  # seconds more that the reference gets for each token
_BRIEF, _LONGEST_BRIEF = 0.4, 2.5  # seconds, where an answer is not worth a long wait
_SURPRISE = 5  # times its usual cost, past which a case's shape has made the reference slow
_SLOW_START = 0.1  # seconds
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
    per_token: float = _PER_TOKEN  # its CPU seconds on long random cases

    @property
    def starts_slowly(self) -> bool:
        """Whether every run is so dear that it cannot be tried on dozens of sizes."""
        return self.startup > _SLOW_START

    def refusal(self, case: Case) -> Uncompared | None:
        """Why the reference must not be asked about this case."""
        if self.only is not None and not self.only.holds(case):
            return Uncompared.UNTRUSTED
        point = point_of(case) if self.sizes else ()
        return next((size.reason for size in self.sizes if is_at_least(point, size.point)), None)

    def wait(self, tokens: float, patience: float = 1) -> Limits:
        """The reference is not being judged, so these limits only say when we give up."""
        seconds = self.patience + 3 * self.startup + _PER_TOKEN * tokens
        return Limits(patience * seconds, max(_LEAST_MEMORY, self.memory_mb))

    def brief_wait(self, tokens: float, least: float = 0) -> Limits:
        """For one case among many. A brute force that is quick on random cases may take for ever
        on a path or on equal items, and the search must not wait for that."""
        full = self.wait(tokens)
        brief = 3 * self.startup + min(_LONGEST_BRIEF, _BRIEF + _SURPRISE * self.per_token * tokens)
        return replace(full, seconds=min(full.seconds, max(least, brief)))


@dataclass
class Calibration:
    modes: dict[Program, RunMode] = field(default_factory=dict)  # one that is missing runs fresh
    reference: ReferenceLimits = ReferenceLimits()
    sanitized: bool = False  # the reference has undefined behaviour, so its checked build answers
    voters: tuple[BuiltSolver, ...] = ()  # with no reference, these are compared with each other
    stepped_down: list[Program] = field(default_factory=list)  # once for each step

    @property
    def distrust(self) -> tuple[bool, tuple[SizeLimit, ...]]:
        """It changes whenever the reference is found to be unsound on some more cases."""
        return self.sanitized, self.reference.sizes

    def mode(self, program: Program) -> RunMode:
        return self.modes.get(program, RunMode.FRESH)

    def step_down(self, program: Program, note: Callable[[str], None]) -> bool:
        """Give a slower mode to a program whose fresh run differed. False if there is none."""
        mode = self.mode(program)
        if mode is RunMode.FRESH:
            return False
        self.modes[program] = program.modes[program.modes.index(mode) + 1]
        if program not in self.stepped_down:
            note(
                f"{program.name} behaved differently in a fresh process, so it steps down from "
                f"the {mode} run mode to a slower one"
            )
        self.stepped_down.append(program)
        return True
