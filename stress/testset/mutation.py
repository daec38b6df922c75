"""Whether the tests notice small slips in a right solution."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import chain, groupby, zip_longest

from stress.campaign import Bench, Counterexample, Judge, Runners, Working
from stress.errors import StressError
from stress.judge import Verdict
from stress.mutants import LANGUAGES, Edit, ParsedSource, Slip, edits_of, needs_own_build, switched
from stress.problem import FAILING_VERDICTS, Solver
from stress.programs import BuiltSolver, build_programs, build_settings
from stress.run import Program, try_builds
from stress.target import Target
from stress.testset.search import collect_counterexamples
from stress.testset.table import cell_of
from stress.text import counted

_MOST_MUTANTS = 100
# The subtlest first. The other kinds of edit are not slips, or break nearly every test.
_SLIPS = (
    *(Slip.DECLARATION, Slip.OPERATOR, Slip.WORD, Slip.OFF_BY_ONE),
    *(Slip.OPERAND, Slip.BRANCH, Slip.CONSTANT),
)


@dataclass(frozen=True)
class Mutation:
    """What came of the mutants of one solver."""

    solver: str
    possible: int
    built: int
    survivors: list[str]  # they pass every test
    findings: list[Counterexample]  # for those of them that the search tells from the original


def mutation(
    target: Target, bench: Bench, right: Sequence[BuiltSolver], tests: Sequence[int]
) -> Mutation:
    """Of the first of the right solvers that can be edited. `tests` index the known cases."""
    original = next((s for s in right if s.program.language in LANGUAGES and not s.only), None)
    if original is None:
        cause = "--mutants needs a solution in Python, C or C++ that passes the tests"
        raise StressError(cause, "Name one after the problem.")
    problem, source = target.problem, ParsedSource(original.program)
    possible = _slips(source)
    edits = possible[:_MOST_MUTANTS]
    bench.tell(Working(f"trying {counted(len(edits), 'mutant')} of {original.name}"))
    caught, rest = _screened(bench, original, source, edits, tests)
    slips = [_solver(original, source, edit) for edit in sorted(rest, key=lambda e: e.start)]
    builds = try_builds([(s.name, s.path, s.source) for s in slips], build_settings(problem))
    slips = [slip for slip, build in zip(slips, builds, strict=True) if isinstance(build, Program)]
    passes = _passing(bench, build_programs(problem, slips).solvers, tests)
    survivors = [slip for slip, passed in zip(slips, passes, strict=True) if passed]
    if problem.output.reference is None and not problem.output.judged_by:
        target = replace(target, problem=problem.with_settings(reference=original.solver))
    findings: list[Counterexample] = []
    collect_counterexamples(target, survivors, bench.tell, findings)
    built, names = caught + len(slips), [survivor.name for survivor in survivors]
    return Mutation(original.name, built + len(possible) - len(edits), built, names, findings)


def _slips(source: ParsedSource) -> list[Edit]:
    """One of each line in turn, so that any number of them is spread over the source."""

    def likeness(edit: Edit) -> float:
        return SequenceMatcher(None, source.text[edit.start : edit.end].decode(), edit.text).ratio()

    places: defaultdict[tuple[int, int, int, int], list[Edit]] = defaultdict(list)
    for edit in edits_of(source, lambda line: True):
        # A longer declaration is a wider type or a first value, which only ever mends.
        only_mends = edit.slip is Slip.DECLARATION and len(edit.text) >= edit.end - edit.start
        if edit.slip in _SLIPS and not only_mends:
            places[edit.line, _SLIPS.index(edit.slip), edit.start, edit.end].append(edit)
    edits = (max(places[place], key=likeness) for place in sorted(places))
    lines = [list(own) for _, own in groupby(edits, key=lambda edit: edit.line)]
    return list(filter(None, chain.from_iterable(zip_longest(*lines))))


def _screened(
    bench: Bench,
    original: BuiltSolver,
    source: ParsedSource,
    edits: Sequence[Edit],
    tests: Sequence[int],
) -> tuple[int, Sequence[Edit]]:
    """How many the tests catch in one shared build, and those that need builds of their own."""
    settings = build_settings(bench.problem)
    mutants = switched(source, edits, original.program, settings, optimized=True)
    solvers = [replace(original, program=mutant.standing_alone) for mutant in mutants]
    if not any(_passing(bench, solvers[:1], tests)):
        return 0, edits
    passes = _passing(bench, solvers[1:], tests)
    rest = [m.edit for m, passed in zip(mutants[1:], passes, strict=True) if passed and m.edit]
    return passes.count(False), rest + [edit for edit in edits if needs_own_build(source, edit)]


def _solver(original: BuiltSolver, source: ParsedSource, edit: Edit) -> Solver:
    column = len(source.text[: edit.start].decode().rpartition("\n")[2]) + 1
    old = source.text[edit.start : edit.end].decode()
    change = " ".join(f"`{old.strip()}` to `{edit.text.strip()}`".split())
    return replace(
        original.solver,
        name=f"{original.name}:{edit.line}:{column} {change}",
        path=original.program.source,
        expect=frozenset(FAILING_VERDICTS),
        only=None,
        expectations=(),
        source=edit.applied(source.text),
    )


def _passing(bench: Bench, solvers: Sequence[BuiltSolver], tests: Sequence[int]) -> list[bool]:
    return list(bench.pool.map(_passes, ((bench.judge, solver, tests) for solver in solvers)))


def _passes(runners: Runners, judge: Judge, solver: BuiltSolver, tests: Sequence[int]) -> bool:
    cells = (cell_of(runners, judge, solver, index, 1) for index in tests)
    return all(cell is None or cell.verdict is Verdict.OK for cell in cells)
