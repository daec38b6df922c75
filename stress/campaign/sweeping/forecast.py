"""Telling how large a sweep is, and how long it will take."""

from dataclasses import replace

from stress.campaign.listener import Listener, Progress
from stress.campaign.result import Finding, in_words
from stress.generate import ASTRONOMICAL, CaseCount
from stress.text import seconds

_BEST_RATE = 1e6  # cases a second, which one machine hardly passes
_FIRST_LOOK = 1.5  # seconds after which the rate means something
_HOUR, _YEAR = 3600, 365 * 86400
_REMEDY = "Narrow it with --max N, or go on: Ctrl-C keeps the progress."


class Forecast(Listener):
    """Passes everything on, and adds the total and the time left to the progress."""

    def __init__(self, listener: Listener, total: CaseCount) -> None:
        self._listener, self._total = listener, total
        self._start = Progress(0, 0, None)
        self._told = 0.0  # the longest time that the user has been told of

    def begin(self, cases: int, spent: float) -> None:
        self._start = Progress(cases, spent, None)
        resuming = f", going on after {cases:,}" * (cases > 0)
        self.note(f"sweeping {in_words(self._total)}{resuming}")
        if self._total.most - cases > _BEST_RATE * _YEAR:
            self._told = float("inf")
            self.note(f"that {self._verb} take years, on any machine. {_REMEDY}")

    def progress(self, progress: Progress) -> None:
        if progress.cases == self._start.cases:  # builds and hosts are not part of the rate
            self._start = progress
        cases, spent = progress.cases - self._start.cases, progress.seconds - self._start.seconds
        left = progress.seconds_left
        if cases > 0 and spent > 0:
            whole = max(0, self._total.most - progress.cases) * spent / cases
            left = whole if left is None else min(left, whole)
            if spent >= _FIRST_LOOK and whole > max(_HOUR, 30 * self._told):
                self._told = whole
                self.note(f"at this rate it {self._verb} take {seconds(whole)}. {_REMEDY}")
        self._listener.progress(replace(progress, seconds_left=left, total=self._total))

    def working(self, activity: str) -> None:
        self._listener.working(activity)

    def note(self, text: str) -> None:
        self._listener.note(text)

    def found(self, finding: Finding) -> None:
        self._listener.found(finding)

    @property
    def _verb(self) -> str:
        return "would" if self._total.exact or self._total.most >= ASTRONOMICAL else "may"
