"""What `ulimit -v` does to runtimes, which reserve far more address space than they ever use."""

import re
import resource

from stress.errors import StressError
from stress.run.outcome import Limit, Limits, Outcome

# How the JVM, V8 and the sanitizers say that they could not reserve it.
CANNOT_RESERVE = (
    rb"Error occurred during initialization of VM|insufficient memory for the Java Runtime"
    rb"|Fatal process (?:OOM|out of memory).*(?:[Rr]eserve|CodeRange)"
    rb"|ReserveShadowMemoryRange failed|Shadow memory range interleaves"
)
# How Python, C++ and Java say that there is no room for one more thread's stack.
_NO_THREAD = rb"can't start new thread|Resource temporarily unavailable|unable to create.* thread"


def lacked_address_space(outcome: Outcome, limits: Limits) -> bool:
    """Whether a failed run was refused something that a judge would have granted."""
    if re.search(CANNOT_RESERVE, outcome.stderr + outcome.stdout[:4096]):
        return True
    if (limit := limit_kb()) is None:
        return False
    refused = outcome.exceeded is Limit.MEMORY and outcome.peak_mb <= limits.memory_mb
    too_low = limit < limits.memory_mb * 1024
    return (refused and too_low) or re.search(_NO_THREAD, outcome.stderr) is not None


def limit_kb() -> int | None:
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min((limit >> 10 for limit in limits if limit != resource.RLIM_INFINITY), default=None)


def cannot_start(what: str, place: str, said: bytes) -> StressError:
    """The machine's fault and not the program's, so it must never become a verdict."""
    detail = "\n".join(said.decode(errors="replace").strip().splitlines()[:4])
    if (limit := limit_kb()) is None:
        remedy = "Check its flags, and that the machine has memory to spare."
        return StressError(f"{what} cannot start on this machine", remedy, place, detail)
    return StressError(
        f"{what} cannot start or go on with its address space limited to {limit:,} KB",
        "Lift the limit, as with `ulimit -v unlimited`, or use a shell that has none. "
        "--memory-limit still applies.",
        place,
        detail,
    )
