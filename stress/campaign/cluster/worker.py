"""What runs on a Dask worker. Contexts outlive a task, so that hosts stay warm between batches."""

import pickle
import socket
import threading
from dataclasses import dataclass
from typing import Any

from stress.campaign.cluster.bundle import JobBundle, installed_version
from stress.campaign.workers.context import WorkerContext
from stress.errors import StressError

_IDLE_SECONDS = 1.5  # a coordinator may be killed without a word, so its hosts end by themselves


@dataclass(eq=False)
class _Resting:
    campaign: str
    context: WorkerContext


# Dask keeps nothing for a task, so this is the one state that a module holds.
_resting: list[_Resting] = []
_lock = threading.Lock()


def run_task(version: str, campaign: str, bundle: bytes, task: bytes) -> bytes | str:
    """The pickled result and error, or a word on why this worker cannot take part.

    Every version must keep this name and its first argument, so that any two can tell they differ.
    """
    machine = socket.gethostname()
    if version != installed_version():
        return f"a worker on {machine} has another version of stress"
    reply: tuple[Any, Exception | None]
    try:
        context = _wake(campaign) or _new_context(pickle.loads(bundle))
    except StressError as error:
        cause = f"on the cluster's machine {machine}, {error.cause}"
        reply = None, StressError(cause, error.remedy, error.place, error.detail)
    else:
        reply = pickle.loads(task).attempt(context)
        _rest(_Resting(campaign, context))
    return pickle.dumps(reply)


def _new_context(bundle: JobBundle) -> WorkerContext:
    return WorkerContext(bundle.job, bundle.unpack())


def _wake(campaign: str) -> WorkerContext | None:
    with _lock:
        for resting in reversed(_resting):
            if resting.campaign == campaign:
                _resting.remove(resting)
                return resting.context
    return None


def _rest(resting: _Resting) -> None:
    def retire() -> None:
        with _lock:
            if resting not in _resting:
                return
            _resting.remove(resting)
        resting.context.close()

    with _lock:
        _resting.append(resting)
    timer = threading.Timer(_IDLE_SECONDS, retire)
    timer.daemon = True
    timer.start()
