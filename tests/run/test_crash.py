"""A crash is told in the terms of the user's own source, alike in every run mode."""

from dataclasses import replace

import pytest

from stress.run import Crash, RunMode, describe_crash
from tests.run.programs import build, every_mode, run


def crash_of(program, mode):
    return describe_crash(program, run(program, mode, [b"1"])[0])


@every_mode
def test_the_innermost_line_of_the_user_s_own_is_shown(tmp_path, mode):
    text = "# 한글\r\nimport random\r\ndef pick():\r\n    return random.choice([])\r\npick()"
    crash = crash_of(build(tmp_path, text.encode("cp949"), '풀이 "1".py'), mode)
    message = "Cannot choose from an empty sequence"
    assert crash == Crash("IndexError", message, 4, "return random.choice([])")


@every_mode
def test_a_local_input_file_gets_a_hint(tmp_path, mode):
    (tmp_path / "input.txt").write_text("1")
    crash = crash_of(build(tmp_path, "import sys\nsys.stdin = open('input.txt')"), mode)
    assert (crash.kind, crash.line) == ("FileNotFoundError", 2)
    assert "standard input" in crash.hint


def test_the_hint_names_the_input_file_where_there_is_one(tmp_path):
    program = replace(build(tmp_path, "open('input.txt')"), io=("sum.in", "sum.out"))
    assert "Its input is in sum.in" in crash_of(program, RunMode.FRESH).hint


@every_mode
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("print(1)\nexit(3)", "exit 3"),
        ("import os\nos.kill(os.getpid(), 11)", "SIGSEGV"),
        ("import os\nos.kill(os.getpid(), 9)", "SIGKILL"),
        ("def f(): f()\nf()", "RecursionError"),
        ("def f(): g()\ndef g(): f()\nf()", "RecursionError"),
        ("import decimal\ndecimal.Decimal(1) / 0", "DivisionByZero"),
        ("assert False, 'two\\nlines'", "AssertionError"),
    ],
)
def test_the_kind_is_the_same_on_every_mode(tmp_path, mode, text, kind):
    assert crash_of(build(tmp_path, text), mode).kind == kind
