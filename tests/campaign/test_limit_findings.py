"""A limit does not hide a wrong answer, and its finding says what the judge may make of it."""

import re
from itertools import takewhile

import pytest

BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"
FLAGS = "--input 'n:1..3000; a[n]:1..1000' --ref ref.py --seed 1 --json"


@pytest.mark.parametrize(
    ("verdict", "misdeed", "limit"),
    [
        pytest.param("TLE", "while n > 20: pass", "--time-limit 0.3", marks=pytest.mark.matrix),
        ("MLE", "kept = b'x' * (n > 20) * 10**8", "--memory-limit 64"),
    ],
)
def test_a_small_wrong_answer_comes_before_a_limit_that_was_met_first(
    sums, verdict, misdeed, limit
):
    sums.array_solver("mine.py", f"{misdeed}\nprint(sum(a) + (2 < n < 9 and sum(a) % 331 == 77))")
    run = sums(f"fuzz mine.py {FLAGS} {limit} --cases 9000 --shrink-time 1")
    first, second = run.json["findings"]
    assert (first["verdict"], first["input"][:2], second["verdict"]) == ("WA", "3\n", verdict)
    assert second["found_after"] < first["found_after"]
    assert not list(sums.folder.glob("corpora/*/*.pending"))


@pytest.mark.matrix
def test_a_close_time_and_a_reference_as_slow_are_mentioned(shell):
    shell.write("mine.py", BURN.format(0.6) + "print(1)")
    shell.write("ref.py", BURN.format(0.55) + "print(1)")
    run = shell("fuzz mine.py --ref ref.py --input n:1..1 --time-limit 0.55 --shrink-time 0 --json")
    close, reference, pypy = run.finding["notes"]
    assert "this is close" in close
    assert "ref.py is slow here too" in reference
    assert "PyPy" in pypy


def test_an_endless_loop_is_not_called_close(shell):
    shell.write("mine.py", "while True: pass")
    shell.write("ref.py", "print(1)")
    run = shell("fuzz mine.py --ref ref.py --input n:1..1 --time-limit 0.4 --shrink-time 0 --json")
    assert ["PyPy" in note for note in run.finding["notes"]] == [True]


@pytest.mark.parametrize(("stream", "named"), [("stderr", True), ("stdout", False)])
def test_a_flood_of_debug_prints_names_stderr(shell, stream, named):
    shell.write("mine.py", f"import sys\nwhile True: print('x' * 10**6, file=sys.{stream})")
    finding = shell("fuzz mine.py --input n:1..1 --time-limit 20 --json").finding
    assert (finding["verdict"], "stderr" in "".join(finding["notes"])) == ("OLE", named)


def test_a_limit_is_shown_with_its_shape_while_the_search_goes_on(sums):
    sums.array_solver("mine.py", "while n > 1500: pass\nprint(sum(a))")
    line = (
        f"fuzz mine.py {FLAGS.removesuffix('--json')} --time-limit 0.2 --time 200 --shrink-time 0"
    )
    with sums.start(line) as process:
        try:
            shown = "".join(takewhile(lambda row: "replay" not in row, process.stdout))
            assert process.poll() is None
        finally:
            process.terminate()
    assert "✗ mine.py: time limit exceeded" in shown
    assert re.search(r"shape +n = [\d,]+\n +a: [\d,]+ values", shown)


@pytest.mark.matrix
def test_a_saved_slow_case_does_not_use_up_the_search_for_a_wrong_answer(sums):
    sums.array_solver("mine.py", "while n > 1500: pass\nprint(sum(a) + (n == 3))")
    sums.write("tests/long.in", "2000\n" + "1 " * 2000)
    sums.write("tests/long.out", "2000")
    run = sums(f"fuzz mine.py {FLAGS} --samples tests --time-limit 2 --time 4")
    assert [each["verdict"] for each in run.json["findings"]] == ["WA", "TLE"]
