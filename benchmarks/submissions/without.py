"""The `stress` command with one part of its search switched off, to show what that part adds.

python -m benchmarks.submissions FOLDER --without guidance
"""

import math
import sys
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from stress.campaign import campaign
from stress.campaign.reference import independence, probe
from stress.campaign.search import by_cost
from stress.generate import Constants, CostlyCases
from stress.generate.exhaustive import small
from stress.generate.sampling import sampler
from stress.generate.vocabulary import Vocabulary
from stress.programs import BuiltPrograms


def _sharing() -> None:
    """No middle sizes, full size from the 64th case on, and no case is ever put off."""

    def scheduler(self: by_cost.ByCost, job: Any, options: Any, searches: bool = True) -> None:
        usual(self, job, replace(options, time=None), searches)
        self._limit = math.inf
        self._lanes.pop(by_cost._MIDDLE, None)
        if large := self._lanes.get(by_cost._LARGE):
            large.begin = 64

    usual = by_cost.ByCost.__init__
    patch.object(by_cost.ByCost, "__init__", scheduler).start()


def _lazy_probe() -> None:
    """Every size is probed before the first case, within the same time."""
    patch.object(
        campaign, "probe", lambda pool, listener, lazy: probe.probe(pool, listener)
    ).start()
    patch("stress.campaign.calibration._SLOW_START", math.inf).start()


def _packing() -> None:
    patch.object(CostlyCases, "can_pack", False).start()


def _guidance() -> None:
    patch.object(by_cost.ByCost, "can_guide", False).start()


def _words() -> None:
    """No letters or words from the programs' text, and every letter of a class is as likely."""

    def constants(programs: BuiltPrograms) -> Constants:
        found: Constants = usual.__get__(programs)
        return found._replace(words=())

    usual = vars(BuiltPrograms)["constants"]
    patch.object(BuiltPrograms, "constants", property(constants)).start()
    patch.object(sampler, "vocabulary", lambda x, _: Vocabulary(x, (x,), "", ())).start()
    patch.object(small, "varied_first", lambda alphabet, _: alphabet).start()


def _independence() -> None:
    patch.object(independence, "tests_in", lambda job: None).start()


SWITCHES = {
    "sharing": _sharing,
    "lazy-probe": _lazy_probe,
    "packing": _packing,
    "guidance": _guidance,
    "words": _words,
    "independence": _independence,
}

if __name__ == "__main__":
    from stress.__main__ import main

    SWITCHES[sys.argv.pop(1)]()
    main()
