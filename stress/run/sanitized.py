"""A sanitized build is slower and larger than the judge's, so it never decides TLE or MLE."""

from collections.abc import Generator, Sequence
from contextlib import closing

from stress.run.outcome import Call, Limit, Limits, Outcome
from stress.run.runner import Runs

_TIME_FACTOR, _MEMORY_FACTOR, _SHADOW_MB = 3, 3, 512


def run_sanitized(
    checked: Runs, plain: Runs, calls: Sequence[bytes | Call], limits: Limits
) -> Generator[Outcome, None, None]:
    """Run the sanitized build. Where it exceeds a limit, the plain build's figures count."""
    memory_mb = _MEMORY_FACTOR * limits.memory_mb + _SHADOW_MB
    loose = Limits(_TIME_FACTOR * limits.seconds, memory_mb, limits.output_mb)
    with closing(checked.run(calls, loose)) as outcomes:
        for call, outcome in zip(calls, outcomes, strict=True):
            stopped = outcome.exceeded in (Limit.TIME, Limit.MEMORY)
            within = outcome.cpu <= limits.seconds and outcome.peak_mb <= limits.memory_mb
            if within and not stopped:
                yield outcome
                continue
            (judged,) = plain.run([call], limits)
            if stopped or judged.exceeded:
                yield judged
            else:
                yield outcome._replace(cpu=judged.cpu, peak_mb=judged.peak_mb)
