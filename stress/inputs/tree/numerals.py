"""Reading and writing one number."""

import re

from stress.inputs.tree.expressions import MAX_DIGITS

_NUMBER = re.compile(r"([+-]?[0-9]+)(?:\.([0-9]+))?")


def read_number(token: str, places: int) -> int | None:
    """The number in units of its last place, or None if the token is no such number."""
    match = _NUMBER.fullmatch(token.replace("−", "-")) if len(token) <= 2 * MAX_DIGITS + 3 else None
    if match is None or (match[2] and not places):
        return None
    fraction = (match[2] or "").rstrip("0")
    return int(match[1] + fraction.ljust(places, "0")) if len(fraction) <= places else None


def show_number(value: int, places: int) -> str:
    if not places:
        return str(value)
    digits = str(abs(value)).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def simplicity(value: int) -> int:
    """The position of a number in the order 0, 1, -1, 2, -2, …"""
    return 2 * value - 1 if value > 0 else -2 * value
