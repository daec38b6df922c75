"""One search for findings: the coordinator, its batches and its pool of workers."""

from stress.campaign.coordinator import fuzz, minimize, replay
from stress.campaign.coverage import CaseTally, Size, Uncompared, Usage
from stress.campaign.export import export
from stress.campaign.listener import Listener, Progress
from stress.campaign.result import Finding, Result, SolverSummary, SweepSummary
from stress.campaign.sweeping.campaign import sweep
from stress.options import SearchOptions, usable_cores

__all__ = [
    "CaseTally",
    "Finding",
    "Listener",
    "Progress",
    "Result",
    "SearchOptions",
    "Size",
    "SolverSummary",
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
