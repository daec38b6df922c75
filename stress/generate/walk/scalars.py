"""Drawing each kind of field: one value at a time, or a whole column at once."""

from collections.abc import Sequence
from functools import partial
from operator import gt
from typing import Any, assert_never

from stress.generate.walk.chooser import BulkChooser, Chooser, Quotas, Step
from stress.generate.walk.windows import window_bounds
from stress.inputs import Format
from stress.inputs.tree import Block, Letters, Misfit, Number, Part, Scalar, Words
from stress.inputs.tree.expressions import Columns, Env
from stress.inputs.tree.intervals import Bounds
from stress.inputs.tree.rules import Addend

Counted = Sequence[tuple[str, int]]
"""Letters or words that a `count` rule is about, each with the slot of its total."""


def no_value(number: Number) -> Misfit:
    return Misfit(f"`{number.span.text}` has no value left")


def range_of(number: Number, bounds: Bounds, env: Env) -> tuple[int, int]:
    low, high = bounds.low.run(env), bounds.high.run(env)
    if number.parity is not None:
        low, high = number.aligned(low, high)
    if low > high:
        raise no_value(number)
    return low, high


def length_of(part: Part, env: Env) -> int:
    length: int = part.length.run(env)
    if length < 0:
        raise Misfit(f"`{part.span.text}` has a negative length")
    return length


def counted_in(field: Scalar, block: Block) -> Counted:
    return [
        (rule.term.args[1].value, rule.slot)
        for rule in block.own_rules
        if isinstance(rule, Addend) and rule.term.op in ("count", "=")
        if rule.term.slots == {field.slot}
    ]


def quotas_of(counted: Counted, env: Env) -> Quotas:
    quotas: dict[str, tuple[int, int]] = {}
    for letter, total in counted:
        least, most = env[total + 1] - env[total], env[total + 2] - env[total]
        earlier = quotas.get(letter, (0, most))
        quotas[letter] = max(least, earlier[0]), min(most, earlier[1])
    return quotas


def allowed(choices: Sequence[str], quotas: Quotas, places: int) -> list[str]:
    """The letters or words that may come next, if the quotas must be met within `places`."""
    owed = {choice: least for choice, (least, _) in quotas.items() if least > 0}
    if sum(owed.values()) >= places:
        choices = [choice for choice in choices if choice in owed]
    choices = [choice for choice in choices if choice not in quotas or quotas[choice][1] > 0]
    if not choices or sum(owed.values()) > places:
        raise Misfit("a `count` rule does not hold")
    return choices


def scalar_step(fmt: Format, field: Scalar, block: Block) -> Step:
    match field:
        case Number():
            return _number_step(field, window_bounds(fmt, field, block))
        case Words():
            return partial(_word, field, counted_in(field, block))
        case Letters():
            return partial(_string, field, length_step(fmt, field, block), counted_in(field, block))
        case _:
            assert_never(field)


def length_step(fmt: Format, part: Part, block: Block) -> Step:
    return scalar_step(fmt, part.free, block) if part.free else lambda env, _: length_of(part, env)


def _number_step(field: Number, bounds: Bounds) -> Step:
    index = field.slot
    low, high = bounds.low.value, bounds.high.value
    fixed = bounds.low.op == bounds.high.op == "constant" and field.parity is None and low <= high

    def fixed_step(env: Env, chooser: Chooser) -> int:
        value = env[index] = chooser.number(field, low, high)
        return value

    def step(env: Env, chooser: Chooser) -> int:
        value = env[index] = chooser.number(field, *range_of(field, bounds, env))
        return value

    return fixed_step if fixed else step


def _word(field: Words, counted: Counted, env: Env, chooser: Chooser) -> str:
    words = allowed(field.alphabet, quotas_of(counted, env), 1) if counted else field.alphabet
    word = env[field.slot] = words[chooser.label(field, len(words))]
    return word


def _string(field: Letters, length: Step, counted: Counted, env: Env, chooser: Chooser) -> str:
    text = env[field.slot] = chooser.letters(field, length(env, chooser), quotas_of(counted, env))
    return text


class ColumnDrawer:
    """Draws the values of one field for `count` rows, given the `columns` of the earlier fields."""

    def __init__(self, fmt: Format, field: Scalar, block: Block) -> None:
        self.field, self._bounds, self._counted = field, fmt.bounds, counted_in(field, block)

    def draw(self, env: Env, chooser: BulkChooser, count: int, columns: Columns) -> Sequence[Any]:
        match field := self.field:
            case Number():
                return self._numbers(field, env, chooser, count, columns)
            case Words():
                return field.decode(chooser.labels(field, len(field.alphabet), count), ())
            case Letters() if field.free:
                lengths = self._numbers(field.free, env, chooser, count, columns)
            case Letters():
                lengths = list(field.length.over(env, columns, count))
            case _:
                assert_never(field)
        if min(lengths) < 0:
            raise Misfit(f"`{field.span.text}` has a negative length")
        return chooser.strings(field, lengths, quotas_of(self._counted, env))

    def _numbers(
        self, field: Number, env: Env, chooser: BulkChooser, count: int, columns: Columns
    ) -> list[int]:
        bounds = self._bounds[field.slot]
        if bounds.slots.isdisjoint(columns):
            return chooser.column(field, *range_of(field, bounds, env), count)
        lows, highs = bounds.over(env, columns, count)
        if field.parity is not None:
            lows, highs = zip(*map(field.aligned, lows, highs), strict=True)
        if any(map(gt, lows, highs)):
            raise no_value(field)
        return chooser.between(field, lows, highs)
