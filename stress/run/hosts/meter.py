"""Measure a running case from outside, and say when it has exceeded a limit."""

from __future__ import annotations

import os
import time

from .processes import HAS_PROC, descendants

TICK_SECONDS = 0.01 if HAS_PROC else 0.05
SLEEP_ALLOWANCE_SECONDS = 0.5
_OVERTIME_FACTOR = 3  # times the time limit, for a program that is about to run out of memory
_GROWTH_PAUSE_SECONDS = 0.2
_STUCK_FACTOR = 100  # for a process that neither sleeps nor gets to run, as on a dead mount


class Meter:
    """Its figures never overstate, so a case that it stops has really exceeded the limit.

    Time asleep is counted only while no thread of the program wants a processor. So it catches
    a sleeper, and a busy machine adds nothing to it. A `piped` program may be waiting for the
    other side, so its sleep is left to the dialogue.
    """

    def __init__(
        self,
        seconds: float,
        memory_mb: float,
        output_bytes: int,
        streams: list[int | str],
        piped: bool,
    ) -> None:
        self._piped = piped
        self.seconds = seconds
        self._memory_mb = memory_mb
        self._output_bytes = output_bytes
        self._streams = streams
        self.restart(0.0)

    def restart(self, cpu_before: float | None) -> None:
        """Begin a case. With None, its time is counted from the first look at it."""
        self._cpu_before = cpu_before
        self._last_look = time.monotonic()
        self._elapsed = self._asleep = 0.0
        self.cpu = self.peak_mb = self._last_growth = 0.0

    def exceeded_limit(self) -> str:
        """Look at the supervisor's descendants; return a limit's name, or nothing."""
        now = time.monotonic()
        # A long gap means that we were suspended, and know nothing about that time.
        interval = min(now - self._last_look, 5 * TICK_SECONDS)
        self._last_look = now
        self._elapsed += interval
        family = descendants(os.getpid())
        if not family:
            return ""
        cpu = sum(process.cpu for process in family)
        if self._cpu_before is None:
            self._cpu_before = cpu
        self.cpu = cpu - self._cpu_before
        # A fork shares its parent's pages, so the first process is not added to the others.
        first, *others = (process.resident_mb for process in family)
        resident_mb = max(first, sum(others))
        if resident_mb > self.peak_mb:
            self.peak_mb, self._last_growth = resident_mb, self.cpu
        if not (self._piped or any(process.awake for process in family)):
            self._asleep += interval
        if self.peak_mb > self._memory_mb:
            return "memory"
        if any(_size(stream) > self._output_bytes for stream in self._streams):
            return "output"
        patience = self.seconds + SLEEP_ALLOWANCE_SECONDS
        # /proc rounds user and system time down, so a difference may be two ticks too large.
        spun = self.cpu > self.seconds + (0.02 if self._cpu_before else 0)
        stalled = self._asleep > patience or self._elapsed > patience * _STUCK_FACTOR
        return "time" if stalled or (spun and not self._is_filling_memory()) else ""

    def _is_filling_memory(self) -> bool:
        """If so it may go on: otherwise TLE or MLE would depend on how fast it is given pages."""
        on_course = self.peak_mb * self.seconds * _OVERTIME_FACTOR > self._memory_mb * self.cpu
        return on_course and self.cpu - self._last_growth < _GROWTH_PAUSE_SECONDS


def _size(stream: int | str) -> int:
    try:
        return os.stat(stream).st_size
    except OSError:  # a named output that the program has not made
        return 0
