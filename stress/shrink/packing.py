"""Trying hundreds of smaller tests in one run, where an input is a file of tests.

It is for a program whose every run is slow, as with a large sieve. The other passes learn one bit
from a run. Here the candidates share a file, smallest first, and the first wrong answer names the
smallest one that fails. That one then has to fail alone as well.
"""

from collections.abc import Iterator
from itertools import accumulate, islice
from random import Random

from stress.edit.axes import axes_of
from stress.edit.columns import CaseColumns
from stress.edit.fit import fit
from stress.generate import smaller_cases
from stress.inputs import LARGE_TOKENS, Case, Format
from stress.inputs.analysis.repetition import repetition_of
from stress.inputs.tree import Values
from stress.shrink.shrinker import CaseShrinker

_SMALLEST, _VARIANTS = 200, 1000  # candidates of each kind
_AXES = 4


def try_packed(shrinker: CaseShrinker) -> None:
    tests, draw = repetition_of(shrinker.format), Random(0)
    while tests and tests.holds_tests and len(tests.rows(shrinker.best)) == 1:
        cases = [case for case in _candidates(shrinker, draw) if len(tests.rows(case)) == 1]
        # The format may limit the number of tests or their total size: then fewer are taken.
        while len(cases) > 1 and not (
            pack := tests.with_rows(shrinker.best, [tests.rows(case)[0] for case in cases])
        ):
            cases = cases[::2]
        if len(cases) < 2 or not pack or shrinker.question([pack]) is None:
            return
        mismatch = shrinker.hints.mismatch()
        culprit = mismatch.lines.item_among(len(cases)) if mismatch else None
        if culprit is None or shrinker.first_case([cases[culprit]]) is None:
            return


def _candidates(shrinker: CaseShrinker, draw: Random) -> list[Case]:
    fmt, best = shrinker.format, shrinker.best
    count = min(_VARIANTS, 4 * LARGE_TOKENS // max(1, best.cost))
    variants = (fit(fmt, _variant(fmt, best.values, draw)) for _ in range(count))
    cases = {*smaller_cases(fmt, best, _SMALLEST)[0], *filter(None, variants)}
    ranked = sorted((case for case in cases if case.rank < best.rank), key=lambda case: case.rank)
    totals = accumulate(case.cost for case in ranked)
    return [case for case, total in zip(ranked, totals, strict=True) if total <= LARGE_TOKENS]


def _variant(fmt: Format, values: Values, draw: Random) -> Values:
    """The test with some of its items, and some of their values lowered."""
    for number in range(_AXES):
        inner = (axis for axis in axes_of(fmt, values) if axis.path)
        axis = next(islice(inner, number, None), None)
        if axis and not axis.graphs and (size := axis.size(values)) > 1:
            kept = min(draw.randint(1, size), draw.randint(1, 2 * size))
            values = axis.keeping(values, sorted(draw.sample(range(size), kept)))
    table = CaseColumns(fmt, values)
    columns = table.columns.items()
    return table.with_columns({f: list(_lowered(c, table.simplest(f), draw)) for f, c in columns})


def _lowered(column: list[int], simplest: int, draw: Random) -> Iterator[int]:
    """Replace the values by their ranks, or bring a share of them nearer to the simplest."""
    if draw.random() < 0.2:
        ranks = {x: simplest + rank for rank, x in enumerate(sorted(set(column)))}
        return map(ranks.__getitem__, column)
    share = draw.choice((0, 0.3, 0.6, 1))
    thousandths = draw.choice((0, draw.randrange(1000), draw.randrange(1000), draw.randrange(30)))
    return (
        simplest + (x - simplest) * thousandths // 1000 if draw.random() < share else x
        for x in column
    )
