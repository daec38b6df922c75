"""What is stored counts only while it still speaks of today's problem and programs."""

import json
import shutil
from pathlib import Path

import pytest

from tests.shell import every_third

PAIR = "a, b = map(int, input().split())\n"
TOML = 'input = "a,b:0..9"\nreference = "ref.py"\n'
SEEDED = "import random, sys\nrandom.seed(sys.argv[1])\n"
RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def pairs(shell):
    shell.write("problem.toml", TOML)
    shell.write("ref.py", PAIR + "print(a + b)")
    shell.write("good.py", PAIR + "print(b + a)")
    shell.write("bad.py", PAIR + "print(a + b + (a == 7))")
    return shell


@pytest.fixture
def released(shell):
    """A folder in which the first release has fuzzed and swept."""
    shutil.copytree(RELEASED, shell.folder, dirs_exist_ok=True)
    return shell


def test_a_saved_answer_follows_a_module_of_the_reference(pairs):
    pairs.write("lib.py", "def add(a, b): return a + b + (a == 7)")
    pairs.write("ref.py", "import lib\n" + PAIR + "print(lib.add(a, b))")
    saved = pairs.folder / pairs("fuzz good.py --json").finding["file"]
    pairs.write("lib.py", "def add(a, b): return a + b")
    run = pairs("replay good.py --json")
    assert (run.status, run.json["compared"]) == (0, 1)
    assert pairs("fuzz good.py --cases 5").status == 0
    assert saved.with_suffix(".out").read_text() == "7\n"


def test_a_saved_answer_counts_only_where_the_reference_is_trusted(pairs):
    assert pairs("fuzz good.py --ref bad.py").status == 1
    run = pairs("replay good.py --ref bad.py --ref-only 'a < 7' --json")
    assert (run.status, run.json["cases"], run.json["compared"]) == (0, 1, 0)


def test_a_saved_answer_does_not_count_beyond_the_limits_of_the_reference(shell):
    shell.write("problem.toml", 'input = "n:1..1e6"\nreference = "ref.py"')
    shell.write("ref.py", "n = int(input())\nassert not 100 < n < 10**6 - 1\nprint(n % 1000)")
    shell.write("mine.py", "print(input())")
    shell.write("gen.py", "print(999999)")  # with a generator, the reference is not probed
    assert shell("fuzz mine.py --gen gen.py --shrink-time 0").status == 1
    run = shell("replay mine.py --json")
    assert (run.status, run.json["cases"], run.json["compared"]) == (0, 1, 0)


def test_a_samples_saved_output_stays_the_samples(pairs):
    pairs.write("test/1.in", "7 0")
    pairs.write("test/1.out", "7")
    saved = pairs.folder / pairs("fuzz bad.py --samples test --json").finding["file"]
    pairs.write("case.txt", "7 0")
    assert pairs("minimize good.py --ref bad.py --case case.txt").status == 1
    run = pairs("fuzz good.py --ref bad.py --cases 1")
    assert (run.status, "disagree" in run.err) == (0, True)
    assert saved.with_suffix(".out").read_text() == "7\n"
    assert json.loads(saved.with_suffix(".json").read_text())["reference"] is None


@pytest.mark.parametrize("command", ["replay bad.py", "minimize good.py"])
def test_an_output_beside_a_case_must_agree_with_the_reference(pairs, command):
    pairs.write("f.in", "7 1")
    pairs.write("f.out", "9")
    pairs(f"{command} --case f.in").refused("f.out and the reference ref.py disagree")
    assert not (pairs.folder / "corpora").exists()


def test_a_dropped_output_that_the_reference_contradicts_is_named(pairs):
    pairs.write("corpora/home/judge.in", "7 1")
    pairs.write("corpora/home/judge.out", "9")
    run = pairs("fuzz good.py --json")
    assert "corpora/home/judge.out and the reference ref.py disagree" in run.err
    notes = (pairs.folder / run.finding["file"]).with_suffix(".json")
    assert (run.finding["expected"], json.loads(notes.read_text())["reference"]) == ("9", None)


def test_the_previous_problems_case_is_named_and_kept(shell):
    line = "fuzz a.py --ref brute.py --gen gen.py --cases 30 --shrink-time 0 --json"
    shell.write("gen.py", "print(7)")
    shell.write("brute.py", "print(input())")
    shell.write("a.py", "print(0)")
    saved = shell(line).finding["file"]
    shell.write("gen.py", SEEDED + "print(random.randrange(9), 2)")
    for name in ("a.py", "brute.py"):
        shell.write(name, PAIR + "print(a + b)")
    run = shell(line)
    assert (run.status, f"skipped {saved}" in run.err) == (0, True)
    assert (shell.folder / saved).exists()


@pytest.mark.parametrize("flags", ["--validator valid.py", "--where 'a < 7'"])
def test_a_saved_case_that_is_no_longer_valid_is_named(pairs, flags):
    pairs.write("valid.py", PAIR + "assert a < 7")
    pairs.write("corpora/home/old.in", "7 0")
    run = pairs(f"replay bad.py {flags}")
    assert (run.status, "skipped corpora/home/old.in" in run.err) == (0, True)


@pytest.mark.parametrize("corpus", every_third(["elsewhere/corpora", "corpora"]))
def test_problems_in_folders_of_one_name_have_their_own_corpora(pairs, corpus):
    for contest in ("abc1", "abc2"):
        pairs.write(f"{contest}/A/problem.toml", TOML.replace("ref.py", "../../ref.py"))
    finding = pairs(f"fuzz abc1/A bad.py --corpus {corpus} --json").finding
    assert pairs(finding["replay"]).status == 1
    assert pairs(f"replay abc2/A bad.py --corpus {corpus} --json").json["cases"] == 0


def test_a_rerun_replaces_a_sweeps_record_only_when_it_finishes(pairs):
    record = pairs.folder / pairs("sweep good.py --json").json["record"]
    before = record.read_bytes()
    assert pairs("sweep good.py --cases 10").status == 0
    assert record.read_bytes() == before
    document = pairs("sweep good.py --json").json
    assert (document["resumed_after"], pairs.folder / document["record"]) == (10, record)
    assert list(record.parent.iterdir()) == [record]


@pytest.mark.parametrize(
    "words", ["abc1/A bad.py", "bad.py --ref ref.py --input a,b:0..9 --float-tol 0"]
)
def test_a_released_corpus_opens_under_its_former_name(released, words):
    run = released(f"replay {words} --json")
    assert (run.finding["input"][0], "skipped" in run.err) == ("7", False)


def test_a_released_case_from_another_problem_is_skipped(released):
    released.write("gen.py", "print(1)")
    for name in ("ref.py", "bad.py"):
        released.write(name, "print(int(input()))")
    run = released("replay bad.py --ref ref.py --gen gen.py")
    assert (run.status, "skipped" in run.err) == (0, True)


def test_a_released_sweep_goes_on_from_its_former_folder(released):
    document = released("sweep abc1/A good.py --json").json
    assert (document["resumed_after"], document["cases"]) == (30, 100)
