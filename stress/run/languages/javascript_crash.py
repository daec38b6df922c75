"""Read what Node prints for an exception that nothing caught."""

import re

from stress.run.languages.encoding import source_line
from stress.run.outcome import Crash, Outcome
from stress.run.program import Program

_ERROR = re.compile(
    r"^\[?(?P<kind>[A-Z]\w*)(?: \[\w+\])?(?:: (?P<message>.*?))?(?:\] \{)?$"
    r"(?=(?:\n(?!\w*Error\b).*){0,30}?\n    at |\n  errno)",
    re.MULTILINE,
)
_OWN_FRAME = re.compile(r"^    at .*/main\.[cm]js:(\d+):\d+", re.MULTILINE)
_LAST_WORDS = re.compile(r"\nNode\.js v[\d.]+\n\Z")
_HINTS = {
    "ENOENT": "It opens a local file, and a judge has none: read standard input instead.",
    "Maximum call stack": "If the recursion does end, use a loop.",
    "Cannot find module": "A judge takes one file, with Node's own modules only.",
}


def read_error(program: Program, outcome: Outcome) -> Crash | None:
    """The error that ended the run, with the innermost line in the user's own file."""
    text = outcome.stderr.decode(errors="replace")
    errors = [error for error in _ERROR.finditer(text) if error["kind"].endswith("Error")]
    errors = errors or list(_ERROR.finditer(text))
    if outcome.exit != 1 or not errors or not _LAST_WORDS.search(text):
        return None
    kind, message = errors[-1]["kind"], errors[-1]["message"] or ""
    frame = _OWN_FRAME.search(text, errors[-1].end())
    line = int(frame[1]) if frame else None
    hint = next((hint for start, hint in _HINTS.items() if message.startswith(start)), "")
    if program.io and message.startswith("ENOENT"):
        hint = f"Its input is in {program.io[0]}, and a judge has no other file."
    return Crash(kind, message, line, source_line(program.text, line) if line else "", hint)
