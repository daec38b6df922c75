"""What `stress tests` found, for a person and as JSON."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tabulate import tabulate

from stress.judge import Verdict
from stress.report.documents import document, format_values
from stress.testset import Review
from stress.testset.table import SolverRow
from stress.text import Paint, counted, one_line, one_line_excerpt, printable, seconds

_MARKS = {verdict: verdict[0] for verdict in Verdict} | {Verdict.OK: "."}
_LEGEND = ". passes   W wrong answer   T time   R crash   M memory   O output   - not run"
_GROUP, _GROUPS_A_LINE = 10, 5  # tests


def review_lines(review: Review, paint: Paint) -> Iterator[str]:
    problem, tests, rows = review.problem, review.tests, review.rows
    limit = problem.limits.exact_time_limit or problem.limits.time_limit
    yield paint(printable(problem.heading), bold=True) + (
        f": {counted(len(tests), 'test')}, {counted(len(rows), 'submission')}, {limit:g} s"
    )
    headers = "submission", "expected", "tests", "got", "on", "slowest"
    table = [_cells(review, row) for row in rows]
    yield from ("", *tabulate(table, headers, disable_numparse=True).split("\n"))
    yield from (paint(_LEGEND, "dim"), "")
    faults = list(_faults(review))
    yield from (paint(f"✗ {printable(fault)}", "red", bold=True) for fault in faults)
    if review.interrupted:
        yield f"{paint('!', 'yellow', bold=True)} interrupted: this is what was done so far"
    elif not (faults or review.error):
        mark = paint("!", "yellow", bold=True) if review.warnings else paint("✓", "green")
        yield f"{mark} {_summary(review)}"
    for label, texts in (("note:", _remarks(review)), ("warning:", review.warnings)):
        yield from (f"  {paint(label, 'yellow')} {printable(text)}" for text in texts)
    if review.written:
        yield from ("", f"wrote {counted(len(review.written), 'test')}:")
        yield from (printable(f"  {path}   {why}") for path, why in review.written.items())


def _cells(review: Review, row: SolverRow) -> tuple[str, ...]:
    indexes = range(len(review.tests))
    marks = "".join(_MARKS[row.cells[i].verdict] if i in row.cells else "-" for i in indexes)
    groups = [marks[i : i + _GROUP] for i in indexes[::_GROUP]]
    lines = (
        " ".join(groups[i : i + _GROUPS_A_LINE]) for i in range(0, len(groups), _GROUPS_A_LINE)
    )
    test = review.tests[row.telling[0]].name if row.telling else ""
    return (
        printable(row.solver.name),
        _expected(row),
        "\n".join(lines),
        row.verdict or "-",
        printable(test),
        _time(row) if row.cells else "-",
    )


def _expected(row: SolverRow) -> str:
    verdicts = [verdict for verdict in Verdict if verdict in row.solver.expect]
    if len(verdicts) == len(Verdict) - 1:
        return "to fail"
    if row.solver.solver.tolerated:
        return "either"
    return "/".join(v for v in verdicts if v is not Verdict.OLE or len(verdicts) == 1) or "OK"


def _time(row: SolverRow) -> str:
    return "over " * row.slowest.stopped + seconds(max(row.slowest.seconds, 0.01))


def _summary(review: Review) -> str:
    wrong = sum(bool(row.solver.expect) and not row.is_untimed for row in review.rows)
    accepted = counted(
        sum(row.is_accepted and not row.is_untimed for row in review.rows), "accepted submission"
    )
    if not wrong:
        return f"the tests pass {accepted}. There is no wrong one to catch: --mutants makes some"
    return f"the tests catch {counted(wrong, 'wrong submission')}, and pass {accepted}"


def _faults(review: Review) -> Iterator[str]:
    yield from (f"{name} {error}" for name, error in review.unbuilt.items())
    yield from (
        f"{name} is invalid, and was not run: {why}" for name, why in review.invalid.items()
    )
    yield from review.validator_faults
    for row in review.rows:
        yield from (f"{row.solver.name} {breach}" for breach in dict.fromkeys(row.breaches()))
        if row.is_missed:
            which = "valid test" if review.invalid else "test"
            yield f"{row.solver.name} should fail, but passes every {which}"
        elif row.is_broken and row.telling:
            index, verdict = row.telling
            where, cell = review.tests[index].name, row.cells[index]
            why = f" ({said})" if (said := cell.difference or one_line(cell.comment)[:200]) else ""
            yield f"{row.solver.name} should pass, but gets {verdict} on {where}{why}"
    for finding in review.mutation.findings if review.mutation else ():
        case = one_line_excerpt(finding.input)
        yield f"the mutant {finding.solver} passes every test, but gets {finding.verdict} on {case}"


def _remarks(review: Review) -> Iterator[str]:
    for test in review.tests:
        is_shared = test.same_as and Path(test.same_as).name == Path(test.name).name  # by groups
        if test.same_as and test.objection is None and not (is_shared and review.problem.package):
            yield f"{test.name} is the same as {test.same_as}"
    for row in review.rows:
        if not any(row.breaches()):
            later = row.breaches(beyond_first=True)
            yield from (f"past its first failure, {row.solver.name} {each}" for each in later)
        is_free = row.solver.expect and not row.solver.solver.expectations
        if is_free and row.telling and row.telling[1] not in row.solver.expect:
            yield f"{row.solver.name} fails with {row.telling[1]}, but never with {_expected(row)}"
    if review.unreached:
        yield f"no test has {', '.join(map(str, review.unreached))}"
    right, slow = _margin(review)
    if right and slow:
        ratio = slow.slowest.seconds / max(right.slowest.seconds, 0.01)
        yield (
            f"the slowest accepted submission takes {_time(right)} ({right.solver.name}), and the "
            f"fastest too-slow one {_time(slow)} ({slow.solver.name}): a margin of "
            f"{'over ' * slow.slowest.stopped}{ratio:.1f} times"
        )
    if mutation := review.mutation:
        untried = mutation.possible - mutation.built
        alike = len(mutation.survivors) - len(mutation.findings)
        yield (
            f"the tests catch {mutation.built - len(mutation.survivors)} of "
            f"{counted(mutation.built, 'mutant')} of {mutation.solver}"
            + (f" ({untried} more left untried)" if untried else "")
            + (f". No input was found on which {alike} of the rest fail" if alike else "")
        )


def _margin(review: Review) -> tuple[SolverRow | None, SolverRow | None]:
    """The slowest accepted submission, and the fastest of those that are meant to be too slow."""
    right = (row for row in review.rows if row.is_accepted and row.cells)
    slow = (
        row
        for row in review.rows
        if ("TLE" in row.solver.expect and row.slowest.seconds > row.solver.limits.seconds)
        or (row.solver.expect == {"TLE"} and row.is_missed)
    )

    def time(row: SolverRow) -> float:
        return row.slowest.seconds

    return max(right, key=time, default=None), min(slow, key=time, default=None)


def review_document(review: Review) -> str:
    tests, mutation = review.tests, review.mutation
    right, slow = _margin(review)
    values: dict[str, Any] = {
        "tests": [test.name for test in tests],
        "submissions": [_submission(review, row) for row in review.rows],
        "missed": [row.solver.name for row in review.rows if row.is_missed],
        "failed": [row.solver.name for row in review.rows if row.is_broken] + [*review.unbuilt],
        "unbuilt": review.unbuilt,
        "unexpected": {
            row.solver.name: breaches for row in review.rows if (breaches := list(row.breaches()))
        },
        "invalid": review.invalid,
        "validator_faults": review.validator_faults,
        "duplicates": {test.name: test.same_as for test in tests if test.same_as},
        "unreached_bounds": review.unreached and list(map(str, review.unreached)),
        "time_limit": review.problem.limits.exact_time_limit or review.problem.limits.time_limit,
        "margin": {"accepted": right and right.solver.name, "too_slow": slow and slow.solver.name},
        "mutants": mutation
        and {
            "solver": mutation.solver,
            "built": mutation.built,
            "survivors": mutation.survivors,
            "missed": {finding.solver: finding.input for finding in mutation.findings},
        },
        "written": {str(path): why for path, why in review.written.items()},
        "warnings": review.warnings,
        "interrupted": review.interrupted,
    }
    values |= format_values(review.problem)
    return document(review.problem.name, review.seed, len(tests), review.seconds, **values)


def _submission(review: Review, row: SolverRow) -> dict[str, Any]:
    cells = [row.cells.get(index) for index in range(len(review.tests))]
    return {
        "name": row.solver.name,
        "expect": sorted(row.solver.expect),
        "verdict": row.verdict,
        "verdicts": [cell and cell.verdict for cell in cells],
        "seconds": round(row.slowest.seconds, 4),
        "stopped": row.slowest.stopped,
    }
