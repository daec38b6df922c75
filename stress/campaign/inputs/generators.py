"""Inputs that the user's generators print."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from random import Random

from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import Patience
from stress.campaign.inputs.base import FEW_CASES, DrawnCase, Inputs, Shrinking
from stress.campaign.inputs.case_pool import NEW_EVERY, CasePool, Kept
from stress.campaign.inputs.known import KnownCase
from stress.campaign.inputs.redrawing import redraw
from stress.campaign.inputs.sources import MUTATION, Mutations, Series, Slots, Source, owed_series
from stress.campaign.inputs.steering import Origin, Scripts, origin_of, random_seed
from stress.campaign.questions import Cause, Question
from stress.campaign.result import Voucher
from stress.campaign.tally import GENERATOR, CaseTally
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.corpus.migrations import was_generated
from stress.edit.draws import mutated_tape
from stress.errors import StressError
from stress.generate.bounds import Bound, extremes_of
from stress.inputs import Case
from stress.programs import generator_hash
from stress.run.draws import Steering, Style
from stress.shrink import shrink
from stress.text import counted, listed

_ENOUGH = 1000  # cases, after which a generator may run out without a warning
_TRIAL_SECONDS = 1.0  # for making the cases that a program is first tried on
_READABLE = 200  # tokens
_RESEED_PART, _RESEED_SECONDS, _RESEED_BATCH = 0.3, 2.0, 64  # of the time for shrinking; at most
_FEW_BATCHES = 4  # of new seeds, where shrinking the draws has already done most of the work
_REMAKE_SECONDS = 2.0  # for making a saved case again
_FOREIGN = (
    "it was saved with another generator, and there is no format or validator to check it. "
    "If it is valid, delete its .json"
)


class GeneratorInputs(Inputs):
    """A format here only reads their cases: its user has told us that it allows too much."""

    @cached_property
    def _scripts(self) -> Scripts:
        return Scripts(self.generators, self.rules, self.seed, self.constants)

    @property
    def parts(self) -> Sequence[object]:
        return [self, self._scripts]

    @property
    def _is_steered(self) -> bool:
        return any(generator.program.steered for generator in self.generators)

    def new_sources(self, pool: WorkerPool) -> list[Source]:
        if not self._is_steered:  # then it has no cheaper cases to give in place of a slow one
            return [Series(self.cheap, patience=Patience.USUAL)]
        return [
            Series(self.cheap),
            owed_series(self._largest, len(self.generators)),
            Mutations(self._mutants, CasePool(self.seed), starved=False),
        ]

    def cheap(self, runners: Runners, numbers: range) -> Slots:
        cases = self._scripts.in_turn(runners, numbers, large=False)
        yield from ((GENERATOR, case) for case in cases)

    def full_size(self, runners: Runners, numbers: range) -> Slots:
        cases = self._scripts.in_turn(runners, numbers, large=True)
        yield from ((GENERATOR, case) for case in cases)

    def _largest(self, runners: Runners, numbers: range) -> Slots:
        yield from ((GENERATOR, self._scripts.largest(runners, number)) for number in numbers)

    def smallest(self, runners: Runners, count: int, wanted: Callable[[Case], bool]) -> list[Case]:
        drawn = self.draw_some(runners, self.cheap, range(count), _TRIAL_SECONDS)
        return sorted(filter(wanted, drawn.cases), key=lambda case: case.tokens)

    def _mutants(self, parents: Sequence[Kept], runners: Runners, numbers: range) -> Slots:
        origins = (self._mutated(runners, parents, number) for number in numbers)
        yield from ((MUTATION, case) for case in self._scripts.made(runners, origins))

    def _mutated(self, runners: Runners, parents: Sequence[Kept], number: int) -> Origin:
        dice = Random(abs(self.seed) << 48 | number)
        if number % NEW_EVERY and parents:
            kept, other = sorted(dice.choices(parents, k=2), key=lambda k: len(k.case.text))
            parent, donor = kept.case.origin, other.case.origin
            if isinstance(parent, Origin) and isinstance(donor, Origin) and parent.draws:
                habits = self._scripts.habits(runners, parent.generator)
                tape = mutated_tape(dice, parent.draws, donor.draws, habits.counts)
                steering = habits.varied(dice)._replace(seed=parent.steering.seed, tape=tape)
                return Origin(parent.generator, steering._replace(records=True))
        generator = dice.randrange(len(self.generators))
        if not (habits := self._scripts.habits(runners, generator)).steerable:
            seed = random_seed(~self.seed, number)
            if habits.follows_seed:
                seed = dice.randint(1, number + 1)
            return Origin(generator, Steering(seed))
        return Origin(generator, habits.varied(dice)._replace(records=True))

    def objections(self, runners: Runners, known: Sequence[KnownCase]) -> list[str | None]:
        if self.validators or self.format:
            return super().objections(runners, known)
        return [None if self._has_made(runners, each) else _FOREIGN for each in known]

    def is_invalid_after_all(self, runners: Runners, row: DrawnCase) -> bool:
        """Raises if the format refuses it, as it may not have been read yet."""
        if isinstance(origin := row.case.origin, Origin):
            command = self.generators[origin.generator].command(origin.steering.seed)
            self.rules.admit(row.case.text.decode(errors="replace"), f"the output of `{command}`")
        return super().is_invalid_after_all(runners, row)

    def _has_made(self, runners: Runners, known: KnownCase) -> bool:
        """Whether today's generator made it. The user answers for a case of their own."""
        if known.entry is None or not known.entry.records:
            return True
        if known.entry.generator is not None:
            return known.entry.generator == generator_hash(self.generators)

        def texts(campaign_seed: int, count: int) -> Iterator[bytes]:
            origins = (Origin(0, Steering(random_seed(campaign_seed, i))) for i in range(count))
            cases = Countdown(_REMAKE_SECONDS).limit(self._scripts.made(runners, origins))
            return (case.text for case in cases if case)

        return was_generated(known.case.text, known.entry, known.same_reference, texts)

    def _maker_of(self, case: Case) -> Voucher:
        if isinstance(case.origin, Origin):
            is_natural = case.origin.steering.style is Style.NATURAL
            return Voucher.GENERATOR if is_natural else Voucher.STEERING
        known = self.known.find(case)
        if known and not (known.entry and known.entry.is_question):
            return Voucher.GENERATOR
        return Voucher.FORMAT if self._has_sure_format else Voucher.NOBODY

    @property
    def _has_sure_format(self) -> bool:
        return self.format is not None and not self.rules.is_doubtful

    @property
    def _minds_luck(self) -> bool:
        """Whether nothing but the script says that a steered case is valid."""
        stated = self.rules.stated
        return not (self.validators or self._has_sure_format or (stated and stated.is_whole))

    def question(self, runners: Runners, case: Case) -> Question | None:
        if stated := self.rules.stated:
            try:
                stated.format.parse(case.text.decode(errors="replace"), "")
            except StressError as error:
                return Question(Cause.STATEMENT_REFUSES, error.cause)
        if self.voucher(case) is not Voucher.STEERING:
            return super().question(runners, case)
        if origin_of(case).is_ordinary or not self._minds_luck:
            return None
        is_ordinary = case in self._scripts.without_luck(runners, case, tries=0)
        return None if is_ordinary else Question(Cause.COINCIDENCE)

    def similar(self, runners: Runners, case: Case) -> list[Case]:
        if self.voucher(case) is not Voucher.STEERING or not self._minds_luck:
            return []
        return list(islice(self._scripts.without_luck(runners, case, tries=1), 1))

    def note_on(self, case: Case) -> str | None:
        if self.voucher(case) is not Voucher.STEERING or not isinstance(case.origin, Origin):
            return None
        name = self.generators[case.origin.generator].program.name
        return f"{name} printed this when its random numbers were chosen for it, each in its range"

    def shrink(self, pool: WorkerPool, shrinking: Shrinking) -> bool:
        fmt, has_rules = self.format, bool(self.format and self.validators)
        by_draws = self.shrink_as_printed(pool, shrinking, reseed=not has_rules)
        if fmt is None:
            return super().shrink(pool, shrinking)
        if not self.validators:
            # A script with a fixed count cannot print a short case. Only then is one better that
            # nobody vouches for.
            if by_draws and shrinking.case.tokens <= _READABLE:
                return False
            shrinking.keep_original()
        proven = shrink(fmt, shrinking.case, shrinking.first_failing, shrinking.hints).proven
        return proven and has_rules

    def shrink_as_printed(self, pool: WorkerPool, shrinking: Shrinking, reseed: bool) -> bool:
        """Among the cases that a generator prints. Returns whether its draws could be edited."""
        by_draws = redraw(pool, self._scripts, shrinking, self._minds_luck)
        if not reseed or (self.format and not self._is_steered):
            return by_draws
        # Other seeds still help after the draws, if a script first chooses among several modes.
        time = Countdown(min(_RESEED_SECONDS, _RESEED_PART * shrinking.time.seconds))
        for cases in islice(time.limit(self._reseeded(pool)), _FEW_BATCHES if by_draws else None):
            smaller = [case for case in cases if case.rank < shrinking.case.rank]
            if self._minds_luck and smaller:
                smaller = pool.call(self._unquestioned, smaller)
            if shrinking.first_failing(sorted(smaller, key=lambda case: case.rank)) is not None:
                by_draws = redraw(pool, self._scripts, shrinking, self._minds_luck)
        return by_draws

    def _unquestioned(self, runners: Runners, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if not self.question(runners, case)]

    def _reseeded(self, pool: WorkerPool) -> Iterator[list[Case]]:
        firsts = count(0, _RESEED_BATCH)
        while True:
            batches = (range(first, first + _RESEED_BATCH) for first in islice(firsts, pool.size))
            calls = [(self.cheap, numbers, _TRIAL_SECONDS / 4) for numbers in batches]
            yield [case for drawn in pool.map(self.draw_some, calls) for case in drawn.cases]

    def _missed(self, tally: CaseTally) -> tuple[list[Bound], str]:
        missed = extremes_of(self.format).missed(tally.reach, has_run=True) if self.format else []
        return missed, "the format allows that, so widen the generator's ranges, or drop --gen"

    def _too_few(self, tally: CaseTally, ran_out: bool) -> str | None:
        made, different = tally.printed, len(tally.generated)
        names = list(dict.fromkeys(generator.program.name for generator in self.generators))
        generators = f"the generator{'s' if len(names) > 1 else ''} {listed(names)}"
        if ran_out and (given := tally.sources[GENERATOR]) < _ENOUGH:
            return f"{generators} gave only {counted(given, 'case')}, and no more for later seeds"
        # Steering soon finds all that a script can print, so there few cases are its author's wish.
        is_steered = all(generator.program.steered for generator in self.generators)
        least = FEW_CASES if is_steered else max(100, made / 100)
        if made >= FEW_CASES and tally.repeats >= made / 2 and different < least:
            remedy = "Seed it from its first argument, not from the clock or a constant, or widen"
            remedy = "Widen" if is_steered else remedy
            inputs = counted(different, "different input")
            return f"{generators} made only {inputs} in {made:,} runs. {remedy} its ranges"
        return super()._too_few(tally, ran_out)
