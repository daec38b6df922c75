"""What a checker's status and messages mean."""

import pytest

from stress.errors import StressError
from stress.judge.checker import Checker
from stress.run import RunMode, open_runner
from tests.run.programs import build, every_mode

ANSWERS = [(b"", output, b"3") for output in (b"1", b"3", b"2")]


def objections(folder, text, mode=RunMode.FRESH):
    program = build(folder, text)
    with open_runner(program, mode) as runner:
        return list(Checker(program, runner, None).objections(ANSWERS))


def saying(words, status):
    return f"import sys\nprint({words!r}, file=sys.stderr)\nsys.exit({status})"


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("points 0.5 one pair is missing", 7),
        *((f"partially correct ({score}) too long", score) for score in (0, 3, 42, 60)),
    ],
)
def test_testlib_s_partial_scores_are_wrong_answers(tmp_path, words, status):
    assert objections(tmp_path, saying(words, status)) == [words] * 3


def test_testlib_s_own_failure_is_still_an_error(tmp_path):
    with pytest.raises(StressError, match="failed"):
        objections(tmp_path, saying("FAIL the jury is wrong", 3))


@every_mode
def test_a_kattis_validator_s_message_is_its_judge_message(tmp_path, mode):
    text = """
        import sys
        got = input()
        print("debugging")
        with open(sys.argv[3] + "judgemessage.txt", "a") as file:
            print(f"got {got},\\nwanted 3", file=file)
        sys.exit(42 if got == "3" else 43)
    """
    assert objections(tmp_path, text, mode) == ["got 1, wanted 3", None, "got 2, wanted 3"]
