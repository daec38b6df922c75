"""How far a case goes in each field of its format."""

from stress.inputs.case import Case
from stress.inputs.format import Format
from stress.inputs.tree.kinds import Letters, Node, Number


def extremes_of(fmt: Format, case: Case) -> dict[Node, tuple[int, int]]:
    """The least and the greatest of each number, and of each length that no number gives."""
    extremes: dict[Node, tuple[int, int]] = {}
    for field, column in fmt.root.columns([case.values]):
        if isinstance(field, Number | Letters) or field.free:
            values = column if isinstance(field, Number) else list(map(len, column))
            extremes[field] = min(values), max(values)
    return extremes
