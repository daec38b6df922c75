"""Every valid case, in the order of its choices, from any place in that order."""

from collections.abc import Iterator
from contextlib import suppress

from stress.errors import StressError
from stress.generate.exhaustive.odometer import Odometer
from stress.generate.walk.walker import walker
from stress.inputs import Case, Format
from stress.inputs.tree import REFUSALS, Repeat
from stress.inputs.values.empty_rows import TooManyEmptyRows

Place = tuple[int, ...]
"""The first choices of a case. Places compare as tuples; missing choices are first ones."""


END: Place = (1 << 4096,)
"""Past every place."""


def cases_between(
    fmt: Format, start: Place = (), stop: Place = END
) -> Iterator[tuple[Place, Case]]:
    return ((place, case) for place, case in walks_between(fmt, start, stop) if case)


def walks_between(fmt: Format, start: Place, stop: Place) -> Iterator[tuple[Place, Case | None]]:
    """Each walk from `start` up to `stop`. A refused one gives no case, nor does a repeat."""
    odometer, walk = Odometer(start), walker(fmt)
    ambiguous = _may_repeat(fmt)
    while (place := tuple(odometer.digits)) < stop:
        try:
            case = fmt.trust(walk(odometer))
        except TooManyEmptyRows as error:  # to skip it would leave a valid input out
            raise StressError(str(error), "Lower its count, in the format or with --max.") from None
        except REFUSALS:
            case = None
        yield place, None if ambiguous and case and not _is_as_read(fmt, case) else case
        if not odometer.turn():
            return


def place_after(fmt: Format, start: Place, walks: int) -> Place:
    """An estimate of the place that lies so many walks after `start`. It is always later."""
    odometer = Odometer(start)
    with suppress(*REFUSALS):
        walker(fmt)(odometer)
    digits, carry = odometer.digits, walks
    for depth in reversed(range(len(odometer.radices))):
        carry, digit = divmod(digits[depth] + carry, odometer.radices[depth])
        if not carry:  # the options of later choices depend on this one, so they start anew
            return (*digits[:depth], digit)
    return END


def _may_repeat(fmt: Format) -> bool:
    """Two alternatives may give one line. A cap on one field could cut the one that is kept."""
    either = any(isinstance(part, Repeat) and part.either for part in fmt.root.all_parts)
    return either and not any(cap.name for cap in fmt.caps)


def _is_as_read(fmt: Format, case: Case) -> bool:
    """Whether reading the case's text gives its values back. Of equal texts, only one does."""
    try:
        return fmt.parse(case.text.decode(), "").values == case.values
    except StressError:
        return True
