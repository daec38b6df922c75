"""The points of the Kattis format, each as its specification has it."""

import os
import shutil

import pytest

from stress.judge import TokenComparison
from stress.problem.packages import load_package
from tests.packages.examples import FIRST, KATTIS, KATTIS_LEGACY, READ, RIGHT

FLAGS = "--input 'n:1..500; a[n]:-90..90' --json"  # so that no time goes on a draft
CATCHING = KATTIS | {
    "submissions/wrong_answer/zero.py": None,
    "submissions/accepted/sorts.py": None,
}
SPINS = "while True: pass"


def loaded(shell):
    return load_package(shell.folder / "p")


@pytest.mark.parametrize(
    ("flags", "got", "right"),
    [
        ("[]", "YES é 1000", True),
        ("[]", "yes É 1000", False),
        ("[case_sensitive]", "YES é 1000", False),
        ("[space_change_sensitive]", "yes  é 1000", False),
        ("[space_change_sensitive]", "yes é 1000 ", False),
        ("[space_change_sensitive]", "Yes é 1000", True),
        ("[float_tolerance, 0.01]", "yes é 1005", True),
        ("[float_absolute_tolerance, 0.01]", "yes é 1005", False),
        ("[float_relative_tolerance, 0.01]", "yes é 1005", True),
        ("{name: default, flags: float_tolerance 1e-2}", "yes é 1005", True),
    ],
)
def test_the_default_output_validator(make, flags, got, right):
    problem = loaded(make(**{"data/test_group.yaml": f"output_validator_args: {flags}"}))
    comparison = TokenComparison.of(problem.output)
    assert comparison.matches(got.encode(), "yes é 1000".encode()) is right


def test_each_group_is_judged_with_its_own_arguments(make):
    files = {"submissions/accepted/right.py": READ + "print(max(a) + 0.5)"}
    for group, flags in (("loose", "[float_tolerance, 1]"), ("strict", "[]")):
        files |= {f"data/secret/{group}/1.in": "1\n4\n", f"data/secret/{group}/1.ans": "4\n"}
        files[f"data/secret/{group}/test_group.yaml"] = f"output_validator_args: {flags}"
    result = make(CATCHING, **files)(f"tests p {FLAGS}").json
    verdicts = dict(zip(result["tests"], result["submissions"][0]["verdicts"], strict=True))
    assert (verdicts["secret/loose/1"], verdicts["secret/strict/1"]) == ("OK", "WA")


@pytest.mark.parametrize(
    ("name", "text", "seconds"),
    [(".timelimit", "1.5\n", 1.5), ("domjudge-problem.ini", "name=x\ntimelimit='3'\n", 3)],
)
def test_domjudge_states_a_time_limit(make, name, text, seconds):
    problem = loaded(make(KATTIS_LEGACY, **{name: text}))
    assert (problem.limits.time_limit, problem.package.time_rule) == (seconds, None)


def test_a_time_limit_is_a_multiple_of_its_resolution(make):
    limits = "problem_format_version: 2025-09\nlimits: {time_resolution: 7}"
    assert make(CATCHING, **{"problem.yaml": limits})(f"tests p {FLAGS}").json["time_limit"] == 7


def test_submissions_yaml_changes_what_is_expected(make):
    rules = "mixed/{a,b}.py: {required: [TLE]}\nmixed/c*: {permitted: [AC]}"
    files = {f"submissions/mixed/{name}.py": RIGHT for name in "abcd"}
    files["submissions/mixed/e.py"] = RIGHT + "# @EXPECTED_RESULTS@: WRONG-ANSWER, RUN_TIME_ERROR"
    problem = loaded(make(KATTIS_LEGACY, **files, **{"submissions/submissions.yaml": rules}))
    mixed = {s.name[6]: s for s in problem.solvers if s.name.startswith("mixed")}
    assert [set(mixed[name].expect) for name in "abcd"] == [{"TLE"}, {"TLE"}, set(), set()]
    assert (bool(mixed["c"].tolerated), bool(mixed["d"].tolerated)) == (False, True)
    assert mixed["e"].expect == {"WA", "RE", "MLE", "OLE"}


WRONG_THEN_CRASHES = READ + "print(0 // (n - 4))"


