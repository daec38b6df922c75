"""Drawing the rows of a repetition or the edges of a graph."""

from collections.abc import Callable, Sequence
from itertools import compress
from operator import itemgetter
from typing import Any

from stress.generate.repair import remedies_of
from stress.generate.walk.chooser import BulkChooser, Chooser, Edges, Step
from stress.generate.walk.scalars import length_of, length_step, range_of
from stress.generate.walk.tables import TableDrawer
from stress.generate.walk.windows import SumDivider
from stress.inputs import Format
from stress.inputs.analysis.extent import LEAST, extent
from stress.inputs.analysis.facts import block_share
from stress.inputs.tree import REFUSALS, Array, Block, Graph, Misfit, Number, Repeat, Values
from stress.inputs.tree.expressions import Env
from stress.inputs.tree.intervals import Bounds
from stress.inputs.tree.patterns import Matrix, Ordered
from stress.inputs.tree.rules import Addend, Count, restore_tallies, save_tallies
from stress.inputs.values.empty_rows import admit_rows

BlockSteps = Callable[[Block, int], Step]
"""The step for a block, of which so many first parts are in the environment already."""


class RepeatStep:
    def __init__(self, fmt: Format, repeat: Repeat, block: Block, steps: BlockSteps) -> None:
        self._format, self._repeat = fmt, repeat
        self._length = length_step(fmt, repeat, block)
        self._bodies = [steps(body, 0) for body in repeat.bodies]
        self._edge = steps(repeat.bodies[0], 2) if repeat.graph else None
        self._rules = [rule for body in repeat.bodies for rule in body.all_rules]
        addends = [r for r in self._rules if isinstance(r, Addend) and r.slot in repeat.tallies]
        self._divider = SumDivider(fmt, repeat, block, addends)
        self._tables = None
        is_matrix = any(isinstance(r, Matrix) and r.rows == repeat.slot for r in block.own_rules)
        if all(body.flat for body in repeat.bodies) and not is_matrix:
            self._tables = [_table(fmt, body, 2 if repeat.graph else 0) for body in repeat.bodies]
        self._grid = None if self._rules or repeat.either else _grid_row(fmt, repeat)
        self._counts = [  # for each total of a `count`, what each alternative can add to it
            (total, [block_share(body, total, fmt.ranges) for body in repeat.bodies])
            for total in {addend.slot for addend in addends if isinstance(addend, Count)}
        ]
        orders = (r for r in block.own_rules if isinstance(r, Ordered) and r.rows == repeat.slot)
        self._ordered = [rule.index for rule in orders]
        self._ends = _narrowed_ends(fmt, repeat)
        self._may_be_empty = any(not extent(b, fmt.ranges, LEAST).tokens for b in repeat.bodies)

    def __call__(self, env: Env, chooser: Chooser) -> tuple[Values, ...]:
        repeat, graph = self._repeat, self._repeat.graph
        count = self._length(env, chooser)
        if count and self._may_be_empty:
            chooser.spend(admit_rows(repeat, count, env))
        edges = chooser.edges(graph, graph.nodes.run(env), count) if graph else None
        if graph and edges and self._ends:
            edges = self._oriented(graph, env, edges)
        rows = None
        if count and isinstance(chooser, BulkChooser):
            rows = self._at_once(env, chooser, count, edges)
        if rows is None:
            rows = self._one_by_one(env, chooser, count, edges)
        if graph and edges is None:
            repeat.check_graph(rows, env)
        if self._ordered and not chooser.lists:
            rows = sorted(rows, key=itemgetter(*self._ordered))
        result = env[repeat.slot] = tuple(rows)
        return result

    def _oriented(self, graph: Graph, env: Env, edges: Edges) -> Edges:
        """Turns the edges whose ends break their bounds, on which later fields' bounds rely."""
        if all(fits := self._fitting(env, edges)):
            return edges
        rows = list(zip(*edges, fits, strict=True))
        edges = [u if fit else v for u, v, fit in rows], [v if fit else u for u, v, fit in rows]
        if (graph.directed and graph.fault(env, *edges)) or not all(self._fitting(env, edges)):
            raise Misfit(f"the ends of the edges of `{self._repeat.span.text}` break a rule")
        return edges

    def _fitting(self, env: Env, edges: Edges) -> list[bool]:
        columns, count = dict(zip(self._ends, edges, strict=True)), len(edges[0])
        fits = [True] * count
        for end, column in columns.items():
            lows, highs = self._format.bounds[end].over(env, columns, count)
            rows = zip(fits, lows, column, highs, strict=True)
            fits = [fit and low <= node <= high for fit, low, node, high in rows]
        return fits

    def _at_once(
        self, env: Env, chooser: BulkChooser, count: int, edges: Edges | None
    ) -> Sequence[Values] | None:
        array = self._grid
        if array and isinstance(array.item, Number) and (width := length_of(array, env)):
            low, high = range_of(array.item, self._format.bounds[array.item.slot], env)
            cells = tuple(chooser.grid(array.item, low, high, count, width))
            return [(cells[start : start + width],) for start in range(0, len(cells), width)]
        if self._tables is None:
            return None
        saved = save_tallies(env, self._repeat.tallies)
        try:
            rows = self._table_rows(self._tables, env, chooser, count, edges)
            if self._rules:
                self._repeat.check_rows(rows, env)
                self._divider.check(env)
        except REFUSALS:
            restore_tallies(env, saved)
            return None
        return rows

    def _table_rows(
        self,
        tables: list[TableDrawer],
        env: Env,
        chooser: BulkChooser,
        count: int,
        edges: Edges | None,
    ) -> list[Values]:
        positions = self._repeat.position_column(env, count)
        if not self._repeat.either:
            ends = self._repeat.bodies[0].parts
            given = {end.slot: column for end, column in zip(ends, edges or (), strict=False)}
            columns = tables[0].draw(env, chooser, count, {**given, **positions})
            return list(zip(*given.values(), *columns, strict=True))
        kinds = chooser.labels(self._repeat, len(tables), count)
        groups = {}
        for kind, table in enumerate(tables):
            if own := kinds.count(kind):
                given = {
                    i: list(compress(at, map(kind.__eq__, kinds))) for i, at in positions.items()
                }
                groups[kind] = zip(*table.draw(env, chooser, own, given), strict=True)
        return [(kind, next(groups[kind])) for kind in kinds]

    def _one_by_one(self, env: Env, chooser: Chooser, count: int, edges: Edges | None) -> list[Any]:
        repeat, bodies = self._repeat, self._bodies
        rows: list[Any] = []
        env[repeat.slot] = rows  # a row of a matrix mirrors those before it
        with self._divider.rows(env, chooser, count) as indices:
            for index in indices:
                if repeat.position:
                    repeat.enter_position(env, index)
                if repeat.either:
                    kind = self._alternative(env, chooser)
                    rows.append((kind, bodies[kind](env, chooser)))
                elif edges and self._edge:
                    for end, column in zip(repeat.bodies[0].parts, edges, strict=False):
                        env[end.slot] = column[index]
                    rows.append(self._edge(env, chooser))
                else:
                    rows.append(bodies[0](env, chooser))
                    if repeat.graph:  # give up early on edges that cannot become the graph
                        repeat.check_graph(rows, env, count - len(rows))
        return rows

    def _alternative(self, env: Env, chooser: Chooser) -> int:
        """A random one keeps each `count` in its window. A listing tries all, in their order."""
        kinds: Sequence[int] = range(len(self._bodies))
        for total, shares in () if chooser.lists else self._counts:
            least, most = env[total + 1] - env[total], env[total + 2] - env[total]
            kinds = [k for k in kinds if shares[k][0] <= most and least <= shares[k][1]] or kinds
        return kinds[chooser.label(self._repeat, len(kinds))]


def _narrowed_ends(fmt: Format, repeat: Repeat) -> list[int]:
    """The slots of an edge's two ends, if a rule or a bound asks something of them."""
    ends = [n for end in repeat.bodies[0].parts[:2] for n in end.numbers] if repeat.graph else []
    free = all(fmt.bounds[end.slot] == Bounds(end.low, end.high) for end in ends)
    return [] if free else [end.slot for end in ends]


def _table(fmt: Format, body: Block, given: int) -> TableDrawer:
    rules = [rule for rule in body.own_rules if not rule.arrays]
    return TableDrawer(fmt, body, body.scalars[given:], rules)


def _grid_row(fmt: Format, repeat: Repeat) -> Array | None:
    """The body's one part, if that is an array whose items may come in any order and repeat."""
    array, *others = repeat.bodies[0].parts
    if others or not isinstance(array, Array) or array.distinct or array.sorted:
        return None
    used = array.length.slots.union(*(fmt.bounds[n.slot].slots for n in array.numbers))
    uniform = used.isdisjoint(fmt.positions) and array.slot not in remedies_of(fmt).repairs
    return array if uniform else None
