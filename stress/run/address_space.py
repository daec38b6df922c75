"""What `ulimit -v` does to runtimes, which reserve far more address space than they ever use."""

import resource

from stress.errors import StressError

# How the JVM, V8 and the sanitizers say that they could not reserve it.
CANNOT_RESERVE = (
    rb"Error occurred during initialization of VM|insufficient memory for the Java Runtime"
    rb"|Fatal process (?:OOM|out of memory).*(?:[Rr]eserve|CodeRange)"
    rb"|ReserveShadowMemoryRange failed|Shadow memory range interleaves"
)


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
        f"{what} cannot start with its address space limited to {limit:,} KB",
        "Lift the limit, as with `ulimit -v unlimited`, or use a shell that has none. "
        "--memory-limit still applies.",
        place,
        detail,
    )
