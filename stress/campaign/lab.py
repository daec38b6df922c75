"""What the coordinator works with: the pool, and what it has learnt about the programs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from stress.campaign import known
from stress.campaign.job import Job
from stress.campaign.listener import Listener
from stress.campaign.pool import Crew, Pool
from stress.campaign.reference.reach import Reach
from stress.corpus import corpus_of
from stress.inputs import Format
from stress.options import SearchOptions
from stress.problem import Problem, Solver
from stress.programs import build_programs
from stress.run import Program, RunMode


class Lab:
    """The search's batches go to `crew`. All else runs on this machine, in `pool`."""

    def __init__(self, job: Job, settings: SearchOptions, pool: Pool, listener: Listener) -> None:
        self.job = job
        self.settings = settings
        self.pool = pool
        self.crew: Crew = pool
        self.corpus = corpus_of(job.problem, settings.corpus)
        self.case_file: Path | None = None  # the one case that is run, in place of the corpus
        self.listener = listener
        self.reach = Reach()
        self.modes = {} if settings.fresh else {p: p.modes[0] for p in job.lineup.all}
        self.demotions = 0
        self._told: set[Program] = set()

    def mode(self, program: Program) -> RunMode:
        return self.modes.get(program, RunMode.FRESH)

    def step_down(self, program: Program) -> bool:
        """Answer a disagreement with a fresh process. False if the program already runs fresh."""
        mode = self.mode(program)
        if mode is RunMode.FRESH:
            return False
        self.modes[program] = program.modes[program.modes.index(mode) + 1]
        self.demotions += 1
        if program not in self._told:
            self._told.add(program)
            self.listener.note(
                f"{program.name} behaved differently in a fresh process, so it steps down from "
                f"the {mode} mode to a slower one"
            )
        return True


@contextmanager
def open_lab(
    problem: Problem,
    solvers: Sequence[Solver],
    settings: SearchOptions,
    listener: Listener,
    case: Path | None = None,
    swept: Format | None = None,
) -> Iterator[Lab]:
    """Build the programs and read the known cases: those saved, or else the one in `case`."""
    listener.working("building")
    lineup = build_programs(problem, solvers)
    job = Job(problem, lineup, settings.seed, (), lineup.constants, swept)
    with Pool(job, 1, settings.cluster is not None) as pool:  # starts no worker until it needs one
        if case is None:
            cases = known.gather(job, pool, corpus_of(problem, settings.corpus), listener.note)
        else:
            cases = known.from_file(job, pool, case)
    job = replace(job, known=cases)
    with ExitStack() as stack:
        pool = stack.enter_context(Pool(job, settings.jobs, settings.cluster is not None))
        lab = Lab(job, settings, pool, listener)
        lab.case_file = case
        if settings.cluster is not None:
            from stress.campaign.cluster.crew import connect

            lab.crew = stack.enter_context(connect(settings.cluster, job, listener))
        yield lab
