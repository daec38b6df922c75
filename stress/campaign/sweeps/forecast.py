"""Telling how large a sweep is, and how long it will take."""

from dataclasses import replace

from stress.campaign.listener import Listener, Progress
from stress.campaign.result import in_words
from stress.generate import ASTRONOMICAL, CaseCount
from stress.text import seconds

_BEST_RATE = 1e6  # cases a second, which one machine hardly passes
_FIRST_LOOK = 1.5  # seconds after which the rate means something
_HOUR, _YEAR = 3600, 365 * 86400
_REMEDY = "Narrow it with --max N, or go on: Ctrl-C keeps the progress."


class Forecast:
    """Adds the total and the time left to a sweep's progress. Earlier runs have done `cases`."""

    def __init__(self, listener: Listener, total: CaseCount, cases: int, spent: float) -> None:
        self._listener, self._total = listener, total
        self._start = Progress(cases, spent, None)
        self._told = 0.0  # the longest time that the user has been told of
        self._verb = "would" if total.exact or total.most >= ASTRONOMICAL else "may"
        listener.note(
            f"sweeping {in_words(total)}" + (f", going on after {cases:,}" if cases else "")
        )
        if total.most - cases > _BEST_RATE * _YEAR:
            self._told = float("inf")
            listener.note(f"that {self._verb} take years, on any machine. {_REMEDY}")

    def show(self, progress: Progress) -> None:
        if progress.cases == self._start.cases:  # builds and hosts are not part of the rate
            self._start = progress
        cases, spent = progress.cases - self._start.cases, progress.seconds - self._start.seconds
        left = progress.seconds_left
        if cases > 0 and spent > 0:
            whole = max(0, self._total.most - progress.cases) * spent / cases
            left = whole if left is None else min(left, whole)
            if spent >= _FIRST_LOOK and whole > max(_HOUR, 30 * self._told):
                self._told = whole
                self._listener.note(
                    f"at this rate it {self._verb} take {seconds(whole)}. {_REMEDY}"
                )
        self._listener.progress(replace(progress, seconds_left=left, total=self._total))
