"""With no reference, solvers are compared with each other: the commonest answer is expected."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stress.campaign.budget.clock import Countdown
from stress.campaign.inputs.base import FEW_CASES
from stress.campaign.judges.base import Asking, Expected, Judge
from stress.campaign.judges.marker import FailedRun
from stress.campaign.result import Counterexample
from stress.campaign.tally import CaseTally, Uncompared
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.judge import Verdict
from stress.programs import BuiltSolver, are_copies
from stress.text import as_text, listed

Votes = dict[str, bytes]
"""For one case, the output of each solver that finished, by its name."""


class VoteJudge(Judge):
    def _ask(self, runners: Runners, cases: Sequence[Case], asking: Asking) -> list[Expected]:
        return [
            votes[self._by_answer(votes)[0][0]] if len(votes) > 1 else Uncompared.ABSENT
            for votes in self._votes(runners, cases, asking.seconds)
        ]

    def annotate(
        self, pool: WorkerPool, solver: BuiltSolver, finding: Counterexample, run: FailedRun
    ) -> Counterexample:
        """What solvers have voted for is no expected output. Each one's answer stands instead."""
        if self.inputs.known.given(run.case) is not None:
            return finding
        finding = replace(finding, expected=None)
        if finding.verdict is not Verdict.WA or run.expected is None:
            return finding
        votes = pool.call(self._fresh_votes, run.case) | {solver.name: run.outcome.stdout}
        if len(self._by_answer(votes)) == 1:  # the solver that it lost to is flaky
            rivals = [*votes, *(other.name for other in self.solvers if not other.expect)]
            votes[next(name for name in rivals if name != solver.name)] = run.expected
        leaders, second, *_ = self._by_answer(votes)
        disputed = len(leaders) == len(second) or solver.name in leaders
        note = (
            f"there is no reference, so {'neither' if len(votes) == 2 else 'no'} answer is trusted"
        )
        if not disputed:
            note += f", but {listed(leaders)} agree, and {solver.name} is in the minority"
        notes = f"{note}. Check the input by hand, or add --ref FILE", *finding.notes
        answers = {name: as_text(output) for name, output in votes.items()}
        return replace(finding, answers=answers, disputed=disputed, notes=notes)

    def gaps(self, tally: CaseTally, clean: Sequence[BuiltSolver], searched: bool) -> Iterator[str]:
        yield from super().gaps(tally, clean, searched)
        if len(clean) > 1 and all(are_copies(clean[0], other) for other in clean[1:]):
            names = listed([solver.name for solver in clean])
            yield f"{names} are the same program, so no wrong answer can show: add --ref FILE"

    def _too_few_compared(
        self, tally: CaseTally, ran: int, compared: int, searched: bool
    ) -> Iterator[str]:
        if compared < max(FEW_CASES, len(self.inputs.known) + 1):
            yield from super()._too_few_compared(tally, ran, compared, searched)

    def _fresh_votes(self, runners: Runners, case: Case) -> Votes:
        return self._votes(runners.fresh, [case])[0]

    def _voters(self, runners: Runners) -> list[BuiltSolver]:
        retired = runners.calibration.retired
        return [s for s in self.solvers if not s.expect and s.name not in retired]

    def _votes(
        self, runners: Runners, cases: Sequence[Case], seconds: float = math.inf
    ) -> list[Votes]:
        """On the first cases: all of them, unless a solver takes more than `seconds`."""
        votes: list[Votes] = [{} for _ in cases]
        for voter in self._voters(runners):
            asked = [i for i in range(len(votes)) if voter.admits(cases[i])]
            hurried = seconds < math.inf and voter.name in runners.calibration.slow
            limits = runners.cut_off(voter) if hurried else voter.limits
            with runners.run(voter.program, [cases[i].text for i in asked], limits) as run:
                outcomes = list(Countdown(seconds).limit(run))
            for i, outcome in zip(asked, outcomes, strict=False):
                if outcome.is_answer:
                    votes[i][voter.name] = outcome.stdout
            if len(outcomes) < len(asked):
                del votes[asked[len(outcomes)] :]
        return votes

    def _by_answer(self, votes: Mapping[str, bytes]) -> list[list[str]]:
        """The solvers grouped by their answers, from the largest group. A tie keeps the order."""
        groups: list[list[str]] = []
        for name, output in votes.items():
            own = next((g for g in groups if self.marker.tokens.matches(output, votes[g[0]])), None)
            if own is None:
                groups.append([name])
            else:
                own.append(name)
        return sorted(groups, key=len, reverse=True)
