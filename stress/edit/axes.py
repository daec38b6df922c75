"""An axis is one count in a case, together with everything that it counts.

Items are deleted or reordered along it at the same indices in every part that shares the count:
a grid's rows or its columns, the parallel arrays of one test, the nodes of a graph.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from stress.edit.columns import rewritten
from stress.inputs import Format
from stress.inputs.tree import Array, Block, Graph, Number, Part, Repeat, Values

Path = tuple[int, ...]
Pick = Callable[[Any], Any]
Rename = Callable[[Sequence[int], int], list[int]]
"""The new indices for a column of old ones, all counted from the given first."""


@dataclass(frozen=True)
class Axis:
    format: Format
    block: Block
    path: Path  # to the values of `block`
    position: int  # of the count, or of the part whose free length it is
    slot: int
    item: int | None = None  # which string, in an array of strings of free length

    def size(self, values: Values) -> int:
        value = at(values, self.path)[self.position]
        value = value if self.item is None else value[self.item]
        return value if isinstance(value, int) else len(value)

    def bounds(self, node: Part) -> bool:
        if not isinstance(node, Number):
            return False
        return self.slot in node.high.slots or not node.high.slots.isdisjoint(self._positions)

    @cached_property
    def _positions(self) -> dict[int, Number]:
        """Those that go up to this count, such as the i of `p[i in 2..n]`."""
        return {i: p for i, p in self.format.positions.items() if p.high.slots == {self.slot}}

    def first_index(self, node: Part, size: int) -> int:
        """The number by which a field that this count bounds names the first item."""
        for index in node.high.slots & self._positions.keys() if isinstance(node, Number) else ():
            env = [size] * (self.slot + 1)
            return int(self._positions[index].high.run(env)) - size + 1
        return min(1, max(0, self.format.ranges[node.slot][0]))

    @cached_property
    def graphs(self) -> dict[int, Graph]:
        """By their position in the block, the graphs whose nodes this axis counts."""
        graphs = {i: _graph_of(part) for i, part in enumerate(self.block.parts)}
        return {i: graph for i, graph in graphs.items() if graph and self.slot in graph.nodes.slots}

    def without(self, values: Values, start: int, stop: int, shift: bool) -> Values:
        """Delete the items `start..stop-1`. With `shift`, indices follow the items they name."""
        size, gone = self.size(values), stop - start

        def pick(items: Any) -> Any:
            # A part may be a little shorter than the count, as a list of parents is, or a multiple.
            if abs(len(items) - size) <= 2:
                first = max(0, start - max(0, size - len(items)))
                return items[:first] + items[first + gone :]
            return items[: start * len(items) // size] + items[stop * len(items) // size :]

        def rename(column: Sequence[int], first: int) -> list[int]:
            low, high = start + first, stop + first
            return [x if x < low else low if x < high else x - gone for x in column]

        return self._rearranged(values, size - gone, pick, rename if shift else None)

    def reordered(self, values: Values, order: Sequence[int], shift: bool) -> Values:
        """Put the item `order[i]` at index i."""
        places = {old: new for new, old in enumerate(order)}

        def pick(items: Any) -> Any:
            if len(items) != len(order):
                return items
            picked = tuple(map(items.__getitem__, order))
            return "".join(picked) if isinstance(items, str) else picked

        def rename(column: Sequence[int], first: int) -> list[int]:
            return [places.get(x - first, x - first) + first for x in column]

        return self._rearranged(values, len(order), pick, rename if shift else None)

    def keeping(self, values: Values, kept: Sequence[int], places: Sequence[int] = ()) -> Values:
        """Have these items, which may repeat. With `places`, an index i becomes `places[i]`."""
        size = self.size(values)

        def pick(items: Any) -> Any:
            # A part may be a multiple of the count. Or it may lack the first items, as a list of
            # parents does, or have more at its end.
            times, extra = divmod(len(items), size or 1)
            if extra:
                missing = max(0, size - len(items))
                picked = (*(items[max(0, i - missing)] for i in kept[missing:]), *items[size:])
            else:
                picked = tuple(items[times * i + k] for i in kept for k in range(times))
            return "".join(picked) if isinstance(items, str) else picked

        def rename(column: Sequence[int], first: int) -> list[int]:
            end = first + size
            return [places[x - first] + first if first <= x < end else x for x in column]

        return self._rearranged(values, len(kept), pick, rename if places else None)

    def _rearranged(self, values: Values, size: int, pick: Pick, rename: Rename | None) -> Values:
        """Set the count to `size`, `pick` from all that it counts, and `rename` what it bounds."""
        if self.item is not None:
            path = (*self.path, self.position, self.item)
            return put(values, path, pick(at(values, path)))

        def change(node: Part, column: Sequence[Any]) -> Sequence[Any]:
            if rename and self.bounds(node) and node.slot not in self.format.counts:
                return rename(column, self.first_index(node, self.size(values)))
            if (graph := _graph_of(node)) and self.slot in graph.nodes.slots:
                return column  # edges do not line up with the nodes
            if not node.length.slots.isdisjoint(self.format.positions):
                return column  # nor does the row of a triangle, which `fit` cuts to its length
            return list(map(pick, column)) if self.slot in node.length.slots else column

        (own,) = rewritten(self.block, [at(values, self.path)], change)
        if isinstance(own[self.position], int):
            own = put(own, (self.position,), size)
        return put(values, self.path, own)


def _graph_of(part: Part) -> Graph | None:
    return part.graph if isinstance(part, Repeat) else None


def at(values: Any, path: Path) -> Any:
    for step in path:
        values = values[step]
    return values


def put(values: Values, path: Path, value: Any) -> Values:
    if not path:
        return tuple(value)
    step = path[0]
    inner = put(values[step], path[1:], value) if path[1:] else value
    return (*values[:step], inner, *values[step + 1 :])


def axes_of(fmt: Format, values: Values) -> Iterator[Axis]:
    """Outer axes come first, so editing along one leaves those before it in place."""
    return _axes(fmt, fmt.root, values, ())


def _axes(fmt: Format, block: Block, values: Values, path: Path) -> Iterator[Axis]:
    for position, part in enumerate(block.parts):
        if isinstance(part, Number) and part.slot in fmt.counts:
            yield Axis(fmt, block, path, position, part.slot)
        elif part.free:
            yield Axis(fmt, block, path, position, part.free.slot)
    for position, part in enumerate(block.parts):
        if isinstance(part, Array) and part.item.free:
            for item in range(len(values[position])):
                yield Axis(fmt, block, path, position, part.item.free.slot, item)
        elif isinstance(part, Repeat) and any(_has_axes(fmt, body) for body in part.bodies):
            for index, row in enumerate(values[position]):
                if part.either:
                    yield from _axes(fmt, part.bodies[row[0]], row[1], (*path, position, index, 1))
                else:
                    yield from _axes(fmt, part.bodies[0], row, (*path, position, index))


def _has_axes(fmt: Format, block: Block) -> bool:
    return not block.flat or any(part.slot in fmt.counts or part.free for part in block.parts)
