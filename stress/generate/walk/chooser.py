"""The choices that a walk leaves open, and choosing again when a rule refuses them.

A walk goes through a format from its first field to its last, and asks a chooser for each value.
Random cases, exhaustive listing and Hypothesis are the same walk with different choosers.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from stress.inputs.tree import REFUSALS, Graph, Letters, Number, Repeat, Words
from stress.inputs.tree.expressions import Env
from stress.inputs.tree.rules import restore_tallies, save_tallies

Labelled = Words | Letters | Repeat
"""What offers a list to choose from: words, letters or alternatives."""

Quotas = Mapping[tuple[str, ...], tuple[int, int]]
"""For some sets of letters or words, the least and the most times that they may occur in all."""

Edges = tuple[Sequence[int], Sequence[int]]


class Chooser(ABC):
    """Chooses one token at a time. Bounds are never empty, and have the field's parity."""

    refused = 0  # how often what is being drawn has been refused
    lists = False  # whether it goes through all the options, and so needs each offered only once

    @abstractmethod
    def pick(self, options: int) -> int:
        """A position below `options`, for a choice that is no token."""

    @abstractmethod
    def number(self, field: Number, low: int, high: int) -> int: ...

    @abstractmethod
    def unused(self, field: Number, low: int, high: int, used: set[int]) -> int:
        """A number that is not in `used`. Raises Misfit if it finds none."""

    @abstractmethod
    def label(self, node: Labelled, choices: int) -> int:
        """A position below `choices`."""

    @abstractmethod
    def letters(self, field: Letters, length: int, quotas: Quotas) -> str: ...

    def alphabet(self, field: Letters) -> str:
        """The field's letters, in the order in which they are numbered."""
        return field.alphabet

    def edges(self, graph: Graph, nodes: int, count: int) -> Edges | None:
        """The ends of all edges, or None to choose them like any other numbers."""
        return None

    def portion(self, slack: int, rows: int) -> int:
        """How much the next of `rows` rows may take of what a `sum` rule still allows."""
        return slack

    def spend(self, effort: int) -> None:  # noqa: B027
        """Work that involves no choice is about to be done. A chooser with a budget counts it."""

    def retries(self, rows: int = 1) -> bool:
        """Whether to draw again what a rule has refused, which may be many rows at once."""
        return False


class BulkChooser(Chooser):
    """Also chooses a whole column at once, which is faster and lets the column have a shape."""

    @abstractmethod
    def column(self, field: Number, low: int, high: int, count: int) -> list[int]: ...

    @abstractmethod
    def between(self, field: Number, lows: Sequence[int], highs: Sequence[int]) -> list[int]:
        """A column in which each row has its own bounds."""

    @abstractmethod
    def distinct(self, field: Number, low: int, high: int, count: int) -> list[int]: ...

    @abstractmethod
    def grid(self, field: Number, low: int, high: int, rows: int, width: int) -> list[int]:
        """The cells, row after row."""

    @abstractmethod
    def labels(self, node: Labelled, choices: int, count: int) -> list[int]: ...

    @abstractmethod
    def strings(self, field: Letters, lengths: Sequence[int], quotas: Quotas) -> list[str]:
        """The quotas are for all of the strings together."""


Step = Callable[[Env, Chooser], Any]
"""Draws the value of one node, and enters it in the environment."""


def retried(step: Step, tallies: Collection[int], tries: int) -> Step:
    """The step, tried again if refused. What a refused draw added to `tallies` is taken back."""

    def retrying(env: Env, chooser: Chooser) -> Any:
        saved = save_tallies(env, tallies) if tallies else []
        refused, attempt = chooser.refused, 0
        try:
            while True:
                try:
                    return step(env, chooser)
                except REFUSALS:
                    attempt += 1
                    if attempt == tries or not chooser.retries():
                        raise
                    restore_tallies(env, saved)
                    chooser.refused = refused + attempt
        finally:
            chooser.refused = refused

    return retrying
