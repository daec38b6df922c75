"""Which solvers are still in a campaign, and what has been found against each."""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.campaign.bench import Bench
from stress.campaign.events import Found, Working
from stress.campaign.finding import confirm, saving
from stress.campaign.finding.confirm import Confirmed
from stress.campaign.finding.describe import describe
from stress.campaign.finding.minimizer import Minimizer
from stress.campaign.inputs.known import SAVED
from stress.campaign.judges.marker import FailedRun
from stress.campaign.notices import LimitDeferred, TakenAsInvalid
from stress.campaign.questions import INVALID, weight_of
from stress.campaign.result import Counterexample
from stress.campaign.search.suspects import Contestant, Suspect
from stress.corpus import Corpus, Record, corpus_of
from stress.errors import StressError
from stress.judge import TIMEOUT, Failure, Verdict
from stress.options import SearchOptions
from stress.programs import BuiltSolver
from stress.run import system
from stress.text import one_line_excerpt

_SLACK = 1.25  # on a host's time limit that has raised a false alarm
_FLAKY_RUNS, _MOST_FLAKY_RUNS = 8, 200  # times the runs that a saved flaky failure needed
_FEW_RUNS = 4  # with time for no more than these, shrinking comes to nothing
LIMITS = frozenset({TIMEOUT, Failure(Verdict.MLE)})  # a faster machine might not show these


