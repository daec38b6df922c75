"""The arguments of an output validator, and what they mean to the default one."""

from collections.abc import Sequence
from dataclasses import replace

from stress.errors import StressError
from stress.problem.model import OutputRules

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = ("float_absolute_tolerance", "float_relative_tolerance")
_BOTH = "float_tolerance"


def judged_with(rules: OutputRules, flags: Sequence[str]) -> OutputRules:
    """The rules for a test that has these arguments."""
    if rules.judged_by:
        return replace(rules, judge_arguments=tuple(flags))
    tolerances = _tolerances(flags)
    return replace(
        rules,
        judge_arguments=tuple(flags),
        bytewise=True,
        ignore_case=_SWITCHES[0] not in flags,
        exact=_SWITCHES[1] in flags,
        float_tol=max(tolerances) if tolerances else None,
        float_tols=tolerances if tolerances and tolerances[0] != tolerances[1] else None,
    )


def most_lenient(groups: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """For a new case, which might belong to any of the groups."""
    if len(set(map(tuple, groups))) == 1:
        return tuple(groups[0])
    flags = [switch for switch in _SWITCHES if all(switch in group for group in groups)]
    widest = map(max, zip(*filter(None, map(_tolerances, groups)), strict=True))
    for name, tolerance in zip(_TOLERANCES, widest, strict=False):
        flags += name, repr(tolerance)
    return tuple(flags)


def _tolerances(flags: Sequence[str]) -> tuple[float, float] | None:
    """The absolute and the relative one."""
    values, words = dict[str, float](), iter(flags)
    for flag in words:
        if flag in (*_TOLERANCES, _BOTH):
            try:
                number = abs(float(next(words, "")))
            except ValueError:
                raise StressError(f"`{flag}` needs a number", "Add one.") from None
            values |= dict.fromkeys(_TOLERANCES if flag == _BOTH else [flag], number)
        elif flag not in _SWITCHES:
            known = ", ".join((*_SWITCHES, _BOTH, *_TOLERANCES))
            cause = f"the default output validator takes no argument `{flag}`"
            raise StressError(cause, f"Use one of {known}.")
    absolute, relative = (values.get(name, 0.0) for name in _TOLERANCES)
    return (absolute, relative) if values else None
