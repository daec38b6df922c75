"""Put back what a case changed in the interpreter.

Only what the program can name is watched, so it pays only for what it may change. What
cannot be put back cheaply never runs in-process: see languages/python/survey.py.
"""

from __future__ import annotations

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

_HEAP_TYPE = 1 << 9
_ABSENT = object()


class State:
    """The interpreter as it is when this is made."""

    def __init__(self, code: CodeType, imports: list[str], traits: list[str]) -> None:
        names = _names_in(code)
        self._resets = _resets(names)
        self._module_count = len(sys.modules) if "submodules" in traits else None
        self._copies: list[tuple[Any, dict[str, object]]] = []
        if "patches" in traits:
            packages = [module.partition(".")[0] for module in imports]
            roots = [sys.modules.get(name) for name in ("builtins", *packages, *imports)]
            self._copies = [(space, dict(space)) for space in _namespaces(roots, names)]
        self._argv = sys.argv

    def restore(self) -> bool:
        """Return False if something is changed for good."""
        for reset in self._resets:
            reset()
        sys.argv = self._argv
        for space, copy in self._copies:
            if _differs(space, copy) and not _put_back(space, copy):
                return False
        return self._module_count in (None, len(sys.modules))


def _names_in(code: CodeType) -> set[str]:
    """Strings count too, as they may reach `getattr` or `setattr`."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            names |= _names_in(constant)
        elif isinstance(constant, str):
            names.add(constant)
    return names


def _resets(names: set[str]) -> list[Callable[[], object]]:
    resets: list[Callable[[], object]] = []
    if "set_int_max_str_digits" in names and hasattr(sys, "get_int_max_str_digits"):
        digits = sys.get_int_max_str_digits()
        resets.append(lambda: sys.set_int_max_str_digits(digits))
    if "gc" in names:
        resets.append(gc.enable)
        if hasattr(gc, "get_threshold"):
            thresholds = gc.get_threshold()
            resets.append(lambda: gc.set_threshold(*thresholds))
    if "decimal" in names and (decimal := sys.modules.get("decimal")):
        resets.append(lambda: decimal.setcontext(decimal.Context()))
    if names & {"seed", "setstate"} and (random := sys.modules.get("random")):
        resets.append(random.seed)
    return resets


def _namespaces(roots: list[Any], names: set[str]) -> list[Any]:
    """The attributes of each module, class and object that `names` lead to from `roots`."""
    spaces, seen, pending = [], set(), list(roots)
    while pending:
        owner = pending.pop()
        if id(owner) in seen or not hasattr(owner, "__dict__"):
            continue
        seen.add(id(owner))
        if isinstance(owner, type):
            if not owner.__flags__ & _HEAP_TYPE:
                continue
            pending += owner.__bases__
        space = vars(owner)
        spaces.append(space)
        pending += [space[name] for name in names if name in space]
    return spaces


def _differs(space: Any, copy: dict[str, object]) -> bool:
    try:
        return bool(space != copy)
    except Exception:  # raised by the `__eq__` of something that the program put there
        return True


def _put_back(space: Any, copy: dict[str, object]) -> bool:
    if not isinstance(space, dict):  # a class, whose subclasses and caches have changed with it
        return False
    for name in space.keys() - copy.keys():
        # A submodule stays with its package: the library that imported it still counts on it.
        if sys.modules.get(f"{copy.get('__name__')}.{name}", _ABSENT) is not space[name]:
            del space[name]
    space.update(copy)
    return True
