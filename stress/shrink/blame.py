"""Finding the test or query that fails, from the place where the output first goes wrong.

Halving takes a dozen runs or more to find one test among 500. A program that spends a second on
each run does not have them.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from math import isqrt
from typing import Any

from stress.edit.axes import Axis, at
from stress.inputs.tree import Repeat, Values
from stress.shrink.shrinker import CaseShrinker, Mismatch

_AXES = 6
_GUESSES = 6  # candidates for one mismatch: it may say nothing about the input at all


def keep_the_culprit(shrinker: CaseShrinker) -> None:
    """Keep the item whose answer is the first wrong one, and as little before it as will do."""
    while mismatch := shrinker.hints.mismatch():
        values = shrinker.best.values
        axes = [axis for axis in islice(shrinker.axes(), _AXES) if _spans_output(values, axis)]
        drafts = (
            axis.keeping(values, kept)
            for axis, kept in _guesses(values, axes, mismatch)
            if len(kept) < axis.size(values)
        )
        if not shrinker.tries(islice(drafts, _GUESSES)):
            return


def _spans_output(values: Values, axis: Axis) -> bool:
    """Whether the whole output may be the answers to its items. Not so inside one test of many."""
    alone = axis.item is None and (not axis.path or len(values[axis.path[0]]) == 1)
    return alone and axis.size(values) > 1 and not axis.graphs


def _guesses(
    values: Values, axes: list[Axis], mismatch: Mismatch
) -> Iterator[tuple[Axis, Sequence[int]]]:
    """The items to keep. If the answers divide evenly among some items, the culprit is known."""
    axes = sorted(axes, key=lambda axis: (len(axis.path), _rows(values, axis) is None))
    culprits = (
        (axis, printing, item)
        for share in mismatch
        for axis in axes
        for printing in _printing_items(values, axis)
        if (item := share.item_among(len(printing))) is not None
    )
    for axis, printing, item in islice(culprits, 1):
        for kept in _around(printing[item], set(printing)):
            yield axis, kept
    for axis in axes:
        if (rows := _rows(values, axis)) and mismatch.tokens.total:
            for kept in _near(rows[1], mismatch):
                yield axis, kept
            return


def _rows(values: Values, axis: Axis) -> tuple[Repeat, Sequence[Any]] | None:
    """The last repetition that the axis counts."""
    parts = zip(axis.block.parts, at(values, axis.path), strict=True)
    for part, rows in reversed(list(parts)):
        if isinstance(part, Repeat) and axis.slot in part.length.slots:
            return (part, rows) if len(rows) == axis.size(values) else None
    return None


def _printing_items(values: Values, axis: Axis) -> Iterator[Sequence[int]]:
    """The items that may have an answer each: all, those of one kind, or all but those."""
    yield range(axis.size(values))
    if (rows := _rows(values, axis)) and rows[0].either:
        kinds = [kind for kind, _ in rows[1]]
        present = sorted(set(kinds), reverse=True)  # updates are usually listed before questions
        for chosen in present if len(present) > 1 else ():
            yield [index for index, kind in enumerate(kinds) if kind == chosen]
        for chosen in present if len(present) > 2 else ():
            yield [index for index, kind in enumerate(kinds) if kind != chosen]


def _around(culprit: int, printing: set[int]) -> Iterator[Sequence[int]]:
    """The culprit alone, after the item before it, after the updates, and after everything."""
    yield [culprit]
    updates = [index for index in range(culprit) if index not in printing]
    yield [*updates, culprit] if updates else range(max(0, culprit - 1), culprit + 1)
    yield range(culprit + 1)


def _near(rows: Sequence[Any], mismatch: Mismatch) -> Iterator[Sequence[int]]:
    """The rows around the same fraction of the input as the mismatch is of the output.

    Answers of unequal length put that guess off by about the square root of the number of rows.
    The next guess starts from fewer rows, and is closer.
    """
    ends = list(accumulate(map(_length, rows)))
    (lines, all_lines), (tokens, all_tokens) = mismatch
    by_count = min(lines * len(rows) // max(1, all_lines), len(rows) - 1)
    by_length = min(bisect_right(ends, tokens * ends[-1] // all_tokens), len(rows) - 1)
    margin = isqrt(len(rows)) if len(rows) > 8 else 0
    for guess in (by_count, by_length):
        yield range(max(0, guess - margin), min(len(rows), guess + margin + 1))
    yield range(min(len(rows), max(by_count, by_length) + margin + 1))


def _length(value: Any) -> int:
    if isinstance(value, tuple):
        return sum(map(_length, value))
    return len(value) if isinstance(value, str) else 1
