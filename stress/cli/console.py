"""The terminal: results on stdout, progress and notes on stderr, colour only where it shows."""

import io
import os
import re
import shutil
import sys
import time
from typing import TextIO

import typer

from stress.errors import StressError
from stress.text import UNSAFE, Detail, Status, printable

_REDRAW = 0.1  # seconds
_RULE = 60  # columns
_COLOUR = re.compile(r"(\x1b\[(?:[012]|3[0-7])m)")  # all that paint() writes


def prepare_streams() -> None:
    """Make printing safe with a closed stream, and with letters that the locale lacks."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout = sys.stdout or os.fdopen(1, "w")
    sys.stderr = sys.stderr or os.fdopen(2, "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _shows_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _write(stream: TextIO, text: str) -> OSError | None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # for Python's last flush
        return error
    return None


class Console:
    def __init__(self, is_verbose: bool = True) -> None:
        self._is_verbose = is_verbose
        self.pipe_closed = False  # the reader of stdout has gone
        self._coloured = _shows_colour(sys.stdout)
        self._live = _shows_colour(sys.stderr)
        self._drawn_at: float | None = None  # when the progress line was drawn, if it is showing

    def paint(self, text: str, colour: str | None = None, bold: bool = False) -> str:
        if not self._coloured or not text:
            return text
        if colour == "dim":
            return typer.style(text, dim=True)
        return typer.style(text, fg=colour, bold=bold or None)

    def say(self, *lines: str) -> None:
        """Print to stdout. Control codes are escaped, except for our own colours."""
        self.clear()
        text = "\n".join(lines)
        parts = _COLOUR.split(text) if self._coloured else [text]
        parts[::2] = [UNSAFE.sub(lambda found: printable(found[0]), part) for part in parts[::2]]
        error = _write(sys.stdout, "".join(parts) + "\n")
        if isinstance(error, BrokenPipeError):
            self.pipe_closed = True
        elif error:
            cause = f"cannot write to stdout: {error.strerror}"
            raise StressError(cause, "Send it somewhere else.", detail=text[:2000])

    def note(self, text: str) -> None:
        if isinstance(text, Status):
            self.show_status(text, urgent=False)
        elif self._is_verbose or not isinstance(text, Detail):
            self._tell("note:", "yellow", text)

    def error(self, error: StressError) -> None:
        head = f"{error.place}: {error.cause}" if error.place else error.cause
        detail = [f"    {line}" for line in error.detail.split("\n")] if error.detail else []
        remedy = [f"  {line}" for line in error.remedy.split("\n")] if error.remedy else []
        self._tell("error:", "red", "\n".join([head, *detail, *remedy]))

    def rule(self, text: str) -> None:
        """Between two runs."""
        line = f"── {printable(text)} ".ljust(_RULE, "─")
        _write(sys.stderr, f"\n{typer.style(line, dim=True) if self._live else line}\n")

    def clear(self, always: bool = False) -> None:
        """Take the progress line away. `always`: also if another process has drawn it."""
        if self._drawn_at is not None or (always and self._live):
            _write(sys.stderr, "\r\x1b[K")
            self._drawn_at = None

    def show_status(self, text: str, urgent: bool) -> None:
        """Replace the progress line. Unless it is urgent, not too soon after the last time."""
        due = urgent or self._drawn_at is None or time.monotonic() - self._drawn_at >= _REDRAW
        if self._live and due:
            # With wrapping off, a line that is too long cannot leave a row behind.
            line = typer.style(text[: shutil.get_terminal_size().columns - 1], dim=True)
            _write(sys.stderr, f"\r\x1b[?7l{line}\x1b[K\x1b[?7h")
            self._drawn_at = time.monotonic()

    def _tell(self, label: str, colour: str, text: str) -> None:
        self.clear()
        label = typer.style(label, fg=colour, bold=True) if self._live else label
        _write(sys.stderr, f"{label} {printable(text)}\n")
