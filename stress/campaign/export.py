"""Cases for use outside a campaign, with the reference's answers if they are wanted."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import islice

from stress.campaign.finding.confirm import consult
from stress.campaign.job import Job
from stress.campaign.lab import Lab
from stress.campaign.listener import Listener
from stress.campaign.pool import Pool
from stress.campaign.reference.probe import probe
from stress.campaign.screen.supply import MOST_REJECTED, Draw, all_rejected, check_generable
from stress.inputs import Case
from stress.options import SearchOptions
from stress.problem import Problem
from stress.programs import build_programs

_BATCH = 64
_SMALL_SHARE = 3  # one case in so many comes from the small source


def export(
    problem: Problem, settings: SearchOptions, listener: Listener, answered: bool
) -> Generator[tuple[Case, bytes | None], None, None]:
    """`settings.cases` cases, or every valid one if there are fewer."""
    if not answered:
        problem = replace(problem, reference=None, checker=None)
    job = Job(problem, build_programs(problem, ()), settings.seed, ())
    check_generable(job, listener.note)
    with Pool(job, settings.jobs) as pool:
        lab = Lab(job, settings, pool, listener)
        probe(lab)
        for case in islice(_varied(lab), settings.cases):
            yield case, consult(lab, case)[1] if problem.reference else None


def _varied(lab: Lab) -> Iterator[Case]:
    """A search opens with small cases. Here they wait their turn, so that a few cases differ."""
    waiting: list[Case] = []
    given = 0
    for source, case in _drawn(lab):
        if source != "small":
            if waiting and given % (_SMALL_SHARE - 1) == 0:
                yield waiting.pop(0)
            given += 1
            yield case
        else:
            waiting.append(case)
            if len(waiting) > _BATCH:
                yield waiting.pop(0)
    yield from waiting


def _drawn(lab: Lab) -> Iterator[tuple[str, Case]]:
    index, last_valid = 0, None
    while True:
        drawn = lab.pool.call(Draw(lab.modes, index, index + _BATCH))
        yield from zip(drawn.sources, drawn.cases, strict=True)
        index = drawn.stop
        last_valid = drawn.marks[-1] if drawn.marks else last_valid
        rejected = index - (last_valid or 0)
        if rejected >= MOST_REJECTED or (drawn.ended and last_valid is None):
            raise all_rejected(lab.job, rejected)
        if drawn.ended:
            return
