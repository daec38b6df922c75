"""C and C++ as people write them, and the state that one case leaves for the next."""

import signal
from dataclasses import replace

import pytest

from stress.run import Call, Limit, RunMode, describe_crash, locate_crash
from tests.run.native import build, marked_line, prepared, run_on
from tests.run.programs import ROOMY, every_mode, results, warm_modes

WAYS = [
    "cin",
    "unsynced",
    "scanf",
    "fread",
    "mmap",
    "dev-stdin",
    "exit",
    "_exit",
    "atexit",
    "caught",
]
LEAVINGS = {
    "globals and statics": ["globals"],
    "a huge array": ["huge 3", "huge 10000", "huge 5", "huge 2000"],
    "ever more of it": [f"huge {40 * 3**power}" for power in range(5)],
    "the heap": ["heap 1000", "heap 100000", "heap 5000000", "heap 120000"],
    "the random seed": ["random"],
    "the environment": ["environment"],
    "the rounding mode": ["rounding"],
    "stream flags": ["flags 10", "unsynced 10 20", "flags 11 12"],
    "buffered input": ["first-only 1 2 3 4 5 6 7 8 9", "first-only 2", "first-only"],
    "exit handlers": ["atexit 1 2", "destructor", "cin 3 4"],
    "a crash": ["uncaught", "caught 1 2", "globals"],
}


@pytest.fixture(scope="module")
def habits():
    return prepared("habits.cpp")


@every_mode
def test_every_way_to_read_and_to_exit(habits, mode):
    calls = [f"{way} {a} 2\n".encode() for way in WAYS for a in (1000, 1)]
    expected = [(b"1002\n", 0, None), (b"3\n", 0, None)] * len(WAYS)
    assert results(run_on(habits, mode, calls)) == expected


@warm_modes
@pytest.mark.parametrize("leaving", LEAVINGS)
def test_what_a_case_leaves_does_not_reach_the_next(habits, leaving, mode):
    calls = [text.encode() for text in LEAVINGS[leaving]]
    fresh = results(run_on(habits, RunMode.FRESH, calls))
    assert results(run_on(habits, mode, calls * 3)) == fresh * 3


@every_mode
def test_globals_start_as_declared_and_are_destroyed(habits, mode):
    outcomes = run_on(habits, mode, [b"globals", b"destructor"])
    assert [outcome.stdout for outcome in outcomes] == [b"073003", b"destroyed\n"]


@every_mode
def test_an_earlier_case_does_not_hide_a_fault(habits, mode):
    outcomes = run_on(habits, mode, [b"stale 1", b"stale 0"])
    assert [outcome.exit for outcome in outcomes] == [0, -signal.SIGSEGV]


@every_mode
def test_a_huge_array_costs_only_what_is_touched(habits, mode):
    assert run_on(habits, mode, [b"huge 10000", b"huge 1"])[1].peak_mb < 5


@every_mode
def test_large_streams_cross_whole(habits, mode):
    texts = [bytes(range(256)) * 3000, b"x", b"y" * (1 << 16)]
    outcomes = run_on(habits, mode, [b"echo " + text for text in texts])
    assert [outcome.stdout for outcome in outcomes] == texts


@every_mode
def test_a_refused_allocation_passes_the_memory_limit(habits, mode):
    assert run_on(habits, mode, [b"bad-alloc 1"])[0].exceeded is Limit.MEMORY


def test_an_uncaught_exception_is_named_and_traced(habits):
    [outcome] = run_on(habits, RunMode.IN_PROCESS, [b"uncaught"])
    crash = locate_crash(habits, b"uncaught", outcome, ROOMY)
    assert (crash.kind, crash.line) == ("std::out_of_range", marked_line(habits, "uncaught"))


def test_a_file_that_only_the_author_s_build_opens_is_not_blamed(habits):
    assert habits.hint == ""


@every_mode
def test_arguments_reach_main(mode):
    calls = [Call(b"arguments", ("a b", "")), b"arguments"]
    outcomes = run_on(prepared("unruly.c"), mode, calls)
    assert [outcome.stdout for outcome in outcomes] == [b"a b\n\nfine\n", b"fine\n"]


NAMED_FILES = """
    #include <stdio.h>
    int main(void) {
        int n;
        freopen("sum.in", "r", stdin);
        if (scanf("%d", &n) != 1) return 1;
        puts("not the answer");
        if (n) fprintf(fopen("sum.out", "a"), "%d", 2 * n);
    }
"""


@every_mode
def test_named_files_stand_in_for_the_streams(tmp_path, mode):
    program = replace(build(tmp_path, "named.c", NAMED_FILES), io=("sum.in", "sum.out"))
    outcomes = run_on(program, mode, [b"100", b"0", b"2"])
    assert results(outcomes) == [(b"200", 0, None), (b"", 0, None), (b"4", 0, None)]


def test_a_local_input_file_is_pointed_out_with_its_line(tmp_path):
    program = build(tmp_path, "named.c", NAMED_FILES)
    [outcome] = run_on(program, RunMode.FRESH, [b"1"])
    assert "Line 4 opens sum.in" in describe_crash(program, outcome).hint


@every_mode
def test_a_program_may_reuse_the_library_s_names(tmp_path, mode):
    text = """
        #include <stdio.h>
        int link[9], open, close, kill, wait, pipe, stat, times;
        int read(void) { int n; scanf("%d", &n); return n; }
        void write(int n) { printf("%d", n); }
        int main(void) { write(read() + link[0]++ + open++ + close++); }
    """
    outcomes = run_on(build(tmp_path, "names.c", text), mode, [b"4", b"5"])
    assert results(outcomes) == [(b"4", 0, None), (b"5", 0, None)]


def test_much_initialized_memory_steps_down_to_fork(tmp_path):
    text = "int table[1 << 20] = {1}; int main(void) { return table[0]++; }"
    program = build(tmp_path, "table.c", text)
    outcomes = run_on(program, RunMode.IN_PROCESS, [b""] * 2, ends_on=RunMode.FORK)
    assert [outcome.exit for outcome in outcomes] == [1, 1]
