"""Results as JSON: one object for each problem, on one line."""

import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from stress.campaign import CampaignResult, Counterexample
from stress.problem import Problem
from stress.report.command import replay_command, settle_command
from stress.report.notices import notice_values
from stress.report.questions import reason_for
from stress.report.why import why_values
from stress.target import Target

if TYPE_CHECKING:
    from stress.timing import Timings

_VERSION = 1
_FINDING_KEYS = (  # the attributes that need no conversion
    *("solver", "verdict", "input", "expected", "actual", "proven_smallest", "as_declared"),
    *("found_after", "failed_runs", "total_runs", "source", "stderr", "notes", "answers"),
    *("disputed", "original", "transcript", "vouched_by", "random_interactor", "doubt", "shape"),
)
_LEAK_KEYS = ("test", "input", "together", "alone")


def document(problem: str, seed: int, cases: int, seconds: float, **more: Any) -> str:
    values = {"problem": problem, "seed": seed, "cases": cases, "seconds": round(seconds, 4)}
    return json.dumps({"version": _VERSION, **values, "findings": [], **more}, default=os.fspath)


def json_lines(results: Sequence[tuple[Target, "CampaignResult | Timings"]]) -> str:
    return "".join(f"{result_document(*pair)}\n" for pair in results)


def result_document(target: Target, result: "CampaignResult | Timings") -> str:
    if isinstance(result, CampaignResult):
        more = _campaign_values(result)
    else:
        from stress.report.timing_values import timing_values  # late: campaigns need none of it

        more = timing_values(result)
    more["findings"] = [_finding(target, finding) for finding in result.findings]
    more["unjudged"] = [_finding(target, question) for question in result.unjudged]
    more |= {"warnings": result.warnings, "interrupted": result.interrupted}
    problem = target.problem
    more |= format_values(problem) | {"taken": target.taken}
    if problem.input.guesses and "exhausted" in more:
        more["exhausted"] = False  # the real format may allow other inputs
    return document(result.problem, result.seed, result.cases, result.seconds, **more)


def format_values(problem: Problem) -> dict[str, Any]:
    text = problem.input.format and problem.input.format.text
    return {"format": text, "unread": problem.input.unread, "guesses": problem.input.guesses}


def _campaign_values(result: CampaignResult) -> dict[str, Any]:
    values = {
        "missed": [solver.name for solver in result.missed],
        "faults": result.faults,
        "compared": result.tally.cases - result.tally.uncompared.total(),
        "independent": result.tally.independent,
        "sanitized": result.sanitized,
        "sources": result.tally.sources,
        "rungs": {solver.name: result.modes[solver.program] for solver in result.solvers},
        "exhausted": result.exhausted,
        "unsettled": result.unsettled,
        "put_off": result.put_off,
        "skipped": result.tally.skipped,
        "events": list(map(notice_values, result.notices)),
        "unreached": {
            name: {"lines": [[s.start, s[-1]] for s in stretches], "traced": traced}
            for name, (stretches, traced) in result.unreached.items()
        },
    }
    if not (sweep := result.sweep):
        return values
    return values | {
        "total": sweep.total.most,
        "total_exact": sweep.total.exact,
        "resumed_after": sweep.resumed_after,
        "record": sweep.file and str(sweep.file),
    }


def _finding(target: Target, finding: Counterexample) -> dict[str, Any]:
    return {key: getattr(finding, key) for key in _FINDING_KEYS} | {
        "file": finding.file and str(finding.file),
        "replay": replay_command(target, finding),
        "check": [reason_for(target.problem, question) for question in finding.questions],
        "settle": settle_command(target, finding) if finding.questions else None,
        "crash": finding.crash and {"kind": finding.crash.kind, "line": finding.crash.line},
        "undefined": [
            {"kind": crash.kind, "line": crash.line, "message": crash.message}
            for crash in finding.undefined
        ],
        "warnings": [warning._asdict() for warning in finding.warnings],
        "why": why_values(finding.why),
        "test": finding.part and finding.part.number,
        "leak": finding.leak and {key: getattr(finding.leak, key) for key in _LEAK_KEYS},
    }
