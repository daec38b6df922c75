"""What a class of letters and the programs' text say about which letters and words matter."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import NamedTuple


class Vocabulary(NamedTuple):
    alphabet: str
    runs: tuple[str, ...]  # of neighbouring letters: `[a-z?]` has two, a to z and `?`
    letters: str  # those that the programs name on their own, in the order of their text
    words: tuple[str, ...]  # the programs' longer words that the alphabet can spell

    @property
    def named(self) -> str:
        """Every letter that the programs name, alone or in a word."""
        return "".join(dict.fromkeys(self.letters + "".join(self.words)))


@lru_cache(maxsize=256)
def vocabulary(alphabet: str, words: tuple[str, ...]) -> Vocabulary:
    def run(numbered: tuple[int, str]) -> tuple[int, bool]:
        position, letter = numbered
        return ord(letter) - position, letter.isalnum()

    runs = ("".join(letter for _, letter in own) for _, own in groupby(enumerate(alphabet), run))
    fitting = list(filter(set(alphabet).issuperset, words))
    letters = "".join(word for word in fitting if len(word) == 1)
    return Vocabulary(alphabet, tuple(runs), letters, tuple(w for w in fitting if len(w) > 1))


@lru_cache(maxsize=256)
def varied_first(alphabet: str, words: tuple[str, ...]) -> str:
    """The alphabet, with the named letters and each of its runs taking turns.

    `[a-z?]` begins `a?bc`, and `[a-z]` begins `aobxc` for a program that names `o` and `x`.
    """
    known = vocabulary(alphabet, words)
    named = known.letters or known.named
    groups: list[Sequence[str]] = [[x for x in run if x not in named] for run in known.runs]
    groups.append([letter for letter in alphabet if letter in named])
    groups = sorted(filter(None, groups), key=lambda group: alphabet.index(group[0]))
    return "".join(map("".join, zip_longest(*groups, fillvalue="")))
