"""Rust, fresh and forked."""

import pytest

from stress.errors import StressError
from stress.run import Call, Limit, Limits, RunMode, describe_crash, open_runner
from tests.run.native import build, marked_line, prepared, run_on
from tests.run.programs import results

both_modes = pytest.mark.parametrize("mode", [RunMode.FORK, RunMode.FRESH])
FINE = (b"fine\n", 0, None)
HABITS = [
    (b"state\nleft unread\n", b"0\n"),
    (b"state\n", b"0\n"),
    (b"rest\nabc", b"3\n"),
    (b"judge", b"true\n"),
    (Call(b"arguments", ("a b",)), b'["a b"]\n'),
    (b"arguments", b"[]\n"),
    (b"recurse 100000", b"100000\n"),
    (b"thread 50000", b"50000\n"),
    (b"litter", b"true\n"),
    (b"litter", b"true\n"),
    (b"multiply 65536", b"0\n"),
    (b"exit 0", b""),
]
EXCESSES = {
    "spin": Limit.TIME,
    "sleep": Limit.TIME,
    "flood": Limit.OUTPUT,
    "eat": Limit.MEMORY,
    "refused": Limit.MEMORY,
}


@pytest.fixture(scope="module")
def unruly():
    return prepared("unruly.rs")


def test_the_fastest_mode_is_fork(unruly):
    assert open_runner(unruly, RunMode.IN_PROCESS).mode is RunMode.FORK


@both_modes
def test_each_case_starts_as_a_fresh_process_does(unruly, mode):
    outcomes = run_on(unruly, mode, [call for call, _ in HABITS])
    assert results(outcomes) == [(text + b"fine\n", 0, None) for _, text in HABITS]


@pytest.mark.parametrize(
    "mode", [RunMode.FORK, pytest.param(RunMode.FRESH, marks=pytest.mark.matrix)]
)
@pytest.mark.parametrize("excess", EXCESSES)
def test_an_excess_is_charged_to_its_own_case(unruly, excess, mode):
    limits = Limits(0.1 if EXCESSES[excess] is Limit.TIME else 5, 64, 1)
    before, bad, after = run_on(unruly, mode, [b"ok", excess.encode(), b"ok"], limits)
    assert bad.exceeded is EXCESSES[excess]
    assert results([before, after]) == [FINE, FINE]


@both_modes
def test_a_crash_is_named_with_its_line(unruly, mode):
    outcomes = run_on(unruly, mode, [b"index 3", b"ok x", b"overflow -1", b"exit 3"])
    crashes = [describe_crash(unruly, outcome) for outcome in outcomes]
    assert [(crash.kind, crash.line) for crash in crashes] == [
        ("index out of bounds", marked_line(unruly, "index")),
        ("called `Result::unwrap()` on an `Err` value", marked_line(unruly, "parse")),
        ("stack overflow", None),
        ("exit 3", None),
    ]


def test_sanitizing_checks_for_overflow():
    program = prepared("unruly.rs", sanitize=True)
    crash = describe_crash(program, run_on(program, RunMode.FORK, [b"multiply 65536"])[0])
    assert crash.kind == "attempt to multiply with overflow"
    assert crash.line == marked_line(program, "multiply")


@pytest.mark.parametrize("encoding", ["cp949", pytest.param("utf-8-sig", marks=pytest.mark.matrix)])
def test_a_windows_source_at_an_odd_path_is_cached_with_its_modules(tmp_path, encoding):
    text = 'mod value;\r\nfn main() { print!("답 {}", value::N); }\r\n'.encode(encoding)
    folder = tmp_path / "백준 풀이"
    folder.mkdir()
    programs = []
    for value in (1, 1, 2):
        (folder / "value.rs").write_text(f"pub const N: u8 = {value};")
        programs.append(build(folder, "1697.\u2005숨바꼭질.rs", text))
    printed = [run_on(program, RunMode.FORK, [b""])[0].stdout.decode() for program in programs]
    assert printed == ["답 1", "답 1", "답 2"]
    assert programs[0].command == programs[1].command
    assert len(list(folder.iterdir())) == 2


def test_an_error_is_the_compiler_s_own_with_the_user_s_file_name(tmp_path):
    with pytest.raises(StressError, match="does not compile") as caught:
        build(tmp_path, "mine/a.rs", "fn main() {\n    missing();\n}")
    assert "--> mine/a.rs:2:5" in caught.value.detail
