"""Worker processes, supervised: one that dies is replaced, and its task is run again."""

import gc
import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar, cast

import multiprocess
from multiprocess.connection import wait

from stress.campaign.budget.clock import Countdown
from stress.campaign.calibration import Calibrator
from stress.campaign.events import Cancellation
from stress.campaign.workers.runners import Runners
from stress.campaign.workers.tasks import Post, Reply, Task
from stress.errors import StressError
from stress.run import system

P = ParamSpec("P")
R = TypeVar("R")

POLL_SECONDS = 0.1  # between two looks at the progress, and at a request to cancel

_GRACE = 0.12  # seconds that an unwanted task gets, to keep its worker's hosts warm
_MOST_DEATHS = 12  # in a row, on one task


class Workers(Protocol):
    """Where a search's batches run: the local pool, or a cluster."""

    batch_seconds: float  # long beside the trip to a worker, short for a person

    @property
    def size(self) -> int: ...

    @property
    def busy(self) -> int: ...

    @property
    def idle(self) -> int: ...

    def submit(self, task: Task) -> None: ...

    def collect(self) -> list[tuple[Task, Any]]: ...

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

    def __init__(
        self,
        size: int,
        runners: Runners,
        residents: Sequence[object],
        calibrator: Calibrator,
        cancellation: Cancellation,
        threaded: bool,
    ) -> None:
        """Each worker starts with its own copy of the runners and of the residents."""
        self.size = size
        self.outfit = runners, residents
        self.post = Post(residents)
        self._calibrator, self.cancellation = calibrator, cancellation
        # Forking saves each worker its imports, but is not safe beside threads.
        method = "fork" if system.CAN_FORK and not threaded else "spawn"
        if method == "spawn":  # later on, a resident may have cached what cannot be pickled
            self.outfit = pickle.loads(pickle.dumps(self.outfit))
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
        function: Callable[Concatenate[Runners, P], R],
        *arguments: P.args,
        **_: P.kwargs,
    ) -> R:
        """Run the function in a worker. Its arguments go by position."""
        (result,) = self.map(function, [arguments])
        return result

    def call_within(
        self,
        seconds: float,
        function: Callable[Concatenate[Runners, P], R],
        *arguments: P.args,
        **_: P.kwargs,
    ) -> R | None:
        """The same, but None if it takes longer. Its worker is then replaced."""
        time = Countdown(seconds)
        self.start(function, *arguments)
        while not time.is_over:
            for _task, result in self.collect(min(time.left, POLL_SECONDS)):
                return cast(R, result)
        self.abort()
        return None

    def start(self, function: Callable[..., object], *arguments: object) -> Task:
        """Give it to an idle worker. `collect` brings its result."""
        self.submit(task := Task(self._calibrator.current, function, arguments))
        return task

    def map(
        self, function: Callable[..., R], calls: Iterable[tuple[Any, ...]]
    ) -> Generator[R, None, None]:
        """The results in order. Each call's arguments are drawn when a worker falls idle."""
        waiting = (Task(self._calibrator.current, function, arguments) for arguments in calls)
        order: deque[Task] = deque()
        results: dict[Task, R] = {}
        try:
            while True:
                while self.idle and (task := next(waiting, None)) is not None:
                    order.append(task)
                    self.submit(task)
                if not order:
                    return
                results.update(self.collect())
                while order and order[0] in results:
                    yield results.pop(order.popleft())
        except GeneratorExit:
            self.cancel()
            raise

    def submit(self, task: Task, deaths: int = 0) -> None:
        worker = next((w for w in self._workers if w.task is None), None) or self._hire()
        worker.task, worker.deaths = task, deaths
        try:
            worker.connection.send_bytes(self.post.pack(task))
        except OSError:
            worker.process.kill()  # so that collect() finds it dead, and sends the task again

    def collect(self, seconds: float = POLL_SECONDS) -> list[tuple[Task, Any]]:
        """Tasks that have finished, with their results. An error in a task is raised here."""
        self.cancellation.heed()
        finished = []
        for worker in self._ready(seconds):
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
        grace = Countdown(_GRACE)
        while self.busy and (left := grace.left) > 0:
            for worker in self._ready(left):
                self._receive(worker)
        self.abort()

    def abort(self) -> None:
        """Kill the busy workers. Unlike cancel(), this is safe after an interrupted message."""
        for worker in [w for w in self._workers if w.task is not None]:
            self._dismiss(worker)

    def _ready(self, timeout: float) -> list[_Worker]:
        busy = [worker for worker in self._workers if worker.task is not None]
        ready = wait([x for w in busy for x in (w.connection, w.process.sentinel)], timeout)
        return [w for w in busy if w.connection in ready or w.process.sentinel in ready]

    def _receive(self, worker: _Worker) -> Reply | None:
        try:
            reply: Reply = self.post.unpack(worker.connection.recv_bytes())
        except (EOFError, OSError):
            self._dismiss(worker)
            return None
        worker.task = None
        return reply

    def _hire(self) -> _Worker:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_serve, args=(*self.outfit, theirs, os.getpid()))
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


def _serve(
    runners: Runners, residents: Sequence[object], connection: Any, coordinator: int
) -> None:
    system.become_worker(coordinator)
    # Cases make many tuples and no cycles, so frequent collections would only cost time.
    gc.freeze()
    gc.set_threshold(50_000)
    post = Post(residents)
    try:
        while True:
            connection.send_bytes(post.answer(connection.recv_bytes(), runners))
    except (EOFError, OSError):
        os._exit(0)  # the coordinator has gone
