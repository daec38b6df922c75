"""Who is blamed for each way in which a dialogue can end. No process may be left behind."""

import pytest

from tests.interactive.programs import ADAPTIVE, KATTIS, REPORTING, SOLVERS
from tests.shell import BURN, every_third
from tests.survival.watch import watched

QUICK = "--cases 12 --seed 1 -j 1 --json"
RIGHT = SOLVERS["py"].replace("LOW", "0")
AFTER = "\n        "


def run(shell, line):
    with watched(shell, line) as command:
        return command.finish()


def turns(finding):
    return [(turn["speaker"], turn["text"]) for turn in finding["transcript"]]


@pytest.mark.parametrize(
    "suffix", [pytest.param(s, marks=[pytest.mark.matrix] * (s in ("c", "js"))) for s in SOLVERS]
)
def test_a_solver_in_each_language_is_accepted_or_caught(game, suffix):
    game.write(f"good.{suffix}", SOLVERS[suffix].replace("LOW", "0"))
    game.write(f"bad.{suffix}", SOLVERS[suffix].replace("LOW", "1"))
    result = run(game, f"fuzz . good.{suffix} bad.{suffix} {QUICK}")
    finding = result.finding
    assert (finding["solver"], finding["verdict"]) == (f"bad.{suffix}", "WA")
    assert (finding["input"], finding["proven_smallest"]) == ("2 1\n", True)
    assert turns(finding) == [("interactor", "2\n"), ("solver", "! 2\n")]
    assert result.json["cases"] >= 12
    hosted = {"py": "in-process", "java": "fresh", "js": "fresh"}.get(suffix, "fork")
    assert result.json["rungs"][f"good.{suffix}"] == hosted


NO_FLUSH = "import sys" + RIGHT.replace(", flush=True", "").replace("input()", "next(sys.stdin)")
MISDEEDS = {
    "forgets to flush": (" " * 8 + NO_FLUSH, "TLE", "a flush is probably missing"),
    "asks too often and dies on the closed pipe": (
        "input()\nwhile True:\n    print('? 1', flush=True)\n    input()",
        "WA",
        "more than 10 questions",
    ),
    "answers wrongly and never ends": (
        "print('! 0', flush=True)\nwhile True: pass",
        "WA",
        "the number was 1",
    ),
    "exits early": ("input()", "WA", "neither a question nor an answer"),
    "crashes early": ("input()\n1 / 0", "RE", ""),
    "spins early": ("while True: pass", "TLE", ""),
    "sleeps": ("import time\ntime.sleep(99)", "TLE", ""),
    "floods with lines": ("while True: print('x' * 999)", "WA", "neither a question"),
    "floods after the end": (RIGHT + AFTER + "while True: print('x' * 10**6)", "OLE", "accepted"),
    "asks on after the end": (
        RIGHT + AFTER + "print('? 1', flush=True); input()",
        "RE",
        "accepted",
    ),
    "spins after the end": (RIGHT + AFTER + "while True: pass", "TLE", "accepted"),
    "leaves a child": (
        "import subprocess\nsubprocess.Popen(['sleep', '99'])\nprint('! 0')",
        "WA",
        "the number was 1",
    ),
}


@pytest.mark.parametrize(("source", "verdict", "note"), MISDEEDS.values(), ids=MISDEEDS)
def test_each_misdeed_gets_its_verdict(game, source, verdict, note):
    game.write("mine.py", source)
    limit = 30 if verdict != "TLE" or "flush" in note else 0.2
    finding = run(
        game, f"fuzz . mine.py --time-limit {limit} --where n=2 --shrink-time 0 {QUICK}"
    ).finding
    assert finding["verdict"] == verdict
    assert note in " ".join(finding["notes"])
    assert finding["failed_runs"] == finding["total_runs"]


def test_a_solver_that_waits_for_the_end_of_its_input_in_node_is_a_deadlock(game):
    game.write("mine.js", "process.stdin.on('data', () => {}).on('end', () => console.log('! 1'))")
    result = run(game, "replay . mine.js --case smallest.in --time-limit 60")
    assert "time limit exceeded (both wait)" in result.out


def test_a_crash_after_the_interactor_has_rejected_is_a_wrong_answer(game):
    game.write("slow.py", "import time\nprint(-1, flush=True)\ntime.sleep(0.3)\nexit(1)")
    game.write("mine.py", "assert input() != '-1'")
    line = "replay . mine.py --interactor slow.py --case smallest.in --checker-style testlib --json"
    assert run(game, line).finding["verdict"] == "WA"


