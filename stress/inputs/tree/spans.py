"""Places in the text of a format, and errors that point at them."""

from dataclasses import dataclass

from stress.errors import StressError

_CONTEXT = 70


@dataclass(frozen=True)
class FormatText:
    """The text of a format or of one rule, and where the user wrote it.

    The first `implied` characters are ours, such as the `where` before a flag's condition.
    """

    text: str
    origin: str
    implied: int = 0


@dataclass(frozen=True)
class Span:
    source: FormatText
    start: int
    stop: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.stop]

    def error(self, cause: str, remedy: str) -> StressError:
        """An error that shows this span's line with carets under it."""
        text = self.source.text[self.source.implied :]
        start = max(0, self.start - self.source.implied)
        line_start = text.rfind("\n", 0, start) + 1
        column = start - line_start
        line = text[line_start:].partition("\n")[0]
        skipped = max(0, column - _CONTEXT)
        shown = printable(line[skipped : column + _CONTEXT])
        width = max(1, min(self.stop - self.start, len(shown) - column + skipped))
        number = text.count("\n", 0, start) + 1
        place = f"{self.source.origin}:{number}:{column + 1}"
        detail = f"  {shown}\n  {' ' * (column - skipped)}{'^' * width}"
        return StressError(printable(cause), printable(remedy), place, detail)


def printable(text: str) -> str:
    """The text with a space for each character that a terminal would obey rather than show."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
