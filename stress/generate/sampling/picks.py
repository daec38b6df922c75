"""Ways to pick one number. `picked` replaces a value that falls outside its range."""

from collections.abc import Callable
from math import isqrt

from stress.generate.sampling.dice import Dice
from stress.generate.sampling.landmarks import divisors, hard_numbers, landmarks, prime_up_to

Pick = Callable[[Dice, int, int], int]

_NUDGES = (0, 0, 0, 0, 1, -1)


def picked(dice: Dice, pick: Pick, low: int, high: int) -> int:
    for _ in range(3):
        if low <= (value := pick(dice, low, high)) <= high:
            return value
    return uniform(dice, low, high)


def uniform(dice: Dice, low: int, high: int) -> int:
    return dice.integer(*dice.window(low, high))


def little(dice: Dice, low: int, high: int) -> int:
    """Near zero, however large the case's other numbers are."""
    return dice.integer(*dice.window(low, high, 1 + dice.scale(9)))


def anywhere(dice: Dice, low: int, high: int) -> int:
    return dice.integer(low, high)


def spread(dice: Dice, low: int, high: int) -> int:
    """Each number of digits is about as likely as any other."""
    if low >= 0:
        return low + dice.scale(high - low)
    if high <= 0:
        return high - dice.scale(high - low)
    return dice.scale(high) if dice.chance() < 0.5 else -dice.scale(-low)


def top(dice: Dice, low: int, high: int) -> int:
    return high


def bottom(dice: Dice, low: int, high: int) -> int:
    return low


def corner(dice: Dice, low: int, high: int) -> int:
    """A bound, zero, or a neighbour of one."""
    step = dice.one_of((0, 0, 0, 0, 0, 1, 1, 2))
    side = dice.chance()
    if side < 0.2 and low < 0 < high:
        return step if side < 0.1 else -step
    return low + step if side < 0.55 else high - step


def near_top(dice: Dice, low: int, high: int) -> int:
    return high - dice.scale(high - low)


def landmark(dice: Dice, low: int, high: int) -> int:
    marks = landmarks(low, high) or [high]
    return dice.one_of(marks if dice.chance() < 0.7 else marks[-9:] + marks[:3])


def special(dice: Dice, low: int, high: int) -> int:
    """A square, a cube, a prime, a round number or the like, or a neighbour of one."""
    most = max(high, -low, 4)
    most = dice.one_of((most, most, dice.integer(4, most), 4 + dice.scale(most - 4)))
    kind = dice.integer(0, 8)
    if kind < 2:
        value = isqrt(most) ** 2
    elif kind == 2:
        value = int(min(most, 2**900) ** (1 / 3) + 1e-6) ** 3
    elif kind == 3:
        value = prime_up_to(most)
    elif kind == 4:
        prime = prime_up_to(isqrt(most))
        value = prime * dice.one_of((prime, prime_up_to(prime - 1)))
    elif kind == 5:
        value = dice.one_of(hard_numbers(0, most)[-8:])
    elif kind == 6:
        root = (isqrt(8 * most + 1) - 1) // 2
        value = root * (root + 1) // 2
    else:
        unit = 10 ** dice.integer(0, len(str(most)) - 1)
        value = most - most % unit
    value += dice.one_of(_NUDGES)
    return -value if value > high or (low < 0 and dice.chance() < 0.3) else value


def echo(dice: Dice, low: int, high: int) -> int:
    """Equal or adjacent to an earlier number, or simply related to one."""
    if not dice.drawn:
        return dice.one_of((uniform, spread, corner, landmark))(dice, low, high)
    other = dice.one_of(dice.drawn[-6:])
    if dice.chance() < 0.6:
        return other + dice.one_of(_NUDGES)
    second, factor = dice.one_of(dice.drawn), dice.integer(2, 9)
    related = (-other, 2 * other, other // 2, other * factor, other + second, other - second)
    return dice.one_of((*related, high - other, other + factor, other - factor))


def constant(dice: Dice, low: int, high: int) -> int:
    value = dice.target + dice.one_of(_NUDGES)
    return -value if low < 0 and dice.chance() < 0.25 else value


def aimed(dice: Dice, low: int, high: int) -> int:
    """A number whose sum, difference or product with another one is the case's target."""
    target = constant(dice, low, high)
    kind = dice.chance()
    if not dice.drawn or kind < 0.15:
        if kind < 0.3:
            return dice.one_of(divisors(abs(target)))
        if kind < 0.4:
            return isqrt(abs(target)) + dice.integer(0, 1)
        if kind < 0.5:
            return target * dice.scale(max(0, high) // max(1, abs(target)))
        start, stop = max(low, target - high), min(high, target - low)
        return (
            dice.integer(start, stop) if start <= stop and kind < 0.8 else spread(dice, low, high)
        )
    other = dice.one_of(dice.drawn[-4:])
    if kind < 0.35:
        return target - other
    if kind < 0.45:
        return target - sum(dice.drawn[-8:])
    if kind < 0.7:
        return other + target if kind < 0.58 else other - target
    if kind < 0.76:  # a sum that the target divides
        return (dice.integer(low, high) + other) // max(1, abs(target)) * abs(target) - other
    return (target // other + dice.one_of((0, 0, 1))) if other else target
