"""Planting the programs' words, and near misses of them, in strings and grids.

A program that looks for `fox` is only tested by strings such as `foxfox`, `fofoxx` and `fo`, and
random letters almost never spell those.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

from stress.generate.sampling.dice import Dice
from stress.generate.vocabulary import Vocabulary

Variation = Callable[[Dice, str, str], str]
"""Takes a word, and the letters that it may bring in."""

Cell = tuple[int, int]

_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
_DIRECTIONS = (*_SIDES, (1, 1), (1, -1), (-1, 1), (-1, -1))


def unchanged(dice: Dice, word: str, letters: str) -> str:
    return word


def repeated(dice: Dice, word: str, letters: str) -> str:
    return word * (2 + dice.scale(max(1, 6 // len(word))))


def overlapping(dice: Dice, word: str, letters: str) -> str:
    """A second copy starts inside the first: `ababa` where it can, else a false start, `fofox`."""
    starts = [start for start in range(1, len(word)) if word.startswith(word[start:])]
    start = dice.one_of(starts or range(1, max(2, len(word))))
    return word[:start] * dice.integer(1, 2) + word


def nested(dice: Dice, word: str, letters: str) -> str:
    """The word inside itself, between two letters (`fofoxx`) or in place of one (`AARCC`)."""
    replaced = len(word) > 2 and dice.chance() < 0.5
    cut, depth = dice.integer(1, max(1, len(word) - 1 - replaced)), 1 + dice.scale(3)
    return word[:cut] * depth + word + word[cut + replaced :] * depth


def cut_short(dice: Dice, word: str, letters: str) -> str:
    place = dice.one_of((0, len(word) - 1, dice.integer(0, len(word) - 1)))
    return word[:place] + word[place + 1 :] or word


def misspelt(dice: Dice, word: str, letters: str) -> str:
    place = dice.integer(0, len(word) - 1)
    return word[:place] + dice.one_of(letters) + word[place + 1 :]


def backwards(dice: Dice, word: str, letters: str) -> str:
    return word[::-1]


def doubled(dice: Dice, word: str, letters: str) -> str:
    return "".join(letter * dice.one_of((1, 1, 2, 2, 3)) for letter in word)


_VARIATIONS: tuple[Variation, ...] = (
    *[unchanged] * 4,
    *(repeated, overlapping, nested, nested, cut_short, misspelt, backwards, doubled),
)


class Planter:
    """Plants the same few pieces throughout one case, so that its strings resemble each other."""

    def __init__(self, dice: Dice, known: Vocabulary, palette: str) -> None:
        self._dice = dice
        words = [self._word(known) for _ in range(dice.one_of((1, 1, 2, 4)))]
        self._pieces = words
        if dice.chance() < 0.75:
            self._pieces = [
                dice.one_of(_VARIATIONS)(dice, dice.one_of(words), palette)
                for _ in range(len(words) + dice.scale(3))
            ]
        self._shortest = min(map(len, self._pieces))
        self._phrases = {len(piece): [piece] for piece in self._pieces}
        self._density = dice.one_of((0.3, 0.7, 1, 1))  # the share of strings that get something

    def length(self) -> int:
        """That of a few pieces in a row, which a string of this length is then likely to be."""
        dice = self._dice
        phrase = "".join(dice.source.choices(self._pieces, k=dice.one_of((1, 1, 1, 2, 2, 3, 4))))
        self._phrases.setdefault(len(phrase), []).append(phrase)
        return len(phrase)

    def planted(self, strings: Sequence[str]) -> list[str]:
        """The strings with some letters overwritten. Those of one length may be a grid's rows."""
        dice, alone = self._dice, len(strings) == 1
        if not alone and len(set(map(len, strings))) == 1 and strings[0] and dice.chance() < 0.65:
            return self._in_grid(strings)
        return [
            self._in_string(s) if alone or dice.chance() < self._density else s for s in strings
        ]

    def _word(self, known: Vocabulary) -> str:
        """A program that compares letter by letter spells its word in the order of its text."""
        dice, letters = self._dice, known.letters
        if known.words and (not letters or dice.chance() < 0.75):
            return dice.one_of(known.words)
        size = min(len(letters), dice.one_of((1, 2, 3, 4, *[len(letters)] * 2)))
        if dice.chance() < 0.4:
            return "".join(dice.source.sample(letters, size))
        start = dice.integer(0, len(letters) - size)
        return letters[start : start + size]

    def _in_string(self, text: str) -> str:
        dice, size = self._dice, len(text)
        if size in self._phrases and dice.chance() < 0.8:
            return dice.one_of(self._phrases[size])
        if dice.chance() < 0.35:
            pieces = dice.source.choices(self._pieces, k=size // self._shortest + 1)
            return "".join(pieces)[:size]
        cells = list(text)
        for _ in range(1 + dice.scale(size // (2 * self._shortest))):
            piece = dice.one_of(self._pieces)[:size]
            last = size - len(piece)
            start = dice.one_of((0, last, *dice.integers(0, last, 2)))
            cells[start : start + len(piece)] = piece
        return "".join(cells)

    def _in_grid(self, rows: Sequence[str]) -> list[str]:
        dice, grid = self._dice, list(map(list, rows))
        height, width = len(rows), len(rows[0])
        route = dice.one_of((_line, _line, _line, _wander, _staircase))
        for _ in range(1 if route is _staircase else 1 + dice.scale(min(height, width) // 2)):
            piece = dice.one_of(self._pieces)
            for (row, column), letter in zip(route(dice, height, width, len(piece)), cycle(piece)):
                grid[row][column] = letter
        return list(map("".join, grid))


def _line(dice: Dice, height: int, width: int, length: int) -> Iterator[Cell]:
    """Along a row, a column or a diagonal, often from or to the border."""

    def places(step: int, side: int) -> Sequence[int]:
        span = min(length, side) if step else 1
        first = dice.one_of((0, side - span, dice.integer(0, side - span)))
        return range(first, first + span)[::step] if step else [first] * length

    fitting = [
        (y, x) for y, x in _DIRECTIONS if length * abs(y) <= height and length * abs(x) <= width
    ]
    down, right = dice.one_of(fitting or _DIRECTIONS)
    return zip(places(down, height), places(right, width), strict=False)


def _wander(dice: Dice, height: int, width: int, length: int) -> Iterator[Cell]:
    """A winding path that never crosses itself, as long as the word or until it is stuck."""
    free = [dice.one_of(((0, 0), (dice.integer(0, height - 1), dice.integer(0, width - 1))))]
    seen: set[Cell] = set()
    most = dice.one_of((length, height * width))
    while free and len(seen) < most:
        row, column = cell = dice.one_of(free)
        seen.add(cell)
        yield cell
        near = ((row + down, column + right) for down, right in _SIDES)
        free = [
            (y, x) for y, x in near if 0 <= y < height and 0 <= x < width and (y, x) not in seen
        ]


def _staircase(dice: Dice, height: int, width: int, length: int) -> Iterator[Cell]:
    """From the first corner to the last, where most walks through a grid begin and end."""
    (downs,) = dice.shuffled([1] * (height - 1) + [0] * (width - 1))
    row = 0
    for steps, down in enumerate([0, *downs]):
        row += down
        yield row, steps - row
