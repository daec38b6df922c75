"""Asking a package's validators about a draft, so that it keeps only what they require.

A claim falls when they accept a case that breaks it. If they reject every such case, that says
something only where they accept cases that are otherwise alike.
"""

import time
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from stress.edit import Mutator, Parent
from stress.errors import StressError
from stress.generate import Sources, ordinary_case
from stress.generate.bounds import reach_of
from stress.generate.sampling.profiles import HIGHEST, LOWEST, RANDOM
from stress.generate.sampling.sizes import plan_series
from stress.inputs import Case, Condition, Format, parse_format
from stress.inputs.language.sketch import Ends, Sketch, on_one_line, ranges_of, with_ranges
from stress.inputs.language.terms import Term
from stress.inputs.properties import shared_properties
from stress.inputs.tree import Letters, Repeat
from stress.target.package.loosening import loosenings, tightenings

_LONGEST, _LONG = 10**6, 5000  # of a count or a string; one that is slow to make and to validate
_DRAWN, _MUTATED, _TOKENS = 50, 150, 20  # cases among which a witness is sought, and their size
_CHALLENGES = 30  # of those, that the validators are asked about
_ROUNDS, _MOST_PARENTS = 3, 24  # of the walk from the examples to other valid cases
_LEAST_RATE = 0.05  # of valid cases, below which a rejection says nothing of its cause
_SECONDS = 4  # for the ends. A slow validator leaves the others as they were drafted

IsValid = Callable[[bytes], bool]
Range = tuple[int, int]


