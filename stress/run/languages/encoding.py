"""Read source files in the encodings that editors really save."""

import re

from stress.encoding import decode_source


def source_line(content: bytes, line: int) -> str:
    lines = re.split(r"\r\n?|\n", decode_source(content))
    return lines[line - 1].strip() if line <= len(lines) else ""