@pytest.mark.parametrize(
    "pause",
    [pytest.param("import time; time.sleep(0.9)", marks=pytest.mark.matrix), BURN + "burn(0.9)"],
    ids=range(2),
)
@pytest.mark.matrix
def test_the_solver_is_not_charged_for_the_interactors_time(game, pause):
    game.write("slow.py", f"{pause}\n" + (game.folder / "interactor.py").read_text())
    flags = "--case smallest.in --time-limit 0.3 --checker-style testlib"
    assert run(game, f"replay . right.py --interactor slow.py {flags}").status == 0


def test_a_solver_may_pause_and_may_read_to_the_end(game):
    game.write("mine.py", f"{AFTER}import sys, time; time.sleep(0.6){RIGHT}{AFTER}sys.stdin.read()")
    assert run(game, "replay . mine.py --case smallest.in").status == 0


def test_more_than_a_pipe_holds_passes_both_ways(game):
    game.write("long.py", "print('x' * 10**6, flush=True)\nassert input() == 'x' * 10**6")
    game.write("mine.py", "print(input())")
    game.write("short.py", "print(input()[1:])")
    finding = run(game, f"fuzz . mine.py short.py --interactor long.py {QUICK}").finding
    assert finding["solver"] == "short.py"
    assert "omitted" in dict(turns(finding))


def test_a_solver_that_never_reads_jams_the_pipes_and_is_to_blame(game):
    game.write("echo.py", "import sys\nfor line in sys.stdin: print(line, flush=True)")
    game.write("mine.py", "while True: print('x' * 999, flush=True)")
    line = "replay . mine.py --interactor echo.py --case smallest.in --time-limit 60"
    assert "time limit exceeded (both wait)" in run(game, line).out


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("print(2, flush=True)\ninput()\n1 / 0", "failed (ZeroDivisionError)"),
        ("exit(3)", "failed (exit 3)"),
        ("import sys\nprint(2)\nsys.stdin.readline()", "did not flush"),
    ],
)
def test_a_broken_interactor_accuses_nobody(game, source, cause):
    game.write("broken.py", source)
    with watched(game, f"fuzz . right.py --interactor broken.py {QUICK}") as command:
        out, err = command.process.communicate()
    assert (command.process.returncode, out) == (2, "")
    assert f"the interactor broken.py {cause}" in err
    assert "dialogue:" in err


@pytest.mark.parametrize("style", every_third(["", "--checker-style kattis"]))
def test_a_kattis_validator_works_unchanged(game, style):
    game.write("kattis.py", KATTIS)
    game.write("silent.py", " " * 8 + NO_FLUSH)
    line = f"fuzz . silent.py right.py slip.py --interactor kattis.py {style} {QUICK}"
    findings = {found["solver"]: found for found in run(game, line).json["findings"]}
    assert {name: f["verdict"] for name, f in findings.items()} == {
        "slip.py": "WA",
        "silent.py": "TLE",
    }
    assert findings["slip.py"]["notes"] == ["the interactor says: a wrong number"]


def test_an_adaptive_interactor_beats_uneven_halves(game):
    game.write("adaptive.py", ADAPTIVE)
    game.write("uneven.py", RIGHT.replace("(low + high) // 2", "low + (high - low + 2) // 3"))
    line = f"fuzz right.py uneven.py --interactor adaptive.py --input n:1..999 {QUICK}"
    finding = run(game, line).finding
    assert (finding["solver"], finding["input"]) == ("uneven.py", "8\n")
    assert run(game, finding["replay"]).status == 1


def test_a_checker_reads_what_the_interactor_wrote(game):
    game.write("reporting.c", REPORTING)
    game.write("same.py", "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()")
    line = f"fuzz . slip.py --interactor reporting.c {QUICK}"
    assert "leaves the verdict to a checker" in run(game, line).json["warnings"][-1]
    assert run(game, f"{line} --checker same.py --ref right.py").finding["input"] == "2 1\n"


def test_an_interrupt_in_a_dialogue_leaves_nothing(game):
    game.write("mine.py", f"open({str(game.folder / 'began')!r}, 'w')\nwhile True: pass")
    with watched(game, "fuzz . mine.py --time-limit 99") as command:
        command.until((game.folder / "began").exists)
        command.press_ctrl_c()
        assert command.finish().status == 130


@pytest.mark.parametrize(
    ("misdeed", "verdict"), [("high += 1", "WA"), ("input()", "TLE"), ("1 / 0", "RE")]
)
def test_a_failure_after_many_good_dialogues_has_its_transcript(game, misdeed, verdict):
    ending = 'print("!", high'
    game.write("late.py", RIGHT.replace(ending, f"if high == 13: {misdeed}{AFTER}{ending}"))
    finding = run(game, "fuzz . late.py --cases 3000 --seed 1 -j 1 --shrink-time 0 --json").finding
    assert (finding["verdict"], finding["input"].split()[1]) == (verdict, "13")
    assert finding["found_after"] > 20
    assert turns(finding)[1][1].startswith("? ")
