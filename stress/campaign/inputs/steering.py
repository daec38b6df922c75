"""Running the user's generators: on seeds in turn, and with their random draws steered."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from stress.campaign.inputs.habits import IN_ORDER, Habits, learn_habits
from stress.campaign.inputs.luck import Luck
from stress.campaign.inputs.luck_trials import learn_luck
from stress.campaign.inputs.script import broken, fault_of, run_script
from stress.campaign.inputs.validators import HELPER_LIMITS
from stress.campaign.workers.runners import Runners
from stress.edit.draws import Tape
from stress.errors import StressError
from stress.generate import Constants
from stress.inputs import Case
from stress.problem import InputRules
from stress.programs import BuiltGenerator
from stress.run import Outcome
from stress.run.draws import Draw, Steering, Style, split_record

_SEEDS = 2**31 - 1  # a seed fits the `int` of any generator
_LATER_SEEDS = 8  # that must be refused as well, before a generator is said to have run out
_CHUNK_SECONDS, _LARGEST_CHUNK = 0.02, 512  # of the runs that are asked for at once
_TRUSTED_AFTER, _STILL_READ = 2000, 31  # cases; and one in so many of the later ones
_STEERED_FIRST = 16  # small cases that come before a long natural one


class Origin(NamedTuple):
    """How a generator made a case. With `draws`, it can be made to print a similar one."""

    generator: int
    steering: Steering
    draws: tuple[Draw, ...] = ()
    is_ordinary: bool = False  # its failure is known to need no coincidence


def origin_of(case: Case) -> Origin:
    """Of a case that a generator has printed."""
    assert isinstance(case.origin, Origin)
    return case.origin


def _without_repeats(tape: Tape) -> Tape:
    return list(dict.fromkeys(tape))


def random_seed(campaign_seed: int, index: int) -> int:
    return (campaign_seed * 1_000_003 + index) % _SEEDS + 1


class Scripts:
    """The generators of one campaign, in one worker."""

    def __init__(
        self,
        generators: Sequence[BuiltGenerator],
        rules: InputRules,
        seed: int,
        constants: Constants,
    ) -> None:
        self._generators, self._rules = generators, rules
        self._seed, self._constants = seed, constants
        self._habits: dict[int, Habits] = {}
        self._luck: dict[int, Luck] = {}
        self._tidy = [0.0] * len(generators)  # its cases that were just as the format prints them

    def habits(self, runners: Runners, generator: int) -> Habits:
        if generator not in self._habits:
            script = self._generators[generator]
            self._habits[generator] = learn_habits(runners, script, self._constants)
        return self._habits[generator]

    def luck(self, runners: Runners, generator: int) -> Luck:
        if generator not in self._luck:
            habits = self.habits(runners, generator)
            self._luck[generator] = learn_luck(runners, self._generators[generator], habits)
        return self._luck[generator]

    def in_turn(
        self, runners: Runners, numbers: Iterable[int], large: bool
    ) -> Generator[Case | None, None, None]:
        """The generators take turns. `large` asks for cases of every size, not mostly small."""
        count = len(self._generators)
        origins = (
            Origin(n % count, self._steering(runners, n % count, n // count, large))
            for n in numbers
        )
        yield from self.made(runners, origins)

    def largest(self, runners: Runners, generator: int) -> Case | None:
        habits = self.habits(runners, generator)
        origins = [Origin(generator, habits.largest(chance=0))] if habits.steerable else []
        return next(self.made(runners, origins), None)

    def recorded(self, runners: Runners, origin: Origin) -> Case | None:
        """One case, with its draws. None for a generator that cannot be steered."""
        if not self.habits(runners, origin.generator).steerable:
            return None
        recording = origin._replace(steering=origin.steering._replace(records=True))
        return next(self.made(runners, [recording]))

    def replayed(self, runners: Runners, origin: Origin, tape: Tape) -> Case | None:
        """What it prints for other draws. Any that it asks for beyond those are the simplest."""
        most = 500 + 2 * len(tape)
        steering = Steering(origin.steering.seed, Style.SIMPLEST, most=most, tape=tape)
        return self.recorded(runners, origin._replace(steering=steering, draws=()))

    def without_luck(self, runners: Runners, case: Case, tries: int) -> Iterator[Case]:
        """A steered case itself, and then ever less similar ones, if they need no coincidence.

        The first changes may well print the same text, as when the script rejected a repeat.
        """
        made = case if origin_of(case).draws else self.recorded(runners, origin_of(case))
        if made is None:
            return
        origin = origin_of(made)
        luck = self.luck(runners, origin.generator)
        counts = self.habits(runners, origin.generator).counts
        tapes = chain(
            (change(origin.draws) for change in (luck.spread, _without_repeats)),
            (luck.spread(luck.scattered(origin.draws, counts, Random(n))) for n in range(tries)),
        )
        for each in chain([made], (self.replayed(runners, origin, tape) for tape in tapes)):
            if each and not luck.is_needed(each.text, origin_of(each).draws, strictly=True):
                each.origin = origin_of(each)._replace(is_ordinary=True)
                yield each

    def made(
        self, runners: Runners, origins: Iterable[Origin]
    ) -> Generator[Case | None, None, None]:
        """The case of each origin. None where the script fails under steering, or has run out."""
        origins, every = iter(origins), range(len(self._generators))
        slowest = max(self.habits(runners, generator).cpu for generator in every)
        size = min(_LARGEST_CHUNK, 1 + int(_CHUNK_SECONDS / max(slowest, 1e-5)))
        while chunk := list(islice(origins, size)):
            outcomes: dict[int, Outcome] = {}
            for generator, script in enumerate(self._generators):
                habits = self.habits(runners, generator)
                own = {
                    i: origin.steering
                    for i, origin in enumerate(chunk)
                    if origin.generator == generator
                    and habits.least_seed <= origin.steering.seed < habits.ran_out_at
                }
                runs = run_script(runners, script, list(own.values()), habits.limits)
                outcomes.update(zip(own, runs, strict=True))
            for i, origin in enumerate(chunk):
                yield self._case(runners, origin, outcomes[i]) if i in outcomes else None

    def _steering(self, runners: Runners, generator: int, number: int, large: bool) -> Steering:
        """The cases come in cycles. The first of each is natural, and the others are steered."""
        habits = self.habits(runners, generator)
        period = min(3, habits.period) if large else habits.period
        is_long = period > _STEERED_FIRST
        cycle, phase = divmod(number - _STEERED_FIRST if is_long else number, period)
        if phase == 0:
            if cycle < IN_ORDER or habits.follows_seed:
                return Steering(cycle)
            return Steering(
                random_seed(self._seed, cycle) if cycle % 2 else (cycle + IN_ORDER) // 2
            )
        dice = Random(abs(self._seed) << 40 | number << 8 | generator)
        if phase == 1 and (large or (cycle % 4 == 0 and (is_long or cycle > 0))):
            return habits.largest(dice.getrandbits(62))
        if large:
            length = int((2 + habits.size) ** dice.random())
            return habits.steering(habits.seed, Style.VARIED, dice.getrandbits(62), length, -1)
        return habits.varied(dice, 1 + number // 3)

    def _case(self, runners: Runners, origin: Origin, outcome: Outcome) -> Case | None:
        """Only a natural run can show a fault in the generator."""
        script, steering = self._generators[origin.generator], origin.steering
        natural = steering.style is Style.NATURAL
        if natural and outcome.exceeded:
            (outcome,) = run_script(runners, script, [steering], HELPER_LIMITS)
        if fault_of(script, outcome):
            if natural and steering.seed and not self._has_run_out(runners, origin, outcome):
                raise broken(script, steering.seed, outcome)
            return None
        text, draws = split_record(outcome.stdout) if steering.records else (outcome.stdout, ())
        if natural and self._may_skip_reading(origin):
            return Case(text, None, self._rules.format, origin=origin)
        place = f"the output of `{script.command(steering.seed)}`" if natural else ""
        try:
            case = self._rules.admit(text.decode(errors="replace"), place)
        except StressError:
            if natural:
                raise
            return None
        if case is not None:
            self._tidy[origin.generator] += 1 if case.text == text else -math.inf
            steering = steering._replace(tape=()) if draws else steering
            case.origin = origin._replace(steering=steering, draws=draws)
        return case

    def _may_skip_reading(self, origin: Origin) -> bool:
        """Once a generator has long kept to the format, most of its cases are read only if they
        are looked at, as when they fail. Reading takes longer than a compiled solver does."""
        is_plain = self._rules.format and not (self._rules.subtask or origin.steering.records)
        is_trusted = is_plain and self._tidy[origin.generator] > _TRUSTED_AFTER
        return bool(is_trusted and origin.steering.seed % _STILL_READ)

    def _has_run_out(self, runners: Runners, origin: Origin, outcome: Outcome) -> bool:
        """Whether it refuses the next seeds too. One that fails only now and then is broken."""
        script, habits = self._generators[origin.generator], self.habits(runners, origin.generator)
        seed = origin.steering.seed
        if habits.seed < seed < habits.ran_out_at and not outcome.exceeded:
            later = [Steering(seed + 1 + i) for i in range(_LATER_SEEDS)]
            if all(fault_of(script, o) for o in run_script(runners, script, later, HELPER_LIMITS)):
                habits.ran_out_at = seed
        return seed >= habits.ran_out_at
