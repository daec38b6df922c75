"""Timings as the values of JSON and CSV."""

import math
from typing import Any

from stress.report import summary
from stress.timing import Figures, Input, Timings
from stress.timing.figures import SHORT_INPUT, HeatMap
from stress.timing.inference import Ratio, contenders, contrast, crossings


def timing_values(timings: Timings) -> dict[str, Any]:
    solvers = timings.solvers
    return {
        "summary": summary.sentences(timings),
        "solvers": [row_values(timings, f) | _details(timings, f) for f in solvers],
        "size_unit": timings.size_unit,
        "held": timings.held,
        "crossings": [
            {"early": early.solver.name, "until": until, "late": late.solver.name, "since": since}
            for number, one in enumerate(solvers)
            for other in solvers[number + 1 :]
            for early, late, until, since in crossings(one, other)
        ],
        "heat_map": timings.heat_map and _heat_map(timings, timings.heat_map),
    }


def row_values(timings: Timings, figures: Figures) -> dict[str, Any]:
    """Those that fit a cell. Their order is that of the columns, so a new one goes last."""
    solver, growth = figures.solver, figures.growth
    early = figures.stopped or figures.confined
    projected = figures.projected(timings.full_size) if early else None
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
        "growth": growth.exponent and round(growth.exponent, 2),
        "slowest_input_file": figures.slowest_file and str(figures.slowest_file),
        "problem": timings.problem,
        "growth_note": growth.note,
        "growth_class": growth.classes[0] if len(growth.classes) == 1 else None,
        "work_ms": _ms(figures.worst_work, 3),
        "own_mb": figures.own_mb and round(figures.own_mb, 1),
        "finished_size": figures.finished[-1].size if figures.finished else None,
        "stopped_size": figures.slowest.size if figures.slowest and figures.stopped else None,
        "estimated_limit_size": figures.limit_size,
        "estimated_full_ms": _ms(projected),
    }


def _details(timings: Timings, figures: Figures) -> dict[str, Any]:
    best = contenders(timings.solvers)[:1]
    found = contrast(figures, best[0]) if best and figures.relative else None
    profile = figures.profile
    return {
        "against_fastest": found and {key: _ratio(x) for key, x in found._asdict().items()},
        "drivers": [{"field": field, "rises": rises} for field, rises, _ in figures.drivers],
        "hot_lines": [
            {"line": line, "share": round(share, 3), "code": code}
            for line, share, code in (profile.lines if profile else ())
        ],
        "profile_note": (profile and profile.lack) or None,
        "curve": [item.number for item in figures.curve],
        "samples": [_sample(timings, figures, item) for item in figures.runs],
    }


def _sample(timings: Timings, figures: Figures, item: Input) -> dict[str, Any]:
    runs, text = figures.runs[item], timings.texts[item]
    file = timings.files.get(item) or (figures.slowest_file if item == figures.slowest else None)
    return {
        "case": item.number,
        "kind": item.kind,
        "size": item.size,
        "cpu_ms": [_ms(run.cpu) for run in runs],
        "peak_mb": [round(run.peak_mb, 1) for run in runs],
        "stopped": figures.was_stopped(item),
        "work_ms": _ms(figures.work(item), 3) if figures.smallest else None,
        "input": text.decode() if len(text) <= SHORT_INPUT or file is None else None,
        "input_file": file and str(file),
    }


def _ratio(ratio: Ratio | None) -> dict[str, Any] | None:
    if ratio is None:
        return None
    numbers = {key: round(getattr(ratio, key), 3) for key in ("value", "low", "high")}
    return numbers | {"pairs": ratio.pairs, "differs": ratio.differs}


def _heat_map(timings: Timings, heat: HeatMap) -> dict[str, Any]:
    cells = [
        {
            "values": [heat.values[0][cell[0]], heat.values[1][cell[1]]],
            "input": text.decode(),
            "work_ms": {name: _ms(own[cell], 3) for name, own in heat.work.items() if cell in own},
            "fastest": heat.fastest(cell, timings.right_names) or None,
        }
        for cell, text in heat.inputs.items()
    ]
    cuts = {name: _ms(cut) for name, cut in heat.cuts.items()}
    return {"fields": heat.fields, "cut_off_ms": cuts, "cells": cells}


def _ms(seconds: float | None, places: int = 2) -> float | None:
    return None if seconds is None or seconds == math.inf else round(1000 * seconds, places)
