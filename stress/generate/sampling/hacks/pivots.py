"""Orders in which a quicksort's pivot is always among the largest items that are left.

Sorted and equal items, which defeat a first or a last pivot, are among the ordinary shapes.
"""

from collections import deque
from functools import partial

from stress.generate.sampling.dice import Dice
from stress.generate.sampling.fills import Order


def _against(dice: Dice, column: list[int], three: bool, swaps: bool, upper: bool) -> list[int]:
    """Follows the sort, and gives the largest values left to the places that it will look at.

    `three`: the pivot is the median of the first, middle and last items, not just the middle one.
    `swaps`: a partition moves the last item to the pivot's place, rather than keep the order.
    `upper`: of two middle items, it takes the second.
    """
    values, ordered = sorted(column), column.copy()
    front: list[int] = []  # the places that are still to be sorted, up to the middle one
    back = deque(range(len(column)))  # and those after it
    while values:
        middle = (len(values) - 1 + upper) // 2
        while len(front) <= middle:
            front.append(back.popleft())
        while len(front) > middle + 1:
            back.appendleft(front.pop())
        if three and back:
            ordered[back.pop()] = values.pop()
        ordered[front.pop()] = values.pop()
        if swaps and back:
            front.append(back.pop())
    return ordered


ORDERS: tuple[Order, ...] = tuple(
    partial(_against, three=three, swaps=swaps, upper=upper)
    for upper in (False, True)
    for three, swaps in ((False, True), (True, True), (True, False), (False, False))
)
