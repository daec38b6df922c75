"""The chooser that draws at random, by a profile."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from operator import sub
from typing import Any

from stress.generate.constants import Constants
from stress.generate.sampling import fills, graphs, picks
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.grids import meet_quotas
from stress.generate.sampling.landmarks import landmarks
from stress.generate.sampling.picks import picked
from stress.generate.sampling.planting import Planter
from stress.generate.sampling.profiles import AFTER_REFUSAL, PLAIN, Profile
from stress.generate.vocabulary import vocabulary
from stress.generate.walk.chooser import BulkChooser, Edges, Labelled, Quotas
from stress.generate.walk.scalars import no_value
from stress.inputs import Format
from stress.inputs.tree import Graph, Letters, Number, Repeat

_PATIENCE, _PATIENCE_PER_TOKEN = 400, 12  # tokens to draw before we stop retrying
_ROWS_A_RETRY = 32  # drawn in bulk, they cost as much as one
_WORD_ROOM = 24  # letters by which a string may outgrow its plan, to hold whole words
_CROWDED = 0.8  # the share of cases in which the items have few things to name
_AT_AN_END = 0.3
_LARGEST_UNIVERSE = 5_000_000
_FLOORS = ".0"  # letters that usually stand for free cells


class TooLargeError(Exception):
    """The case has grown far larger than was estimated from the ranges of its counts."""


class Sampler(Dice, BulkChooser):
    def __init__(self, fmt: Format, constants: Constants) -> None:
        super().__init__()
        self._counts = fmt.counts
        self._lower_bounds = {index for bounds in fmt.bounds.values() for index in bounds.low.slots}
        self._universes = _universes(fmt)
        self._pointers = {
            index for index, bounds in fmt.bounds.items() if bounds.slots & fmt.positions.keys()
        }
        self._words = constants.words
        self._string_lengths = {  # the alphabet of the string that each such slot measures
            slot: node.alphabet
            for node in fmt.root.all_nodes
            if isinstance(node, Letters)
            for slot in node.length.slots
        }
        self._weight_fields = {
            part.graph: {field.slot: fmt.ranges[field.slot] for field in graphs.weights_of(part)}
            for part in fmt.root.all_parts
            if isinstance(part, Repeat) and part.graph
        }
        self.begin(PLAIN, (), 0)

    def begin(self, profile: Profile, lengths: Sequence[int], tokens: int) -> None:
        """Start a case of about so many tokens, whose dimensions aim at `lengths`."""
        self._profile, self._lengths = profile, lengths
        self._ways: dict[int, Any] = {}  # by slot: a field keeps its method throughout a case
        self._spellings: dict[str, tuple[str, Planter | None]] = {}
        self._weights: dict[int, list[int]] = {}  # by slot: those that go with the latest edges
        self._patience = _PATIENCE + _PATIENCE_PER_TOKEN * tokens
        self._overdraft = -2 * self._patience - 100_000
        self.drawn, self.cap, self.target = [], None, 0  # nothing may leak from the last case
        self.uneven = False  # early rows may take all that a sum allows

    def retries(self, rows: int = 1) -> bool:
        self._patience -= 1 + rows // _ROWS_A_RETRY
        return self._patience > 0

    def pick(self, options: int) -> int:
        """The ends are favoured places."""
        if (kind := self.chance()) < _AT_AN_END and options > 2:
            return 0 if kind < _AT_AN_END / 2 else options - 1
        return self.integer(0, options - 1)

    def portion(self, slack: int, rows: int) -> int:
        if self.uneven or rows <= 2:
            return slack
        return (2 * slack + self.integer(0, rows - 1)) // rows

    def number(self, field: Number, low: int, high: int) -> int:
        self._patience -= 1
        if low == high:
            return low
        if field.slot in self._counts:
            value = self._count(field, low, high)
        else:
            varied = self._profile.counts != PLAIN.counts and not self.refused
            if varied and field.slot in self._universes and self.chance() < _CROWDED:
                high = min(
                    high, max(low, 0) + 2 + self.scale(4 + 2 * max(self._lengths, default=0))
                )
            value = picked(self, self._pick(field, low), low, high)
            self.drawn.append(value)
        return value if field.parity is None else value + (value - low) % 2

    def unused(self, field: Number, low: int, high: int, used: set[int]) -> int:
        step = field.step
        value = self.number(field, low, high)
        for _ in range(8):
            if value not in used:
                return value
            value = low + step * self.integer(0, (high - low) // step)
        self.spend(len(used))
        free = (x for x in range(low, high + 1, step) if x not in used)
        if (first := next(free, None)) is None:
            raise no_value(field)
        return first

    def column(self, field: Number, low: int, high: int, count: int) -> list[int]:
        self.spend(count)
        if low == high:
            return [low] * count
        if field.slot in self._counts:
            column = [self._count(field, low, high) for _ in range(count)]
        elif len(weights := self._weights.pop(field.slot, ())) == count:
            column = [max(low, min(weight, high)) for weight in weights]
        elif self.refused:
            fill = fills.anywhere if self.refused % 3 else fills.each(self.one_of(AFTER_REFUSAL))
            column = fill(self, low, high, count)
        elif self._profile.wide and field.slot in self._lower_bounds:
            column = self.integers(low, low + (high - low) // 64, count)
        else:
            fill, order = self._way(field.slot, self._profile.columns)
            column = order(self, fill(self, low, high, count))
            self.drawn.append(
                self.one_of(column) if count > 12 or self.chance() < 0.8 else sum(column)
            )
        return column if field.parity is None else [x + (x - low) % 2 for x in column]

    def between(self, field: Number, lows: Sequence[int], highs: Sequence[int]) -> list[int]:
        self.spend(len(lows))
        if field.slot in self._counts:
            column = list(map(partial(self._count, field), lows, highs))
        elif field.slot in self._pointers and (parents := self._tree(lows, highs)):
            column = parents
        else:
            pick = self._pick(field, None)
            if len(lows) > 1000 and pick not in (picks.top, picks.bottom, picks.corner):
                pick = picks.anywhere  # the others are too slow for so many
            column = list(map(partial(picked, self, pick), lows, highs))
        return column if field.parity is None else [x + (x - field.parity) % 2 for x in column]

    def distinct(self, field: Number, low: int, high: int, count: int) -> list[int]:
        self.spend(count)
        step = field.step
        fill, order = self._way(field.slot, self._profile.columns)
        last = (high - low) // step
        if self._profile.crafted and not self.refused:
            wished = order(self, fill(self, low, high, count))
            # What repeats gives way to the lowest values that are free.
            places = dict.fromkeys(chain(((x - low) // step for x in wished), range(count)))
            return [low + step * x for x in islice(places, count)]
        if last + 1 == count:
            chosen = list(range(count))
        else:
            wished = (fills.anywhere if self.refused else fill)(self, low, high, count)
            chosen = _apart(sorted([(x - low) // step for x in wished]), last)
        if order not in fills.REARRANGING or order is fills.as_drawn or self.refused:
            (chosen,) = self.shuffled(chosen)
        else:
            chosen = order(self, chosen)
        self.drawn.append(low + step * self.one_of(chosen))
        return [low + step * x for x in chosen]

    def grid(self, field: Number, low: int, high: int, rows: int, width: int) -> list[int]:
        terrain = self.one_of(self._profile.terrains)
        if terrain is None or field.slot in self._counts or (self._profile.wide and high - low > 9):
            return self.column(field, low, high, rows * width)
        self.spend(rows * width)
        pair = (low, high) if self.chance() < 0.7 else (high, low)
        return [pair[cell] for cell in terrain(self, rows, width)]

    def label(self, node: Labelled, choices: int) -> int:
        self._patience -= 1
        if self.refused:
            return self.integer(0, choices - 1)
        if (key := -1 - node.slot) not in self._ways:
            self._ways[key] = self.labels(node, choices, 16)
        return int(self.one_of(self._ways[key]) % choices)

    def labels(self, node: Labelled, choices: int, count: int) -> list[int]:
        self.spend(count)
        if self.refused or choices == 1:
            return self.integers(0, choices - 1, count)
        fill, order = self._way(node.slot, self._profile.labels)
        if not isinstance(node, Letters) and self._profile.wide:
            fill = fills.anywhere  # each kind of query, so that each is tried at its widest
        return order(self, fill(self, 0, choices - 1, count))

    def letters(self, field: Letters, length: int, quotas: Quotas) -> str:
        return self.strings(field, (length,), quotas)[0]

    def strings(self, field: Letters, lengths: Sequence[int], quotas: Quotas) -> list[str]:
        total = sum(lengths)
        if not total:
            return [""] * len(lengths)
        rare = {x for letters, (_, most) in quotas.items() if most * 8 <= total for x in letters}
        alphabet = "".join(x for x in field.alphabet if x not in rare) or field.alphabet
        palette, planter = ("", None) if self.refused else self._spelling(field.alphabet)
        square = len(lengths) > 1 and len(alphabet) > 1 and min(lengths) == max(lengths)
        terrain = self.one_of(self._profile.terrains) if square and not self.refused else None
        if terrain:
            self.spend(total)
            cells, alphabet = terrain(self, len(lengths), lengths[0]), self._floor_first(alphabet)
        else:
            alphabet = "".join(filter(alphabet.__contains__, palette)) or alphabet
            cells = self.labels(field, len(alphabet), total)
        text = "".join([alphabet[cell] for cell in cells])
        if planter:
            text = "".join(planter.planted(_split(text, lengths)))
        if quotas:
            text = meet_quotas(self, text, field.alphabet, quotas)
        return _split(text, lengths)

    def edges(self, graph: Graph, nodes: int, count: int) -> Edges:
        self.spend(2 * count)
        if self._profile.network and not self.refused and min(nodes, count) > 1:
            return self._network(self._profile.network, graph, nodes, count)
        shape, shuffled = self.one_of(self._profile.shapes), self.chance() < self._profile.shuffled
        if self.refused:  # a rule on the ends may want the nodes in order
            shuffled = self.refused % 2 == 0
        return graphs.edges(self, graph, nodes, count, shape, shuffled)

    def spend(self, effort: int) -> None:
        self._patience -= effort
        if self._patience < self._overdraft:
            raise TooLargeError

    def _tree(self, lows: Sequence[int], highs: Sequence[int]) -> list[int] | None:
        """Where each row has one more value than the last, as in `1..i-1`, they are parents."""
        count, growth = len(lows), highs[-1] - lows[-1] - highs[0] + lows[0]
        varied = self._profile.counts != PLAIN.counts
        if abs(growth) != count - 1 or self.refused or (varied and self.chance() < 0.2):
            return None
        parents = self.one_of(self._profile.shapes)(self, count)
        if growth < 0:  # the parent comes later, as in `i+1..n`
            return list(map(max, lows, map(sub, highs, reversed(parents))))
        # A wider first range has values below the root's, such as 0 for "none".
        below = highs[0] - lows[0] if self.chance() < 0.5 else 0
        return [
            min(high, low + below + p) for low, high, p in zip(lows, highs, parents, strict=True)
        ]

    def _network(self, network: graphs.Network, graph: Graph, nodes: int, count: int) -> Edges:
        """The network's edges. Their weights wait until those fields are drawn."""
        fields = self._weight_fields[graph]
        light = max([1, *(low for low, _ in fields.values())])
        arcs = network(self, min(nodes, count + 1), count, light)
        for slot, (_, heaviest) in fields.items():
            self._weights[slot] = [arc[2] for arc in arcs] + [heaviest] * (count - len(arcs))
        return graphs.completed(self, graph, nodes, count, arcs)

    def _pick(self, field: Number, low: int | None) -> picks.Pick:
        if self.refused:
            return self.one_of(AFTER_REFUSAL)
        if self._profile.wide and (low is None or field.slot in self._lower_bounds):
            return picks.bottom if field.slot in self._lower_bounds else picks.top
        key = -1 - field.slot
        if key not in self._ways:
            self._ways[key] = self.one_of(self._profile.singles)
        return self._ways[key]  # type: ignore[no-any-return]

    def _way(self, slot: int, among: Sequence[fills.Fill]) -> tuple[fills.Fill, fills.Order]:
        if slot not in self._ways:
            self._ways[slot] = self.one_of(among), self.one_of(self._profile.orders)
        return self._ways[slot]  # type: ignore[no-any-return]

    def _count(self, field: Number, low: int, high: int) -> int:
        wish = self._lengths[self._counts[field.slot]]
        most = max(low, min(high, wish))
        if self.refused > 1:  # the first refusal is more often about the values
            return self.integer(low, min(high, most + self.refused // 2))
        kind = self.one_of(self._profile.counts)
        if kind == "exact":
            return most
        if kind == "landmark":
            return self.one_of(landmarks(low, min(high, most + 1))[-3:] or [most])
        if kind == "target" and field.slot in self._string_lengths:
            planter = self._spelling(self._string_lengths[field.slot])[1]
            if planter and low <= (length := planter.length()) <= min(high, most + _WORD_ROOM):
                return length
        if kind == "target" and low <= self.target <= min(high, 2 * most):
            return picked(self, picks.constant, low, min(high, self.target + 1))
        return max(self.integer(low, most), self.integer(low, most))

    def _floor_first(self, alphabet: str) -> str:
        """Two letters. Which of a class stands for the floor is a guess, so it varies."""
        floor = next((x for x in _FLOORS if x in alphabet), alphabet[0])
        wall = self.one_of(alphabet.replace(floor, ""))
        sure = floor == "." or self._profile.wide
        return floor + wall if self.chance() < (1 if sure else 0.5) else wall + floor

    def _spelling(self, alphabet: str) -> tuple[str, Planter | None]:
        """This case's palette and words, which all the fields over one alphabet share."""
        if alphabet not in self._spellings:
            known = vocabulary(alphabet, self._words)
            palette = self.one_of(self._profile.letters)(self, known)
            plants = (known.letters or known.words) and self.chance() < self._profile.planted
            self._spellings[alphabet] = palette, Planter(self, known, palette) if plants else None
        return self._spellings[alphabet]


def _split(text: str, lengths: Sequence[int]) -> list[str]:
    return [text[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]


def _universes(fmt: Format) -> set[int]:
    """The slots of numbers such as n in `n,m:1..1e5; repeat m: u,v:1..n`.

    Such a number counts nothing in the input, but a program has an array of that size. If it is
    large, the case is slow, and its few items never meet.
    """
    single = {number.slot for number in fmt.root.numbers}
    listed = (bounds for slot, bounds in fmt.bounds.items() if slot not in single)
    bounding = {slot for bounds in listed for slot in bounds.high.slots} & single
    return {slot for slot in bounding if fmt.ranges[slot][1] <= _LARGEST_UNIVERSE}


def _apart(values: list[int], last: int) -> list[int]:
    """Sorted values from 0 to `last`, with equal ones moved to the nearest free places."""
    floor = 0
    for place, value in enumerate(values):
        values[place] = floor = value if value > floor else floor
        floor += 1
    for place in range(len(values) - 1, -1, -1):
        if values[place] <= last:
            break
        values[place], last = last, last - 1
    return values
