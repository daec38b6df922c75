"""Every limit is enforced on every mode, and the next case is not disturbed."""

import sys

import pytest

from stress.run import Limit, Limits, RunMode, open_runner
from tests.run.programs import ROOMY, build, every_mode, results, run

TIGHT = Limits(seconds=0.2, memory_mb=64, output_mb=1)
FINE = (b"fine\n", 0, None)
EXCESSES = {
    "spins": ("while True: pass", Limit.TIME),
    "spins in C": ("sum(range(10**15))", Limit.TIME),
    "sleeps": ("time.sleep(1000)", Limit.TIME),
    "eats memory": ("while True: kept.append(b'x' * 2**22)", Limit.MEMORY),
    "peaks briefly": ("b'x' * (60 << 20)", Limit.MEMORY),
    "asks for too much": ("[0] * 10**17", Limit.MEMORY),
    "floods stdout": ("while True: print('x' * 1000)", Limit.OUTPUT),
    "floods stderr": ("while True: print('x' * 1000, file=sys.stderr)", Limit.OUTPUT),
    "prints one byte too many": ("print('x' * 2**20)", Limit.OUTPUT),
}


@every_mode
@pytest.mark.parametrize("excess", EXCESSES)
def test_an_excess_is_charged_to_its_own_case(tmp_path, excess, mode):
    action, limit = EXCESSES[excess]
    text = f"import sys, time\nkept = []\nif input() == 'bad':\n    {action}\nprint('fine')"
    limits = Limits(5, 64, 1) if limit is not Limit.TIME else TIGHT
    with open_runner(build(tmp_path, text), mode) as runner:
        before, bad, after = runner.run([b"ok\n", b"bad\n", b"ok\n"], limits)
        assert runner.mode is mode
    assert bad.exceeded is limit
    assert len(bad.stderr) <= 1 << 16
    assert results([before, after]) == [FINE, FINE]


@every_mode
def test_time_is_counted_for_each_case_and_limits_change_between_batches(tmp_path, mode):
    text = """
        import time
        end = time.process_time() + 0.08
        while time.process_time() < end: pass
    """
    with open_runner(build(tmp_path, text), mode) as runner:
        outcomes = list(runner.run([b""] * 4, Limits(0.25, 64)))
        assert all(outcome.exceeded is None and outcome.cpu >= 0.07 for outcome in outcomes)
        assert next(runner.run([b""], Limits(0.07, 64))).exceeded is Limit.TIME


@every_mode
def test_a_short_sleep_is_not_cpu_time(tmp_path, mode):
    program = build(tmp_path, "import time\ntime.sleep(0.3)\nprint('fine')")
    assert results(run(program, mode, [b""], TIGHT)) == [FINE]


@every_mode
def test_peak_memory_is_the_case_s_own(tmp_path, mode):
    program = build(tmp_path, "kept = b'x' * (int(input()) << 20)")
    ballast = b"x" * (200 << 20)
    large, small = run(program, mode, [b"100", b"0"])
    del ballast
    assert 100 <= large.peak_mb <= 125
    assert small.peak_mb < 25


@pytest.mark.skipif(sys.platform != "linux", reason="measured on Linux")
def test_an_empty_program_shows_next_to_no_memory(tmp_path):
    assert run(build(tmp_path, "#!/bin/sh\n", "empty"), RunMode.FRESH, [b""])[0].peak_mb < 5


@pytest.mark.parametrize("mode", [RunMode.FORK, RunMode.FRESH])
def test_signals_that_a_solver_ignores_do_not_save_it(tmp_path, mode):
    text = """
        import signal
        for number in (signal.SIGTERM, signal.SIGXCPU, signal.SIGALRM):
            signal.signal(number, signal.SIG_IGN)
        while True: pass
    """
    assert run(build(tmp_path, text), mode, [b""], TIGHT)[0].exceeded is Limit.TIME


@pytest.mark.skipif(sys.platform != "linux", reason="macOS caps the stack at 64 MB")
def test_the_stack_is_large(tmp_path):
    program = build(tmp_path, "#!/bin/sh\nulimit -s", "stack")
    assert int(run(program, RunMode.FRESH, [b""], ROOMY)[0].stdout) >= 512 * 1024
