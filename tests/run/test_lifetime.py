"""Processes come and go without a lost case, a false crash or anything left behind."""

import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from stress.run import Limits, RunMode, open_runner
from stress.run.hosts.processes import descendants, listed_by_ps
from tests.run.programs import (
    ROOMY,
    build,
    eventually,
    every_mode,
    is_alive,
    results,
    run,
    warm_modes,
)

ECHO = "line = input()\nwhile line == 'spin': pass\nprint(line)"
OWNER = """
import os, sys, time
from pathlib import Path
from stress.run import *
[program] = build_all([("solver", Path(sys.argv[1]))], BuildSettings())
runner = open_runner(program, RunMode(sys.argv[2]))
list(runner.run([b"0"], Limits(100, 512)))
if not os.fork():  # holds the runner's descriptors open, as a forked worker would
    sys.stdin.read()
    os._exit(0)
list(runner.run([b"1"], Limits(100, 512)))
"""


def pids_in(path):
    assert eventually(lambda: path.exists() and path.read_text().endswith("\n"))
    return [int(word) for word in path.read_text().split()]


@every_mode
def test_nothing_outlives_an_owner_that_is_killed(tmp_path, mode):
    note, scratch = tmp_path / "pids", tmp_path / "tmp"
    scratch.mkdir()
    child = "0" if mode is RunMode.IN_PROCESS else "os.fork()"
    text = f"""
        import os
        if input() == '1':
            open('litter', 'w')
            if not {child}:
                with open({str(note)!r}, 'w') as note: print(os.getpid(), os.getppid(), file=note)
            while True: pass
    """
    command = [sys.executable, "-c", OWNER, str(build(tmp_path, text).source), mode]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE) as owner:
        try:
            pids = pids_in(note)
            assert os.getsid(pids[0]) != os.getsid(owner.pid)
            pids.append(os.getsid(pids[0]))
        finally:
            owner.kill()
        assert eventually(lambda: not any(map(is_alive, pids)) and not any(scratch.iterdir()))


@pytest.mark.parametrize("mode", [RunMode.FORK, RunMode.FRESH])
@pytest.mark.parametrize("detached", [False, True])
def test_a_child_dies_with_its_case(tmp_path, mode, detached):
    if detached and sys.platform != "linux":
        pytest.skip("only Linux lets orphans be adopted")
    text = f"""
        import subprocess
        print(subprocess.Popen(['sleep', '60'], start_new_session={detached}).pid)
    """
    with open_runner(build(tmp_path, text), mode) as runner:
        [outcome] = runner.run([b""], ROOMY)
        assert eventually(lambda: not is_alive(int(outcome.stdout)))


@every_mode
@pytest.mark.parametrize("victim", ["os.getpid()", "os.getppid()", "os.getsid(0)"])
def test_a_kill_from_outside_is_not_blamed_on_the_case(tmp_path, mode, victim):
    note = tmp_path / "pid"
    text = f"""
        import os, time
        line = input()
        if line == 'wait' and not os.path.exists({str(note)!r}):
            with open({str(note)!r}, 'w') as note: print({victim}, file=note)
            time.sleep(60)
        print(line)
    """
    killer = f"until [ -s '{note}' ]; do sleep 0.02; done; kill -9 $(cat '{note}')"
    with subprocess.Popen(["sh", "-c", killer]) as process:
        try:
            with open_runner(build(tmp_path, text), mode) as runner:
                outcomes = list(runner.run([b"a", b"wait", b"b"], ROOMY))
                assert runner.mode is mode
        finally:
            process.kill()
    assert results(outcomes) == [(b"a\n", 0, None), (b"wait\n", 0, None), (b"b\n", 0, None)]


@warm_modes
def test_a_host_killed_between_batches_is_replaced(tmp_path, mode):
    text = f"import os\nprint(os.{'getppid' if mode is RunMode.FORK else 'getpid'}())"
    with open_runner(build(tmp_path, text), mode) as runner:
        [first] = runner.run([b""], ROOMY)
        os.kill(int(first.stdout), signal.SIGKILL)
        assert [outcome.exit for outcome in runner.run([b""] * 3, ROOMY)] == [0, 0, 0]
        assert runner.mode is mode


@warm_modes
@pytest.mark.parametrize("rest", [b"spin", b"quick"])
def test_outcomes_arrive_before_the_batch_ends_and_it_can_be_abandoned(tmp_path, mode, rest):
    with open_runner(build(tmp_path, ECHO), mode) as runner:
        batch = runner.run([b"first", *[rest] * 20_000], Limits(1000, 512))
        assert next(batch).stdout == b"first\n"
        batch.close()
        assert results(runner.run([b"next"], ROOMY)) == [(b"next\n", 0, None)]


def test_a_new_batch_abandons_an_open_one(tmp_path):
    with open_runner(build(tmp_path, ECHO), RunMode.IN_PROCESS) as runner:
        old = runner.run([b"first", b"spin"], Limits(1000, 512))
        next(old)
        assert results(runner.run([b"next"], ROOMY)) == [(b"next\n", 0, None)]
        assert list(old) == []


@warm_modes
def test_thousands_of_outcomes_keep_their_order(tmp_path, mode):
    calls = [b"%d\n" % number for number in range(5000 if mode is RunMode.IN_PROCESS else 200)]
    assert [outcome.stdout for outcome in run(build(tmp_path, ECHO), mode, calls)] == calls


def test_a_runner_steps_down_when_cases_keep_killing_the_host(tmp_path):
    program = build(tmp_path, "import os\nprint(1, flush=True)\ngetattr(os, '_ex' + 'it')(3)")
    with open_runner(program, RunMode.IN_PROCESS) as runner:
        assert runner.mode is RunMode.IN_PROCESS
        assert results(runner.run([b""] * 6, ROOMY)) == [(b"1\n", 3, None)] * 6
        assert runner.mode is RunMode.FORK


def test_a_runner_steps_down_when_no_host_starts(tmp_path):
    program = replace(build(tmp_path, ECHO), host=(str(tmp_path / "missing"),))
    with open_runner(program, RunMode.IN_PROCESS) as runner:
        assert [outcome.stdout for outcome in runner.run([b"a"] * 3, ROOMY)] == [b"a\n"] * 3
        assert runner.mode is RunMode.FRESH


@every_mode
def test_closing_leaves_no_process_folder_or_descriptor(tmp_path, mode):
    def held():
        pids = {process.pid for process in descendants(os.getpid())}
        return pids, len(list(Path("/dev/fd").iterdir()))

    text = "import os\nos.makedirs('a/b')\nos.chmod('a', 0)\nprint(os.getcwd(), end='')"
    before = held()
    outcomes = run(build(tmp_path, text), mode, [b""] * 2)
    assert [outcome.exit for outcome in outcomes] == [0, 0]
    assert not Path(outcomes[0].stdout.decode()).exists()
    assert held() == before


@pytest.mark.skipif(not Path("/bin/ps").exists(), reason="needs ps")
def test_ps_describes_processes_where_there_is_no_proc():
    [me] = [process for process in listed_by_ps() if process.pid == os.getpid()]
    assert me.parent == os.getppid()
    assert me.resident_mb > 5
