"""Lists of words such as `(YES|NO)`, and classes of letters such as `[a-z]`."""

import re

from stress.inputs.tree.spans import Span

_MAX_ALPHABET = 20_000


def words_of(span: Span) -> tuple[str, ...]:
    words = [word.strip() for word in span.text[1:-1].split("|")]
    if not all(word.isprintable() for word in words):
        raise span.error("a word holds an invisible character", "Type the words again.")
    return tuple(dict.fromkeys(words))


def alphabet_of(span: Span) -> str:
    """The letters of a class, in the order written. Only `-`, `]` and a backslash are special."""
    letters: dict[str, None] = {}
    for first, last in re.findall(r"(\\.|.)(?:-(\\.|.))?", span.text[1:-1]):
        if first in (r"\d", r"\w", r"\s"):
            raise span.error(f"`{first}` means nothing here", "Spell the letters out, as in [0-9].")
        low, high = ord(first[-1]), ord((last or first)[-1])
        if not 0 <= high - low <= _MAX_ALPHABET - len(letters):
            remedy = "Put the lower letter first. To mean `-` itself, put it last."
            raise span.error(f"`{first}-{last}` is not a usable range of letters", remedy)
        letters.update(dict.fromkeys(map(chr, range(low, high + 1))))
    alphabet = "".join(letters)
    if not alphabet.strip(" ") or not alphabet.isprintable():
        raise span.error("a class needs visible letters", "List some, as in [a-z] or [a-z ].")
    return alphabet
