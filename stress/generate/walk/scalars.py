"""Drawing each kind of field: one value at a time, or a whole column at once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import gt
from typing import Any, assert_never

from stress.generate.repair import remedies_of
from stress.generate.repair.allowed import FREE, Allowed, Limit, allowed_by
from stress.generate.repair.draft import Repair, guides, mended_string
from stress.generate.walk.chooser import BulkChooser, Chooser, Quotas, Step
from stress.generate.walk.windows import window_bounds
from stress.inputs import Format
from stress.inputs.tree import Block, Letters, Misfit, Number, Part, Scalar, Words
from stress.inputs.tree.expressions import Columns, Env
from stress.inputs.tree.intervals import Bounds
from stress.inputs.tree.rules import Count, enter_row

Counted = Sequence[tuple[tuple[str, ...], int]]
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
    counts = (rule for rule in block.own_rules if isinstance(rule, Count))
    return [(rule.wanted, rule.slot) for rule in counts if rule.term.slots == {field.slot}]


def quotas_of(counted: Counted, env: Env) -> Quotas:
    quotas: dict[tuple[str, ...], tuple[int, int]] = {}
    for tokens, total in counted:
        least, most = env[total + 1] - env[total], env[total + 2] - env[total]
        earlier = quotas.get(tokens, (0, most))
        quotas[tokens] = max(least, earlier[0]), min(most, earlier[1])
    return quotas


def allowed(choices: Sequence[str], quotas: Quotas, places: int) -> list[str]:
    """The letters or words that may come next, if the quotas must be met within `places`."""
    owed = {tokens: least for tokens, (least, _) in quotas.items() if least > 0}
    wanted = set[str]().union(*owed)
    overlap = len(wanted) < sum(map(len, owed))  # then one letter may serve two quotas
    needed = max(owed.values()) if overlap else sum(owed.values())
    if needed >= places:
        choices = [choice for choice in choices if choice in wanted]
    full = {token for tokens, (_, most) in quotas.items() if most <= 0 for token in tokens}
    choices = [choice for choice in choices if choice not in full]
    if not choices or needed > places:
        raise Misfit("a `count` rule does not hold")
    return choices


def spelt(
    chooser: Chooser,
    field: Letters,
    length: int,
    quotas: Quotas,
    letters: list[str],
    guide: Iterator[Allowed],
) -> str:
    """A string that is chosen a letter at a time. The guide sees the `letters` so far."""
    alphabet, left = chooser.alphabet(field), dict(quotas)
    for places in range(length, 0, -1):
        choices: Sequence[str] = allowed(alphabet, left, places) if left else alphabet
        if (next_one := next(guide)) is not FREE:
            choices = _admitted(field, choices, next_one)
        letters.append(letter := choices[chooser.label(field, len(choices))])
        for tokens, (least, most) in left.items():
            if letter in tokens:
                left[tokens] = least - 1, most - 1
    return "".join(letters)


def _admitted(field: Scalar, choices: Iterable[str], next_one: Allowed) -> list[str]:
    if admitted := list(filter(next_one.admits, choices)):
        return admitted
    raise Misfit(f"the rules leave no value for `{field.name}`")


def scalar_step(fmt: Format, field: Scalar, block: Block) -> Step:
    remedies = remedies_of(fmt)
    limits, repairs = remedies.limits.get(field.slot), remedies.repairs.get(field.slot)
    match field:
        case Number() if limits:
            return partial(_limited_number, field, window_bounds(fmt, field, block), limits)
        case Number():
            return _number_step(field, window_bounds(fmt, field, block))
        case Words():
            return partial(_word, field, counted_in(field, block), limits)
        case Letters():
            drawing = field, length_step(fmt, field, block), counted_in(field, block)
            step = partial(_mended, *drawing, repairs) if repairs else partial(_string, *drawing)
            return partial(_listed_string, field, step, limits) if limits else step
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


def _limited_number(
    field: Number, bounds: Bounds, limits: list[Limit], env: Env, chooser: Chooser
) -> int:
    next_one = allowed_by(limits, env, alone=True)
    value = env[field.slot] = next_one.choose(chooser, field, *range_of(field, bounds, env))
    return value


def _word(
    field: Words, counted: Counted, limits: list[Limit] | None, env: Env, chooser: Chooser
) -> str:
    words = allowed(field.alphabet, quotas_of(counted, env), 1) if counted else field.alphabet
    if limits:
        words = _admitted(field, words, allowed_by(limits, env, alone=True))
    word = env[field.slot] = words[chooser.label(field, len(words))]
    return word


def _string(field: Letters, length: Step, counted: Counted, env: Env, chooser: Chooser) -> str:
    text = env[field.slot] = chooser.letters(field, length(env, chooser), quotas_of(counted, env))
    return text


def _mended(
    field: Letters,
    length: Step,
    counted: Counted,
    repairs: list[Repair],
    env: Env,
    chooser: Chooser,
) -> str:
    size, quotas = length(env, chooser), quotas_of(counted, env)
    if isinstance(chooser, BulkChooser):
        text = mended_string(
            field, repairs, chooser.letters(field, size, quotas), env, chooser.pick
        )
    else:
        letters: list[str] = []
        text = spelt(chooser, field, size, quotas, letters, guides(repairs, letters, size, env))
    env[field.slot] = text
    return text


def _listed_string(
    field: Letters, draw: Step, limits: list[Limit], env: Env, chooser: Chooser
) -> str:
    """A string that must be among earlier ones is chosen from them."""
    next_one = allowed_by(limits, env, alone=True)
    if not next_one.only:
        return str(draw(env, chooser))
    texts: list[str] = next_one.only[0].ordered
    if not texts:
        raise Misfit(f"the rules leave no value for `{field.name}`")
    field.check(text := texts[chooser.pick(len(texts))], env)
    return text


class ColumnDrawer:
    """Draws the values of one field for `count` rows, given the `columns` of the earlier fields."""

    def __init__(self, fmt: Format, field: Scalar, block: Block) -> None:
        self.field, self._bounds, self._counted = field, fmt.bounds, counted_in(field, block)
        self._limits = remedies_of(fmt).limits.get(field.slot)
        self._repairs = remedies_of(fmt).repairs.get(field.slot)

    def draw(self, env: Env, chooser: BulkChooser, count: int, columns: Columns) -> Sequence[Any]:
        each = allowed_by(self._limits, env, alone=False) if self._limits else FREE
        match field := self.field:
            case Number() if each is not FREE:
                return self._limited(field, each, env, chooser, count, columns)
            case Words() | Letters() if each.only:
                texts = _admitted(field, each.only[0].ordered, each)
                column = [texts[place] for place in chooser.labels(field, len(texts), count)]
                field.check_column(column, env, columns)
                return column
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
        strings = chooser.strings(field, lengths, quotas_of(self._counted, env))
        for row, text in enumerate(strings) if self._repairs else ():
            enter_row(env, columns, row)
            strings[row] = mended_string(field, self._repairs or (), text, env, chooser.pick)
        return strings

    def _limited(
        self,
        field: Number,
        each: Allowed,
        env: Env,
        chooser: BulkChooser,
        count: int,
        columns: Columns,
    ) -> list[int]:
        bounds = self._bounds[field.slot]
        if bounds.slots.isdisjoint(columns):
            span = each.span(field, *range_of(field, bounds, env))
            return each.column(field, chooser.column(field, *span, count), *span, distinct=False)
        wishes = self._numbers(field, env, chooser, count, columns)
        return list(map(partial(each.nearest, field), wishes, *bounds.over(env, columns, count)))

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
