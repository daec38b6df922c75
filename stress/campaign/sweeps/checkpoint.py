"""A sweep's progress on disk. Once the sweep is finished, the same file is its record."""

import hashlib
import json
import time
from collections import Counter
from dataclasses import make_dataclass
from pathlib import Path
from typing import Any

from stress.campaign.calibration import Calibration
from stress.campaign.job import Job
from stress.campaign.listener import Listener
from stress.campaign.search.schedulers import SearchProgress
from stress.campaign.tally import CaseTally, Size, Uncompared, Usage
from stress.corpus import corpus_of
from stress.errors import StressError
from stress.inputs import Format
from stress.options import SearchOptions
from stress.run import RunMode

_VERSION = 1  # a place means the same case only as long as the order of the choices stays
_INTERVAL = 0.9  # seconds


class SweepCheckpoint:
    """One file for each scope and set of solver names.

    Once that file is a record, a rerun keeps its progress beside it until it has finished too.
    """

    def __init__(
        self,
        job: Job,
        calibration: Calibration,
        options: SearchOptions,
        listener: Listener,
        fmt: Format,
    ) -> None:
        self._job, self._calibration, self._listener, self._format = job, calibration, listener, fmt
        self._corpus = corpus_of(job.problem, options.corpus).within("sweeps")
        names = [solver.name for solver in job.programs.solvers]
        stem = _hash(fmt.text, sorted(fmt.caps), names)[:8]
        self._record, self._rerun = f"{stem}.json", f"{stem}.rerun.json"
        self._name = self._rerun if _is_finished(self._corpus.find(self._record)) else self._record
        self._key, self._earlier_key = _key(job, options.fresh), _earlier_key(job, options.fresh)
        self._written_at = time.monotonic()
        self._writable = True
        self._unwritten: dict[str, Any] | None = None

    @property
    def file(self) -> Path | None:
        path = self._corpus.find(self._name)
        return path if self._writable and path.exists() else None

    def resume(self) -> SearchProgress | None:
        """Where the same sweep stopped. Its programs go back to the run modes that they had."""
        path, current = self.file, self._calibration.modes
        if path is None:
            return None
        try:
            state = json.loads(path.read_bytes())
            if state["version"] > _VERSION:
                cause = "this sweep was saved by a newer stress"
                raise StressError(cause, "Upgrade stress, or move the file away.", str(path))
            if state["finished"]:
                return None
            if state["key"] not in (self._key, self._earlier_key):
                self._listener.note(
                    "a program or setting may have changed, so the sweep starts anew"
                )
                return None
            progress = SearchProgress(
                tuple(map(int, state["next"])), _tally(state), float(state["seconds"])
            )
            modes = {name: RunMode(saved["rung"]) for name, saved in state["programs"].items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            self._listener.note(f"{path} is damaged, so the sweep starts anew")
            return None
        for program, mode in current.items():
            if modes.get(program.name) in program.modes[program.modes.index(mode) :]:
                current[program] = modes[program.name]
        return progress

    def note(self, progress: SearchProgress) -> None:
        """Take down the progress, and write it if the last writing is a while ago."""
        programs, tally, finished = self._job.programs, progress.tally, progress.exhausted
        self._unwritten = {
            "version": _VERSION,
            "finished": finished,
            "input": self._format.text,
            "max": list(map(str, self._format.caps)),
            "cases": tally.cases,
            "uncompared": dict(tally.uncompared),
            "seconds": round(progress.seconds, 3),
            "programs": {
                program.name: {"sha256": program.digest, "rung": self._calibration.mode(program)}
                for program in programs.all
                if program is not programs.explain
            },
            "largest": tally.largest,
            "largest_compared": tally.largest_compared,
            "usage": dict(tally.usage),
            "key": self._key,
            "next": None if finished else progress.position,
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
            self._listener.note(f"{error.cause}, so the sweep cannot resume. {error.remedy}")


def _is_finished(path: Path) -> bool:
    try:
        state = json.loads(path.read_bytes())
        return bool(state["version"] <= _VERSION and state["finished"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _tally(state: dict[str, Any]) -> CaseTally:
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


def _key(job: Job, fresh: bool) -> str:
    """A hash of all that a verdict depends on."""
    fingerprints = [program.fingerprint for program in job.programs.all]
    return _key_from(job, fresh, fingerprints, job.tokens)


def _earlier_key(job: Job, fresh: bool) -> str | None:
    """The key in the form that earlier versions wrote, before fingerprints and `--exact`.

    They hashed the files that a source seemed to name. Here it is those that it really reads, so
    a key that missed one of them does not match.
    """
    problem = job.problem
    if problem.exact:
        return None
    files = [(program.digest, program.snapshot.contents()) for program in job.programs.all]
    tokens = make_dataclass("TokenComparison", ["float_tol", "ignore_case"])
    return _key_from(job, fresh, files, tokens(problem.float_tol, problem.ignore_case))


def _key_from(job: Job, fresh: bool, contents: object, tokens: object) -> str:
    problem, programs = job.problem, job.programs
    roles = [
        helper is None for helper in (programs.reference, programs.checker, programs.validator)
    ]
    rules = [
        (solver.limits, solver.solver.only and solver.solver.only.text)
        for solver in (*programs.solvers, programs.reference)
        if solver
    ]
    comparing = tokens, problem.checker_style
    building = problem.judge, problem.cflags, problem.recipes, problem.sanitize, problem.io
    return _hash(contents, roles, rules, comparing, building, fresh)[:16]


def _hash(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
