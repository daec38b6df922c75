"""Read a Java stack trace."""

import re

from stress.run.languages.encoding import source_line
from stress.run.outcome import Crash, Outcome
from stress.run.program import Program

_EXCEPTION = re.compile(
    r'(?:Exception in thread "[^"\n]*"|^Caused by:) (?:\S*[.$])?(?P<kind>\w+)'
    r"(?:: (?P<message>.*))?$",
    re.MULTILINE,
)
# A frame of the JDK's starts with its module and a slash; before Java 9, with its package.
_OWN_FRAME = re.compile(
    r"^\tat (?!java\.|jdk\.|sun\.|stress\.host\.)[^/(\n]+\(.*\.java:(\d+)\)$", re.MULTILINE
)
_LOCAL_FILE = "It opens a local file, and a judge has none: read standard input instead."
_HINTS = {
    "FileNotFoundException": _LOCAL_FILE,
    "NoSuchFileException": _LOCAL_FILE,
    "StackOverflowError": "Look for recursion that never ends.",
    "NoSuchElementException": (
        "It takes from an empty collection, or reads more than the input has."
    ),
    "InputMismatchException": "It reads a number that is too large for its type, or no number.",
}


def read_stack_trace(program: Program, outcome: Outcome) -> Crash | None:
    """The root cause of what ended `main`, with the innermost line in the user's own file."""
    text = outcome.stderr.decode(errors="replace")
    start = text.rfind('Exception in thread "')
    chain = list(_EXCEPTION.finditer(text, start)) if start >= 0 else []
    if outcome.exit != 1 or not chain:
        return _headless_overflow(program, text) if outcome.exit == 1 else None
    # A cause leaves out the frames that it shares with the exception around it.
    frames = (_OWN_FRAME.search(text, exception.end()) for exception in reversed(chain))
    line = next((int(frame[1]) for frame in frames if frame), None)
    return _crash(program, chain[-1]["kind"], chain[-1]["message"] or "", line)


def _headless_overflow(program: Program, text: str) -> Crash | None:
    """With long names, the JVM's 1,024 frames push the first line out of the excerpt."""
    frames = _OWN_FRAME.findall(text)
    if len(frames) < 100 or not all(line.startswith("\tat ") for line in text.splitlines()[1:]):
        return None
    return _crash(program, "StackOverflowError", "", int(frames[0]))


def _crash(program: Program, kind: str, message: str, line: int | None) -> Crash:
    code = source_line(program.text, line) if line else ""
    hint = _HINTS.get(kind, "")
    if program.io and hint == _LOCAL_FILE:
        hint = f"Its input is in {program.io[0]}, and a judge has no other file."
    return Crash(kind, message, line, code, hint)
