"""Growing a case under a rule that we cannot see, such as a validator's."""

from stress.edit.columns import CaseColumns
from stress.edit.fit import fit
from stress.edit.mutator import Parent
from stress.generate.sampling.dice import Dice
from stress.inputs import Case, Format


def doubled(fmt: Format, parent: Parent, dice: Dice) -> Case | None:
    """The items twice over, with the numbers of the copy moved up together.

    Most rules speak of which values are equal, or of their differences. The copy keeps both, and
    brings new values: "add 5, remove 5" goes on with "add 6, remove 6".
    """
    axes = [axis for axis in parent.axes if not axis.graphs]
    if not axes or not (old := parent.table.numbers):
        return None
    axis = dice.one_of(axes)
    table = CaseColumns(fmt, axis.keeping(parent.values, [*range(axis.size(parent.values))] * 2))
    grown = {f: xs for f, xs in table.numbers.items() if len(xs) == 2 * len(old.get(f, ()))}
    every = [value for column in grown.values() for value in column] or [0]
    step = dice.one_of((max(every) - min(every) + 1, dice.integer(1, 3)))
    moved = {
        field: [*old[field], *(value + step for value in old[field])]
        for field, column in grown.items()
        if max(column) + step <= table.span(field)[1]
    }
    return fit(fmt, table.with_columns(dict(moved.items())))
