"""A C program that misbehaves gets a judge's verdict on every mode, and disturbs no other case."""

import signal

import pytest

from stress.run import Limit, Limits, RunMode, describe_crash, locate_crash, open_runner
from tests.run.native import build, marked_line, prepared, run_on
from tests.run.programs import ROOMY, eventually, every_mode, is_alive, results

FINE = (b"fine\n", 0, None)
EXCESSES = {
    "spin": Limit.TIME,
    "sleep": Limit.TIME,
    "flood": Limit.OUTPUT,
    "flood-stderr": Limit.OUTPUT,
    "eat": Limit.MEMORY,
    "peak 70": Limit.MEMORY,
    "recurse -1": Limit.MEMORY,
}
ENDINGS = {
    "segv": (b"", -signal.SIGSEGV),
    "overflow 1100": (b"", -signal.SIGSEGV),
    "divide 1": (b"", -signal.SIGFPE),
    "abort": (b"", -signal.SIGABRT),
    "exit 3": (b"fine\n", 3),
    "exit -1": (b"fine\n", 255),
    "close": (b"fine\n", 0),
    "past-end": (b"-1 -1\nfine\n", 0),
    "invalid-text": (b"\xff\xfefine\n", 0),
    "silent": (b"", 0),
    "recurse 300000": (b"300000\nfine\n", 0),
}


@pytest.fixture(scope="module")
def unruly():
    return prepared("unruly.c")


def between_good_cases(program, mode, text, limits=ROOMY, ends_on=None):
    before, bad, after = run_on(program, mode, [b"ok", text.encode(), b"ok"], limits, ends_on)
    assert results([before, after]) == [FINE, FINE]
    return bad


def outside_the_host(mode):
    return RunMode.FORK if mode is RunMode.IN_PROCESS else mode


@every_mode
@pytest.mark.parametrize("excess", EXCESSES)
def test_an_excess_is_charged_to_its_own_case(unruly, excess, mode):
    limits = Limits(0.1 if EXCESSES[excess] is Limit.TIME else 5, 64, 1)
    assert between_good_cases(unruly, mode, excess, limits).exceeded is EXCESSES[excess]


@every_mode
def test_each_ending_is_the_case_s_own(unruly, mode):
    calls = [text.encode() for ending in ENDINGS for text in (ending, "ok")]
    outcomes = results(run_on(unruly, mode, calls))
    assert dict(zip(ENDINGS, (outcome[:2] for outcome in outcomes[::2]), strict=True)) == ENDINGS
    assert set(outcomes[1::2]) == {FINE}


@every_mode
def test_ignoring_sigterm_does_not_save_it(unruly, mode):
    bad = between_good_cases(unruly, mode, "ignore-term", Limits(0.1, 64), outside_the_host(mode))
    assert bad.exceeded is Limit.TIME


@every_mode
@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGKILL])
def test_a_signal_that_it_sends_itself_ends_only_its_case(unruly, number, mode):
    bad = between_good_cases(unruly, mode, f"raise {number}", ends_on=outside_the_host(mode))
    assert bad.exit == -number


@every_mode
def test_a_child_left_running_is_ended_even_in_a_session_of_its_own(unruly, mode):
    with open_runner(unruly, mode) as runner:
        children = [int(outcome.stdout) for outcome in runner.run([b"child 0", b"child 1"], ROOMY)]
        assert eventually(lambda: not any(map(is_alive, children)))


@every_mode
def test_files_in_the_working_folder_are_gone_by_the_next_case(unruly, mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert results(run_on(unruly, mode, [b"litter"] * 3)) == [(b"0\nfine\n", 0, None)] * 3
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("habit", ["thread", "rlimit", "wander"])
def test_what_the_host_cannot_undo_steps_down_to_fork(unruly, habit):
    calls = [b"ok", habit.encode(), b"litter"]
    stepped = run_on(unruly, RunMode.IN_PROCESS, calls, ends_on=RunMode.FORK)
    assert results(stepped) == results(run_on(unruly, RunMode.FRESH, calls))


@every_mode
def test_the_clock_starts_with_the_case(unruly, mode):
    outcomes = run_on(unruly, mode, [b"clock"] * 2)
    assert results(outcomes) == [(b"1\nfine\n", 0, None)] * 2
    assert all(outcome.cpu >= 0.04 for outcome in outcomes)


@every_mode
def test_peak_memory_is_the_case_s_own(unruly, mode):
    large, small = run_on(unruly, mode, [b"peak 40", b"ok"])
    assert 39 <= large.peak_mb <= 45
    assert small.peak_mb < 5


@every_mode
def test_an_empty_program_shows_next_to_no_memory(tmp_path, mode):
    program = build(tmp_path, "empty.c", "int main(void) {}")
    assert run_on(program, mode, [b""])[0].peak_mb < 5


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("segv", "SIGSEGV"),
        ("overrun", "SIGSEGV"),
        ("divide", "SIGFPE"),
        ("assert", "assert(n > 0)"),
        ("abort", "SIGABRT"),
    ],
)
def test_a_crash_is_traced_to_its_line(unruly, text, kind):
    call = text.encode()
    [outcome] = run_on(unruly, RunMode.IN_PROCESS, [call])
    assert describe_crash(unruly, outcome).kind == kind
    crash = locate_crash(unruly, call, outcome, ROOMY)
    assert (crash.kind, crash.line) == (kind, marked_line(unruly, text))