def test_a_verdict_that_the_rules_do_not_allow_is_a_fault(make):
    files = {
        "submissions/wrong_answer/crash.py": WRONG_THEN_CRASHES,
        "submissions/run_time_error/never.py": FIRST,
        "submissions/submissions.yaml": "wrong_answer/first.py: {sample: {permitted: [AC]}}",
    }
    run = make(CATCHING, **files)(f"tests p {FLAGS}")
    assert run.status == 1
    assert run.json["unexpected"] == {
        "run_time_error/never.py": [
            "gets WA on sample/1, which its package does not permit",
            "never gets RE or MLE, which its package requires",
        ],
        "wrong_answer/crash.py": ["gets RE on secret/2, which its package does not permit"],
        "wrong_answer/first.py": ["gets WA on sample/1, which its package does not permit"],
    }


def test_in_a_legacy_package_only_the_first_failure_counts(make):
    files = {"problem.yaml": "name: T", "submissions/wrong_answer/crash.py": WRONG_THEN_CRASHES}
    run = make(CATCHING, **files)("tests p")
    assert run.status == 0
    assert "past its first failure, wrong_answer/crash.py gets RE on secret/2" in run.out
    assert "caught wrong_answer/crash.py: WA on " in run.err


def test_a_slow_submission_is_not_waited_for_again(make):
    files = {"submissions/time_limit_exceeded/spins.py": SPINS}
    rows = make(CATCHING, **files)(f"tests p --time-limit 0.2 {FLAGS}").json["submissions"]
    assert rows[1]["verdicts"] == ["TLE", None, None]


