"""A sanitized build names the kind of fault and the user's line, and nothing more."""

import pytest

from stress.run import RunMode, describe_crash
from tests.run.native import marked_line, prepared, run_on
from tests.run.programs import results

KINDS = {
    "array": "index out of bounds",
    "global": "global-buffer-overflow",
    "stack": "stack-buffer-overflow",
    "heap": "heap-buffer-overflow",
    "freed": "heap-use-after-free",
    "vector": "index out of bounds",
    "std-array": "index out of bounds",
    "string": "index out of bounds",
    "queue": "empty container",
    "iterator": "invalid iterator",
    "order": "invalid comparator",
    "overflow": "signed integer overflow",
    "shift": "invalid shift",
    "divide": "division by zero",
    "cast": "float cast overflow",
    "null": "null pointer",
    "return": "missing return",
    "assert": "assert(n < 10)",
    "throw": "std::out_of_range",
}


@pytest.fixture(scope="module")
def faults():
    return prepared("faults.cpp", sanitize=True)


@pytest.fixture(scope="module", params=[RunMode.FORK, RunMode.FRESH])
def outcomes(faults, request):
    words = [*KINDS, "ok"]
    calls = [f"{word} 10".encode() for word in words]
    return dict(zip(words, run_on(faults, request.param, calls), strict=True))


@pytest.mark.parametrize("fault", KINDS)
def test_a_fault_is_named_with_its_line(faults, outcomes, fault):
    crash = describe_crash(faults, outcomes[fault])
    assert (crash.kind, crash.line) == (KINDS[fault], marked_line(faults, fault))
    assert crash.code.endswith(f"// {fault}")
    assert "\n" not in crash.message
    assert 0 < len(crash.message) < 200


def test_a_leak_is_no_fault(outcomes):
    assert results([outcomes["ok"]]) == [(b"10\n", 0, None)]


def test_a_sanitized_build_says_so_and_forks(faults):
    assert faults.sanitized
    assert faults.modes == (RunMode.FORK, RunMode.FRESH)


def test_c_is_sanitized_too():
    program = prepared("unruly.c", sanitize=True)
    [outcome] = run_on(program, RunMode.FORK, [b"segv"])
    crash = describe_crash(program, outcome)
    assert crash.kind in ("null pointer", "SIGSEGV")  # Clang does not check a volatile store
    assert crash.line == marked_line(program, "segv")
