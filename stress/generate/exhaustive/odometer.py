"""Choosers that number the options of each choice, simplest first."""

from collections.abc import Sequence
from itertools import repeat

from stress.generate.repair.allowed import FREE
from stress.generate.walk.chooser import Chooser, Labelled, Quotas
from stress.generate.walk.scalars import no_value, spelt
from stress.inputs.tree import Letters, Number
from stress.inputs.tree.numerals import simplicity


def nth_simplest(low: int, high: int, step: int, position: int) -> int:
    """Of `low`, `low + step`, … `high`, in the order 0, 1, -1, 2, -2, …"""
    if low >= 0:
        return low + position * step
    if high <= 0:
        return high - position * step
    odd = low % step  # then there is no zero
    pairs = (min(high, -low) + odd) // step
    position += odd
    if position <= 2 * pairs:
        magnitude = (position + 1) // 2 * step - odd
        return magnitude if position % 2 else -magnitude
    magnitude = (position - pairs) * step - odd
    return magnitude if high > -low else -magnitude


class Numbering(Chooser):
    """Turns every choice into one question: which of so many options, by position?"""

    def number(self, field: Number, low: int, high: int) -> int:
        return nth_simplest(low, high, field.step, self.pick((high - low) // field.step + 1))

    def unused(self, field: Number, low: int, high: int, used: set[int]) -> int:
        step = field.step
        taken = sorted(simplicity(value) for value in used if low <= value <= high)
        options = (high - low) // step + 1 - len(taken)
        if options < 1:
            raise no_value(field)
        position = self.pick(options)
        for rank in taken:
            position += rank <= simplicity(nth_simplest(low, high, step, position))
        return nth_simplest(low, high, step, position)

    def label(self, node: Labelled, choices: int) -> int:
        return self.pick(choices)

    def letters(self, field: Letters, length: int, quotas: Quotas) -> str:
        return spelt(self, field, length, quotas, [], repeat(FREE))


class Odometer(Numbering):
    """Makes the choices of `digits`, then first ones. Walking and turning visits every case once.

    A refused walk ends at its last choice, so a turn skips all that begins as it did.
    """

    lists = True

    def __init__(self, digits: Sequence[int] = ()) -> None:
        self.digits = list(digits)
        self.radices: list[int] = []

    def pick(self, options: int) -> int:
        depth = len(self.radices)
        self.radices.append(options)
        if depth == len(self.digits):
            self.digits.append(0)
        return self.digits[depth]

    def turn(self) -> bool:
        """Get ready for the next walk. False if there is none."""
        digits, radices = self.digits, self.radices
        del digits[len(radices) :]
        while digits and digits[-1] + 1 >= radices.pop():
            digits.pop()
        radices.clear()
        if digits:
            digits[-1] += 1
        return bool(digits)