def test_nothing_is_passed_over_under_a_tick(make):
    files = {
        "problem.yaml": KATTIS["problem.yaml"] + "colour_of_balloon: red",
        "static_validator/run": "exit 42",
        "submissions/wrong_answer/typo.py": "print(",
        "submissions/accepted/old.py": "#!/usr/bin/env python2\nprint 'none'",
        "submissions/accepted/notes.md": "",
        "generators/generators.yaml": "data: {secret: {data: [a: gone, b: gone, c: gone]}}",
    }
    shell = make(CATCHING, **files)
    shell.write("bin/python2", "#!/bin/sh\nexit 127").chmod(0o700)
    shell.write("bin/pypy2", "#!/bin/sh\nexit 127").chmod(0o700)
    path = {"PATH": f"{shell.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    for command in ("tests", "replay"):
        run = shell(f"{command} p", env=os.environ | path)
        assert (run.status, "! " in run.out, "✓ the" in run.out) == (0, True, False)
        assert "✓ accepted" not in run.out
        assert run.out.count("warning:") == 5
        for words in ("`colour_of_balloon`", "static_validator/", "typo.py was skipped"):
            assert words in run.out
        assert "accepted/old.py was skipped: pypy2 is not installed" in run.out
        assert "secret/1-a and 2 other tests were not made: there is no generator gone" in run.out


@pytest.mark.parametrize("command", ["tests p", "fuzz p --cases 20"])
def test_an_accepted_submission_that_does_not_compile_and_an_invalid_test_fail(make, command):
    files = {
        "submissions/accepted/typo.py": "print(",
        "input_validators/zero.py": "exit(0 if input() == '4' else 42)",
    }
    run = make(CATCHING, **files)(command)
    assert run.status == 1
    assert "✗ accepted/typo.py should pass, but it does not compile" in run.out
    assert "✗ secret/2 is invalid" in run.out


def test_a_solver_never_agrees_with_itself(make):
    shell = make(CATCHING, **{"submissions/wrong_answer/first.py": None})
    for solver in ("", "p/submissions/accepted/right.py"):
        run = shell(f"fuzz p {solver} --cases 50")
        assert "agrees" not in run.out
        assert "warning: there is no reference" in run.out


def test_python_is_pypy_and_without_pypy_no_time_is_held_against_it(make):
    only_pypy = "import sys\nwhile sys.implementation.name != 'pypy': pass\n" + RIGHT
    shell = make(CATCHING, **{"submissions/accepted/quick.py": only_pypy})
    assert shell(f"tests p {FLAGS}").json["warnings"] == []
    (bare := shell.folder / "bin").mkdir()
    for tool in ("sh", "mkdir", "rm", "sleep"):
        (bare / tool).symlink_to(shutil.which(tool))
    run = shell(f"tests p --time-limit 0.2 {FLAGS}", env=os.environ | {"PATH": str(bare)})
    assert (run.status, run.json["failed"]) == (0, [])
    assert "accepted/quick.py was skipped: it needs PyPy" in run.json["warnings"][0]


def test_constants_included_files_and_a_validators_own_files(make):
    files = {
        "problem.yaml": KATTIS["problem.yaml"] + "constants: {least: {value: -90}}",
        "include/python3/lib.py": "LEAST = {{least}}",
        "submissions/accepted/right.py": None,
        "submissions/accepted/main.py": "import lib\n" + READ + "print(max(lib.LEAST, *a))",
        "submissions/wrong_answer/first.py": None,
        "input_validators/listed/v.py": "exit(42 if input() in open('sizes.txt').read() else 43)",
        "input_validators/listed/sizes.txt": "1 3",
    }
    result = make(CATCHING, **files)(f"tests p {FLAGS}").json
    assert (list(result["invalid"]), result["failed"]) == (["secret/2"], [])
    assert result["submissions"][0]["verdicts"] == ["OK", "OK", None]


def test_the_tests_of_the_validators_are_run(make):
    files = {
        "data/invalid_input/long.in": "501\n",
        "data/invalid_input/fine.in": "1\n1\n",
        "answer_validators/v.py": "import sys\nexit(42 if int(input()) < 9 else 43)",
    }
    for folder in ("invalid_output", "valid_output"):
        files |= {f"data/{folder}/1.{end}": text for end, text in (("in", "1\n1\n"), ("ans", "1"))}
        files[f"data/{folder}/1.out"] = "2"
    result = make(CATCHING, **files)(f"tests p {FLAGS}").json
    assert result["invalid"] == {"secret/2": "v.py rejects its answer"}
    assert result["validator_faults"] == [
        "the input of invalid_input/fine should be rejected",
        "the output of valid_output/1 should be accepted",
    ]


def test_where_answers_are_hints_only_the_tests_run(make):
    checker = "import sys\nword, x = open(sys.argv[2]).read().split()\nexit(42 + (input() != x))"
    files = {name: f"best {text}" for name, text in KATTIS.items() if name.endswith(".ans")}
    run = make(CATCHING, **files, **{"output_validator/v.py": checker})("fuzz p --json")
    assert (run.status, run.json["cases"], run.json["missed"]) == (0, 3, [])
    assert "only the tests ran" in run.json["warnings"][0]


ONLY_ACCEPTED = {
    "crashes": (READ + "assert len(a) != 7\nprint(max(a))", "RE"),
    "the checker refuses it": (READ + "print(max(a) + (len(a) == 7))", "WA"),
}
CHECKER = """import sys
best = max(map(int, open(sys.argv[1]).read().split()[1:]))
exit(42 if int(input()) == best else 43)"""


@pytest.mark.parametrize(("source", "verdict"), ONLY_ACCEPTED.values(), ids=ONLY_ACCEPTED)
def test_the_reference_is_searched_too(make, source, verdict):
    files = {"submissions/accepted/right.py": source, "output_validator/check.py": CHECKER}
    run = make(CATCHING, **files)(f"fuzz p --cases 400 --seed 1 {FLAGS}")
    found = {each["solver"]: each["verdict"] for each in run.json["findings"]}
    assert (run.status, found["accepted/right.py"]) == (1, verdict)


UNREAD = {
    "names no submission": {"submissions/submissions.yaml": "accepted/rihgt.py: {}"},
    "nothing is expected of wrong/a.py": {"submissions/wrong/a.py": RIGHT},
    "a.py was skipped: it is in no folder": {"submissions/a.py": RIGHT},
    "the solution /no.py": {"generators/generators.yaml": "solution: /no.py"},
    "`cuont`": {"generators/generators.yaml": "data: {secret: {data: {a: {in: '1', cuont: 2}}}}"},
    "no .ans for secret/9": {"data/secret/9.in": "1\n1\n"},
    "9.ans was not used": {"data/secret/9.ans": "1\n"},
    "data/secrets/ was not read": {"data/secrets/9.in": "1\n1\n"},
    "lacks `validation: custom`": {"problem.yaml": "name: P", "output_validators/c.py": CHECKER},
}


@pytest.mark.parametrize(("words", "files"), UNREAD.items(), ids=UNREAD)
def test_what_nothing_reads_is_named(make, words, files):
    assert words not in "".join(loaded(make()).package.gaps)
    assert words in "".join(loaded(make(**files)).package.gaps)


def test_a_submission_that_has_not_run_has_no_verdict(make):
    result = make(CATCHING, **{"input_validators/none.py": "exit(43)"})(f"tests p {FLAGS}").json
    assert {each["verdict"] for each in result["submissions"]} == {None}
    assert (result["missed"], result["unexpected"]) == ([], {})


def test_a_wrong_answer_file_is_shown_beside_the_output(make):
    files = {"data/secret/9.in": "1\n5\n", "data/secret/9.ans": "\ufeff5\n"}
    run = make(CATCHING, **files)("tests p --input 'n:1..500; a[n]:-90..90'")
    assert "gets WA on secret/9 (line 1: expected '\\ufeff5', got '5')" in run.out
