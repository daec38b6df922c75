"""From a format to the function that draws its values."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from stress.generate.walk.arrays import ArrayStep
from stress.generate.walk.chooser import Chooser
from stress.generate.walk.repeats import RepeatStep
from stress.generate.walk.retry import retried
from stress.generate.walk.scalars import Step, scalar_step
from stress.generate.walk.windows import open_window
from stress.inputs import Format
from stress.inputs.check import check_part, check_rules, open_block
from stress.inputs.empty_rows import start_env
from stress.inputs.expressions import Env
from stress.inputs.nodes import (
    Addend,
    Array,
    Block,
    Part,
    Repeat,
    Rule,
    Total,
    Unique,
    Values,
    blocks_in,
)

_PART_TRIES, _BLOCK_TRIES = 5, 40


@lru_cache(maxsize=32)
def walker(fmt: Format) -> Callable[[Chooser], Values]:
    """A walk returns valid values, or raises one of REFUSALS."""
    root, slots = _block_step(fmt, fmt.root, 0), fmt.slots
    return lambda chooser: root(start_env(slots), chooser)


def _block_step(fmt: Format, block: Block, given: int) -> Step:
    steps = [_part_step(fmt, block, index, index < given) for index in range(len(block.parts))]
    opens = bool(block.totals or block.key_sets or block.rules[0])

    def step(env: Env, chooser: Chooser) -> Values:
        if opens:
            open_block(block, env)
        return tuple([part(env, chooser) for part in steps])

    inner = list(blocks_in(block))
    own = {index for b in inner for index in (*b.totals, *b.key_sets)}
    tallies = _tallies([rule for b in inner for rule in b.all_rules])
    return retried(step, [index for index in tallies if index not in own], _BLOCK_TRIES)


def _part_step(fmt: Format, block: Block, index: int, given: bool) -> Step:
    part, rules = block.parts[index], block.rules[index + 1]
    draw: Step
    itemwise: list[Rule] = []
    if given:
        draw = partial(_given, part)
    elif isinstance(part, Array):
        itemwise = [rule for rule in rules if not isinstance(rule, Total) and part in rule.arrays]
        draw = ArrayStep(fmt, part, block, itemwise)
    elif isinstance(part, Repeat):
        draw = RepeatStep(fmt, part, block, partial(_block_step, fmt))
    else:
        draw = scalar_step(fmt, part, block)
    carried = [r for r in block.all_rules if isinstance(r, Total) and r.carrier == part.slot]
    later = [rule for rule in rules if rule not in itemwise]
    if not carried and not later:
        return draw

    def step(env: Env, chooser: Chooser) -> Any:
        for total in carried:
            open_window(total, env)
        value = draw(env, chooser)
        check_rules(later, env)
        return value

    # Rows have had their own tries.
    return (
        step if given or isinstance(part, Repeat) else retried(step, _tallies(rules), _PART_TRIES)
    )


def _given(part: Part, env: Env, _chooser: Chooser) -> Any:
    check_part(part, env[part.slot], env)
    return env[part.slot]


def _tallies(rules: Sequence[Rule]) -> list[int]:
    return sorted({rule.slot for rule in rules if isinstance(rule, Addend | Unique)})
