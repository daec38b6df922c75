"""Shapes of grids, as rows of floor (0) and wall (1), and letters whose number is fixed."""

from collections.abc import Callable

from stress.generate.sampling.dice import Dice
from stress.generate.walk.chooser import Quotas

Terrain = Callable[[Dice, int, int], list[int]]


def open_floor(dice: Dice, rows: int, width: int) -> list[int]:
    return [0] * (rows * width)


def blocked(dice: Dice, rows: int, width: int) -> list[int]:
    """A wall right across, which may have one gap."""
    cells = open_floor(dice, rows, width)
    row, column = dice.integer(0, rows - 1), dice.integer(0, width - 1)
    if dice.chance() < 0.5:
        cells[row * width : (row + 1) * width] = [1] * width
    else:
        cells[column::width] = [1] * rows
    cells[row * width + column] = dice.integer(0, 1)
    return cells


def winding(dice: Dice, rows: int, width: int) -> list[int]:
    """One corridor that runs to and fro, along the rows or along the columns."""
    if dice.chance() < 0.5:
        return _corridor(rows, width)
    turned = _corridor(width, rows)
    return [cell for row in range(rows) for cell in turned[row::rows]]


def _corridor(rows: int, width: int) -> list[int]:
    wall = [1] * (width - 1)
    lines = ([0] * width, [*wall, 0], [0] * width, [0, *wall])
    return [cell for row in range(rows) for cell in lines[row % 4]]


def checkered(dice: Dice, rows: int, width: int) -> list[int]:
    return [(row + column) % 2 for row in range(rows) for column in range(width)]


def scattered(dice: Dice, rows: int, width: int) -> list[int]:
    walls = dice.one_of((0.05, 0.15, 0.25, 0.35, 0.5))
    return dice.source.choices((0, 1), (1 - walls, walls), k=rows * width)


def meet_quotas(dice: Dice, text: str, alphabet: str, quotas: Quotas) -> str:
    """Change letters until each occurs as often as it must. The ends are favoured places."""
    cells, size = list(text), len(text)
    counted = set[str]().union(*quotas)
    fillers = [letter for letter in alphabet if letter not in counted]
    for letters, (_, most) in quotas.items():
        if (surplus := sum(map(cells.count, letters)) - max(0, most)) > 0:
            places = [place for place, cell in enumerate(cells) if cell in letters]
            others = fillers or [other for other in alphabet if other not in letters] or letters
            for place in dice.source.sample(places, min(surplus, len(places))):
                cells[place] = dice.one_of(others)
    at_ends = dice.chance() < 0.4
    for letters, (least, _) in quotas.items():
        if (missing := least - sum(map(cells.count, letters))) > 0:
            places = [place for place, cell in enumerate(cells) if cell not in counted]
            places = places or [place for place in range(size) if cells[place] not in letters]
            if at_ends and missing == 1:
                places = [p for p in places if p in (0, size - 1)][:1] or places
            for place in dice.source.sample(places, min(missing, len(places))):
                cells[place] = dice.one_of(letters) if letters[1:] else letters[0]
    return "".join(cells)
