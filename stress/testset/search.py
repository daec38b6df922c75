"""Searching for inputs that the tests lack. Nothing of it is kept in the corpus."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from stress import campaign
from stress.campaign import Counterexample, Event, Listener, Progress, Working
from stress.problem import Problem, Solver
from stress.run import scratch_folder
from stress.target import Target

_SLOWEST_SHARE = 0.4  # of --time


def _quietly(tell: Listener) -> Listener:
    """Passes on only what is being done."""

    def listener(event: Event) -> None:
        if isinstance(event, Progress | Working):
            tell(event)

    return listener


@contextmanager
def _aside(target: Target, problem: Problem, solvers: Sequence[Solver]) -> Iterator[Target]:
    with scratch_folder() as corpus:
        search = replace(target.search, corpus=corpus)
        problem = replace(problem.with_settings(tests=()), bundled_corpus=None)
        target = replace(target, problem=problem, solvers=tuple(solvers))
        yield replace(target, search=search, searches=True)


def collect_counterexamples(
    target: Target, solvers: Sequence[Solver], tell: Listener, found: list[Counterexample]
) -> None:
    """Add to `found` the smallest failing input for each solver, also before an interrupt."""
    if not solvers:
        return
    with _aside(target, target.problem, solvers) as own:
        result = campaign.fuzz(own, _quietly(tell))
    found += list({each.solver: each for each in reversed(result.findings)}.values())[::-1]
    if result.interrupted:
        raise KeyboardInterrupt


def slowest_input(
    target: Target, problem: Problem, solver: Solver, tell: Listener
) -> tuple[bytes, float] | None:
    """With the seconds that the solver takes on it."""
    from stress.timing import slowest

    with _aside(target, problem, [solver]) as own:
        search = replace(own.search, time=own.search.time and _SLOWEST_SHARE * own.search.time)
        timings = slowest(replace(own, search=search), _quietly(tell))
    if timings.interrupted:
        raise KeyboardInterrupt
    (figures,) = timings.solvers
    return (timings.texts[figures.slowest], figures.worst) if figures.slowest else None
