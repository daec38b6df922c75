"""Read source files in the encodings that editors really save."""

import codecs
import re


def decode_source(content: bytes) -> str:
    """The text that a person sees in the editor, and would paste into a judge."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    for encoding in ("utf-8-sig", "cp949"):
        try:
            return content.decode(encoding)
        except UnicodeDecodeError:
            continue
    # Some other legacy encoding: its comments come out garbled, and its code intact.
    return content.decode("latin-1")


def source_line(content: bytes, line: int) -> str:
    lines = re.split(r"\r\n?|\n", decode_source(content))
    return lines[line - 1].strip() if line <= len(lines) else ""
