"""Every submission on every valid test, in fresh processes."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from stress.campaign import Bench, Judge, Runners, Task, Working, notices
from stress.errors import StressError
from stress.judge import TIMEOUT, Verdict, first_difference
from stress.problem import Expectation
from stress.programs import BuiltSolver
from stress.text import locate

MARGIN = 2  # times the time limit, for which a slow submission is waited for
_MOST_RETIMED = 3  # tests, once one of them is sure to be too slow
_SHOWN = 40  # characters of a token
_MOST_STOPS = 3  # of one that should not be slow, after which it is not run any more


class Cell(NamedTuple):
    verdict: Verdict
    seconds: float
    stopped: bool = False  # at a time limit, so it would have taken longer
    comment: str = ""  # the checker's
    difference: str = ""  # where its output first differs from the answer


@dataclass(eq=False)
class SolverRow:
    solver: BuiltSolver
    tests: Sequence[str]  # their names
    cells: dict[int, Cell] = field(default_factory=dict)  # by the test's index
    owed: set[int] = field(default_factory=set)  # the tests that it is yet to run on

    @property
    def failures(self) -> dict[int, Verdict]:
        cells = sorted(self.cells.items())
        return {i: cell.verdict for i, cell in cells if cell.verdict is not Verdict.OK}

    @property
    def telling(self) -> tuple[int, Verdict] | None:
        """Its first failure, or rather the first of the kind that is expected."""
        failures = list(self.failures.items())
        return min(failures, key=lambda pair: pair[1] not in self.solver.expect, default=None)

    @property
    def slowest(self) -> Cell:
        return max(self.cells.values(), key=lambda c: c.seconds, default=Cell(Verdict.OK, 0))

    @property
    def is_accepted(self) -> bool:
        """By its package."""
        return not (self.solver.expect or self.solver.solver.tolerated)

    @property
    def is_untimed(self) -> bool:
        """Its time matters, and a slower interpreter than the judge's has hidden that."""
        return self.solver.solver.stands_in and Verdict.TLE in self.failures.values()

    @property
    def is_missed(self) -> bool:
        return bool(self.solver.expect) and self.verdict is Verdict.OK

    @property
    def verdict(self) -> Verdict | None:
        """None if it has no failure, but has not run on all the tests."""
        if self.telling:
            return self.telling[1]
        return Verdict.OK if self.cells and not self.owed else None

    @property
    def is_broken(self) -> bool:
        """It should be accepted, and is not."""
        return self.is_accepted and any(map(self._counts, self.failures.values()))

    def _counts(self, verdict: Verdict) -> bool:
        return not (verdict is Verdict.TLE and self.is_untimed)

    def breaches(self, beyond_first: bool = False) -> Iterator[str]:
        """The other ways in which it breaks its package's rules. Each continues its name.

        `beyond_first`: in place of those, what a judge that stops at a failure would not see.
        """
        for rule in () if self.is_missed or self.is_accepted else self.solver.solver.expectations:
            own = [(i, v) for i, v in self._under(rule) if self._counts(v)]
            failing = [pair for pair in own if pair[1] is not Verdict.OK]
            if rule.stops:
                own = failing[1:] if beyond_first else failing[:1]
            elif beyond_first:
                continue
            for index, verdict in [pair for pair in own if pair[1] not in rule.permitted][:1]:
                yield f"gets {verdict} on {self.tests[index]}, which its package does not permit"
            if self.cells and not (beyond_first or self.owed or self.is_untimed):
                yield from self._unmet(rule)

    def _under(self, rule: Expectation) -> list[tuple[int, Verdict]]:
        return [(i, c.verdict) for i, c in sorted(self.cells.items()) if rule.covers(self.tests[i])]

    def _unmet(self, rule: Expectation) -> Iterator[str]:
        where = f" on {min(rule.tests)} or the rest of that group" if rule.tests else ""
        if self._lacks(rule):
            wanted = [v for v in Verdict if v in rule.required and v is not Verdict.OLE]
            yield f"never gets {' or '.join(wanted)}{where}, which its package requires"
        elif rule.message and not any(rule.message in c.comment for c in self.cells.values()):
            yield f'never makes the checker say "{rule.message}"{where}'

    def _lacks(self, rule: Expectation) -> bool:
        return bool(rule.required) and all(v not in rule.required for _, v in self._under(rule))

    def wants(self, index: int) -> bool:
        """Once it has been stopped for time, a test is worth the wait only if a rule names it."""
        stops = sum(cell.stopped for cell in self.cells.values())
        if stops < (_MOST_STOPS if self.is_accepted else 1):
            return True
        rules = [rule for rule in self.solver.solver.expectations if rule.covers(self.tests[index])]
        return not self.is_accepted and any(
            self._lacks(rule) or (rule.tests and Verdict.TLE not in rule.permitted)
            for rule in rules
        )