class FindingTracker:
    """Without a `corpus`, nothing is saved. If `hurried`, no run is spent on a finding's notes."""

    def __init__(
        self, bench: Bench, options: SearchOptions, corpus: Corpus | None, hurried: bool = False
    ) -> None:
        self._hurried = hurried
        self.findings: list[Counterexample] = []
        self.unjudged: list[Counterexample] = []  # the open questions
        # Behind those two, by the solver's name and the input.
        self.runs: dict[tuple[str, str], tuple[BuiltSolver, FailedRun]] = {}
        self.contestants = {solver: Contestant.of(solver) for solver in bench.programs.solvers}
        self.unsettled: str | None = None  # the solver whose suspect an interrupt left unconfirmed
        self._bench, self._options, self._corpus = bench, options, corpus
        self._reported: set[tuple[BuiltSolver, Failure]] = set()
        self._asked: dict[tuple[BuiltSolver, Failure], Counterexample] = {}
        self._weak: dict[tuple[BuiltSolver, Failure], Minimizer] = {}  # questions not yet shown
        self._pending: dict[Minimizer, Path | None] = {}  # the files that keep suspects safe

    @property
    def count(self) -> int:
        """Of the findings and questions so far."""
        return len(self.findings) + len(self.unjudged)

    def rerun_saved(self, solvers: Collection[BuiltSolver]) -> None:
        """Give each declared fault, and each flaky solver, its own saved case first."""
        bench = self._bench
        for saved in bench.inputs.known:
            for record in saved.entry.records if saved.entry and not saved.entry.pending else ():
                solver = next((s for s in solvers if s.name == record.solver), None)
                if solver is None or any(f.solver == solver.name for f in self.findings):
                    continue
                flaky = record.flaky
                if not flaky and record.verdict not in solver.expect:
                    continue
                bench.tell(Working(f"running {solver.name} on its saved case"))
                rarity = math.ceil(record.total_runs / max(1, record.failed_runs))
                runs = min(_FLAKY_RUNS * rarity, _MOST_FLAKY_RUNS) if flaky else 1
                confirmed = confirm.rerun_saved(bench, solver, saved.case, runs)
                if confirmed and not confirmed.questions:
                    if flaky:
                        confirmed = confirm.count_failures(
                            bench.pool, bench.judge.marker, solver, confirmed
                        )
                    confirmed = replace(confirmed, proven_smallest=record.proven_smallest)
                    suspect = Suspect(solver, confirmed.run, SAVED, fresh=True)
                    finding = self._describe(suspect, confirmed, hurried=False)
                    self._report(solver, finding, confirmed.run, record)

    def settle(self, suspect: Suspect, may_defer: bool = False) -> bool:
        """Confirm, shrink, save and report. False if the suspect is innocent.

        With `may_defer`, more cases follow. A solver with a TLE or an MLE then stays in the search,
        for a wrong answer, which matters more. And a weak question waits for `settle_deferred`, as
        the search may yet find a better one.
        """
        solver, corpus = suspect.solver, self._corpus
        minimizer = Minimizer(self._bench, suspect, self._seconds_for(suspect))
        if corpus:
            self._pending[minimizer] = saving.hold(self._bench, corpus, solver.name, suspect.run)
        return self._pursue(minimizer, may_defer and not solver.expect)

    def _seconds_for(self, suspect: Suspect) -> float:
        """For shrinking. Of a package's many submissions, most failures are no news."""
        options, is_limit = self._options, suspect.run.failure in LIMITS
        if options.brief_shrink is not None and suspect.solver.expect:
            is_slow = is_limit or _FEW_RUNS * suspect.run.outcome.cpu > options.brief_shrink
            return 0 if is_slow else options.brief_shrink
        return min(options.shrink_time, options.limit_shrink if is_limit else math.inf)

    def report_as_found(self, suspect: Suspect) -> None:
        """A declared fault that a fresh process has shown."""
        finding = self._describe(suspect, Confirmed(suspect.run), hurried=True)
        record = saving.record_of(finding, self._bench.inputs.seed, suspect.run)
        self._report(suspect.solver, finding, suspect.run, record)

    def settle_deferred(self) -> None:
        for (solver, failure), minimizer in list(self._weak.items()):
            del self._weak[solver, failure]
            if solver in self.contestants and (solver, failure) not in self._reported:
                self._pursue(minimizer, may_defer=False)
            else:
                self._release(minimizer)

    def salvage_deferred(self) -> None:
        """After an interruption, report them as they were found."""
        weak = (each for (solver, _), each in self._weak.items() if solver in self.contestants)
        for minimizer in list(weak):
            self._conclude(minimizer, minimizer.salvage(), hurried=True)

    def _describe(self, suspect: Suspect, confirmed: Confirmed, hurried: bool) -> Counterexample:
        finding = describe(self._bench, suspect, confirmed, hurried)
        if not hurried:
            self.runs[finding.solver, finding.input] = suspect.solver, confirmed.run
        return finding

    def _pursue(self, minimizer: Minimizer, may_defer: bool) -> bool:
        bench, solver = self._bench, minimizer.suspect.solver
        confirmed, reported, distrust = None, self.count, bench.calibrator.current.distrust
        try:
            # Confirming a limit is slow, so that waits until the case has been shrunk.
            is_weighed = may_defer and minimizer.suspect.run.failure not in LIMITS
            first = minimizer.confirm() if is_weighed else None
            if first and len(first.questions) < first.weight < math.inf:
                self._hold_back(minimizer, first)
                return True
            if first or not is_weighed:
                confirmed = minimizer.run()
            if confirmed and not (solver.expect and self._options.brief_shrink is not None):
                bench.judge.check_steady(bench.pool, confirmed.run)
                confirmed = confirm.count_failures(
                    bench.pool, bench.judge.marker, solver, confirmed
                )
            elif not confirmed and bench.calibrator.current.distrust == distrust:
                self._dismiss(minimizer.suspect)  # or else the reference was the cause
            contestant = self.contestants.get(solver)
            self._conclude(minimizer, confirmed)
            if may_defer and confirmed and contestant and solver not in self.contestants:
                self._keep_after_limit(contestant, confirmed)
        except KeyboardInterrupt:
            bench.pool.abort()
            if self.count == reported:
                self.unsettled = solver.name
                if self._corpus and confirmed is None and minimizer.is_too_slow_to_salvage:
                    saving.hold(bench, self._corpus, solver.name, minimizer.best)
                if confirmed := confirmed or minimizer.salvage():
                    self._conclude(minimizer, confirmed, hurried=True)
                    self.unsettled = None
            raise
        return confirmed is not None

    def _keep_after_limit(self, contestant: Contestant, confirmed: Confirmed) -> None:
        if confirmed.run.failure in LIMITS:
            solver, shown = contestant.solver, one_line_excerpt(confirmed.run.case.text)
            self.contestants[solver] = contestant
            self._bench.calibrator.reinstate(solver.name)
            self._excuse(solver, LIMITS)
            self._bench.tell(LimitDeferred(solver.name, confirmed.verdict, shown))

    def _hold_back(self, minimizer: Minimizer, confirmed: Confirmed) -> None:
        solver, failure = key = minimizer.suspect.solver, confirmed.run.failure
        spare: Minimizer | None = minimizer
        if self._raise_bar(solver, failure, confirmed.weight) and key not in self._asked:
            spare, self._weak[key] = self._weak.get(key), minimizer
        self._release(spare)

    def _raise_bar(self, solver: BuiltSolver, failure: Failure, weight: float) -> bool:
        """From now on such a failure is news only if it is surer. False if a surer one is known."""
        contestant = self.contestants.get(solver)
        if contestant is None or weight > contestant.questioned.get(failure, math.inf):
            return False
        questioned = {**contestant.questioned, failure: weight}
        self.contestants[solver] = replace(contestant, questioned=questioned)
        if failure == TIMEOUT:  # waiting for each would use up the search
            self._excuse(solver, [TIMEOUT])
        return True

    def _excuse(self, solver: BuiltSolver, failures: Iterable[Failure]) -> None:
        """It stays in the search, where these failures are no news."""
        contestant = self.contestants[solver]
        self.contestants[solver] = replace(contestant, known=contestant.known.union(failures))
        if self.contestants[solver].is_slow:
            self._bench.calibrator.mark_slow(solver.name)

    def _conclude(
        self, minimizer: Minimizer, confirmed: Confirmed | None, hurried: bool = False
    ) -> None:
        suspect, solver = minimizer.suspect, minimizer.suspect.solver
        if confirmed and INVALID in confirmed.questions:
            self._raise_bar(solver, confirmed.run.failure, math.inf)
            shown = one_line_excerpt(confirmed.run.case.text)
            self._bench.tell(TakenAsInvalid(solver.name, shown))
        elif confirmed and confirmed.questions:
            self.ask(suspect, confirmed, hurried or self._hurried)
        elif confirmed and (solver, confirmed.run.failure) not in self._reported:
            finding = self._describe(suspect, confirmed, hurried or self._hurried)
            other = minimizer.other_failure
            if other and not (solver.expect or self._options.keep_going):
                how = other.kind or other.verdict
                note = f"a smaller input fails in another way ({how}): --keep-going reports both"
                finding = replace(finding, notes=(*finding.notes, note))
            record = saving.record_of(finding, self._bench.inputs.seed, suspect.run)
            self._report(solver, finding, (confirmed.original or confirmed).run, record)
            if self.findings[-1].file is None:
                return  # the pending file is the only copy
        self._release(minimizer)

    def _release(self, minimizer: Minimizer | None) -> None:
        if self._corpus and minimizer and (pending := self._pending.pop(minimizer, None)):
            with suppress(StressError):  # left behind, it is only replayed once more
                self._corpus.release(pending)

    def ask(self, suspect: Suspect, confirmed: Confirmed, hurried: bool = False) -> None:
        """Report an open question. The search goes on, for a failure that is certain."""
        bench, run = self._bench, (confirmed.original or confirmed).run
        earlier = self._asked.get(key := (suspect.solver, run.failure))
        if earlier and weight_of(earlier.questions) <= confirmed.weight:
            return
        self._release(self._weak.pop(key, None))
        question = self._describe(suspect, confirmed, hurried)
        known = bench.inputs.known.find(run.case)
        file = known.entry.path if known and known.entry and not known.entry.pending else None
        if file is None and self._corpus is not None:
            file = saving.keep_question(bench, self._corpus, run.case)
        question = replace(question, file=file)
        with system.interrupts_blocked():
            self.unjudged = [*(each for each in self.unjudged if each is not earlier), question]
            bench.tell(Found(question))
        for solver in [solver for solver in self.contestants if solver.name in question.accused]:
            self._asked[solver, run.failure] = question
            self._raise_bar(solver, run.failure, confirmed.weight)

    def _dismiss(self, suspect: Suspect) -> None:
        """A fresh process has cleared the solver. Find what raised the false alarm."""
        solver, run, bench, judge = suspect.solver, suspect.run, self._bench, self._bench.judge
        culprits = [solver.program, *judge.marker.helpers, *bench.inputs.validators.programs]
        if run.failure == TIMEOUT:
            limits = self.contestants[solver].limits
            longer = replace(limits, seconds=_SLACK * limits.seconds)
            self.contestants[solver] = replace(self.contestants[solver], limits=longer)
            if limits == solver.limits:
                return  # once may be a busy machine
        elif run.failure.verdict is Verdict.WA and judge.trusted:
            if bench.calibrator.current.reference.refusal(run.case):
                return  # a size limit was learnt since, and no run mode is to blame
            if bench.pool.call(judge.consult, run.case)[1] != run.expected:
                culprits = [*(trusted.program for trusted in judge.trusted), *culprits]
        for program in culprits:
            if bench.calibrator.step_down(program):
                return

    def _report(
        self, solver: BuiltSolver, finding: Counterexample, run: FailedRun, record: Record
    ) -> None:
        bench, problem = self._bench, self._bench.problem
        if self._corpus is not None:
            finding = saving.save(bench, self._corpus, finding, run, record)
        elif (known := bench.inputs.known.find(run.case)) and known.entry:
            finding = replace(finding, file=known.entry.path)
        if self._corpus is None and problem.fleeting:
            # The replay command cannot name the statement, so the corpus keeps what it gave.
            corpus = corpus_of(problem, self._options.corpus)
            if finding.file is None and not bench.inputs.known.is_one_file:
                finding = saving.save(bench, corpus, finding, run, record)
            with suppress(StressError):  # the replay command then spells out the format
                saving.keep_problem(problem, corpus)
        with system.interrupts_blocked():  # a finding that is listed has been shown
            self.findings.append(finding)
            same = finding.solver, finding.input
            self.unjudged = [each for each in self.unjudged if (each.solver, each.input) != same]
            bench.tell(Found(finding))
        contestant = self.contestants.get(solver)
        if contestant and finding.as_declared and solver.only:
            # It must still be right inside its rule.
            self.contestants[solver] = replace(contestant, confined=True)
            return
        self._reported.add((solver, run.failure))
        if contestant and self._options.keep_going:
            self._excuse(solver, [run.failure])
        else:
            self.contestants = {
                s: c for s, c in self.contestants.items() if s.name not in finding.accused
            }
            bench.calibrator.retire(finding.accused)
