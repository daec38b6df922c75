"""One search for failing inputs, from the built programs to the findings.

Other packages use only the names below. Those that run programs in their own way, for timings or
for a table of tests, open a `Bench`, and give its pool tasks that take `Runners`.
"""

from stress.campaign import notices
from stress.campaign.bench import Bench, open_bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import Patience
from stress.campaign.campaign import fuzz, minimize, replay
from stress.campaign.events import (
    Cancellation,
    Event,
    Explained,
    Found,
    Listener,
    Progress,
    Working,
)
from stress.campaign.explanation import FailingPart, Why
from stress.campaign.export import export
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.inputs.base import Inputs, NoValidCaseError
from stress.campaign.inputs.known import SAMPLE, TEST, KnownCase, KnownCases, known_test
from stress.campaign.inputs.validators import HELPER_LIMITS
from stress.campaign.judges.alone import MOST_TESTS
from stress.campaign.judges.base import Asking, Judge
from stress.campaign.judges.marker import FailedRun
from stress.campaign.notices import Notice
from stress.campaign.questions import Cause, Doubt, Question
from stress.campaign.recheck import LastFailure, Recheck
from stress.campaign.result import CampaignResult, Counterexample, SweepSummary, Voucher
from stress.campaign.search.suspects import Suspect
from stress.campaign.start import open_target
from stress.campaign.sweeps.run import sweep
from stress.campaign.tally import Size, Uncompared, Usage
from stress.campaign.time_limit import LONGEST_RUN, with_derived_limit
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.campaign.workers.tasks import Task

__all__ = [
    "HELPER_LIMITS",
    "LONGEST_RUN",
    "MOST_TESTS",
    "SAMPLE",
    "TEST",
    "Asking",
    "Bench",
    "CampaignResult",
    "Cancellation",
    "Cause",
    "Countdown",
    "Counterexample",
    "Doubt",
    "Event",
    "Explained",
    "FailedRun",
    "FailingPart",
    "FindingTracker",
    "Found",
    "Inputs",
    "Judge",
    "KnownCase",
    "KnownCases",
    "LastFailure",
    "Listener",
    "NoValidCaseError",
    "Notice",
    "Patience",
    "Progress",
    "Question",
    "Recheck",
    "Runners",
    "Size",
    "Suspect",
    "SweepSummary",
    "Task",
    "Uncompared",
    "Usage",
    "Voucher",
    "Why",
    "WorkerPool",
    "Working",
    "export",
    "fuzz",
    "known_test",
    "minimize",
    "notices",
    "open_bench",
    "open_target",
    "replay",
    "sweep",
    "with_derived_limit",
]
