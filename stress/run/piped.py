"""Running one side of a dialogue: a call whose stdin and stdout are pipes."""

import os
from dataclasses import replace
from enum import Enum, auto

from stress.run.hosts.processes import descendants, is_awake, wait_channels
from stress.run.hosts.wire import ENDED
from stress.run.outcome import Call, Limits, Outcome
from stress.run.program import RunMode
from stress.run.protocol import decode_results
from stress.run.runner import Runner
from stress.run.supervisor import SupervisorLostError
from stress.run.system import KILLED


class RunLostError(Exception):
    """A host died, or something outside killed the program, so the run says nothing."""


class Activity(Enum):
    BUSY = auto()
    SLEEPING = auto()  # by its own choice
    READING = auto()  # it is blocked on a pipe
    IDLE = auto()  # in some other way, or the system does not tell


class PipedRunner(Runner):
    """Its caller serves the pipes between `begin` and `finish`. It never shares a supervisor."""

    _hosted = False  # the latest run

    def begin(
        self, call: Call, limits: Limits, pipes: tuple[int, int], output: str, fresh: bool
    ) -> None:
        """The outcome's `stdout` will be the file named `output`, if there is a name."""
        self._limits, self._hosted = limits, not fresh and self.mode is not RunMode.FRESH
        supervisor, call = self._live_supervisor(), self._with_arguments(call)
        if output:
            supervisor.program = replace(self.program, io=("", output))
        if self._host and not self._hosted:
            supervisor.kill_program()
            self._host = ()
        supervisor.send_pipes(*pipes)
        if self._hosted:
            self._request_batch(supervisor, [call], limits)
        else:
            self._request_run(supervisor, call, limits)

    @property
    def is_hosted(self) -> bool:
        return self._hosted

    def fileno(self) -> int:
        """It can be read once the run has ended."""
        return self.prepare().fileno()

    def finish(self) -> Outcome:
        supervisor = self.prepare()
        report = supervisor.report()
        if self._hosted:
            self._reconsider_mode(report)
            data = os.pread(supervisor.results, os.fstat(supervisor.results).st_size, 0)
            if outcomes := decode_results(data, self.program, self._limits)[0]:
                self._answered += 1
                if outcomes[0].exit in KILLED:
                    raise RunLostError
                return outcomes[0]
            if not (report.limit and report.state == ENDED):
                raise RunLostError
        outcome = supervisor.outcome(report, self._limits)
        if outcome.exit in KILLED and not outcome.exceeded:
            raise RunLostError
        return self._checked(outcome, self._limits)

    def stop(self) -> Outcome:
        """End the run. Its outcome shows no failure, as we have caused the end."""
        supervisor = self.prepare()
        outcome = supervisor.outcome(supervisor.kill_program(), self._limits)
        cpu = 0 if self._hosted else outcome.cpu  # a host's figure covers its whole life
        return outcome._replace(exit=0, cpu=cpu, exceeded=None)

    def abandon(self) -> None:
        """End the run, if there is one, whatever state it is in."""
        try:
            if self._supervisor:
                self._supervisor.kill_program()
        except SupervisorLostError:
            self.close()

    def activity(self) -> Activity | None:
        """None while its supervisor has work to do, such as starting it."""
        supervisor = self.prepare().pid
        family = descendants(supervisor)
        if any(process.awake for process in family):
            return Activity.BUSY
        if not family or is_awake(supervisor):
            return None
        channels = b" ".join(wait_channels(process.pid) for process in family)
        if b"sleep" in channels:
            return Activity.SLEEPING
        return Activity.READING if b"pipe" in channels else Activity.IDLE
