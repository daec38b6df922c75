"""Ways to fill a column with values, and to order them."""

from collections.abc import Callable
from itertools import chain, cycle, islice, repeat

from stress.generate.sampling import picks
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.picks import Pick, picked

Fill = Callable[[Dice, int, int, int], list[int]]
Order = Callable[[Dice, list[int]], list[int]]

_POOL = 24  # values that are picked one by one; a longer column reuses them
_NOTABLE = (picks.corner, picks.corner, picks.landmark, picks.uniform, picks.echo, picks.special)


def _notable(dice: Dice, low: int, high: int) -> int:
    return picked(dice, dice.one_of(_NOTABLE), low, high)


def uniform(dice: Dice, low: int, high: int, count: int) -> list[int]:
    return dice.integers(*dice.window(low, high), count)


def little(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Near zero, however large the case's other numbers are."""
    return dice.integers(*dice.window(low, high, 1 + dice.scale(9)), count)


def anywhere(dice: Dice, low: int, high: int, count: int) -> list[int]:
    return dice.integers(low, high, count)


def band(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Values that lie close together, somewhere in the range or at one of its ends."""
    width = min(high - low, 1 + dice.scale(4 * count))
    start = dice.one_of((low, high - width, high - width, dice.integer(low, high - width)))
    return dice.integers(start, start + width, count)


def one_sign(dice: Dice, low: int, high: int, count: int) -> list[int]:
    low, high = dice.window(low, high)
    if low < 0 < high:
        low, high = dice.one_of(((low, -1), (low, 0), (0, high), (1, high)))
    return dice.integers(low, high, count)


def skewed(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """A few values, some far more often than others."""
    values = uniform(dice, low, high, dice.integer(2, 6))
    if high - low < 6:
        values = list(range(low, high + 1))
    return dice.source.choices(values, [dice.chance() ** 2 + 0.01 for _ in values], k=count)


def equal(dice: Dice, low: int, high: int, count: int) -> list[int]:
    return [_notable(dice, low, high)] * count


def two_values(dice: Dice, low: int, high: int, count: int) -> list[int]:
    first = _notable(dice, low, high)
    second = _notable(dice, low, high)
    if second == first:
        second = first + 1 if first < high else max(low, first - 1)
    return dice.source.choices((first, second), k=count)


def alternating(dice: Dice, low: int, high: int, count: int) -> list[int]:
    return list(islice(cycle(dice.one_of(((low, high), (high, low)))), count))


def outlier(dice: Dice, low: int, high: int, count: int) -> list[int]:
    column = dice.one_of((equal, equal, band))(dice, low, high, count)
    place = dice.one_of((0, count - 1, count - 1, dice.integer(0, count - 1)))
    far = low if column[0] - low > high - column[0] else high
    column[place] = far if dice.chance() < 0.5 else _notable(dice, low, high)
    return column


def lone(where: float) -> Fill:
    """Every value is the lowest but one, the highest, at the fraction `where` of the column."""

    def fill(dice: Dice, low: int, high: int, count: int) -> list[int]:
        column = [low] * count
        column[round(where * (count - 1))] = high
        return column

    return fill


def crest(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Values just below the upper bound, which unlike the bound are not round numbers."""
    return dice.integers(high - (high - low + 63) // 64, high, count)


def successors(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """2, 3, …, n, 1. As pointers to other items, they form one long chain."""
    return [low + (place + 1) % min(count, high - low + 1) for place in range(count)]


def predecessors(dice: Dice, low: int, high: int, count: int) -> list[int]:
    return [low + (place - 1) % min(count, high - low + 1) for place in range(count)]


def ramp(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Values that rise in equal steps. If the range is too short, they wrap around."""
    if high - low < count:
        return list(islice(cycle(range(low, high + 1)), count))
    step = dice.one_of((1, 1, (high - low) // count, 1 + dice.scale((high - low) // count - 1)))
    last = high - step * (count - 1)
    start = dice.one_of((min(max(low, 1), last), last, dice.integer(low, last)))
    return list(range(start, start + step * count, step))


def multiples(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Values with a common factor, which also makes them collide in a hash table."""
    factor = max(2, abs(dice.one_of((dice.target, 1 << dice.scale(40), dice.integer(2, 12)))))
    first, last = -(-low // factor), high // factor
    if first > last:
        return uniform(dice, low, high, count)
    return [factor * value for value in uniform(dice, first, last, count)]


def each(pick: Pick) -> Fill:
    def fill(dice: Dice, low: int, high: int, count: int) -> list[int]:
        pool = [picked(dice, pick, low, high) for _ in range(min(count, _POOL))]
        return pool if count <= _POOL else dice.source.choices(pool, k=count)

    return fill


def every(pick: Pick) -> Fill:
    return lambda dice, low, high, count: [picked(dice, pick, low, high)] * count


def planted(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Random values, among them the case's target, or two that add or multiply to it."""
    column, place = uniform(dice, low, high, count), dice.integer(0, count - 1)
    if count > 1 and dice.chance() < 0.5:
        column[place] = picked(dice, picks.aimed, low, high)
        drawn, dice.drawn = dice.drawn, [column[place]]
        other = place - 1 if dice.chance() < 0.6 else dice.integer(0, count - 1)
        column[other] = picked(dice, picks.aimed, low, high)
        dice.drawn = drawn
    else:
        column[place] = picked(dice, picks.constant, low, high)
    return column


def summing(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """The whole column adds up to the target, or to a multiple of it."""
    total = picks.constant(dice, low, high)
    column = anywhere(dice, low, high, count)
    if total and dice.chance() < 0.25:
        total *= sum(column) // total
    if not low * count <= total <= high * count:
        return column
    mean = total // count
    reach = min(mean - low, high - mean, abs(mean) + 3)
    column = dice.integers(mean - reach, mean + reach, count)
    missing = total - sum(column)
    for place in range(count):
        if not missing:
            break
        step = max(low - column[place], min(missing, high - column[place]))
        column[place] += step
        missing -= step
    return column


def as_drawn(dice: Dice, column: list[int]) -> list[int]:
    return column


def rising(dice: Dice, column: list[int]) -> list[int]:
    return sorted(column)


def falling(dice: Dice, column: list[int]) -> list[int]:
    return sorted(column, reverse=True)


def nearly_sorted(dice: Dice, column: list[int]) -> list[int]:
    column = sorted(column, reverse=dice.chance() < 0.3)
    i, j = dice.integers(0, len(column) - 1, 2)
    column[i], column[j] = column[j], column[i]
    return column


def rotated(dice: Dice, column: list[int]) -> list[int]:
    column, cut = sorted(column), dice.one_of((1, -1, dice.integer(0, len(column))))
    return column[cut:] + column[:cut]


def peaked(dice: Dice, column: list[int]) -> list[int]:
    """Up and then down, or down and then up."""
    column = sorted(column, reverse=dice.chance() < 0.5)
    return column[::2] + column[1::2][::-1]


def zigzag(dice: Dice, column: list[int]) -> list[int]:
    ordered, half = sorted(column), (len(column) + 1) // 2
    column[::2], column[1::2] = ordered[:half], ordered[half:][::-1]
    return column


def runs(dice: Dice, column: list[int]) -> list[int]:
    longest = 2 + dice.scale(len(column))
    stretches = (repeat(value, dice.integer(1, longest)) for value in column)
    return list(islice(chain.from_iterable(stretches), len(column)))


def periodic(dice: Dice, column: list[int]) -> list[int]:
    """The first few values over and over, sometimes with one that breaks the pattern."""
    repeated = list(islice(cycle(column[: 2 + dice.scale(len(column) // 3)]), len(column)))
    if dice.chance() < 0.4:
        repeated[dice.one_of((-1, dice.integer(0, len(column) - 1)))] = column[-1]
    return repeated


def mirrored(dice: Dice, column: list[int]) -> list[int]:
    half = len(column) // 2
    return column[: len(column) - half] + column[:half][::-1]


def nested(dice: Dice, column: list[int]) -> list[int]:
    """The lowest and the highest value as balanced brackets."""
    opening, closing, depth = min(column), max(column), 0
    bias = dice.one_of((0.5, 0.5, 1))
    for place in range(len(column)):
        opens = not depth or (depth < len(column) - place - 1 and dice.chance() < bias)
        column[place], depth = (opening, depth + 1) if opens else (closing, depth - 1)
    return column


REARRANGING = (as_drawn, rising, falling, nearly_sorted, rotated, peaked, zigzag)
"""The orders that keep every value, and so suit a column of distinct ones."""
