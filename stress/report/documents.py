"""Results as JSON: one object for each problem, on one line."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from stress.campaign import Finding, SweepSummary
from stress.report.account import Account, TimingAccount

if TYPE_CHECKING:
    from stress.timing import Figures

_VERSION = 1


def document(problem: str, seed: int, cases: int, seconds: float, **more: Any) -> str:
    values = {"problem": problem, "seed": seed, "cases": cases, "seconds": round(seconds, 4)}
    return json.dumps({"version": _VERSION, **values, "findings": [], **more})


def campaigns_lines(accounts: Sequence[Account]) -> str:
    return "".join(f"{result_document(account)}\n" for account in accounts)


def timings_lines(accounts: Sequence[TimingAccount]) -> str:
    return "".join(f"{timings_document(account)}\n" for account in accounts)


def result_document(account: Account) -> str:
    result, replay = account.result, account.replay
    coverage = result.tally
    return document(
        result.problem,
        result.seed,
        result.cases,
        result.seconds,
        findings=[_finding(finding, replay(finding)) for finding in result.findings],
        missed=[solver.name for solver in result.missed],
        compared=coverage.cases - coverage.uncompared.total(),
        sources=coverage.sources,
        rungs={solver.name: solver.mode for solver in result.solvers},
        exhausted=result.exhausted,
        interrupted=result.interrupted,
        unsettled=result.unsettled,
        warnings=result.warnings,
        **_sweep(result.sweep) if result.sweep else {},
    )


def timings_document(account: TimingAccount) -> str:
    timings = account.timings
    return document(
        timings.problem,
        timings.seed,
        timings.cases,
        timings.seconds,
        findings=[_finding(finding, account.replay(finding)) for finding in timings.findings],
        solvers=list(map(solver_values, timings.solvers)),
        size_unit=timings.size_unit,
        warnings=timings.warnings,
        interrupted=timings.interrupted,
    )


def solver_values(figures: "Figures") -> dict[str, Any]:
    solver = figures.solver
    return {
        "name": solver.name,
        "verdict": figures.verdict,
        "cpu_ms_median": _ms(figures.median),
        "cpu_ms_max": _ms(figures.worst),
        "cpu_ms_spread": _ms(figures.spread),
        "startup_ms": _ms(figures.startup),
        "peak_mb": round(figures.peak_mb, 1),
        "time_limit": solver.limits.seconds,
        "memory_limit": solver.limits.memory_mb,
        "time_share": round(figures.time_share, 4),
        "memory_share": round(figures.memory_share, 4),
        "relative": figures.relative and round(figures.relative, 3),
        "growth": figures.growth and round(figures.growth, 2),
        "slowest_input_file": figures.slowest_file and str(figures.slowest_file),
        "samples": [
            {
                "case": case.number,
                "kind": case.kind,
                "size": case.size,
                "cpu_ms": [_ms(run.cpu) for run in runs],
                "peak_mb": [round(run.peak_mb, 1) for run in runs],
                "stopped": any(run.stopped for run in runs),
            }
            for case, runs in figures.runs.items()
        ],
    }


def _ms(seconds: float | None) -> float | None:
    return None if seconds is None else round(1000 * seconds, 2)


def _sweep(sweep: SweepSummary) -> dict[str, Any]:
    return {
        "total": sweep.total.most,
        "total_exact": sweep.total.exact,
        "resumed_after": sweep.resumed_after,
        "record": sweep.file and str(sweep.file),
    }


def _finding(finding: Finding, replay: str) -> dict[str, Any]:
    return {
        "solver": finding.solver,
        "verdict": finding.verdict,
        "input": finding.input,
        "expected": finding.expected,
        "actual": finding.actual,
        "file": finding.file and str(finding.file),
        "proven_smallest": finding.proven_smallest,
        "as_declared": finding.as_declared,
        "found_after": finding.found_after,
        "failed_runs": finding.failed_runs,
        "total_runs": finding.total_runs,
        "replay": replay,
        "source": finding.source,
        "stderr": finding.stderr,
        "crash": finding.crash and {"kind": finding.crash.kind, "line": finding.crash.line},
        "notes": finding.notes,
        "answers": finding.answers,
        "disputed": finding.disputed,
    }
