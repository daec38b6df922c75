"""Random walks from known inputs to other valid ones, where a validator is all that is known."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from stress.campaign.inputs.sources import Slots
from stress.campaign.inputs.validators import Validators
from stress.campaign.workers.runners import Runners
from stress.edit.text import TextMutator
from stress.inputs import Case

EDITED = "edited"

_WIDTH, _STEPS = 16, 48  # texts that are changed side by side, and how often
_LONGEST = 4000  # bytes


class Walks:
    """Each walk has the next so many numbers, and depends only on its own."""

    def __init__(
        self, starts: Sequence[bytes], validators: Validators, numbers: Sequence[int], seed: int
    ) -> None:
        self.starts = [text for text in starts if text.strip() and len(text) < _LONGEST]
        self._validators, self._numbers, self._seed = validators, numbers, seed
        self._begun: tuple[int, list[Case | None], Random, list[bytes]] | None = None

    def can_be_sifted(self, runners: Runners) -> bool:
        """Whether the validators mind lines, ends and sizes. If not, they would pass nonsense."""
        text = max(self.starts, key=lambda start: start.count(b"\n"))
        spoilt = {text + b"@ @\n", text.replace(b"\n", b"\n\n", 1)}
        spoilt.add(re.sub(rb"\d+(?=\D*\Z)", b"9" * 40, text))
        return not any(self._validators.ask(runners, list(map(Case.raw, spoilt - {text}))))

    def cases(self, runners: Runners, numbers: range) -> Slots:
        for number in numbers:
            walk, place = divmod(number, _WIDTH * _STEPS)
            if self._begun is None or self._begun[0] != walk:
                dice = Random(abs(self._seed) << 32 | walk)
                self._begun = walk, [], dice, dice.choices(self.starts, k=_WIDTH)
            _, made, dice, texts = self._begun
            while len(made) <= place:
                made += self._step(runners, dice, texts)
            yield EDITED, made[place]

    def _step(self, runners: Runners, dice: Random, texts: list[bytes]) -> Iterator[Case | None]:
        """Each of the texts moves on to its mutant, if that is valid."""
        mutator = TextMutator(dice, self._numbers)
        cases = [Case.raw(mutator.mutant(text, dice.choice(texts))) for text in texts]
        for i, valid in enumerate(self._validators.ask(runners, cases)):
            is_new = valid and cases[i].text not in (*texts, *self.starts)
            if is_new and len(cases[i].text) < _LONGEST:
                texts[i] = cases[i].text
            yield cases[i] if is_new else None