class Challenger:
    """`stated` are the fields whose range is the statement's. Bounds are among `written`."""

    def __init__(
        self,
        sketch: Sketch,
        stated: Collection[str],
        examples: Sequence[bytes],
        written: Collection[int],
        is_valid: IsValid,
    ) -> None:
        self._sketch, self._stated, self._written = sketch, stated, written
        self._examples, self._valid, self._is_valid = examples, dict.fromkeys(examples), is_valid
        self._habits: list[Condition] = []
        self._shown: dict[str, Range] = {}
        fmt = self._format(sketch)
        strings = (node.name for node in fmt.root.all_nodes if isinstance(node, Letters))
        self._counts = {*fmt.dimensions, *strings}
        self._deadline = 0.0
        self._is_complete = False  # most of its cases are valid, so it lacks no rule

    def challenged(self) -> str:
        """The format's text. Raises if the draft cannot be worked with."""
        for tighter in tightenings(self._sketch):
            with suppress(StressError):
                if self._examples and all(_read(self._format(tighter), t) for t in self._examples):
                    self._sketch = tighter
                    break
        self._loosen()
        for _ in range(_ROUNDS):
            self._witness(self._format(self._sketch), self._sketch, lambda case: True, _DRAWN)
        with suppress(StressError):
            self._keep_required_habits()
        self._loosen()
        self._deadline = time.monotonic() + _SECONDS
        self._note_shown()
        values_first = sorted(ranges_of(self._sketch).items(), key=lambda r: r[0] in self._counts)
        ends = {name: self._ends(name, own) for name, own in values_first}
        with suppress(StressError):
            return self._text(with_ranges(self._sketch, ends))
        return self._text(self._sketch)

    def _text(self, sketch: Sketch) -> str:
        return self._format(sketch, self._habits).text.replace("\n", "; ")

    def _format(self, sketch: Sketch, habits: Sequence[Condition] = ()) -> Format:
        return parse_format(on_one_line(sketch), "the draft").narrowed(habits)

    def _cases(self, fmt: Format) -> list[Case]:
        return list(filter(None, (_read(fmt, text) for text in self._valid)))

    def _note_shown(self) -> None:
        fmt = self._format(self._sketch)
        self._shown = _reaches(fmt, self._cases(fmt))

    # What holds of every valid case?

    def _candidates(
        self, fmt: Format, sketch: Sketch, habits: Sequence[Condition]
    ) -> Iterator[Case]:
        """Changes to valid cases, and new ones whose numbers are like theirs."""
        dice, known = Sources(fmt).sampler, self._cases(fmt)
        dice.source.seed(len(self._valid))
        parents = [Parent(fmt, case) for case in known[:: len(known) // _MOST_PARENTS + 1]]
        mutator, narrow = Mutator(fmt, dice, ()), Sources(fmt)
        with suppress(StressError):
            narrow = Sources(self._format(_within(sketch, self._shown), habits))
        narrow.sampler.source.seed(len(self._valid))
        for number in range(_DRAWN + _MUTATED):
            if parents and number % (1 + _MUTATED // _DRAWN):
                case = mutator.mutant(dice.one_of(parents), dice.one_of(parents))
            else:
                case = ordinary_case(narrow, _TOKENS)[1]
            if case and case.tokens < _LONG and case.text not in self._valid:
                yield case

    def _witness(
        self,
        fmt: Format,
        sketch: Sketch,
        wanted: Callable[[Case], bool],
        most: int = _CHALLENGES,
        habits: Sequence[Condition] = (),
    ) -> tuple[int, int]:
        """How many wanted cases were tried, and how many of those are valid."""
        if not self._shown:
            self._note_shown()
        cases = list(islice(filter(wanted, self._candidates(fmt, sketch, habits)), most))
        valid = [case.text for case in cases if self._is_valid(case.text)]
        self._valid |= dict.fromkeys(valid)
        return len(cases), len(valid)

    def _keep_required_habits(self) -> None:
        """Those that no valid case is seen to break, and that do not follow from the others."""
        sketch, fmt = self._sketch, self._format(self._sketch)
        habits = shared_properties(fmt, self._cases(fmt))
        habits = [each for each in habits if not each.text.endswith("!= 1")]  # a bound says that
        for habit in list(habits):
            others = [other for other in habits if other is not habit]
            loose = self._format(sketch, others)

            def breaks(case: Case, habit: Condition = habit) -> bool:
                return not habit.holds(case)

            tried, valid = self._witness(loose, sketch, breaks, habits=others)
            habits = others if valid or not tried else habits
        # Changes to a valid case keep to unknown rules by chance, so only new ones are a fair test.
        sources = Sources(self._format(_within(sketch, self._shown), habits))
        sources.sampler.source.seed(0)
        drawn = {case for _ in range(_DRAWN) if (case := ordinary_case(sources, _TOKENS)[1])}
        passed = {case.text for case in drawn if self._is_valid(case.text)}
        self._is_complete = len(passed) > len(drawn) / 2
        if len(passed.difference(self._examples)) > _LEAST_RATE * len(drawn):
            cases = self._cases(fmt)
            self._habits = [habit for habit in habits if all(map(habit.holds, cases))]

    def _loosen(self) -> None:
        tried: set[str] = set()
        while step := next((s for s in loosenings(self._sketch) if s[0] not in tried), None):
            name, looser = step
            tried.add(name)
            with suppress(StressError):
                strict, loose = self._format(self._sketch), self._format(looser, self._habits)

                def breaks(case: Case, strict: Format = strict) -> bool:
                    return _read(strict, case.text) is None

                if self._witness(loose, looser, breaks, habits=self._habits)[1]:
                    self._sketch = looser

    # How far does each range go?

    def _ends(self, name: str, drafted: Ends) -> Ends:
        ends = list(drafted)
        for side, sign in enumerate((-1, 1)):
            if name in self._shown and _is_whole(drafted[side]):
                prior = _value(drafted[side])
                if (end := self._end(name, sign, prior)) != prior:
                    ends[side] = _term(end)
        return Ends(*ends)

    def _end(self, name: str, sign: int, prior: int) -> int:
        """The farthest value that a valid case has, going up or down. `prior` is the draft's."""
        best = shown = self._shown[name][sign > 0]
        is_count, is_stated = name in self._counts, name in self._stated
        if time.monotonic() > self._deadline:
            return prior
        # Bounds are nearly always written somewhere, or are round numbers.
        tops = {*self._written, abs(prior), 2, 3, *(10**power for power in range(19))}
        candidates = sorted({s * (n - less) for n in tops for less in (0, 1) for s in (1, -1)})
        start = prior if is_stated else shown
        beyond = [n for n in (prior + sign, *candidates[::sign]) if sign * n > sign * start]
        longest = _LONG if self._habits else _LONGEST  # a rule may make a long case slow to find
        beyond = sorted({n for n in beyond if not is_count or 0 <= n <= longest})[::sign]

        def is_refused(value: int) -> bool:
            nonlocal best
            is_late = time.monotonic() > self._deadline
            reached = None if is_late else self._reached(name, value, sign)
            if reached is not None and sign * reached > sign * best:
                best = reached
            return reached is None or abs(reached - value) > 1  # it may have to be odd, or even

        if is_stated and (not beyond or is_refused(beyond[0]) or sign * best <= sign * prior):
            return prior
        is_open = bisect_left(beyond, True, key=is_refused) == len(beyond)
        # A validator that sets no bound vouches for nothing past the statement or the examples.
        if is_open and abs(best) > max(self._written, default=0):
            return prior if is_stated else self._example_end(name, sign)
        if is_open and is_count and sign > 0:
            return max(n for n in (best, *self._written) if n <= _LONGEST)
        # If no such number is written, some other rule has probably stopped us.
        is_bound = {abs(best), abs(best) + 1}.intersection(self._written) or sign < 0
        is_bound = is_bound or (self._is_complete and not (is_count and self._habits))
        is_sure = is_bound and time.monotonic() < self._deadline
        return best if is_sure or sign * best > sign * prior else prior

    def _example_end(self, name: str, sign: int) -> int:
        fmt = self._format(self._sketch)
        cases = filter(None, (_read(fmt, text) for text in self._examples))
        return _reaches(fmt, list(cases)).get(name, self._shown[name])[sign > 0]

    def _reached(self, name: str, value: int, sign: int) -> int | None:
        """First with nothing but that value, and then with room for values that must differ."""
        (low, high), seen = self._shown[name], []
        for room in (0, 1 if name in self._counts else max(1, min(high - low, _LONG))):
            sketch = _within(self._sketch, self._making_room(name, value))
            own = sorted((value, value - sign * room))
            with suppress(StressError):
                fmt = self._format(
                    with_ranges(sketch, {name: Ends(*map(_term, own))}), self._habits
                )
                for ends in self._in_valid_cases(fmt, name):
                    if ends[sign > 0] == value:
                        return value
                    seen.append(ends[sign > 0])
        return max(seen, key=lambda reached: sign * reached, default=None)

    def _making_room(self, probed: str, value: int) -> dict[str, Range]:
        """Another field may follow the probed one if a rule ties them, or if its values differ."""
        rules, ranges = [habit.text for habit in self._habits], dict(self._shown)
        is_graph = any(rule.startswith(("simple", "connected")) for rule in rules)
        for name, (low, high) in self._shown.items():
            is_count = name in self._counts
            if any({name, probed} <= set(rule.split()) for rule in rules):
                ranges[name] = min(low, value - (not is_count)), max(high, value + 1)
            elif probed in self._counts and (
                is_graph if is_count else f"different({name})" in rules
            ):
                ranges[name] = min(low, value), max(high, low + value)
        return ranges

    def _in_valid_cases(self, fmt: Format, name: str) -> Iterator[Range]:
        """The field's least and greatest value in each of a few cases that are no longer than
        they must be."""
        sources, plan = Sources(fmt), plan_series(fmt)[0].within(0)
        sources.sampler.source.seed(0)
        for profile in (RANDOM,) if plan.cost > _LONG else (RANDOM, LOWEST, HIGHEST, RANDOM):
            case = sources.planned(profile, plan)
            if case and self._is_valid(case.text) and (ends := _reaches(fmt, [case]).get(name)):
                yield ends


def _read(fmt: Format, text: bytes) -> Case | None:
    try:
        return fmt.parse(text.decode(errors="replace"), "")
    except StressError:
        return None


def _reaches(fmt: Format, cases: Sequence[Case]) -> dict[str, Range]:
    reach = reach_of(fmt, cases)
    nodes = (part if isinstance(part, Repeat) else part.item for part in fmt.root.all_parts)
    return {node.name: reach[node.slot] for node in nodes if node.slot in reach}


def _within(sketch: Sketch, ranges: Mapping[str, Range]) -> Sketch:
    """With these ends, where it has plain numbers."""
    narrowed = {
        name: Ends(
            *(_term(n) if _is_whole(end) else end for end, n in zip(own, ranges[name], strict=True))
        )
        for name, own in ranges_of(sketch).items()
        if name in ranges
    }
    return with_ranges(sketch, narrowed)


def _term(value: int) -> Term:
    number = Term("number", text=str(abs(value)))
    return Term("neg", (number,)) if value < 0 else number


def _value(end: Term) -> int:
    return next(iter(parse_format(f"x:{end}", "the draft").ranges.values()))[0]


def _is_whole(end: Term) -> bool:
    return not end.names and not any("." in term.text for term in end.walk())
