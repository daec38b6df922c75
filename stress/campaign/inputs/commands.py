"""Cases from the commands that make a package's tests, with new seeds and with smaller numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from random import Random

from stress.campaign.inputs.sources import Slots
from stress.campaign.inputs.steering import random_seed
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.problem import SEED
from stress.programs import BuiltGenerator
from stress.run import Call, Limits

COMMAND, SCALED = "command", "scaled command"

_LIMITS, _BRIEF = (
    Limits(seconds=5, memory_mb=2048),
    Limits(seconds=0.2, memory_mb=1024, output_mb=1),
)
_NUMBER = re.compile(r"(?<![\w.])\d{2,18}(?![\w.])")
_SCALES = (4, 8, 20, 100)
_WRITTEN = "testcase.in"  # the file that one may write in place of printing


class Commands:
    """The generators take turns, so that each is met early. One that fails gives no case."""

    def __init__(self, commands: Sequence[BuiltGenerator], seed: int) -> None:
        programs = dict.fromkeys(command.program for command in commands)
        by_program = ([c for c in commands if c.program == program] for program in programs)
        dice = Random(seed)
        shuffled = (dice.sample(own, len(own)) for own in by_program)
        self._all = list(filter(None, chain.from_iterable(zip_longest(*shuffled))))
        self.seeded = [c for c in self._all if any(SEED in word for word in c.arguments)]
        self.scalable = [c for c in self.seeded if any(map(_NUMBER.search, c.arguments))]
        self._seed = seed

    def __len__(self) -> int:
        return len(self._all)

    def as_written(self, runners: Runners, numbers: range) -> Slots:
        """Each command once, and then those that take a seed again and again."""
        for number in numbers:
            commands = self._all if number < len(self._all) else self.seeded
            if commands:
                command = commands[number % len(commands)]
                if case := self._printed(runners, command, number, _LIMITS):
                    case.origin = COMMAND
                yield COMMAND, case

    def scaled(self, runners: Runners, numbers: range) -> Slots:
        """The numbers of a command keep their order, as one often bounds another."""
        for number in numbers:
            command = self.scalable[number % len(self.scalable)]
            smaller = _scaled_down(command, Random(abs(self._seed) << 40 | number))
            yield SCALED, self._printed(runners, smaller, ~number, _BRIEF)

    def _printed(
        self, runners: Runners, command: BuiltGenerator, number: int, limits: Limits
    ) -> Case | None:
        call = Call(b"", command.arguments_for(random_seed(self._seed, number)))
        for program in (command.program, replace(command.program, io=("", _WRITTEN))):
            with runners.run_trusted(program, [call], limits) as run:
                (outcome,) = run
            if outcome.stdout or not outcome.is_answer:
                break
        return Case.raw(outcome.stdout) if outcome.is_answer and outcome.stdout else None


def _scaled_down(command: BuiltGenerator, dice: Random) -> BuiltGenerator:
    old = sorted({int(found) for word in command.arguments for found in _NUMBER.findall(word)})
    most = dice.choice(_SCALES)
    new = sorted(dice.randint(2, most) for _ in old)
    smaller = {a: min(a, b) for a, b in zip(old, new, strict=True)}
    if old[1:] and dice.random() < 0.3:  # the greatest is often the range of the values
        smaller[old[-1]] = old[-1]
    words = (_NUMBER.sub(lambda at: str(smaller[int(at[0])]), word) for word in command.arguments)
    return replace(command, arguments=tuple(words))
