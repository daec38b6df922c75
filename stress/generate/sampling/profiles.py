"""Profiles: the methods that each random source picks its values by.

A method that is listed twice is twice as likely.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from stress.generate.sampling import fills, graphs, grids, palettes, picks
from stress.generate.sampling.fills import Fill, Order, each, every
from stress.generate.sampling.graphs import Network, Shape
from stress.generate.sampling.grids import Terrain
from stress.generate.sampling.palettes import Palette
from stress.generate.sampling.picks import Pick

Counts = Literal["exact", "loose", "landmark", "target"]


@dataclass(frozen=True)
class Profile:
    """In each case, every field keeps to one method from the list for its kind."""

    singles: tuple[Pick, ...] = (picks.uniform,)
    columns: tuple[Fill, ...] = (fills.uniform,)
    labels: tuple[Fill, ...] = (fills.anywhere,)  # for letters, words and alternatives
    letters: tuple[Palette, ...] = (palettes.whole,)
    planted: float = 0  # the share of cases whose strings hold the programs' words
    orders: tuple[Order, ...] = (fills.as_drawn,)
    shapes: tuple[Shape, ...] = (graphs.bushy,)
    terrains: tuple[Terrain | None, ...] = (None,)  # None: like any other column
    counts: tuple[Counts, ...] = ("exact",)
    shuffled: float = 1  # the share of graphs whose labels and edges are shuffled
    wide: bool = False  # a field that bounds another from below is low, and that other is high
    network: Network | None = None  # in place of a shape and of random weights
    crafted: bool = False  # the order of a fill's values matters, even where they must be distinct


_SHAPES = (
    *(graphs.bushy, graphs.deep, graphs.path, graphs.star),
    *(graphs.caterpillar, graphs.broom, graphs.binary, graphs.spider),
)
_TOP, _BOTTOM = every(picks.top), every(picks.bottom)

PLAIN = Profile()

RANDOM = Profile(
    singles=(*[picks.uniform] * 6, picks.spread, picks.spread, picks.echo, picks.little),
    columns=(
        *[fills.uniform] * 8,
        *(fills.one_sign, fills.band, fills.skewed, each(picks.spread)),
        *(fills.anywhere, fills.little),
    ),
    labels=(fills.anywhere, fills.anywhere, fills.uniform, fills.uniform, fills.skewed),
    letters=(palettes.whole, palettes.balanced, palettes.balanced, palettes.named, palettes.named),
    planted=0.2,
    shapes=(*[graphs.bushy] * 4, graphs.deep),
    terrains=(None, None, grids.scattered),
    counts=("loose",),
    shuffled=0.85,
)

EDGE = Profile(
    singles=(
        *[picks.corner] * 5,
        *[picks.landmark, picks.special, picks.echo] * 2,
        *(picks.near_top, picks.uniform),
    ),
    columns=(
        *(_TOP, _TOP, _BOTTOM, fills.equal, fills.two_values, fills.alternating, fills.outlier),
        *(each(picks.corner), each(picks.corner), each(picks.landmark), each(picks.special)),
        *(each(picks.echo), fills.band, fills.ramp, fills.anywhere, fills.uniform),
    ),
    labels=(_TOP, _BOTTOM, fills.equal, fills.outlier, fills.two_values, *[fills.anywhere] * 3),
    letters=(palettes.whole, palettes.balanced, palettes.named),
    planted=0.1,
    orders=(*[fills.as_drawn] * 6, fills.rising, fills.falling),
    shapes=_SHAPES,
    counts=("exact", "exact", "landmark", "loose"),
    shuffled=0.6,
)

SHAPE = Profile(
    singles=(picks.uniform, picks.uniform, picks.echo, picks.corner),
    columns=(*[fills.uniform] * 4, fills.two_values, fills.ramp, fills.multiples, fills.band),
    labels=(fills.two_values, fills.two_values, fills.uniform, fills.anywhere, fills.ramp),
    letters=(palettes.whole, palettes.balanced, palettes.named),
    planted=0.2,
    orders=(*fills.REARRANGING, fills.runs, fills.periodic, fills.mirrored, fills.nested),
    shapes=_SHAPES,
    terrains=(None, grids.open_floor, grids.blocked, grids.winding, grids.checkered),
    counts=("exact", "loose"),
    shuffled=0.6,
)

CONSTANT = replace(
    RANDOM,
    singles=(picks.aimed, picks.aimed, picks.aimed, picks.constant, picks.constant, picks.uniform),
    columns=(
        *[fills.planted, fills.summing] * 2,
        *(every(picks.constant), each(picks.aimed), fills.multiples, fills.equal, fills.uniform),
    ),
    labels=(*RANDOM.labels, fills.equal),
    letters=(palettes.balanced, *[palettes.named] * 3),
    planted=0.8,
    counts=("loose", "target"),
)

AFTER_REFUSAL = (*[picks.anywhere] * 2, picks.uniform, picks.spread, picks.echo, picks.corner)
"""For a number that a rule has refused: whatever the rule wants, one of these may give it."""

_spread = partial(Profile, singles=(picks.anywhere,), columns=(fills.anywhere,))
_topmost = partial(_spread, singles=(picks.top,))
_in_order = partial(_spread, shapes=(graphs.path,), shuffled=0)

HIGHEST = _in_order(
    singles=(picks.top,),
    columns=(_TOP,),
    labels=(_BOTTOM,),
    orders=(fills.falling,),  # for a permutation, which has no choice of values
    terrains=(grids.open_floor,),
    wide=True,
)
LOWEST = _topmost(columns=(_BOTTOM,), labels=(_TOP,), shapes=(graphs.path,))

FULL_SIZE = (
    HIGHEST,
    _spread(),
    _in_order(orders=(fills.rising,), terrains=(grids.winding,), wide=True),
    _spread(orders=(fills.falling,), shapes=(graphs.star,), terrains=(grids.scattered,)),
    _spread(singles=(picks.near_top,), columns=(fills.crest,), labels=(fills.lone(1),)),
    LOWEST,
    _spread(columns=(fills.alternating,), labels=(fills.alternating,), shapes=(graphs.broom,)),
    _spread(columns=(fills.band,), shapes=(graphs.caterpillar,), wide=True),
    _spread(singles=(picks.bottom,), columns=(fills.ramp,), shapes=(graphs.binary,), shuffled=0),
    _spread(columns=(fills.outlier,), labels=(fills.outlier,), shapes=(graphs.deep,)),
    _spread(columns=(fills.lone(1),), labels=(fills.lone(0.5),), shapes=(graphs.path,)),
    _spread(columns=(fills.multiples,), labels=(fills.lone(0),), shapes=(graphs.star,)),
    _topmost(columns=(_TOP,), shapes=(graphs.star,), shuffled=0),
    _spread(columns=(fills.two_values,), labels=(fills.two_values,), shapes=(graphs.spider,)),
    _in_order(columns=(fills.ramp,), orders=(fills.falling,), terrains=(grids.blocked,)),
    _spread(orders=(fills.peaked,), terrains=(grids.checkered,)),
    _spread(orders=(fills.mirrored,), shapes=(graphs.deep,), shuffled=0),
    _spread(orders=(fills.periodic,), shapes=(graphs.binary,)),
    _spread(orders=(fills.rotated,), shapes=(graphs.broom,), shuffled=0),
)
"""The first cases at full size, which are too costly to leave to chance. Each tries a shape of
every kind, since a format has only some of the kinds."""
