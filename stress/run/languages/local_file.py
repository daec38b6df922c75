"""Notice that a compiled program reads a file which exists only on its author's machine."""

import re
from pathlib import Path

from stress.encoding import decode_source
from stress.run.languages.language import Source

_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_READING = re.compile(
    r"""
    (?: \bf(?:re)?open \s* \( (?=[^,]*,\s*"r) | \bifstream \s+ \w+ \s* [({]
      | \b(?:File::open|read_to_string) \s* \( | \b\w*in \. open \s* \( )
    \s* "(?P<file> (?!/dev/) [^"\n]+ )"
    """,
    re.VERBOSE,
)
_CONDITION = re.compile(r"\b(?:if|match)\b")


def local_file_hint(source: Source, compiled: Path) -> str:
    """Empty unless the file's name is left in the `compiled` code, and nothing tests for it."""
    text = _COMMENT.sub(
        lambda found: found[1] or "\n" * found[0].count("\n"), decode_source(source.content)
    )
    lines = text.split("\n")
    for found in _READING.finditer(text):
        name = found["file"]
        if any(f'"{name}"' in line and _CONDITION.search(line) for line in lines):
            continue
        if name.replace("\\\\", "\\").encode() in compiled.read_bytes():
            line = text.count("\n", 0, found.start()) + 1
            return f"Line {line} opens {name}, and a judge has none: read standard input instead."
    return ""
