"""The order in which a search goes through its cases, and how that is cut into shares."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from stress.campaign.job import Job
from stress.campaign.screen.supply import MOST_REJECTED, Mark
from stress.generate import END, PAGE, LargeTurns, Place, place_after
from stress.inputs import Format

_DEAR = 20_000  # tokens


class Course(Protocol):
    start: ClassVar[Mark]
    gapless: ClassVar[bool]  # nothing counts that lies past a share that was not run

    @property
    def required(self) -> int:
        """How many cases run even if `--cases` asks for fewer."""

    def cut(self, first: Mark, size: int, bound: Mark) -> Mark:
        """The end of a share of about `size` cases."""

    def horizon(self, mark: Mark, cases: float, rejected: int) -> Mark:
        """How far it is worth going for so many more cases, after so many invalid ones."""


class Indices:
    """The known cases, then the generated ones."""

    start: ClassVar[Mark] = 0
    gapless: ClassVar[bool] = False

    def __init__(self, job: Job) -> None:
        self.required = len(job.known)
        self._known, fmt = len(job.known), None if job.lineup.generator else job.problem.inputs
        large = LargeTurns(fmt) if fmt else None
        self._large = large if large and large.exist and large.cost >= _DEAR else None

    def cut(self, first: int, size: int, bound: float) -> int:
        cut = int(min(bound, first + size))
        if cut - first > PAGE:  # a page that two workers share is made twice
            cut -= (cut - self._known) % PAGE
        if self._large:  # it goes alone, or a share that is cut short would waste its making
            turn = self._known + self._large.next(first - self._known)[1]
            cut = min(cut, max(turn, first + 1))
        return cut

    def horizon(self, mark: int, cases: float, rejected: int) -> float:
        return mark if rejected >= MOST_REJECTED else mark + cases


@dataclass(frozen=True)
class Places:
    """Every valid case, in the order of its choices."""

    format: Format
    required: int = 0
    start: ClassVar[Mark] = ()
    gapless: ClassVar[bool] = True

    def cut(self, first: Place, size: int, bound: Place) -> Place:
        return min(bound, place_after(self.format, first, size))

    def horizon(self, mark: Place, cases: float, rejected: int) -> Place:
        return END if cases > 0 else mark
