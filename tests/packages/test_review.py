"""`stress tests`: judging a set of tests, and writing what it lacks."""

import errno
import os
import pty
import re
import shutil
import signal
from pathlib import Path

import pytest

import stress
from stress.problem.template import write_new
from tests.packages.examples import (
    KATTIS,
    KATTIS_LEGACY,
    POLYGON,
    PROBLEM_TOML,
    READ,
    RIGHT,
    TESTCASE_AC,
)

QUICK = "--cases 300 --seed 1 --json"
NO_ZERO = {"submissions/wrong_answer/zero.py": None}


def test_a_wrong_submission_that_passes_is_missed_whatever_the_corpus_holds(make):
    shell = make()
    shell(f"fuzz p {QUICK}")
    run = shell("tests p")
    assert run.status == 1
    assert re.search(r"wrong_answer/first.py +WA +W\.W +WA +sample/1", run.out)
    assert "✗ wrong_answer/zero.py should fail, but passes every test" in run.out
    assert "no test has n = 500, a = -90, a = 90" in run.out


def test_an_accepted_submission_that_fails_is_named(make):
    run = make(**NO_ZERO, **{"data/secret/1.ans": "6\n"})("tests p --json")
    assert (run.status, run.json["missed"]) == (1, [])
    assert run.json["failed"] == ["accepted/right.py", "accepted/sorts.py"]


def test_an_invalid_test_catches_nobody_and_a_repeat_is_named(make):
    files = {
        "data/secret/3.in": "1\n-91\n",
        "data/secret/3.ans": "-91\n",
        "data/secret/4.in": "1\n5\n",
    }
    result = make(**files)("tests p --json").json
    assert result["invalid"] == {"secret/3": "check.py rejects it: AssertionError: a"}
    assert result["duplicates"] == {"secret/4": "secret/1"}
    assert result["missed"] == ["wrong_answer/zero.py"]


def test_the_margin_to_the_too_slow_submissions(make):
    files = {"submissions/time_limit_exceeded/spins.py": "while True: pass"}
    run = make(**NO_ZERO, **files)("tests p --time-limit 0.3")
    assert run.status == 0
    assert "✓ the tests catch 2 wrong submissions, and pass 2 accepted" in run.out
    assert re.search(
        r"too-slow one over 0\.6\d s \(time_limit_exceeded/spins.py\): a margin", run.out
    )


LAYOUTS = {
    "kattis": (KATTIS, "data/secret/stress_01", (".in", ".ans", ".yaml")),
    "legacy": pytest.param(
        KATTIS_LEGACY, "data/secret/stress_01", (".in", ".ans", ".desc"), marks=pytest.mark.matrix
    ),
    "polygon": (POLYGON, "tests/05", ("", ".a", ".xml")),
    "testcase.ac": (TESTCASE_AC, "stress_01", (".in", ".out", ".desc")),
    "problem.toml": (PROBLEM_TOML, "stress_01", (".in", ".out", ".desc")),
}


@pytest.mark.parametrize(("files", "stem", "suffixes"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_written_tests_close_the_gaps(make, files, stem, suffixes):
    shell = make(files)
    first = shell(f"tests p --out new {QUICK}")
    given, answer, why = ((shell.folder / "new" / (stem + s)).read_text() for s in suffixes)
    assert (first.status, given, answer) == (1, "1\n-1\n", "-1\n")
    assert "zero.py gets WA" in why
    home = shell.folder / "p" / ("tests" if files is PROBLEM_TOML else "")
    shutil.copytree(shell.folder / "new", home, dirs_exist_ok=True)
    if files is POLYGON:
        lines = "".join(path.read_text() for path in sorted(home.glob("tests/*.xml")))
        shell.write(
            "p/problem.xml", files["problem.xml"].replace("</tests>", lines + "</tests>").strip()
        )
    second = shell("tests p --json")
    assert (second.status, second.json["unreached_bounds"], second.json["invalid"]) == (0, [], {})
    assert len(second.json["tests"]) == len(first.json["tests"]) + len(first.json["written"])


def test_ctrl_c_shows_the_table_and_writes_the_tests_that_were_found(make):
    shell = make(**{"submissions/wrong_answer/never.py": RIGHT + "# never"})
    terminal, theirs = pty.openpty()
    live = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    with shell.start("tests p --time 600 --out new", stderr=theirs, env=live) as process:
        shown = b""
        while not re.search(rb"failure of wrong_answer/zero.*searching", shown, re.DOTALL):
            shown += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=60)
    assert process.returncode == 130
    assert re.search(r"wrong_answer/first.py +WA +W\.W", out)
    assert "interrupted" in out
    assert (shell.folder / "new/data/secret/stress_01.ans").read_text() == "-1\n"


def test_a_full_disk_leaves_no_part_of_a_test(tmp_path, monkeypatch):
    def write_some(path, data, write=Path.write_bytes):
        write(path, data[:2])
        if data[2:]:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_some)
    with pytest.raises(stress.StressError, match=r"cannot write .*1.in: No space"):
        write_new({tmp_path / "1.ans": "1\n", tmp_path / "1.in": "1 2 3\n"})
    assert not list(tmp_path.iterdir())


