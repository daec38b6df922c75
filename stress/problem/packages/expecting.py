"""From a package's rules for a submission to what a search should expect of it."""

from collections.abc import Sequence
from dataclasses import replace

from stress.problem.model import VERDICTS, Expectation, Solver


def expected(solver: Solver, expectations: Sequence[Expectation]) -> Solver:
    """It must fail if some rule requires that. Failures that no rule forbids are tolerated."""
    general = [each.permitted for each in expectations if each.tests is None]
    failures = VERDICTS.intersection(*general) - {"OK"}
    demands = [each.required for each in expectations if "OK" not in each.required]
    demands += [each.permitted for each in expectations if "OK" not in each.permitted]
    expect = frozenset[str]().union(*demands)
    tolerated = frozenset() if expect else failures
    return replace(solver, expect=expect, tolerated=tolerated, expectations=tuple(expectations))
