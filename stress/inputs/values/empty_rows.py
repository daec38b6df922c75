"""Rows that hold no token, such as those of `repeat n: a[m]` where m is 0.

They take time and memory like any others, but little or no text, so the limit on a case's bytes
does not bound them: two numbers can announce 10^18. They have a limit of their own.
"""

from stress.inputs.tree import Block, Misfit, Repeat
from stress.inputs.tree.expressions import Env

MAX_EMPTY_ROWS = 10**6


class TooManyEmptyRows(Misfit):
    """The values may be valid, but no case can hold them."""


def start_env(slots: int) -> Env:
    """An environment with one more slot, the last, which counts the empty rows so far."""
    return [*[None] * slots, 0]


def admit_rows(repeat: Repeat, count: int, env: Env) -> int:
    """Counts the rows against the limit before they are made. Returns how many are empty."""
    total = _empty_rows(repeat, count, env)
    if not total:
        return 0
    if env[-1] + total > MAX_EMPTY_ROWS:
        raise TooManyEmptyRows(f"`{repeat.span.text}` makes over {MAX_EMPTY_ROWS:,} empty rows")
    env[-1] += count  # nested repetitions add their own rows when their turn comes
    return count


def _empty_rows(repeat: Repeat, count: int, env: Env) -> int | None:
    """The rows, with those nested in them. None if the earlier fields do not leave them empty."""
    if repeat.position and repeat.position.slot in repeat.inner_lengths:
        return None
    insides = [_rows_inside(body, env) for body in repeat.bodies]
    return max((count * (1 + rows) for rows in insides if rows is not None), default=None)


def _rows_inside(block: Block, env: Env) -> int | None:
    total = 0
    for part in block.parts:
        if part.free:
            return None
        try:
            length = part.length.run(env)
        except ArithmeticError:
            return None  # making the row says what is wrong
        if length <= 0:
            continue
        rows = _empty_rows(part, length, env) if isinstance(part, Repeat) else None
        if rows is None:
            return None
        total += rows
    return total
