"""Meeting the rules that random values would almost never meet.

A rule on one value, such as `prime` or `x not in a`, leaves a set of `Allowed` values, and a drawn
one moves to the nearest. A rule on a whole array or string has a `Repair`, which changes a drawn or
edited one as little as it can, so that its shape survives.

Neither decides what is valid: the rule itself is checked afterwards. But what they allow a listing
to choose must include every valid case, since a sweep claims to have tried them all.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from stress.generate.repair.aggregates import Goal
from stress.generate.repair.allowed import Limit, limit_of, multiples_of
from stress.generate.repair.draft import Repair
from stress.generate.repair.lists import Each, Holding, Mirror, Quota, Slice
from stress.generate.repair.neighbours import Neighbours
from stress.generate.repair.strings import Brackets, Spaces
from stress.inputs import Format
from stress.inputs.tree import Array, Number
from stress.inputs.tree.expressions import constant, slot
from stress.inputs.tree.patterns import Along, Matrix
from stress.inputs.tree.rules import Count, Rule, Where


class Remedies(NamedTuple):
    """Each by the slot of the field or array that it is for."""

    limits: dict[int, list[Limit]]
    repairs: dict[int, list[Repair]]


@lru_cache(maxsize=32)
def remedies_of(fmt: Format) -> Remedies:
    limits: dict[int, list[Limit]] = defaultdict(list)
    repairs: dict[int, list[Repair]] = defaultdict(list)
    for block in fmt.root.all_blocks:
        arrays = {p.item.slot: p for p in block.parts if isinstance(p, Array)}
        own = {*arrays, *(part.slot for part in block.parts)}
        for rule in block.own_rules:
            if (limited := limit_of(rule)) and limited[0] in own:
                limits[limited[0]].append(limited[1])
            elif isinstance(rule, Matrix):
                repairs[rule.line].append(Mirror(rule))
            elif (found := _repair_of(fmt, rule)) and found[0] in own:
                repairs[found[0]].append(found[1])
                length = next((p.length for p in block.parts if p.slot == found[0]), constant(0))
                counts = {slot(part.slot) for part in block.scalars}
                if length in counts and found[1].unit > 1:
                    limits[length.value].append(multiples_of(found[1].unit))
            if (
                isinstance(rule, Count)
                and rule.counted in arrays
                and arrays[rule.counted].item.single
            ):
                repairs[arrays[rule.counted].slot].append(Quota(rule))
        for part in block.parts:
            if isinstance(part, Array) and isinstance(part.item, Number) and part.slot in fmt.goals:
                repairs[part.slot].append(Goal(fmt, part))
    return Remedies(dict(limits), dict(repairs))


def _repair_of(fmt: Format, rule: Rule) -> tuple[int, Repair] | None:
    """The slot of the array or string that can be made to meet the rule, and how."""
    if isinstance(rule, Along):
        latest = max(neighbour.sequence for neighbour in rule.neighbours)
        own = {rule.position.slot, *(neighbour.slot for neighbour in rule.neighbours)}
        known = max(rule.test.slots - own, default=-1) <= latest
        return (latest, Neighbours(rule, latest, latest in fmt.ranges)) if known else None
    if not isinstance(rule, Where) or not rule.test.args:
        return None
    first, last = rule.test.args[0], rule.test.args[-1]
    if rule.test.op == "in" and last.op == "members" and last.args[0].op == "slot":
        holder = last.args[0].value
        earlier = max(first.slots, default=-1) < holder and all(
            a.slot < holder for a in rule.arrays
        )
        return (holder, Holding(rule)) if earlier else None
    if first.op != "slot" or max(rule.test.slots) > first.value:
        return None
    match rule.test.op:
        case "balanced":
            return first.value, Brackets(last.value)
        case "spaced":
            return first.value, Spaces()
        case "each":
            return first.value, Each(last)
        case "slice" if last != first:
            return first.value, Slice(last)
    return None
