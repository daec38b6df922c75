"""Rules that relate the items of a sequence to each other: neighbours, and a matrix's cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from stress.inputs.tree.expressions import Columns, Env, Expr
from stress.inputs.tree.intervals import Bounds
from stress.inputs.tree.kinds import Misfit, Number, Scalar
from stress.inputs.tree.rules import Rule, enter_row


class Neighbour(NamedTuple):
    """In a rule, `slot` stands for the item at i + `offset` of the array or string `sequence`."""

    slot: int
    sequence: int
    offset: int


@dataclass(frozen=True, eq=False)
class Along(Rule):
    """A rule such as `a[i] != a[i+1]`. It holds at each i at which all its neighbours exist."""

    test: Expr
    position: Number
    neighbours: tuple[Neighbour, ...]

    def positions(self, env: Env) -> range:
        first = 1 - min(neighbour.offset for neighbour in self.neighbours)
        return range(first, 1 + min(len(env[n.sequence]) - n.offset for n in self.neighbours))

    def results(self, env: Env) -> Sequence[bool]:
        """Whether it holds at each of the `positions`."""
        places = self.positions(env)
        columns: dict[int, Sequence[Any]] = {self.position.slot: places}
        for index, sequence, offset in self.neighbours:
            start = places.start + offset - 1
            columns[index] = env[sequence][start : start + len(places)]
        return self.test.over(env, columns, len(places))

    def apply(self, env: Env, columns: Columns, count: int) -> None:
        for row in range(count):
            enter_row(env, columns, row)
            if not all(results := self.results(env)):
                place = self.positions(env)[list(results).index(False)]
                raise Misfit(f"{self.broken()} at {self.position.name} = {place}")


@dataclass(frozen=True, eq=False)
class Ordered(Rule):
    """The part at `index` never falls from one row of the repetition in slot `rows` to the next."""

    rows: int
    index: int
    field: Scalar

    def apply(self, env: Env, columns: Columns, count: int) -> None:
        column = [row[self.index] for row in env[self.rows]]
        if column != sorted(column):
            a, b = next(
                map(self.field.show, pair) for pair in pairwise(column) if pair[0] > pair[1]
            )
            raise Misfit(f"`{self.field.name}` falls from {a} to {b}")


@dataclass(frozen=True, eq=False)
class Matrix(Rule):
    """The square that the part at `index` forms over the rows of the repetition in slot `rows`.

    The field `cell` also takes the value of the diagonal. So what the other cells may be is kept
    here: numbers within `bounds`, or else the `letters`.
    """

    rows: int
    index: int
    line: int  # the slot of that part
    cell: Scalar
    symmetric: bool
    diagonal: Expr | None
    bounds: Bounds | None
    letters: str

    def apply(self, env: Env, columns: Columns, count: int) -> None:
        lines = [tuple(row[self.index]) for row in env[self.rows]]
        for i, line in enumerate(lines) if self.diagonal else ():
            self._check_line(env, i, line)
        for i, mirror in enumerate(zip(*lines, strict=True)) if self.symmetric else ():
            if mirror != lines[i]:
                j = next(j for j, value in enumerate(mirror) if value != lines[i][j])
                cells = f"{self._shown(lines[i], i, j)}, but {self._shown(lines[j], j, i)}"
                raise Misfit(f"`{self.cell.name}` is not symmetric: it has {cells}")

    def _check_line(self, env: Env, i: int, line: tuple[Any, ...]) -> None:
        name, show = self.cell.name, self.cell.show
        if self.diagonal and line[i] != (wanted := self.diagonal.run(env)):
            raise Misfit(f"`{name}` has {self._shown(line, i, i)}, not {show(wanted)}")
        others = {*line[:i], *line[i + 1 :]}
        if self.bounds:
            low, high = self.bounds.low.run(env), self.bounds.high.run(env)
            strange = {value for value in others if not low <= value <= high}
        else:
            strange = others.difference(self.letters)
        if strange:
            j = next(j for j, value in enumerate(line) if value in strange and j != i)
            raise Misfit(f"`{name}` has {self._shown(line, i, j)}, which is not allowed there")

    def _shown(self, line: Sequence[Any], i: int, j: int) -> str:
        return f"{self.cell.show(line[j])} in row {i + 1}, column {j + 1}"