def test_a_test_is_validated_once_until_a_program_changes(make):
    shell = make(**{"data/secret/2.in": "1\n-77\n"})
    log = shell.folder / "log"
    noting = f"print(a, file=open({str(log)!r}, 'a'))\n"
    validator = READ + noting + "exit(42)"
    counts = []
    for text in (validator, validator, validator + " # changed"):
        shell.write("p/input_validators/check.py", text)
        shell("tests p --input 'n:1..9; a[n]:-99..99'")
        counts.append(log.read_text().count("[-77]"))
    assert counts == [1, 1, 2]


def test_no_test_is_written_that_an_accepted_submission_fails(make):
    shell = make(**{"submissions/accepted/sorts.py": READ + "print(max(0, *a))"})
    result = shell(f"tests p --out new {QUICK}").json
    assert b"1\n-1\n" not in shell.files().values()
    assert "the accepted accepted/sorts.py gets WA on it" in result["warnings"][0]


LOOP = """
    n = int(input())
    best = -90
    for x in map(int, input().split()):  # if x < 0, go on
        if x > best:
            best = x
    if n == 1 and best < 0:
        print(-abs(best))
    else:
        print(best)
"""
SUM = """
    #include <cstdio>
    int main() {
        long long total = 0;
        for (int x; scanf("%d", &x) == 1;) total += x;
        printf("%.0f", 1.0 * total);
    }
"""


@pytest.mark.matrix
def test_mutants_that_pass_but_differ_are_reported_and_get_a_test(make):
    files = NO_ZERO | {"submissions/accepted/right.py": LOOP}
    shell = make(**files)
    run = shell(f"tests p --mutants --out new {QUICK}")
    mutants = run.json["mutants"]
    assert run.status == 1
    assert "accepted/right.py:4:10 `>` to `>=`" in mutants["survivors"]  # it is right all the same
    assert mutants["missed"]["accepted/right.py:7:12 `abs(best)` to `best`"] == "1\n-1\n"
    assert "`abs(best)` to `best` gets WA" in run.json["written"]["new/data/secret/stress_01.in"]
    assert not any(":3:" in name for name in mutants["survivors"])  # a comment is left alone


def test_a_narrower_integer_is_tried_in_cpp(shell):
    shell.write("sum.cpp", SUM)
    shell.write("problem.toml", 'input = "a[3]:0..1e9"\nreference = "sum.cpp"')
    shell.write("tests/1.in", "1 2 3\n")
    shell.write("tests/1.out", "6\n")
    missed = shell(f"tests --mutants {QUICK}").json["mutants"]["missed"]
    assert list(missed) == ["sum.cpp:3:5 `long long` to `int`"]
    assert sum(map(int, *map(str.split, missed.values()))) == 2**31


def test_what_it_cannot_work_with_is_refused(make):
    shell = make({"problem.yaml": KATTIS["problem.yaml"], "submissions/accepted/a.py": RIGHT})
    shell("tests p").refused("this problem has no test")
    shell.write("p/data/secret/1.in", "1\r\n5\r\n")
    shell.write("p/input_validators/strict.py", "assert b'\\r' not in open(0, 'rb').read()")
    run = shell("tests p")
    assert run.status == 1
    assert "✗ secret/1 is invalid, and was not run: strict.py rejects it: it has CRLF" in run.out
    shell("tests p --out p/problem.yaml").refused("--out takes one folder")
