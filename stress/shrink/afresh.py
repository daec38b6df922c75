"""New random cases that are a little shorter: a way down that no edit of the best case finds."""

from collections.abc import Iterator
from itertools import islice, product

from stress.generate import sized_case
from stress.inputs import Case
from stress.shrink.draft import CaseShrinker

_SHORT = 60  # tokens; among longer cases a random one is too unlikely to help
_CANDIDATES = 240
_SIZES = 27


def try_afresh(shrinker: CaseShrinker) -> None:
    if shrinker.best.lengths and shrinker.best.cost <= _SHORT:
        shrinker.first_case(islice(_shorter(shrinker), _CANDIDATES))


def _shorter(shrinker: CaseShrinker) -> Iterator[Case | None]:
    best = shrinker.best
    sizes = product(*([n, n - 1, n - 2][: n + 1] for n in best.lengths))
    shorter = list(islice(sizes, 1, _SIZES))
    magnitudes = (best.magnitude, 2 * best.magnitude + 3)
    for seed, magnitude, lengths in product(range(_CANDIDATES), magnitudes, shorter):
        yield sized_case(shrinker.format, seed, lengths, magnitude)
