"""Narrowing a format's ranges to a size at which every case can be listed."""

from typing import NamedTuple

from stress.errors import StressError
from stress.inputs.tree import Block
from stress.inputs.tree.intervals import Interval, Ranges


class Cap(NamedTuple):
    """The greatest magnitude or length of the field `name`, or of every field if that is empty."""

    name: str
    most: int

    def __str__(self) -> str:
        return f"{self.name}={self.most}" if self.name else str(self.most)


def capped(root: Block, ranges: Ranges, caps: tuple[Cap, ...]) -> dict[int, Interval]:
    """A field's own cap outranks the general one. A constant stays as it is."""
    narrowed, most = dict(ranges), dict(caps)
    names: dict[str, None] = {}
    for part in root.all_parts:
        for number in part.numbers:
            name = part.name
            names[name] = None
            (low, high), cap = ranges[number.slot], most.get(name, most.get(""))
            if cap is None or low == high:
                continue
            unit = 10**number.places
            narrowed[number.slot] = max(low, -cap * unit), min(high, cap * unit)
            if low > cap * unit or high < -cap * unit:
                least = -(-min(abs(low), abs(high)) // unit)
                own = f"{name}={least}" if name.isidentifier() else least
                raise StressError(
                    f"`{name}` is never as small as {cap:,}", f"Add --max {own}, or more.", "--max"
                )
    for name in most.keys() - names.keys() - {""}:
        known = ", ".join(filter(str.isidentifier, names))
        raise StressError(f"no range is called `{name}`", f"Name one of: {known}.", "--max")
    return narrowed
