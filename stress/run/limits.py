"""Decide which limit a run exceeded, and when the machine's `ulimit -v` is to blame instead.

That limit is on address space, of which runtimes reserve far more than they ever use.
"""

import re

from stress.errors import StressError
from stress.run.outcome import Limit, Limits, Outcome
from stress.run.program import Program
from stress.run.system import address_space_kb

# How the JVM, V8 and the sanitizers say that they could not reserve address space.
CANNOT_RESERVE = (
    rb"Error occurred during initialization of VM|insufficient memory for the Java Runtime"
    rb"|Fatal process (?:OOM|out of memory).*(?:[Rr]eserve|CodeRange)"
    rb"|ReserveShadowMemoryRange failed|Shadow memory range interleaves"
)
# How Python, C++ and Java say that there is no room for one more thread's stack.
_NO_THREAD = rb"can't start new thread|Resource temporarily unavailable|unable to create.* thread"


def with_limit(outcome: Outcome, program: Program, limits: Limits) -> Outcome:
    """Complete `exceeded`, which so far says only what the run was stopped for, if anything."""
    refused = outcome.exit != 0 and re.search(program.out_of_memory, outcome.stderr)
    if refused or outcome.peak_mb > limits.memory_mb:
        return outcome._replace(exceeded=Limit.MEMORY)
    if outcome.exceeded is None and outcome.cpu > limits.seconds:
        return outcome._replace(exceeded=Limit.TIME)
    return outcome


def lacked_address_space(outcome: Outcome, limits: Limits) -> bool:
    """Whether a failed run was refused something that a judge would have granted."""
    if re.search(CANNOT_RESERVE, outcome.stderr + outcome.stdout[:4096]):
        return True
    if (limit := address_space_kb()) is None:
        return False
    refused = outcome.exceeded is Limit.MEMORY and outcome.peak_mb <= limits.memory_mb
    too_low = limit < limits.memory_mb * 1024
    return (refused and too_low) or re.search(_NO_THREAD, outcome.stderr) is not None


def cannot_start(what: str, place: str, said: bytes) -> StressError:
    """An error and never a verdict, as the fault is the machine's."""
    detail = "\n".join(said.decode(errors="replace").strip().splitlines()[:4])
    if (limit := address_space_kb()) is None:
        remedy = "Check its flags, and that the machine has memory to spare."
        return StressError(f"{what} cannot start on this machine", remedy, place, detail)
    return StressError(
        f"{what} cannot start or continue with its address space limited to {limit:,} KB",
        "Lift the limit, as with `ulimit -v unlimited`, or use a shell that has none. "
        "--memory-limit still applies.",
        place,
        detail,
    )
