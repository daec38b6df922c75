"""Read a Python traceback."""

import re

from stress.run.languages.encoding import source_line
from stress.run.outcome import Crash, Outcome
from stress.run.program import Program

_FRAME = re.compile(r'^  File "(?P<file>.*)", line (?P<line>\d+)', re.MULTILINE)
_EXCEPTION = re.compile(r"^(?:[\w<>]+\.)*(?P<kind>\w+)(?:: (?P<message>.*))?$", re.MULTILINE)
_HINTS = {
    "FileNotFoundError": (
        "It opens a local file, and a judge has none: read standard input instead."
    ),
    "RecursionError": (
        "If the recursion does end, raise the limit with sys.setrecursionlimit, or use a loop."
    ),
    "EOFError": "It reads more lines than the input has: compare it with the format.",
    "ModuleNotFoundError": "Install the module for the Python that runs the solver.",
}


def read_traceback(program: Program, outcome: Outcome) -> Crash | None:
    """The exception that ended the run, with the innermost line in the user's own file."""
    text = outcome.stderr.decode(errors="replace").rpartition("Traceback (most recent call")[2]
    frames = list(_FRAME.finditer(text))
    if outcome.exit != 1 or not frames:
        return None
    exception = _EXCEPTION.search(text, frames[-1].end())
    if exception is None:
        return None
    # Python writes the undecodable bytes of a path as escapes.
    script = str(program.source).encode(errors="backslashreplace").decode()
    own = [int(frame["line"]) for frame in frames if frame["file"] == script]
    line = own[-1] if own else None
    kind = exception["kind"]
    code = source_line(program.text, line) if line else ""
    return Crash(kind, exception["message"] or "", line, code, _HINTS.get(kind, ""))
