"""A clean run shows a tick only for what it covered. Otherwise it warns."""

import json

import pytest

from tests.campaign.conftest import READ

PAIR = "--input a,b:1..100 --seed 1"


def warning(shell, line):
    run = shell(f"{line} --out result.json")
    assert (run.status, "✓" in run.out) == (0, False), run.out + run.err
    (text,) = json.loads((shell.folder / "result.json").read_text())["warnings"]
    assert f"warning: {text}" in run.out
    return text


def test_a_run_that_covers_much_has_a_tick_and_no_warning(adding):
    line = f"fuzz good.py --ref ref.py {PAIR} --cases 200"
    assert adding(line).out.startswith("✓")
    assert adding(f"{line} --json").json["warnings"] == []


def test_a_few_cases_are_called_few_unless_there_are_no_more(adding):
    assert "only 9 cases ran" in warning(adding, f"fuzz good.py --ref ref.py {PAIR} --cases 9")
    assert adding("fuzz good.py --ref ref.py --input a,b:1..3").out.startswith("✓")


def test_a_solver_alone_is_not_ticked(adding):
    assert "add --ref" in warning(adding, f"fuzz bad.py {PAIR} --cases 50")


def test_a_reference_that_answered_nothing_is_named(adding):
    line = f"fuzz bad.py --ref ref.py --ref-only 'a > 500' {PAIR} --cases 50"
    assert "no answer was compared" in warning(adding, line)
    assert "values of 0" not in adding(line).out


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        ("import sys\nprint(8 + int(sys.argv[1]) % 3, 1)", "Seed it"),
        ("import random\nprint(random.randint(8, 10), 1)", "runs. Widen its ranges"),
    ],
)
def test_a_generator_that_repeats_itself_is_named(adding, source, remedy):
    adding.write("gen.py", source)
    text = warning(adding, "fuzz bad.py --ref ref.py --gen gen.py --cases 100")
    assert ("gen.py made only 3 different inputs" in text, remedy in text) == (True, True)


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("print('OK' if got == wanted else 'WA')", "--ref ref.py"),
        ("sys.exit(got != wanted)", ""),
    ],
    ids=["exits with 0", "needs a reference"],
)
def test_a_checker_that_accepts_anything_is_named(adding, source, flags):
    reading = "import sys\ngot, wanted = (int(open(path).read()) for path in sys.argv[2:])\n"
    adding.write("check.py", reading + source)
    line = f"fuzz bad.py {flags} --checker check.py --checker-style testlib {PAIR} --cases 50"
    assert "check.py rejected none of the wrong answers" in warning(adding, line)


def test_a_checker_that_knows_the_rule_needs_no_reference(adding):
    source = "import sys\na, b, c = map(int, (open(sys.argv[1]).read() + open(sys.argv[2]).read())"
    adding.write("check.py", source + ".split())\nassert a + b == c")
    run = adding(f"fuzz good.py --checker check.py {PAIR} --cases 50")
    assert run.out.startswith("✓ good.py is accepted by check.py on 50 cases")


@pytest.mark.parametrize(
    ("rule", "phrase"),
    [("sum(a) % 37 == 5", "may be much alike"), ("n < 100", "most of the large cases")],
)
def test_a_validator_that_starves_the_search_is_named(sums, rule, phrase):
    sums.array_solver("valid.py", f"assert {rule}")
    flags = "--input 'n:1..3000; a[n]:1..1e9' --ref ref.py --validator valid.py --seed 1"
    sums.array_solver("mine.py", "print(sum(a[::-1]))")
    assert phrase in warning(sums, f"fuzz mine.py {flags} --cases {30 if '%' in rule else 300}")


def test_every_saved_case_runs_whatever_cases_says(adding):
    adding.write("problem.toml", 'input = "a,b:1..100"\nreference = "ref.py"')
    for b in range(1, 6):
        adding.write(f"corpora/home/{b}.in", f"1 {b}")
    adding.write("corpora/home/last.in", "7 99")
    assert adding("fuzz bad.py --cases 5 --json").finding["source"] == "saved"


def test_solvers_with_no_reference_are_compared_and_neither_is_trusted(adding):
    run = adding(f"fuzz bad.py good.py {PAIR}")
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    assert (run.status, "✓" in run.out) == (1, False)
    assert lines[0].startswith("✗ bad.py and good.py disagree")
    assert lines[2:5] == [
        "input 7 1 smallest possible",
        "answer 9 from bad.py",
        "answer 8 from good.py",
    ]
    assert "neither answer is trusted" in run.out
    assert not list(adding.folder.glob("corpora/*/*.out"))

    finding = adding(f"fuzz bad.py good.py {PAIR} --json").finding
    assert (finding["disputed"], finding["expected"]) == (True, None)
    assert adding(finding["replay"]).status == 1
    adding.write("bad.py", READ + "print(a + b)")
    assert adding(finding["replay"]).status == 0


def test_the_minority_is_blamed(adding):
    run = adding(f"fuzz bad.py good.py ref.py {PAIR} --cases 300 --json")
    assert (run.finding["solver"], run.finding["disputed"]) == ("bad.py", False)
    assert run.finding["answers"] == {"bad.py": "9\n", "good.py": "8\n", "ref.py": "8\n"}
    assert "bad.py is in the minority" in run.finding["notes"][0]


def test_solvers_that_agree_are_said_to_agree(adding):
    run = adding(f"fuzz good.py ref.py {PAIR} --cases 100")
    assert run.out.startswith("✓ good.py agrees with ref.py on 100 cases")
    assert "a fault that the solvers share cannot be found" in run.out


def test_repeats_of_a_sample_are_no_reference(shell):
    shell.write("mine.py", "print(1)")
    shell.write("tests/1.in", "1\n1")
    shell.write("tests/1.out", "1")
    shell.write("gen.py", "import sys\nprint(1)\nprint(1 + int(sys.argv[1]) % 2)")
    result = shell("fuzz mine.py --gen gen.py --samples tests --cases 200 --json").json
    assert result["compared"] > 20
    assert "there is no reference" in "".join(result["warnings"])
