"""A problem from its statement or from its samples alone, and what the user is told about it."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from stress.errors import StressError
from stress.problem import Problem, Sample
from stress.text import counted, listed, one_line, printable

if TYPE_CHECKING:
    from stress.statement import Draft

_ANOTHER_WAY = "describe the input with --input FORMAT, or give a generator with --gen FILE"


def with_statement(
    problem: Problem, source: str, note: Callable[[str], None], needs_format: bool = True
) -> tuple[Problem, "Draft | None"]:
    """The problem with what its statement adds. A format that it has already is kept."""
    from stress.statement import draft_statement, load_statement  # late: the readers are large

    statement, name = load_statement(source), "stdin" if source == "-" else one_line(source)
    problem = replace(
        problem,
        title=problem.title or one_line(statement.title),
        judge=problem.judge or statement.judge,
        float_tol=statement.float_tol if problem.float_tol is None else problem.float_tol,
        ignore_case=problem.ignore_case or statement.ignore_case,
        many_answers=problem.many_answers or one_line(statement.many_answers),
        interactive=problem.interactive or one_line(statement.interactive),
        samples=statement.samples + problem.samples,
    )
    if problem.folder is None:  # the limits in a problem.toml outrank the statement's
        problem = replace(
            problem,
            time_limit=statement.time_limit or problem.time_limit,
            memory_limit=statement.memory_limit or problem.memory_limit,
        )
    refuse_interactive(problem)
    if problem.format is not None:
        note(f"{name} gives {counted(len(statement.samples), 'sample')}, and --input the format")
        return problem, None
    draft = draft_statement(replace(statement, samples=problem.samples))
    if draft.format is None:
        if needs_format:
            raise _no_draft(name, draft)
        note(f"no format could be drafted from {name}: {one_line(draft.trouble)}")
        return problem, None
    check = _fits(problem.samples) if problem.samples else "there was no sample to check it"
    note(f"the format drafted from {name} ({check}):\n    {printable(draft.text)}")
    unread, guesses = (tuple(map(one_line, texts)) for texts in (draft.unread, draft.guesses))
    return replace(problem, format=draft.format, unread=unread, guesses=guesses), draft


def refuse_interactive(problem: Problem) -> None:
    if problem.interactive:
        raise StressError(
            "this problem is interactive, and interactive problems are not supported",
            "A case is one fixed text, so nothing would answer the solver's queries.",
            detail=problem.interactive,
        )


def with_guessed_format(problem: Problem, note: Callable[[str], None]) -> Problem:
    from stress.statement.guess import guess_format

    guess = guess_format(problem.samples)
    if guess.format is None:
        raise StressError(
            f"no format could be guessed from the samples: {guess.trouble}",
            f"Add --statement FILE, {_ANOTHER_WAY}.\n`stress replay` runs the samples with no "
            "format.",
        )
    note(f"the format guessed from the samples ({_fits(problem.samples)}):\n    {guess.text}")
    return replace(problem, format=guess.format, guesses=guess.guesses)


def settings_of(problem: Problem) -> str:
    """The limits and the comparison that are in force, in words."""
    seconds = problem.exact_time_limit or problem.time_limit
    megabytes = problem.exact_memory_limit or problem.memory_limit
    parts = [f"the limits are {seconds:g} s and {megabytes:g} MB"]
    if problem.judge and not (problem.exact_time_limit and problem.exact_memory_limit):
        parts[0] += ", plus the judge's allowance for the language"
    if problem.float_tol and not problem.checker:
        parts.append(f"an error of {problem.float_tol:g} is allowed")
    if problem.ignore_case and not problem.checker:
        parts.append("letter case is ignored")
    return "; ".join(parts)


def caveats(problem: Problem, judges: bool) -> Iterator[str]:
    """What to know before a search. `judges`: the command compares outputs."""
    for sentence in problem.unread:
        yield f"unread, and so not enforced: {sentence}"
    for guess in problem.guesses:
        yield f"a guess: {guess}"
    if judges and problem.needs_checker:
        yield (
            f'a checker is needed, as several answers may be right: "{problem.many_answers}"\n'
            "    Without --checker FILE, an output that differs cannot be judged."
        )


def can_be_read_again(source: str) -> bool:
    """False for stdin, a pipe and a URL."""
    return source != "-" and os.path.isfile(source) and not source.startswith("/dev/")


def _fits(samples: Sequence[Sample]) -> str:
    return f"fits {counted(len({tuple(s.input.split()) for s in samples}), 'sample')}"


def _no_draft(name: str, draft: "Draft") -> StressError:
    cause = f"no format could be drafted from {name}: {one_line(draft.trouble)}"
    lines = [printable(draft.text)] if draft.text else []
    lines += [f"unread: {one_line(sentence)}" for sentence in draft.unread]
    steps = ["fill in each ?"] if "?" in draft.text else []
    remedy = (
        f"That is the part that was understood: {listed([*steps, 'check it'])}, then give it as "
        "--input FORMAT.\nOr give a generator with --gen FILE."
        if draft.text
        else f"You can {_ANOTHER_WAY}."
    )
    remedy += " Keep --statement for the samples and the limits."
    return StressError(cause, remedy, detail="\n".join(lines))
