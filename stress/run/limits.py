"""Decide which limit a run passed, by one rule for every mode."""

import re

from stress.run.outcome import Limit, Limits, Outcome
from stress.run.program import Program


def with_limit(outcome: Outcome, program: Program, limits: Limits) -> Outcome:
    """Complete `exceeded`, which so far says only what the run was stopped for, if anything."""
    if outcome.peak_mb > limits.memory_mb or _was_refused_memory(outcome, program):
        return outcome._replace(exceeded=Limit.MEMORY)
    if outcome.exceeded is None and outcome.cpu > limits.seconds:
        return outcome._replace(exceeded=Limit.TIME)
    return outcome


def _was_refused_memory(outcome: Outcome, program: Program) -> bool:
    return outcome.exit != 0 and re.search(program.out_of_memory, outcome.stderr) is not None
