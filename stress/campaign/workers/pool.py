"""Worker processes, supervised: one that dies is replaced, and its task is run again."""

import gc
import os
import pickle
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

import multiprocess
from multiprocess.connection import wait

from stress.campaign.calibration import Calibration
from stress.campaign.job import Job
from stress.campaign.workers.context import WorkerContext
from stress.errors import StressError
from stress.run import system

P = ParamSpec("P")
R = TypeVar("R")

_GRACE = 0.12  # seconds that an unwanted task gets, to keep its worker's hosts warm
_MOST_DEATHS = 12  # in a row, on one task


@dataclass(frozen=True, eq=False)
class Task:
    """All that crosses to a worker: a function, to be called with the worker's context first."""

    calibration: Calibration
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def attempt(self, context: WorkerContext) -> tuple[Any, Exception | None]:
        """The result, or else the error for the coordinator to raise."""
        context = replace(context, calibration=self.calibration)
        try:
            return self.function(context, *self.arguments), None
        except StressError as error:
            return None, error
        except OSError as error:
            remedy = "Check the free disk space and memory, or lower -j."
            return None, StressError(f"cannot run the programs: {error}", remedy)
        except Exception:  # a fault of ours
            return None, RuntimeError(f"a worker failed:\n{traceback.format_exc()}")


class Workers(Protocol):
    """Where a search's batches run: the local pool, or a cluster."""

    batch_seconds: float  # long beside the trip to a worker, short for a person

    @property
    def busy(self) -> int: ...

    @property
    def idle(self) -> int: ...

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> list[tuple[Task, Any]]: ...

    def cancel(self) -> None: ...


@dataclass
class _Worker:
    process: Any
    connection: Any
    task: Task | None = None
    deaths: int = 0


class WorkerPool:
    """Starts each worker when it is first needed. `threaded`: this process has other threads."""

    batch_seconds = 0.06

    def __init__(self, job: Job, size: int, fresh: bool = False, threaded: bool = False) -> None:
        self.job, self.size = job, size
        self.calibration = Calibration({} if fresh else {p: p.modes[0] for p in job.programs.all})
        # Forking saves each worker its imports, but is not safe beside threads.
        method = "fork" if system.CAN_FORK and not threaded else "spawn"
        self._context = multiprocess.get_context(method)
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.process.kill()  # all at once, as each takes a while to end
        for worker in list(self._workers):
            self._dismiss(worker)

    @property
    def busy(self) -> int:
        return sum(worker.task is not None for worker in self._workers)

    @property
    def idle(self) -> int:
        return self.size - self.busy

    def call(
        self,
        function: Callable[Concatenate[WorkerContext, P], R],
        *arguments: P.args,
        **_: P.kwargs,
    ) -> R:
        """Run the function in a worker. Its arguments go by position."""
        (result,) = self.map(function, [arguments])
        return result

    def map(
        self, function: Callable[..., R], calls: Iterable[tuple[Any, ...]]
    ) -> Generator[R, None, None]:
        """The results in order. Each call's arguments are drawn when a worker falls idle."""
        waiting = (Task(self.calibration, function, arguments) for arguments in calls)
        order: deque[Task] = deque()
        results: dict[Task, R] = {}
        try:
            while True:
                while self.idle and (task := next(waiting, None)) is not None:
                    order.append(task)
                    self.submit(task)
                if not order:
                    return
                results.update(self.collect(None))
                while order and order[0] in results:
                    yield results.pop(order.popleft())
        except GeneratorExit:
            self.cancel()
            raise

    def warm_up(self) -> None:
        """Have the workers start the solvers' supervisors, while other work goes on."""
        list(self.map(WorkerContext.warm_up, [()] * min(self.size, 2)))

    def submit(self, task: Task, deaths: int = 0) -> None:
        worker = next((w for w in self._workers if w.task is None), None) or self._hire()
        worker.task, worker.deaths = task, deaths
        try:
            worker.connection.send_bytes(pickle.dumps(task))
        except OSError:
            worker.process.kill()  # so that collect() finds it dead, and sends the task again

    def collect(self, timeout: float | None) -> list[tuple[Task, Any]]:
        """Tasks that have finished, with their results. An error in a task is raised here."""
        finished = []
        for worker in self._ready(timeout):
            task = worker.task
            assert task is not None
            reply = self._receive(worker)
            if reply is None:
                if worker.deaths >= _MOST_DEATHS:
                    remedy = "Something kills them: free some memory, or lower -j."
                    raise StressError("the workers keep dying", remedy)
                self.submit(task, worker.deaths + 1)
                continue
            result, error = reply
            if error is not None:
                raise error
            finished.append((task, result))
        return finished

    def cancel(self) -> None:
        """Drop the running tasks. Afterwards nothing is running."""
        deadline = time.monotonic() + _GRACE
        while self.busy and (left := deadline - time.monotonic()) > 0:
            for worker in self._ready(left):
                self._receive(worker)
        self.abort()

    def abort(self) -> None:
        """Kill the busy workers. Unlike cancel(), this is safe after an interrupted message."""
        for worker in [w for w in self._workers if w.task is not None]:
            self._dismiss(worker)

    def _ready(self, timeout: float | None) -> list[_Worker]:
        busy = [worker for worker in self._workers if worker.task is not None]
        ready = wait([x for w in busy for x in (w.connection, w.process.sentinel)], timeout)
        return [w for w in busy if w.connection in ready or w.process.sentinel in ready]

    def _receive(self, worker: _Worker) -> tuple[Any, Exception | None] | None:
        try:
            reply: tuple[Any, Exception | None] = pickle.loads(worker.connection.recv_bytes())
        except (EOFError, OSError):
            self._dismiss(worker)
            return None
        worker.task = None
        return reply

    def _hire(self) -> _Worker:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_serve, args=(self.job, theirs, os.getpid()))
        with system.interrupts_blocked():  # Ctrl-C waits until the worker has chosen to ignore it
            process.start()
            theirs.close()
            self._workers.append(_Worker(process, ours))
        return self._workers[-1]

    def _dismiss(self, worker: _Worker) -> None:
        """Runners clean up after an owner that is killed, so this is the one way to end one."""
        worker.process.kill()
        worker.process.join()
        self._workers.remove(worker)
        worker.process.close()
        worker.connection.close()


def _serve(job: Job, connection: Any, coordinator: int) -> None:
    system.become_worker(coordinator)
    # Cases make many tuples and no cycles, so frequent collections would only cost time.
    gc.freeze()
    gc.set_threshold(50_000)
    context = WorkerContext(job)
    try:
        while True:
            task = pickle.loads(connection.recv_bytes())
            connection.send_bytes(pickle.dumps(task.attempt(context)))
    except (EOFError, OSError):
        os._exit(0)  # the coordinator has gone
