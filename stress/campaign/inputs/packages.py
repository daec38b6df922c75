"""A package's inputs: its tests, generators, commands and a drafted format, behind its validators.

The draft only helps to make and shrink cases. It need not fit the tests or what the generators
print, so those stay plain text wherever it would change them.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from stress.campaign.budget.shares import MAIN, Patience, Share
from stress.campaign.inputs.base import Inputs, Shrinking
from stress.campaign.inputs.commands import COMMAND, Commands
from stress.campaign.inputs.formats import FormatInputs
from stress.campaign.inputs.generators import GeneratorInputs
from stress.campaign.inputs.known import KnownCase
from stress.campaign.inputs.sources import Series, Slots, Source
from stress.campaign.inputs.walks import EDITED, Walks
from stress.campaign.questions import Question
from stress.campaign.result import Voucher
from stress.campaign.tally import CaseTally
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.generate.bounds import Bound
from stress.inputs import Case, Format

_FITTING_BYTES = 200_000  # a longer text would take too long to read
# Its setters know what is hard, so their commands get the most time.
_COMMANDS, _SCALED, _EDITS = Share("commands", 3), Share("scaled", 1), Share(EDITED, 0.7)
_COMMAND_COST = 200  # in cheap cases


@dataclass(eq=False)
class PackageInputs(Inputs):
    def __post_init__(self) -> None:
        rest = self.known, self.validators, self.generators, self.seed, self.constants
        self._plain = replace(self.rules, format=None, guesses=())
        self._generated = GeneratorInputs(self._plain, *rest) if self.generators else None
        self._drafted = FormatInputs(self.rules, *rest) if self.format else None
        self._makers: list[Inputs] = list(filter(None, [self._generated, self._drafted]))
        self._commands = Commands(self.commands, self.seed)
        starts = [known.case.text for known in self.known] if self._may_edit else []
        self._walks = Walks(starts, self.validators, self.constants.numbers, self.seed)

    @property
    def _may_edit(self) -> bool:
        return bool(self.validators) and not self.rules.only_tests

    @property
    def free_format(self) -> Format | None:
        return self.format

    @property
    def parts(self) -> Sequence[object]:
        return [
            self,
            self._commands,
            self._walks,
            *(part for maker in self._makers for part in maker.parts),
        ]

    def new_sources(self, pool: WorkerPool) -> list[Source]:
        """The generators open the search, as their author knows what is hard."""
        sources = self._generated.new_sources(pool) if self._generated else []
        drafted = self._drafted.new_sources(pool) if self._drafted else []
        for source in drafted if sources else ():
            if source.share == MAIN:
                source.share = Share("draft", MAIN.weight)
        sources += drafted
        is_sifted = pool.call(self._walks.can_be_sifted) if self._walks.starts else False
        if is_sifted:
            sources.append(Series(self._walks.cases, share=_EDITS if sources else MAIN))
        if commands := self._commands:
            written = Series(
                commands.as_written,
                length=math.inf if commands.seeded else len(commands),
                share=_COMMANDS,
                patience=Patience.LONG,
                cost=_COMMAND_COST,
                is_urgent=True,
            )
            sources.append(written)
        if commands.scalable and self.validators:
            sources.append(Series(commands.scaled, share=_SCALED, cost=_COMMAND_COST / 10))
        return sources

    def cheap(self, runners: Runners, numbers: range) -> Slots:
        for maker in self._makers[:1]:
            yield from maker.cheap(runners, numbers)

    def large(self, runners: Runners, numbers: range) -> Slots:
        for maker in self._makers[-1:]:
            yield from maker.large(runners, numbers)

    def full_size(self, runners: Runners, numbers: range) -> Slots:
        for maker in self._makers[-1:]:
            yield from maker.full_size(runners, numbers)

    def hard(self, runners: Runners, numbers: range) -> Slots:
        """The commands' cases take turns with those at full size."""
        makers = [self._commands.as_written] * bool(self._commands) + [self.full_size]
        for number in numbers:
            turn, which = divmod(number, len(makers))
            yield from makers[which](runners, range(turn, turn + 1))

    def smallest(self, runners: Runners, count: int, wanted: Callable[[Case], bool]) -> list[Case]:
        return self._makers[0].smallest(runners, count, wanted) if self._makers else []

    def admit(self, text: str, origin: str) -> Case | None:
        case = self._plain.admit(text, origin)
        return case and self._fitted(case)

    def admit_test(self, test: KnownCase) -> Case:
        return self._fitted(test.case)

    def _fitted(self, case: Case) -> Case:
        """With its values, if the draft would print the very same text."""
        if self.format and case.format is None and len(case.text) <= _FITTING_BYTES:
            with suppress(StressError):
                read = self.format.parse(case.text.decode(errors="replace"), "")
                return read if read.text == case.text else case
        return case

    def objections(self, runners: Runners, known: Sequence[KnownCase]) -> list[str | None]:
        if self._generated:
            return self._generated.objections(runners, known)
        return super().objections(runners, known)

    def _is_commanded(self, case: Case) -> bool:
        """Whether a command printed it, now or in an earlier search."""
        entry = known.entry if (known := self.known.find(case)) else None
        return case.origin == COMMAND or bool(self.commands and entry and not entry.is_question)

    def _maker_of(self, case: Case) -> Voucher:
        if self._is_commanded(case):
            return Voucher.GENERATOR
        return self._generated.voucher(case) if self._generated else Voucher.NOBODY

    def question(self, runners: Runners, case: Case) -> Question | None:
        if self._generated and not self._is_commanded(case):
            return self._generated.question(runners, case)
        return super().question(runners, case)

    def similar(self, runners: Runners, case: Case) -> list[Case]:
        return self._generated.similar(runners, case) if self._generated else []

    def note_on(self, case: Case) -> str | None:
        return self._generated.note_on(case) if self._generated else None

    def shrink(self, pool: WorkerPool, shrinking: Shrinking) -> bool:
        if self.rules.only_tests:
            return False
        if self._generated:
            reseed = self._fitted(shrinking.case).format is None
            self._generated.shrink_as_printed(pool, shrinking, reseed)
        shrinking.case = self._fitted(shrinking.case)
        if self._drafted and shrinking.case.format:
            return self._drafted.shrink(pool, shrinking)
        return super().shrink(pool, shrinking)

    def check_some_valid(self, tally: CaseTally, rejected: int) -> None:
        """The tests have shown something even so, and a warning tells of the rejected cases."""

    def _missed(self, tally: CaseTally) -> tuple[list[Bound], str]:
        return self._drafted._missed(tally) if self._drafted else ([], "")

    def _too_few(self, tally: CaseTally, ran_out: bool) -> str | None:
        if self._generated and not self._drafted:
            return self._generated._too_few(tally, ran_out)
        return super()._too_few(tally, ran_out)
