"""How far a case goes in each field of its format."""

from stress.inputs.case import Case
from stress.inputs.format import Format
from stress.inputs.tree.kinds import Letters, Number


def extremes_of(fmt: Format, case: Case) -> dict[Number | Letters, tuple[int, int]]:
    """The least and the greatest value of each number, and length of each string."""
    extremes: dict[Number | Letters, tuple[int, int]] = {}
    for field, column in fmt.root.columns([case.values]):
        if isinstance(field, Number | Letters):
            values = column if isinstance(field, Number) else list(map(len, column))
            extremes[field] = min(values), max(values)
    return extremes
