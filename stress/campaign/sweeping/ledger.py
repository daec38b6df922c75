"""A sweep's progress on disk. Once the sweep is finished, the same file is its record."""

import hashlib
import json
import time
from collections import Counter
from dataclasses import make_dataclass
from pathlib import Path
from typing import Any

from stress.campaign.coverage import CaseTally, Size, Uncompared, Usage
from stress.campaign.lab import Lab
from stress.campaign.search import Headway
from stress.errors import StressError
from stress.inputs import Format
from stress.run import RunMode

_VERSION = 1  # a place means the same case only as long as the order of the choices stays
_INTERVAL = 0.9  # seconds


class Ledger:
    """One file for each scope and set of solver names.

    Once that file is a record, a rerun keeps its progress beside it until it has finished too.
    """

    def __init__(self, lab: Lab, fmt: Format) -> None:
        self._lab, self._format = lab, fmt
        self._corpus = lab.corpus.within("sweeps")
        names = [entrant.name for entrant in lab.job.lineup.solvers]
        stem = _hash(fmt.text, sorted(fmt.caps), names)[:8]
        self._record, self._rerun = f"{stem}.json", f"{stem}.rerun.json"
        self._name = self._rerun if _is_finished(self._corpus.find(self._record)) else self._record
        self._key = _key(lab)
        self._written_at = time.monotonic()
        self._writable = True
        self._unwritten: dict[str, Any] | None = None

    @property
    def file(self) -> Path | None:
        path = self._corpus.find(self._name)
        return path if self._writable and path.exists() else None

    def resume(self) -> Headway | None:
        """Where the same sweep stopped. Its programs go back on the modes that they had."""
        lab, path = self._lab, self.file
        if path is None:
            return None
        try:
            state = json.loads(path.read_bytes())
            if state["version"] > _VERSION:
                cause = "this sweep was saved by a newer stress"
                raise StressError(cause, "Upgrade stress, or move the file away.", str(path))
            if state["finished"]:
                return None
            if state["key"] not in (self._key, _earlier_key(lab)):
                lab.listener.note("a program or setting may have changed, so the sweep starts anew")
                return None
            headway = Headway(
                tuple(map(int, state["next"])), _coverage(state), float(state["seconds"])
            )
            modes = {name: RunMode(saved["rung"]) for name, saved in state["programs"].items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            lab.listener.note(f"{path} is damaged, so the sweep starts anew")
            return None
        for program, mode in lab.modes.items():
            if modes.get(program.name) in program.modes[program.modes.index(mode) :]:
                lab.modes[program] = modes[program.name]
        return headway

    def note(self, headway: Headway, finished: bool = False) -> None:
        """Take down the headway, and write it if the last writing is a while ago."""
        lab, coverage = self._lab, headway.coverage
        self._unwritten = {
            "version": _VERSION,
            "finished": finished,
            "input": self._format.text,
            "max": list(map(str, self._format.caps)),
            "cases": coverage.cases,
            "uncompared": dict(coverage.uncompared),
            "seconds": round(headway.seconds, 3),
            "programs": {
                program.name: {"sha256": program.digest, "rung": lab.mode(program)}
                for program in lab.job.lineup.all
                if program is not lab.job.lineup.explain
            },
            "largest": coverage.largest,
            "largest_compared": coverage.largest_compared,
            "usage": dict(coverage.usage),
            "key": self._key,
            "next": None if finished else headway.mark,
        }
        if time.monotonic() - self._written_at >= _INTERVAL:
            self.flush()

    def flush(self) -> None:
        state, self._unwritten, self._written_at = self._unwritten, None, time.monotonic()
        if state is None or not self._writable:
            return
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in state.items())
        if state["finished"]:
            self._name = self._record
        try:
            self._corpus.keep(self._name, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
            if state["finished"]:
                self._corpus.release(self._corpus.folder / self._rerun)
        except StressError as error:
            self._writable = False
            self._lab.listener.note(f"{error.cause}, so the sweep cannot resume. {error.remedy}")


def _is_finished(path: Path) -> bool:
    try:
        state = json.loads(path.read_bytes())
        return bool(state["version"] <= _VERSION and state["finished"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _coverage(state: dict[str, Any]) -> CaseTally:
    def size(key: str) -> Size:
        lengths, magnitude = state[key]
        return Size(tuple(map(int, lengths)), int(magnitude))

    return CaseTally(
        Counter(sweep=int(state["cases"])),
        Counter({Uncompared(why): int(count) for why, count in state["uncompared"].items()}),
        size("largest"),
        size("largest_compared"),
        {
            name: Usage(int(cases), int(compared), float(cpu), float(peak), any(respaced))
            for name, (cases, compared, cpu, peak, *respaced) in state["usage"].items()
        },
    )


def _key(lab: Lab) -> str:
    """A hash of all that a verdict depends on."""
    fingerprints = [program.fingerprint for program in lab.job.lineup.all]
    return _key_from(lab, fingerprints, lab.job.tokens)


def _earlier_key(lab: Lab) -> str | None:
    """The key in the form that earlier versions wrote, before fingerprints and `--exact`.

    They hashed the files that a source seemed to name. Here it is those that it really reads, so
    a key that missed one of them does not match.
    """
    problem = lab.job.problem
    if problem.exact:
        return None
    files = [(program.digest, program.snapshot.contents()) for program in lab.job.lineup.all]
    tokens = make_dataclass("TokenComparison", ["float_tol", "ignore_case"])
    return _key_from(lab, files, tokens(problem.float_tol, problem.ignore_case))


def _key_from(lab: Lab, programs: object, tokens: object) -> str:
    problem, lineup = lab.job.problem, lab.job.lineup
    roles = [aide is None for aide in (lineup.reference, lineup.checker, lineup.validator)]
    rules = [
        (entrant.limits, entrant.solver.only and entrant.solver.only.text)
        for entrant in (*lineup.solvers, lineup.reference)
        if entrant
    ]
    comparing = tokens, problem.checker_style
    building = problem.judge, problem.cflags, problem.recipes, problem.sanitize, problem.io
    return _hash(programs, roles, rules, comparing, building, lab.settings.fresh)[:16]


def _hash(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
