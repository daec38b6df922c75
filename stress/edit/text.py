"""Changes to an input of no known format. Most make it invalid, so a validator must sift them."""

import re
from collections.abc import Callable, Sequence
from random import Random

Lines = list[list[str]]
Place = tuple[int, int]

_INTEGER = re.compile(r"-?\d{1,30}")
_STACKED = (1, 1, 1, 2, 2, 3, 5)  # changes, one on top of the other
_RUNS = (1, 1, 1, 2, 3, 8, 50)  # the most items in one that is copied or deleted
_HEAD = 4  # tokens at the start of a line, among which a count may be


class TextMutator:
    def __init__(self, dice: Random, numbers: Sequence[int]) -> None:
        """`numbers` are worth trying as values."""
        self._dice, self._numbers = dice, [0, 1, 2, *numbers]
        self._donor: Lines = []

    def mutant(self, text: bytes, donor: bytes) -> bytes:
        """It may take some tokens or lines from the donor."""
        lines, self._donor = _lines_of(text), _lines_of(donor)
        changes: list[Callable[[Lines], None]] = [self._change_token] * 4
        changes += self._change_column, self._resize_rows, self._resize_rows, self._resize_line
        for change in self._dice.choices(changes, k=self._dice.choice(_STACKED)):
            if any(lines):
                change(lines)
        return "".join(" ".join(line) + "\n" for line in lines).encode(errors="surrogateescape")

    def _place(self, lines: Lines) -> Place:
        row = self._dice.choice([i for i, line in enumerate(lines) if line])
        return row, self._dice.randrange(len(lines[row]))

    def _change_token(self, lines: Lines) -> None:
        row, column = self._place(lines)
        old = lines[row][column]
        lines[row][column] = new = self._like(old, lines)
        if self._dice.random() < 0.7:
            self._recount(lines, row, len(old), len(new) - len(old))

    def _change_column(self, lines: Lines) -> None:
        """Draw the values of one line, or of one column, anew from among their own kind."""
        row, column = self._place(lines)
        places = [(row, at) for at in range(len(lines[row]))]
        if self._dice.random() < 0.5:
            places = [(at, column) for at in _alike(lines, row)]
        old = [lines[r][c] for r, c in places]
        new = self._dice.sample(old, len(old))
        if all(map(_INTEGER.fullmatch, old)) and self._dice.random() < 0.7:
            ends = [
                int(each) for each in (*old, self._like(old[0], lines)) if _INTEGER.fullmatch(each)
            ]
            new = [str(self._dice.randint(min(ends), max(ends))) for _ in old]
        for (r, c), token in zip(places, new, strict=True):
            lines[r][c] = token

    def _like(self, token: str, lines: Lines) -> str:
        dice = self._dice
        source = dice.choice((lines, self._donor if any(self._donor) else lines))
        row, column = self._place(source)
        other = source[row][column]
        if _INTEGER.fullmatch(token):
            value, near = int(token), dice.choice((-1, 0, 0, 1))
            choices = [value + 1, value - 1, 2 * value, value // 2, -value]
            choices += dice.randint(0, 2 * abs(value) + 3), dice.choice(self._numbers) + near
            choices += [dice.randint(0, dice.choice(self._numbers))]
            choices += [int(other) + near] * 2 if _INTEGER.fullmatch(other) else []
            return str(dice.choice(choices))
        if dice.random() < 0.3:
            return other
        letters = list(token)
        start, stop = self._run(len(letters))
        pool = [*token, *other, chr(ord(token[start]) + 1)]
        letters[start:stop] = dice.choice(
            (
                dice.choices(pool, k=stop - start),
                [],
                letters[start:stop] * 2,
                letters[start:stop][::-1],
            )
        )
        return "".join(letters) or other

    def _run(self, size: int) -> tuple[int, int]:
        length = self._dice.randint(1, min(size, self._dice.choice(_RUNS)))
        start = self._dice.randint(0, size - length)
        return start, start + length

    def _resize_rows(self, lines: Lines) -> None:
        """Copy or delete some lines of a block, which may be all that follows the first."""
        row = self._place(lines)[0]
        block = self._dice.choice((_alike(lines, row), range(min(1, row), len(lines))))
        block = block[1:] if block[1:] and self._dice.random() < 0.2 else block
        start, stop = (block.start + end for end in self._run(len(block)))
        copies = [list(line) for line in lines[start:stop]]
        if self._dice.random() < 0.35:
            lines[start:stop], step = [], start - stop
        else:
            copies = copies if self._dice.random() < 0.7 else self._donor[1:][-len(copies) :]
            at = self._dice.randint(block.start, block.stop)
            lines[at:at], step = [list(line) for line in copies], len(copies)
        self._recount(lines, block.start - 1, len(block), step)

    def _resize_line(self, lines: Lines) -> None:
        """Copy or delete some tokens of a line, and perhaps of all the lines like it."""
        row = self._place(lines)[0]
        size, rows = len(lines[row]), self._dice.choice((_alike(lines, row), range(row, row + 1)))
        (start, stop), times = self._run(size), self._dice.choice((0, 2, 2))
        for line in (lines[at] for at in rows):
            line[start:stop] = line[start:stop] * times
        self._recount(lines, rows.start - 1, size, (times - 1) * (stop - start))

    def _recount(self, lines: Lines, last: int, size: int, step: int) -> None:
        """Adjust a number, up to the line `last`, that may have counted so many items."""
        rows = (row for row in {0, last - 1, last} if 0 <= row <= min(last, len(lines) - 1))
        places = [(row, at) for row in rows for at, _ in enumerate(lines[row][:_HEAD])]
        numbers = [(r, c) for r, c in places if _INTEGER.fullmatch(lines[r][c])]
        exact = [(r, c) for r, c in numbers if int(lines[r][c]) == size]
        near = [(r, c) for r, c in numbers if abs(int(lines[r][c]) - size) == 1]
        if step and (fitting := exact or near):
            row, column = self._dice.choice(fitting)
            lines[row][column] = str(int(lines[row][column]) + step)


def _lines_of(text: bytes) -> Lines:
    return [line.split() for line in text.decode(errors="surrogateescape").splitlines()]


def _alike(lines: Lines, row: int) -> range:
    """The lines around this one that have as many tokens."""
    start, stop, width = row, row + 1, len(lines[row])
    while start and len(lines[start - 1]) == width:
        start -= 1
    while stop < len(lines) and len(lines[stop]) == width:
        stop += 1
    return range(start, stop)
