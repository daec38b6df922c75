"""A few lines on what a long input is like, for a reader who cannot look through it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise, starmap
from operator import ge, le

from stress.inputs.format import Case
from stress.inputs.tree import Number, Repeat, Scalar
from stress.text import counted, listed

_LEAST_TOKENS = 1000
_MOST_LINES, _FEW_VALUES = 6, 3


def shape_of(case: Case) -> tuple[str, ...]:
    """Empty for a short one, and for one that has no format."""
    if case.format is None or case.tokens < _LEAST_TOKENS:
        return ()
    singles, lines = [], list[str]()
    for node, column in case.format.root.columns([case.values]):
        if isinstance(node, Repeat):
            lines += _of_edges(column[0]) if node.graph and len(column) == 1 else ()
        elif not isinstance(node, Number):
            lines.append(f"{node.name}: {_of_words(column)}")
        elif len(column) == 1:
            singles.append(f"{node.name} = {_number(node, column[0])}")
        else:
            lines.append(f"{node.name}: {_of_numbers(node, column)}")
    return tuple(islice(filter(None, [", ".join(singles), *lines]), _MOST_LINES))


def _number(field: Scalar, value: int) -> str:
    places = field.places if isinstance(field, Number) else 0
    return f"{value / 10**places:.{places}f}" if places else str(value)


def _of_numbers(field: Number, column: Sequence[int]) -> str:
    low, high, different = (
        _number(field, min(column)),
        _number(field, max(column)),
        len(set(column)),
    )
    values = counted(len(column), "value")
    if different == 1:
        return f"{values}, all {low}"
    kind = "all different" if different == len(column) else f"{different:,} different"
    if all(starmap(le, pairwise(column))):
        return f"{values} rising from {low} to {high}, {kind}"
    if all(starmap(ge, pairwise(column))):
        return f"{values} falling from {high} to {low}, {kind}"
    return f"{values} from {low} to {high}, {kind}"


def _of_words(column: Sequence[str]) -> str:
    items = Counter(column[0] if len(column) == 1 else column)
    whole = counted(items.total(), "letter" if len(column) == 1 else "word")
    if len(items) > _FEW_VALUES or max(map(len, items), default=0) > _MOST_LINES:
        return f"{whole}, {len(items):,} different"
    return f"{whole}: {listed([f'{count:,} × {item}' for item, count in items.most_common()])}"


def _of_edges(rows: Sequence[Sequence[int]]) -> Iterator[str]:
    if degrees := Counter(chain.from_iterable(row[:2] for row in rows)):
        yield f"{counted(len(rows), 'edge')}, at most {max(degrees.values()):,} at one node"
