"""What is sent to a Dask worker, which shares no disk with us, and what runs there."""

import hashlib
import pickle
import socket
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from stress.campaign.job import Job
from stress.campaign.workers.context import WorkerContext
from stress.errors import StressError
from stress.programs import rebuild
from stress.run import BuildSettings, take_snapshot

_IDLE_SECONDS = 1.5  # a coordinator may be killed without a word, so its hosts end by themselves

# Contexts outlive a task, so that hosts stay warm between batches. Each is kept with its campaign,
# under the timer that will close it. Dask keeps nothing for a task, so the module has to.
_resting: dict[threading.Timer, tuple[str, WorkerContext]] = {}
_lock = threading.Lock()


@cache
def installed_version() -> str:
    """A hash of this installation's code. Another version may number the cases otherwise."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] != "bundled":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def pack(job: Job) -> bytes:
    """The job, with the files of each program's snapshot by the user's paths."""
    files, programs = {}, job.programs.all
    for program in (*programs, *(p.plain for p in programs if p.plain)):
        if program.is_command:
            cause = f"the command `{program.name}` cannot travel to a cluster"
            remedy = "Name a source file. For another language, add it in problem.toml."
            raise StressError(cause, remedy)
        snapshot = program.snapshot
        files[program] = {path: snapshot.copy_of(path).read_bytes() for path in snapshot.files}
    return pickle.dumps((job, files))


def _unpack(bundle: bytes) -> WorkerContext:
    """Build the programs on this machine, once for all its workers."""
    job, files = pickle.loads(bundle)
    arrived = [
        replace(program, snapshot=take_snapshot(program.snapshot, own, BuildSettings()))
        for program, own in files.items()
    ]
    return WorkerContext(job, dict(zip(files, rebuild(job.problem, arrived), strict=True)))


def run_task(version: str, campaign: str, bundle: bytes, task: bytes) -> bytes | str:
    """The pickled result and error, or a word on why this worker cannot take part.

    Every version must keep this name and its first argument, so that any two can tell they differ.
    """
    machine = socket.gethostname()
    if version != installed_version():
        return f"a worker on {machine} has another version of stress"
    reply: tuple[Any, Exception | None]
    try:
        context = _wake(campaign) or _unpack(bundle)
    except StressError as error:
        cause = f"on the cluster's machine {machine}, {error.cause}"
        reply = None, StressError(cause, error.remedy, error.place, error.detail)
    else:
        reply = pickle.loads(task).attempt(context)
        _rest(campaign, context)
    return pickle.dumps(reply)


def _wake(campaign: str) -> WorkerContext | None:
    with _lock:
        timers = [timer for timer, (owner, _) in _resting.items() if owner == campaign]
        return _resting.pop(timers[-1])[1] if timers else None


def _rest(campaign: str, context: WorkerContext) -> None:
    def retire() -> None:
        with _lock:
            unused = _resting.pop(timer, None)
        if unused:
            context.close()

    timer = threading.Timer(_IDLE_SECONDS, retire)
    timer.daemon = True
    with _lock:
        _resting[timer] = campaign, context
    timer.start()
