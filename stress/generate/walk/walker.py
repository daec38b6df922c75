"""From a format to the function that draws its values."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from stress.generate.walk.arrays import ArrayStep
from stress.generate.walk.chooser import Chooser, Step, retried
from stress.generate.walk.repeats import RepeatStep
from stress.generate.walk.scalars import scalar_step
from stress.generate.walk.windows import open_window
from stress.inputs import Format
from stress.inputs.tree import Array, Block, Part, Repeat, Values
from stress.inputs.tree.expressions import Env
from stress.inputs.tree.rules import Rule, Total, Where, check_rules, tallies_of
from stress.inputs.values.empty_rows import start_env

_PART_TRIES, _BLOCK_TRIES = 5, 40


@lru_cache(maxsize=32)
def walker(fmt: Format) -> Callable[[Chooser], Values]:
    """A walk returns valid values, or raises one of REFUSALS."""
    root, slots = block_step(fmt, fmt.root, 0), fmt.slots
    return lambda chooser: root(start_env(slots), chooser)


def block_step(fmt: Format, block: Block, given: int) -> Step:
    steps = [_part_step(fmt, block, index, index < given) for index in range(len(block.parts))]
    opens = bool(block.totals or block.key_sets or block.rules[0])

    def step(env: Env, chooser: Chooser) -> Values:
        if opens:
            block.open(env)
        return tuple([part(env, chooser) for part in steps])

    return retried(step, block.tallies, _BLOCK_TRIES)


def _part_step(fmt: Format, block: Block, index: int, given: bool) -> Step:
    part, rules = block.parts[index], block.rules[index + 1]
    draw: Step
    itemwise: list[Rule] = []
    if given:
        draw = partial(_given, part)
    elif isinstance(part, Array):
        itemwise = [rule for rule in rules if part in rule.arrays and not _needs_all(rule, part)]
        draw = ArrayStep(fmt, part, block, itemwise)
    elif isinstance(part, Repeat):
        draw = RepeatStep(fmt, part, block, partial(block_step, fmt))
    else:
        draw = scalar_step(fmt, part, block)
    carried = [r for r in block.own_rules if isinstance(r, Total) and r.carrier == part.slot]
    later = [rule for rule in rules if rule not in itemwise]
    if not carried and not later:
        return draw

    def step(env: Env, chooser: Chooser) -> Any:
        for total in carried:
            open_window(total, env)
        value = draw(env, chooser)
        check_rules(later, env)
        return value

    if given or isinstance(part, Repeat):  # rows have had their own tries
        return step
    return retried(step, tallies_of(rules), _PART_TRIES)


def _needs_all(rule: Rule, array: Array) -> bool:
    """Whether a rule on each item can only be judged once all are known, as `a <= sum(a)/2`."""
    return isinstance(rule, Where) and array.slot in rule.test.slots


def _given(part: Part, env: Env, _chooser: Chooser) -> Any:
    part.check(env[part.slot], env)
    return env[part.slot]
