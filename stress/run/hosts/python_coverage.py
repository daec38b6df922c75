"""Imported by an instrumented Python program. It writes the record of stress/run/coverage.py.

A host keeps this module between cases, so `start` clears what the last case left.
"""

from __future__ import annotations

import atexit
import operator
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

_PAIRS_PER_ORDER, _MOST_PAIRS = 2, 64
_ORDERED = frozenset((int, str, float))  # comparing these runs none of the program's code
_INT64 = range(-(2**63), 2**63)

_unwritten: list[bool] = []  # not empty from a case's start until its record is written
counts: list[int] = []  # for each block, how often it ran
_orders: list[int] = []  # for each comparison, how often =, < and > held
_operands: list[tuple[int, Any, Any]] = []  # a rank, then the two; low ranks are kept first


def start(blocks: int, comparisons: int) -> None:
    if not _unwritten:  # a program may import itself
        _unwritten.append(True)
        counts[:] = [0] * blocks
        _orders[:] = [0] * (3 * comparisons)
        _operands.clear()
        atexit.register(_write_record)  # the first to be registered is the last to run


def hit(block: int) -> None:
    counts[block] += 1


def _observed(test: Callable[[Any, Any], Any], rank: int) -> Callable[[int, Any, Any], Any]:
    def compare(slot: int, left: Any, right: Any) -> Any:
        kind = type(left)
        if kind is type(right) and kind in _ORDERED:
            if left == right:
                _orders[slot] = 1
            else:
                slot += 1 if left < right else 2
                if _orders[slot] < _PAIRS_PER_ORDER:
                    _operands.append((rank + _orders[slot], left, right))
                    _orders[slot] += 1
        return test(left, right)

    return compare


# Named after their nodes in the syntax tree.
Eq, NotEq = (_observed(test, 0) for test in (operator.eq, operator.ne))
Lt, LtE, Gt, GtE = (
    _observed(test, _PAIRS_PER_ORDER)
    for test in (operator.lt, operator.le, operator.gt, operator.ge)
)


def _write_record() -> None:
    if not _unwritten:
        return
    _unwritten.clear()
    points = [block for block, count in enumerate(counts) if count]
    features = [
        block << 6 | (count if count < 4 else count.bit_length() + 1)
        for block, count in enumerate(counts)
        if count
    ]
    first = len(counts)
    features += [(first + slot // 3) << 6 | slot % 3 for slot, seen in enumerate(_orders) if seen]
    pairs: dict[tuple[int, int], None] = {}
    for _, left, right in sorted(_operands, key=operator.itemgetter(0)):
        if type(left) is str and len(left) == len(right) == 1:
            pairs[ord(left), ord(right)] = None
        elif type(left) is int and left in _INT64 and right in _INT64:
            pairs[left, right] = None
    operands = [value for pair in list(pairs)[:_MOST_PAIRS] for value in pair]
    layout = f"=8s{3 + len(features) + len(points)}I{len(operands)}q"
    head = b"\0covered", len(features), len(points), len(operands) // 2
    try:
        os.write(2, struct.pack(layout, *head, *features, *points, *operands))
    except OSError:  # the program closed stderr
        pass


def _exit(status: int, leave: Callable[[int], NoReturn] = os._exit) -> NoReturn:
    """`os._exit` runs no exit functions."""
    _write_record()
    leave(status)


os._exit = _exit
