"""Reports as Markdown, for a repository or a CI summary. Names and outputs stay text."""

import re
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from stress.campaign import SolverSummary, SweepSummary
from stress.report import table
from stress.report.account import Account, TimingAccount
from stress.report.finding import finding_lines
from stress.report.result import result_lines
from stress.text import printable

# An underscore inside a word marks nothing, and file names are full of them.
_SPECIAL = re.compile(r"[\\`*\[\]|#~$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def timings_page(accounts: Sequence[TimingAccount]) -> str:
    blocks = [block for account in accounts for block in _timings(account)]
    return "\n\n".join([*blocks, table.LEGEND]) + "\n"


def campaigns_page(accounts: Sequence[Account]) -> str:
    return "\n\n".join(block for account in accounts for block in _campaign(account)) + "\n"


def _timings(account: TimingAccount) -> Iterator[str]:
    timings = account.timings
    yield f"# {_escaped(timings.title)}"
    yield table.caption(timings)
    rows = [(_escaped(name), *rest) for name, *rest in map(table.row, timings.solvers)]
    yield tabulate(rows, table.HEADERS, "pipe", disable_numparse=True, colalign=table.ALIGNMENT)
    notes = [*table.remarks(timings), *timings.warnings, *table.whereabouts(timings)]
    if notes:
        yield "\n".join(f"- {_escaped(note)}" for note in notes)


def _campaign(account: Account) -> Iterator[str]:
    problem, result = account.problem, account.result
    state = "interrupted" if result.interrupted else "passed" if result.ok else "failed"
    if state == "passed" and result.warnings:
        state += ", with warnings"
    yield f"# {_escaped(problem.heading)}: {state}"
    for finding in result.findings:
        yield _fenced(finding_lines(finding, problem, account.replay(finding), account.searched))
    if lines := result_lines(account):
        yield _fenced(lines)
    if result.sweep:
        yield _programs(result.solvers, result.sweep)


def _programs(solvers: Sequence[SolverSummary], sweep: SweepSummary) -> str:
    roles = [(solver, "solver") for solver in solvers] + [(sweep.reference, "reference")]
    rows = [(_escaped(s.name), role, s.mode, s.digest[:16]) for s, role in roles if s]
    return tabulate(rows, ("program", "role", "run mode", "SHA-256"), "pipe", disable_numparse=True)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", table.one_line(text).translate(_ENTITIES))


def _fenced(lines: Sequence[str]) -> str:
    text = printable("\n".join(lines).rstrip())
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
