"""Comparing the outputs that lie in files with what today's reference says."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stress.campaign.job import SAVED
from stress.campaign.lab import Lab
from stress.campaign.reference.answers import ask_reference
from stress.campaign.reference.reach import Reach
from stress.campaign.reference.trust import excerpt
from stress.campaign.screen.bench import FRESH, Bench, RunModes
from stress.errors import StressError
from stress.inputs import Case

Stored = Sequence[tuple[Case, bytes | None]]


def corrections(lab: Lab, stored: Stored) -> dict[Case, bytes]:
    """The reference's answer wherever it has one and the stored output is missing or wrong."""
    if not stored or lab.job.lineup.reference is None:
        return {}
    return lab.pool.call(_Recheck(stored, lab.modes, lab.reach))


def check_given_outputs(lab: Lab) -> None:
    """Tell of each `.out` that the reference contradicts.

    One in the corpus was put there to be trusted. One that merely lies beside `--case` may well be
    the faulty solver's own output, so the user has to choose.
    """
    reference = lab.job.lineup.reference
    if reference is None:
        return
    given = [k for k in lab.job.known if k.source == SAVED and k.expected is not None]
    answers = corrections(lab, [(known.case, known.expected) for known in given])
    for known in given:
        if known.case not in answers:
            continue
        file = Path(known.origin).with_suffix(".out")
        cause = f"{file} and the reference {reference.name} disagree"
        remedy = "If the reference is right, delete the file. If not, mend the reference."
        if lab.case_file is not None:
            detail = excerpt(
                input=known.case.text, file=known.expected, reference=answers[known.case]
            )
            raise StressError(cause, remedy, detail=detail)
        lab.listener.note(f"{cause}, and the file is trusted. {remedy}")


@dataclass(frozen=True)
class _Recheck:
    stored: Stored
    modes: RunModes
    reach: Reach

    def run(self, bench: Bench) -> dict[Case, bytes]:
        doubted = self._differing(bench, self.modes, self.stored)
        return self._differing(bench, FRESH, [pair for pair in self.stored if pair[0] in doubted])

    def _differing(self, bench: Bench, modes: RunModes, stored: Stored) -> dict[Case, bytes]:
        answers = ask_reference(bench, modes, self.reach, [case for case, _ in stored]).outputs
        return {
            case: answer
            for (case, output), answer in zip(stored, answers, strict=True)
            if answer is not None
            and (output is None or bench.objection(modes, case, output, answer) is not None)
        }
