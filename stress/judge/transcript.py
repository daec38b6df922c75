"""A dialogue as a person reads it."""

from collections.abc import Sequence

from stress.run.outcome import INTERACTOR, OMITTED, Turn
from stress.text import head

_FIRST, _LAST = 8, 12  # lines that are shown


def transcript_lines(transcript: Sequence[Turn]) -> list[str]:
    """Each line after its speaker. The middle of a long dialogue is left out."""
    lines = [
        (speaker, line)
        for speaker, text in transcript
        if speaker != OMITTED
        for line in text.decode(errors="replace").removesuffix("\n").split("\n")
    ]
    shown = [
        f"{speaker:<{len(INTERACTOR)}}  {' '.join(head(line))}".rstrip()
        for speaker, line in (lines[:_FIRST] + lines[_FIRST:][-_LAST:])
    ]
    if (hidden := len(lines) - len(shown)) > 0:
        over = "over " * any(speaker == OMITTED for speaker, _ in transcript)
        shown.insert(_FIRST, f"… {over}{hidden:,} more")
    return shown or ["(nothing was said)"]
