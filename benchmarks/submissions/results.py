"""What became of each pair, as lines of JSON and as tables."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from statistics import median

from benchmarks.harness import show
from benchmarks.submissions.pairs import PARTS, part_of
from stress.judge import Verdict


class Ending(StrEnum):
    """Best first. A failure that the fix shares does not show the submission's fault."""

    WA = "WA"
    RE = "RE"
    OWN_TLE = "own TLE"  # or any other limit
    SHARED_TLE = "shared TLE"
    SHARED_RE = "shared RE"
    MISS = "miss"
    REFUSED = "refused"
    OVERRAN = "overran"  # stopped by the benchmark
    LEFT_OUT = "left out"  # the fix cannot run here


FOUND = (Ending.WA, Ending.RE, Ending.OWN_TLE)
_COUNTED = [ending for ending in Ending if ending is not Ending.LEFT_OUT]


def ending_of(verdict: Verdict, fix: Verdict) -> Ending:
    """What the submission's failure counts as, given the fix's verdict on the same input."""
    if verdict is Verdict.WA:
        return Ending.WA
    if verdict is Verdict.RE:
        return Ending.SHARED_RE if fix is Verdict.RE else Ending.RE
    return Ending.OWN_TLE if fix is Verdict.OK else Ending.SHARED_TLE


@dataclass(frozen=True)
class Search:
    """`seconds` is the search by its own account, and `wall` runs from its start to its exit."""

    outcome: Ending
    detail: str = ""
    source: str = ""
    found_after: int | None = None
    cases: int = 0
    seconds: float = 0
    wall: float = 0


def best(searches: Iterable[Search]) -> Search:
    return min(searches, key=lambda search: list(Ending).index(search.outcome))


@dataclass(frozen=True)
class Result:
    """`allowed` is the wall time that a clean run may take."""

    method: str
    pair: str
    allowed: float
    search: Search

    @property
    def found(self) -> bool:
        return self.search.outcome in FOUND

    @property
    def late(self) -> bool:
        return self.search.wall > self.allowed

    def was_hard(self, cases: int | None) -> bool:
        """Whether the pair was missed, or found only after more than so many cases."""
        return not self.found or (cases is not None and (self.search.found_after or 0) > cases)


def append_result(path: Path, result: Result) -> None:
    fields = asdict(result)
    fields |= fields.pop("search")
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(fields) + "\n")


def read_results(paths: Iterable[Path]) -> dict[tuple[str, str], Result]:
    """By method and pair. A later line replaces an earlier one."""
    results = {}
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            fields = json.loads(line)
            method, pair, allowed = map(fields.pop, ("method", "pair", "allowed"))
            search = Search(Ending(fields.pop("outcome")), **fields)
            results[method, pair] = Result(method, pair, allowed, search)
    return results


def summary(results: Sequence[Result]) -> dict[str, object]:
    """One row of the table. At least one of the pairs must not be left out."""
    counted = [result for result in results if result.search.outcome in _COUNTED]
    endings = Counter(result.search.outcome for result in counted)
    found = sum(result.found for result in counted)
    walls = [result.search.wall for result in counted]
    return {
        "pairs": len(counted),
        "found": found,
        "share": f"{found / len(counted):.1%}",
        **{ending.value: endings[ending] for ending in _COUNTED},
        "median s": median(walls),
        "worst s": max(walls),
        "late finds": sum(result.late and result.found for result in counted),
        "late clean runs": sum(r.late and r.search.outcome is Ending.MISS for r in counted),
    }


def show_results(results: Sequence[Result]) -> None:
    left_out = {r.pair: r.search.detail for r in results if r.search.outcome is Ending.LEFT_OUT}
    counted = [result for result in results if result.pair not in left_out]
    rows = []
    for part in PARTS:
        own = [result for result in counted if part_of(result.pair.partition("/")[0]) == part]
        for method in dict.fromkeys(result.method for result in own):
            group = [result for result in own if result.method == method]
            rows.append({"part": part, "method": method} | summary(group))
    if rows:
        show(list(rows[0]), (list(row.values()) for row in rows))
    misses = sorted(
        (r.method, r.pair, r.search.outcome, r.search.cases, r.search.wall, r.search.detail[:100])
        for r in counted
        if not r.found
    )
    if misses:
        show(("method", "not found", "outcome", "cases", "wall s", "detail"), misses)
    if left_out:
        show(("left out", "how its fix fails"), sorted(left_out.items()))
