"""Climbing one dimension of the format until the reference gets slow or crashes."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

from stress.campaign.coverage import Uncompared
from stress.campaign.reference.reach import Reach, Wall, point_of
from stress.campaign.screen.bench import FRESH, Bench, RunModes
from stress.campaign.screen.validation import validate
from stress.generate import largest, sized_case
from stress.inputs import Case, Format
from stress.run import Outcome

_STEP = 1.25
_LONG_STEP = 3  # past _EXPONENTIAL, where only polynomial costs are still alive
_EXPONENTIAL = 64
_ENOUGH = 0.25  # CPU seconds from which the rest can be foreseen, if the cost is still rising
_MEASURABLE = 0.04  # CPU seconds
_RISE = 1.25
_TELLING = 1000  # tokens
_NOISE = 0.002  # CPU seconds
_SECONDS = 0.5  # for the climb, beside the reference's start-up
_OVERTIME = 3  # seconds more, while a wall may be near
_OTHER_LENGTH, _OTHER_MAGNITUDE = 2, 12  # where the rest of the case is held


class _Step(NamedTuple):
    size: int
    cpu: float  # the most up to this size, net of start-up
    tokens: int


class Climb(NamedTuple):
    wall: Wall | None
    answered: bool  # the reference printed something
    per_token: float = 0  # CPU seconds on the last step, if that was long enough to tell


@dataclass(frozen=True)
class Ladder:
    axis: int  # a coordinate of Point
    modes: RunModes
    reach: Reach

    def run(self, bench: Bench) -> Climb:
        fmt = bench.job.problem.inputs
        assert fmt is not None
        lengths, magnitude = largest(fmt)
        top = (*lengths, math.prod(lengths), magnitude)[self.axis]
        deadline = time.monotonic() + _SECONDS + 40 * self.reach.base
        steps = [_Step(0, 0, 0)]
        wanted, answered, failed = 1, False, None
        while self._goes_on(steps, top, time.monotonic() - deadline, bool(failed)):
            case = self._case(bench, fmt, wanted, wanted)
            size = point_of(case)[self.axis] if case else 0
            if case and size > steps[-1].size and (failed is None or size < failed[0]):
                outcome = self._run(bench, fmt, case, wanted)
                if outcome.exceeded is None and outcome.exit == 0:
                    answered |= bool(outcome.stdout.strip())
                    cpu = max(steps[-1].cpu, outcome.cpu - self.reach.base)
                    steps.append(_Step(size, cpu, case.tokens))
                else:
                    failed = (
                        size,
                        Uncompared.CRASHES if outcome.exceeded is None else Uncompared.SLOW,
                    )
                    wanted = steps[-1].size
            wanted = max(wanted, steps[-1].size)
            if failed and failed[0] > wanted * _STEP + 1:
                wanted = max(wanted + 1, math.isqrt(wanted * failed[0]))
            elif failed or wanted >= top:
                break
            else:
                wanted = min(top, _next(wanted, steps))
        size, reason = (
            (steps[-1].size + 1, failed[1]) if failed else (self._end(steps, top), Uncompared.SLOW)
        )
        per_token = steps[-1].cpu / steps[-1].tokens if steps[-1].tokens >= _TELLING else 0
        if size > top:
            return Climb(None, answered, per_token)
        point = tuple(size if axis == self.axis else 0 for axis in range(len(lengths) + 2))
        return Climb(Wall(point, reason), answered, per_token)

    def _case(self, bench: Bench, fmt: Format, size: int, seed: int) -> Case | None:
        count = len(fmt.dimensions)
        lengths, magnitude = [_OTHER_LENGTH] * count, _OTHER_MAGNITUDE
        if self.axis < count:
            lengths[self.axis] = size
        elif self.axis == count:
            lengths = [max(1, int(size ** (1 / count)))] * count
            for i in range(count):
                lengths[i] += math.prod(lengths) < size
        else:
            magnitude = size
        case = sized_case(fmt, seed, lengths, magnitude)
        usable = case and not self.reach.refusal(case) and validate(bench, self.modes, [case])[0]
        return case if usable else None

    def _run(self, bench: Bench, fmt: Format, case: Case, size: int) -> Outcome:
        """A crash is put down to size only if another case of that size crashes too, fresh."""
        reference = bench.job.lineup.reference
        assert reference is not None
        limits = self.reach.limits(case.tokens)
        outcome = bench.run_helper_once(reference.program, self.modes, case, limits)
        if outcome.exceeded is None and outcome.exit != 0:
            other = self._case(bench, fmt, size, size + 1) or case
            return bench.run_helper_once(reference.program, FRESH, other, limits)
        return outcome

    def _goes_on(self, steps: list[_Step], top: int, late: float, failed: bool) -> bool:
        """A search of a bounded space looks exponential until it has filled the space. So only a
        cost that is both high and still rising is a wall, and a climb is not cut short near one."""
        last = steps[-1]
        if last.cpu >= _ENOUGH and (last.cpu >= _RISE * steps[-2].cpu or _is_level(steps)):
            return False
        if not failed and last.cpu >= _MEASURABLE and self._reaches(last, top):
            return False
        near = last.size < _EXPONENTIAL or last.cpu >= _MEASURABLE / 2
        return late < 0 or (late < _OVERTIME and near and not failed and not _is_level(steps))

    def _fits(self, last: _Step, size: int, exponent: float) -> bool:
        ratio = size / last.size
        patience = self.reach.limits(last.tokens * ratio).seconds
        return exponent * math.log(ratio) <= math.log(patience / last.cpu)

    def _reaches(self, last: _Step, top: int) -> bool:
        """Growth is measured roughly. Where even the top may be near enough, Pace finds out."""
        return last.size > _EXPONENTIAL and self._fits(last, top, 1)

    def _end(self, steps: list[_Step], top: int) -> int:
        """The size at which the reference would run out of time, going by its growth so far."""
        last = steps[-1]
        if last.cpu < _MEASURABLE / 2 or _is_level(steps) or self._reaches(last, top):
            return top + 1
        size, growth = last.size + 1, _growth(steps)
        while size <= top and self._fits(last, size, growth):
            size += 1 + size // 32
        return size


def _is_level(steps: list[_Step]) -> bool:
    """The cost shows, and has not risen over the last two steps."""
    return len(steps) > 3 and _MEASURABLE / 4 <= steps[-1].cpu < _RISE * steps[-3].cpu


def _growth(steps: list[_Step]) -> float:
    """The exponent of time against size over the last steps."""
    last = steps[-1]
    earlier = next((s for s in reversed(steps) if s.size > 0 and s.cpu <= last.cpu / 4), None)
    if earlier is None or last.cpu < _NOISE:
        return 1
    rise = math.log(last.cpu / max(earlier.cpu, _NOISE / 8))
    return max(1, rise / math.log(last.size / earlier.size))


def _next(size: int, steps: list[_Step]) -> int:
    """A step up, short enough that it should not take much more than _ENOUGH."""
    step = _STEP if size < _EXPONENTIAL else _LONG_STEP
    cpu = steps[-1].cpu
    if cpu >= _NOISE:
        step = min(step, max(1.5, 1.2 * _ENOUGH / cpu) ** (1 / _growth(steps)))
    return max(size + 1, int(size * step))