def fill(bench: Bench, rows: Sequence[SolverRow], tests: Sequence[int]) -> None:
    """Run them on these of the bench's known cases. Each row grows as its results come."""
    pool, known = bench.pool, bench.inputs.known
    # One that is to be slow has a worker to itself, so that it is not waited for twice at once.
    slow = [row for row in rows if not row.is_accepted and row.solver.expect != {"WA", "OLE"}]
    waiting = {row: deque(tests) for row in (*slow, *rows)}
    running: dict[Task, tuple[SolverRow, int]] = {}
    while running or any(waiting.values()):
        for row, own in waiting.items():
            while (
                own and pool.idle and not any(r is row and r in slow for r, _ in running.values())
            ):
                if row.wants(index := own.popleft()):
                    task = pool.start(cell_of, bench.judge, row.solver, index, MARGIN)
                    running[task] = row, index
                else:
                    row.owed.discard(index)
        for task, cell in pool.collect() if running else ():
            row, index = running.pop(task)
            _record(bench, row, index, cell)
            done, whole = sum(len(each.cells) for each in rows), len(rows) * len(tests)
            bench.tell(
                Working(f"run {done} of {whole}: {row.solver.name} on {known[index].origin}")
            )
    for row in rows:
        _retime(bench, row, tests)


def _record(bench: Bench, row: SolverRow, index: int, cell: Cell | None) -> None:
    row.owed.discard(index)
    if cell is None:
        return
    is_sure = cell.verdict is not Verdict.OK and (cell.stopped or cell.verdict is not Verdict.TLE)
    if is_sure and row.solver.expect and not (row.failures or row.solver.solver.stands_in):
        bench.tell(notices.Caught(row.solver.name, cell.verdict, row.tests[index]))
    row.cells[index] = cell


def _retime(bench: Bench, row: SolverRow, tests: Sequence[int]) -> None:
    """A run that was not far over the limit is repeated alone, as the others may have slowed it."""
    close = [i for i in tests if i in row.cells and row.cells[i].verdict is Verdict.TLE]
    if any(row.cells[index].stopped for index in close):
        return
    confirmed = 0
    for index in sorted(close, key=lambda index: -row.cells[index].seconds):
        bench.tell(Working(f"timing {row.solver.name}"))
        if cell := bench.pool.call(cell_of, bench.judge, row.solver, index, MARGIN):
            row.cells[index] = cell
            confirmed += cell.verdict is Verdict.TLE
        if confirmed == (_MOST_RETIMED if row.is_accepted else 1):
            return


def cell_of(
    runners: Runners, judge: Judge, solver: BuiltSolver, index: int, patience: float
) -> Cell | None:
    """None where a rule says that the solver is not meant for the test."""
    known, marker = judge.inputs.known[index], judge.marker
    if solver.only and not solver.expect:
        with suppress(StressError):
            case = judge.inputs.admit(known.case.text.decode(errors="replace"), known.origin)
            if case is None or not solver.admits(case):
                return None
    limits = replace(solver.limits, seconds=patience * solver.limits.seconds)
    outcome, failed = marker.run_fresh(runners, solver.program, known.case, known.expected, limits)
    if failed and failed.failure == TIMEOUT:
        return Cell(Verdict.TLE, max(outcome.cpu, limits.seconds), stopped=True)
    if outcome.cpu > solver.limits.seconds:
        return Cell(Verdict.TLE, outcome.cpu)
    if failed is None or (failed.failure.verdict is Verdict.WA and marker.is_unsure):
        return Cell(Verdict.OK, outcome.cpu)
    cell = Cell(failed.failure.verdict, outcome.cpu, comment=failed.comment)
    if cell.verdict is not Verdict.WA or marker.helpers or solver.expect or not known.expected:
        return cell
    token = first_difference(marker.tokens, outcome.stdout, known.expected)
    got, wanted = (
        locate(text.decode(errors="replace"), token) for text in (outcome.stdout, known.expected)
    )
    shown = (
        f"line {wanted.line + 1}: expected {wanted.token[:_SHOWN]!a}, got {got.token[:_SHOWN]!a}"
    )
    return cell._replace(difference=shown if got.token != wanted.token else "")
