"""Palettes: the letters of a class that one case's strings are drawn from.

Few letters make strings that match, repeat and mirror each other. A letter that is listed twice
is twice as likely.
"""

from collections.abc import Callable
from itertools import cycle, islice

from stress.generate.sampling.dice import Dice
from stress.generate.vocabulary import Vocabulary

Palette = Callable[[Dice, Vocabulary], str]

_MOST_OF_A_RUN = 26


def whole(dice: Dice, known: Vocabulary) -> str:
    return known.alphabet


def balanced(dice: Dice, known: Vocabulary) -> str:
    """Each run of the class gets the same share: `a?b?` for `[a-z?]`."""
    if len(known.runs) == 1 or all(len(run) <= 2 for run in known.runs):
        return known.alphabet
    each, backwards = dice.one_of((1, 2, 2, 2, 3, _MOST_OF_A_RUN)), dice.chance() < 0.25
    columns = (islice(cycle(run[::-1] if backwards else run), each) for run in known.runs)
    return "".join(map("".join, zip(*columns, strict=True)))


def named(dice: Dice, known: Vocabulary) -> str:
    """Letters that the programs name, with or without one that they do not."""
    groups = [known.letters, known.named, dice.one_of(known.words or ("",))]
    letters = list(dict.fromkeys(dice.one_of([group for group in groups if group] or [""])))
    if len(letters) < 2 and (len(known.runs) > 1 or not letters):
        return balanced(dice, known)
    dice.source.shuffle(letters)
    if dice.chance() < 0.3:
        del letters[dice.integer(2, 4) :]
    strangers = [letter for letter in known.alphabet if letter not in letters]
    if strangers and (len(letters) < 2 or dice.chance() < 0.5):
        letters.append(dice.one_of(strangers))
    return "".join(letters)
