"""What a campaign tells its caller while it runs."""

from dataclasses import dataclass

from stress.campaign.result import Finding
from stress.generate import CaseCount


@dataclass(frozen=True)
class Progress:
    cases: int
    seconds: float
    seconds_left: float | None
    total: CaseCount | None = None  # of a sweep


class Listener:
    """Ignores everything. The command line overrides what it shows."""

    def progress(self, progress: Progress) -> None:
        """Called several times a second during the search."""

    def working(self, activity: str) -> None:
        """Something other than the search has begun."""

    def note(self, text: str) -> None:
        """Something that the user should know, and that is not a result."""

    def found(self, finding: Finding) -> None:
        """A finding is final."""
