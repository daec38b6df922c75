"""One search for failing inputs, from the built programs to the findings."""

from stress.campaign.campaign import fuzz, minimize, replay
from stress.campaign.export import export
from stress.campaign.listener import Listener, Progress
from stress.campaign.result import Finding, Result, SweepSummary
from stress.campaign.sweeps.run import sweep
from stress.campaign.tally import CaseTally, Size, Uncompared, Usage
from stress.options import SearchOptions
from stress.run.system import usable_cores

__all__ = [
    "CaseTally",
    "Finding",
    "Listener",
    "Progress",
    "Result",
    "SearchOptions",
    "Size",
    "SweepSummary",
    "Uncompared",
    "Usage",
    "export",
    "fuzz",
    "minimize",
    "replay",
    "sweep",
    "usable_cores",
]
