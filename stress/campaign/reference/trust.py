"""The errors that say that the reference cannot be trusted."""

from stress.campaign.screen.bench import Bench, RunModes
from stress.errors import StressError
from stress.inputs import Case
from stress.programs import BuiltSolver
from stress.run import Outcome, describe_crash

_SHOWN = 200  # bytes of each text


def excerpt(**texts: bytes | None) -> str:
    """Labelled texts, cut short, for an error's detail."""
    lines = []
    for label, text in texts.items():
        if text is not None:
            cut = text[:_SHOWN].decode(errors="replace").rstrip() + " …" * (len(text) > _SHOWN)
            lines.append(f"{label:<10}" + cut.replace("\n", "\n" + " " * 10))
    return "\n".join(lines)


def broken_reference(reference: BuiltSolver, case: Case, outcome: Outcome) -> StressError:
    if outcome.exceeded is not None:
        limit = outcome.exceeded.name.lower()
        return StressError(
            f"the reference {reference.name} answers nothing: it passes its {limit} limit even on "
            "the smallest cases",
            "Mend it, or let the format allow smaller cases.",
            detail=excerpt(input=case.text),
        )
    crash = describe_crash(reference.program, outcome)
    return StressError(
        f"the reference {reference.name} crashes ({crash.kind})",
        crash.hint or "Mend the reference. If this input is not valid, mend the format instead.",
        f"{reference.name}:{crash.line}" if crash.line else "",
        excerpt(
            input=case.text,
            line=crash.code.encode() or None,
            error=crash.message.encode() or None,
        ),
    )


def check_accepted(bench: Bench, modes: RunModes, case: Case, answer: bytes) -> None:
    """A checker that refuses the expected output can accuse nobody."""
    checker = bench.job.lineup.checker
    objection = bench.objection(modes, case, answer, answer)
    if checker is not None and objection is not None:
        raise StressError(
            f"the checker {checker.name} rejects the expected output itself",
            "The checker or the reference is wrong. A checker is called with the files "
            "`input output answer`, and exits with 0 to accept.",
            detail=excerpt(input=case.text, expected=answer, checker=objection.encode() or None),
        )
