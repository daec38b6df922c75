"""Sources of cases: one walker over the format, and several ways to make its choices."""

from stress.generate.constants import Constants, constants_in, hints_of
from stress.generate.exhaustive.counting import ASTRONOMICAL, CaseCount, count_cases
from stress.generate.exhaustive.listing import END, Place, place_after, walks_between
from stress.generate.exhaustive.small import small_cases
from stress.generate.exhaustive.smaller import smaller_cases
from stress.generate.large_turns import LargeTurns
from stress.generate.packing import Packer
from stress.generate.sampling.sizes import largest
from stress.generate.sampling.sources import rare_rule, sized_case
from stress.generate.stream import LARGE, PAGE, SMALL, Stream

__all__ = [
    "ASTRONOMICAL",
    "END",
    "LARGE",
    "PAGE",
    "SMALL",
    "CaseCount",
    "Constants",
    "LargeTurns",
    "Packer",
    "Place",
    "Stream",
    "constants_in",
    "count_cases",
    "hints_of",
    "largest",
    "place_after",
    "rare_rule",
    "sized_case",
    "small_cases",
    "smaller_cases",
    "walks_between",
]
