"""A campaign's inputs: where cases come from, who vouches for each, and how one shrinks.

`Inputs` itself has only the known cases. Each subclass adds a way to make new ones.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import NamedTuple, Protocol

from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import Duty, Patience, Share
from stress.campaign.inputs.commands import COMMAND
from stress.campaign.inputs.known import KNOWN, SAMPLE, SAVED, TEST, KnownCase, KnownCases
from stress.campaign.inputs.sources import Maker, Position, Series, Slots, Source, Walk, numbered
from stress.campaign.inputs.validators import CONTRACT, Validators
from stress.campaign.inputs.walks import EDITED
from stress.campaign.notices import Notify
from stress.campaign.questions import Cause, Question
from stress.campaign.result import Voucher
from stress.campaign.tally import CaseTally
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.generate import END, LARGE, Constants
from stress.generate.bounds import Bound, Reach, bounds_of, reach_of
from stress.inputs import LARGE_TOKENS, Case, Format
from stress.problem import InputRules
from stress.programs import BuiltGenerator
from stress.shrink import Hints, shrink_text
from stress.text import counted, listed

FEW_CASES = 20  # below which a clean run says little
MOST_FRESH = 32  # of the known cases run again in fresh processes, which is slow
MOST_REJECTED = 20_000  # positions in a row without a valid case, before we give up

_RERUNS, _TESTS = Share("reruns", 1), Share("tests", 3)
_VALID = {*KNOWN, EDITED}  # such cases have been validated already
_FEW_TESTS = 8
_MOST_BYTES = 4 << 20  # in one batch, past its first case
_MOSTLY = 0.9  # of the cases
_MOST_NAMED = 6  # bounds in one warning
_INVALID = "the validator rejects it, or crashes on it"


class NoValidCaseError(StressError):
    """A search that met no valid case has shown nothing."""


class DrawnCase(NamedTuple):
    following: Position
    source: str
    case: Case


def _is_put_off(row: DrawnCase) -> bool:
    """Whether its validation can wait: it would be slow, and its setters meant it to be valid."""
    return row.source in (TEST, COMMAND) and len(row.case.text) > LARGE_TOKENS


class Drawn(NamedTuple):
    """The cases of one batch."""

    valid: list[DrawnCase]
    rejected: list[DrawnCase]  # by a validator
    stop: Position  # the first that was not looked at
    walked: int  # how many positions were looked at
    ended: bool  # there is no case at `stop`, or after it

    @property
    def cases(self) -> list[Case]:
        return [row.case for row in self.valid]


class Shrinking(Protocol):
    """A failure that is being made smaller. Its methods raise once `time` is over."""

    case: Case  # the smallest that has failed so far
    time: Countdown

    @property
    def hints(self) -> Hints: ...

    def first_failing(self, candidates: Sequence[Case]) -> int | None: ...

    def adopt(self, candidates: Sequence[Case]) -> bool:
        """Go on from the first of these that fails, even if it is larger."""

    def keep_original(self) -> None:
        """From here on, nobody vouches for the candidates."""

    def check_time(self) -> None: ...


@dataclass(eq=False)
class Inputs:
    rules: InputRules
    known: KnownCases
    validators: Validators
    generators: tuple[BuiltGenerator, ...]
    seed: int
    constants: Constants
    commands: tuple[BuiltGenerator, ...] = ()

    @property
    def format(self) -> Format | None:
        return self.rules.searched

    @property
    def free_format(self) -> Format | None:
        """The format, if any case of it that the validators accept is an input of the problem."""
        return None

    @property
    def parts(self) -> Sequence[object]:
        """The objects that tasks name, and of which each worker keeps its own copy."""
        return [self]

    # Which cases are there?

    def known_sources(self, hosted: bool, solvers: Set[str]) -> list[Source]:
        """If programs are `hosted`, some known cases run again in fresh processes.

        Of many, those are the samples, the cases that these solvers once failed, and the largest.
        """

        def priority(i: int) -> tuple[bool, bool, int]:
            records = entry.records if (entry := self.known[i].entry) else ()
            return self.known[i].source == SAMPLE, any(r.solver in solvers for r in records), i

        later = self._shared_tests()
        every = sorted(set(range(len(self.known))).difference(later))
        again = sorted(heapq.nlargest(MOST_FRESH if hosted else 0, every, key=priority))
        series = partial(Series, share=_RERUNS, patience=Patience.FULL, cost=1 / MOST_FRESH)
        return [
            series(partial(self._known, every), length=len(every), duty=Duty.REQUIRED),
            series(partial(self._known, again), length=len(again), rerun=True),
            series(partial(self._known, later), length=len(later), share=_TESTS, is_urgent=True),
        ]

    def _shared_tests(self) -> list[int]:
        """Those of many tests that get only a share of the time: all but a few short ones."""
        own = [i for i, k in enumerate(self.known) if k.source == TEST and k.entry is None]
        few = sum(self.known[i].case.tokens < LARGE_TOKENS for i in own[:_FEW_TESTS])
        return own[few:] if self.rules.shares_tests else []

    def is_invalid_after_all(self, runners: Runners, row: DrawnCase) -> bool:
        """For a case that has failed. A package's long ones are validated only then."""
        return _is_put_off(row) and not self.validators.ask(runners, [row.case])[0]

    def _known(self, indices: Sequence[int], runners: Runners, numbers: range) -> Slots:
        for known in (self.known[indices[number]] for number in numbers):
            yield known.source, known.case

    def new_sources(self, pool: WorkerPool) -> list[Source]:
        """Those of `fuzz`. One has the main share."""
        return []

    def check_generable(self, notify: Notify) -> None:
        """Raises if new cases cannot be made."""

    def cheap(self, runners: Runners, numbers: range) -> Slots:
        """The cases that a search opens with."""
        yield from ()

    def large(self, runners: Runners, numbers: range) -> Slots:
        """Cases that are longer than any cheap one."""
        yield from ()

    def full_size(self, runners: Runners, numbers: range) -> Slots:
        """Cases that are likely to be slow, in one shape after another."""
        yield from ()

    def hard(self, runners: Runners, numbers: range) -> Slots:
        """The same, and any others that its setters made for a solver that is too slow."""
        yield from self.full_size(runners, numbers)

    def beside(self, cases: Sequence[Case], runners: Runners, numbers: range) -> Slots:
        """These cases, each time with one value higher or lower by one."""
        yield from ()

    def near(self, cases: Sequence[Case], runners: Runners, numbers: range) -> Slots:
        """Random changes to these cases."""
        yield from ()

    def meeting(self, rule: str, runners: Runners, numbers: range) -> Slots:
        """Ordinary cases for which the rule holds. Raises if there can be none."""
        yield from ()

    def smallest(self, runners: Runners, count: int, wanted: Callable[[Case], bool]) -> list[Case]:
        """Some valid cases to try a program on, from the smallest."""
        return []

    def draw(
        self,
        runners: Runners,
        walk: Walk,
        start: Position,
        stop: Position,
        most: int,
        time: Countdown,
    ) -> Drawn:
        """Take the cases of a walk, until they are too many, too large or too slow to make."""
        rows, reached, walked, room, ended = [], start, 0, _MOST_BYTES, False
        with closing(walk):
            for reached, source, case in walk:
                walked += 1
                if case is not None:
                    rows.append(DrawnCase(reached, source, case))
                    room -= len(case.text)
                if reached < stop and (walked == most or room < 0 or time.is_over):
                    break
            else:
                ended = reached < stop or stop == END
        if not self.validators or all(row.source in _VALID or _is_put_off(row) for row in rows):
            return Drawn(rows, [], reached, walked, ended)
        valid = self.validators.check(runners, [row.case for row in rows])
        rejected = [row for row, is_valid in zip(rows, valid, strict=True) if not is_valid]
        return Drawn(list(compress(rows, valid)), rejected, reached, walked, ended)

    def draw_some(
        self, runners: Runners, make: Maker, numbers: range, seconds: float = math.inf
    ) -> Drawn:
        """For use outside the search. `make` is a method such as `cheap`."""
        start, stop = (numbers.start,), (numbers.stop,)
        walk = numbered(make, runners, start, stop)
        return self.draw(runners, walk, start, stop, len(numbers), Countdown(seconds))

    # Is this an input of the problem, and who says so?

    def admit(self, text: str, origin: str) -> Case | None:
        """None if it is valid but outside the subtask; an error if the format refuses it."""
        return self.rules.admit(text, origin)

    def admit_test(self, test: KnownCase) -> Case | None:
        """One of a package's tests, if it fits the format that the user gave."""
        if self.format is None:
            return test.case
        try:
            return self.admit(test.case.text.decode(errors="replace"), test.origin)
        except StressError:
            return None

    def objections(self, runners: Runners, known: Sequence[KnownCase]) -> list[str | None]:
        """Why each of these, which have been admitted, is no input after all. None if it is."""
        cases, ask = [each.case for each in known], self.validators.ask
        return [
            None if valid or ask(runners.fresh, [case])[0] else _INVALID
            for case, valid in zip(cases, ask(runners, cases), strict=True)
        ]

    def voucher(self, case: Case) -> Voucher:
        known = self.known.find(case)
        if known and known.source != SAVED:
            return Voucher.SAMPLE
        if self.validators:
            return Voucher.VALIDATOR
        if known and known.is_own:
            return Voucher.USER
        return self._maker_of(case)

    def _maker_of(self, case: Case) -> Voucher:
        return Voucher.NOBODY

    def question(self, runners: Runners, case: Case) -> Question | None:
        """Why this case may be no input of the problem."""
        return Question(Cause.UNCHECKED) if self.voucher(case) is Voucher.NOBODY else None

    def needs_answer(self, case: Case) -> bool:
        """Whether it is so far beyond what is known that only the reference can vouch for it."""
        return False

    def similar(self, runners: Runners, case: Case) -> list[Case]:
        """Cases that are like a doubtful one, and raise no question."""
        return []

    def note_on(self, case: Case) -> str | None:
        """What the reader of a finding should know about where its input came from."""
        return None

    # How does a case shrink?

    def shrink(self, pool: WorkerPool, shrinking: Shrinking) -> bool:
        """Returns whether every smaller valid case was tried."""
        if self.validators:
            shrink_text(shrinking.case, shrinking.first_failing)
        return False

    # What does a tick owe?

    def has_bounds_beyond(self, reach: Reach) -> bool:
        fmt = self.format
        return fmt is not None and not all(bound.is_within(reach) for bound in bounds_of(fmt))

    def reach_of(self, cases: Sequence[Case]) -> Reach:
        fitting = [case for case in cases if case.format is not None]
        return reach_of(self.format, fitting) if self.format and fitting else {}

    def none_valid(self, count: int) -> NoValidCaseError:
        culprit = "the format's rules"
        if self.validators:
            culprit = f"the validator {self.validators.name}"
        return NoValidCaseError(
            f"{culprit} rejected {count:,} generated cases in a row",
            f"{CONTRACT} If valid cases are rare, narrow the format, or write a generator and give "
            "it with --gen.",
        )

    def check_some_valid(self, tally: CaseTally, rejected: int) -> None:
        """At the end of a search, whose last so many positions gave no valid case."""
        if rejected and tally.cases <= len(self.known):
            raise self.none_valid(rejected)

    def gaps(self, tally: CaseTally, ran_out: bool) -> list[str]:
        """The warnings of a search that has not tried every input. Each has cause and remedy."""
        gaps = list(filter(None, [self._too_few(tally, ran_out), self._too_many_rejected(tally)]))
        missed, remedy = self._missed(tally)
        if not missed:
            return gaps
        named = [str(bound) for bound in missed[:_MOST_NAMED]]
        if len(missed) > _MOST_NAMED:
            named.append(f"{len(missed) - _MOST_NAMED} more bounds")
        if gaps:  # then that is the cause
            return [*gaps[:-1], f"{gaps[-1]}. No case had {listed(named, 'or')}"]
        return [f"no case had {listed(named, 'or')}: {remedy}"]

    def _missed(self, tally: CaseTally) -> tuple[list[Bound], str]:
        """The bounds that no case has reached, and what to do about it."""
        return [], ""

    def _too_few(self, tally: CaseTally, ran_out: bool) -> str | None:
        if tally.cases < FEW_CASES:
            return f"only {counted(tally.cases, 'case')} ran: raise --time or --cases"
        if tally.sources.keys() <= KNOWN:
            return "only the samples and saved cases ran: raise --time or --cases"
        return None

    def _too_many_rejected(self, tally: CaseTally) -> str | None:
        if not (rejected := tally.rejected.total()):
            return None
        name, drawn = self.validators.name, rejected + tally.cases
        remedy = "Put its rules into the format, or write a generator and give it with --gen"
        if rejected >= _MOSTLY * drawn:
            return (
                f"the validator {name} rejected {rejected:,} of {drawn:,} cases, so those that ran "
                f"may be much alike. {remedy}"
            )
        lengths = zip(tally.largest_rejected.lengths, tally.largest.lengths, strict=False)
        far_longer = any(refused > max(4 * ran, 50) for refused, ran in lengths)
        if far_longer or tally.rejected[LARGE] > 3 * max(1, tally.sources[LARGE]):
            return f"the validator {name} rejected all or most of the large cases. {remedy}"
        return None

    def doubts(self) -> Iterator[str]:
        """Why the cases of a drafted format may differ from the judge's."""
        return iter(())
