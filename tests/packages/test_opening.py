"""A package as a problem."""

import shutil
from pathlib import Path

import pytest

import stress
from stress.problem.packages import load_package
from stress.target.package import archives
from tests.interactive.programs import KATTIS as GUESS_VALIDATOR
from tests.interactive.programs import SOLVERS
from tests.packages.examples import (
    FROM_ZERO,
    KATTIS,
    KATTIS_LEGACY,
    POLYGON,
    READ,
    RIGHT,
    SHORT,
    TESTCASE_AC,
)

QUICK = "--cases 600 --seed 1 -j 1 --json"


def loaded(shell):
    return load_package(shell.folder / "p")


@pytest.mark.parametrize("files", [KATTIS, POLYGON, TESTCASE_AC], ids=["kattis", "polygon", "ac"])
def test_each_declared_fault_is_caught_and_the_package_is_unchanged(make, files):
    shell = make(files)
    before = shell.files()
    run = shell(f"fuzz p {QUICK}")
    assert (run.status, run.json["missed"]) == (0, [])
    (zero,) = (finding for finding in run.json["findings"] if "zero" in finding["solver"])
    assert (zero["input"], zero["as_declared"]) == ("1\n-1\n", True)
    assert run.json["format"] == "n:1..500; a[n]:-90..90"
    assert {name: text for name, text in shell.files().items() if name.startswith("p/")} == before


def test_cases_grow_past_what_the_generator_prints_and_the_finding_replays(make):
    shell = make(TESTCASE_AC)
    shell.write("mine.py", SHORT)
    finding = shell("fuzz p mine.py --cases 5000 --seed 1 --json").finding
    assert finding["input"].split()[0] == "301"
    assert shell(finding["replay"]).status == 1


def test_the_corpus_stays_out_of_the_package(make):
    shell = make()
    shell.folder /= "p"
    before = shell.files()
    assert shell(f"fuzz {QUICK}").json["findings"]
    assert shell.files() == before


def test_the_statement_gives_the_format(make):
    statement = r"""
        \section*{Input}
        The first line contains an integer \(m\) (\(1 \le m \le 500\)).
        The second line contains $m$ integers $h_1, \ldots, h_m$ ($-90 \le h_i \le 90$).
        \section*{Output}
        Print the greatest.
    """
    shell = make(**{"statement/problem.en.tex": statement})
    assert shell("gen p --json").json["format"] == "m:1..500; h[m]:-90..90"


def test_lines_up_to_the_end_are_drafted_and_a_grammar_validates_them(make):
    line = "INT(0, 750) SPACE INT(0, 750) NEWLINE SET(k = k + 1)"
    files = {
        "problem.yaml": KATTIS["problem.yaml"],
        "input_validators/pairs.ctd": f"SET(k = 0) WHILE(!ISEOF) {line} END ASSERT(k <= 25)",
        "data/secret/1.in": "1 2\n30 4\n5 5\n",
        "data/secret/2.in": "9 8\n6 20\n",
    }
    drafted = make(files)("gen p --json").json["format"]
    assert drafted == "repeat 0..25 until eof: x,y:0..750"


def test_a_range_that_no_validator_bounds_stays_as_the_tests_show_it(make):
    shell = make(**{"input_validators/check.py": "assert 1 <= int(input()) <= 500\nexit(42)"})
    assert shell("gen p --json").json["format"] == "n:1..500; a[n]:-3..9"


def test_a_legacy_time_limit_follows_the_accepted_submissions(make):
    slow = "import time\nwhile time.process_time() < 0.25: pass\n" + RIGHT
    shell = make(KATTIS_LEGACY, **{"submissions/accepted/slow.py": slow})
    assert shell("tests p --json").json["time_limit"] == 2


def test_programs_may_be_folders_and_a_missing_language_is_named(make):
    main = 'int best(int, int);\nint main() { int n, x, m = -99; scanf("%d", &n);'
    main += 'while (n--) scanf("%d", &x), m = best(m, x); printf("%d", m); }'
    java = "var in = new java.util.Scanner(System.in); int m = -99; in.nextInt();"
    java += "while (in.hasNextInt()) m = Best.of(m, in.nextInt()); System.out.println(m);"
    accepted = {
        "c/main.c": "#include <stdio.h>\n" + main,
        "c/best.c": "int best(int a, int b) { return a > b ? a : b; }",
        "py/__main__.py": "from helper import best\n" + READ + "print(best(a))",
        "py/helper.py": "best = max",
        "java/Go.java": f"class Go {{ public static void main(String[] s) {{ {java} }} }}",
        "java/Best.java": "class Best { static int of(int a, int b) { return Math.max(a, b); } }",
        "old.cob": "STOP RUN.",
    }
    scripts = {
        "output_validator/build": "#!/bin/sh\ncp same.txt same.sh",
        "output_validator/same.txt": '[ "$(cat)" = "$(cat "$2")" ] && exit 42 || exit 43',
        "output_validator/run": '#!/bin/sh\nexec sh "$(dirname "$0")/same.sh" "$@"',
    }
    files = {f"submissions/accepted/{name}": text for name, text in accepted.items()} | scripts
    run = make(**files)("tests p --json")
    verdicts = {row["name"]: row["verdict"] for row in run.json["submissions"]}
    assert [verdicts[f"accepted/{name}"] for name in ("c", "py", "java")] == ["OK"] * 3
    assert verdicts["wrong_answer/first.py"] == "WA"
    assert run.json["warnings"] == [
        "accepted/old.cob was skipped: there is no way to run .cob files here"
    ]


def test_an_interactive_package(make):
    files = {
        "problem.yaml": "validation: custom interactive\nlimits: {time_limit: 9}",
        "output_validators/game/game.py": GUESS_VALIDATOR,
        "input_validators/v.py": "n, x = map(int, input().split())\nexit(43 - (1 <= x <= n <= 99))",
        "submissions/accepted/a.py": SOLVERS["py"].replace("LOW", "0"),
        "submissions/wrong_answer/b.py": SOLVERS["py"].replace("LOW", "1"),
        "data/secret/1.in": "9 4\n",
        "data/secret/2.in": "20 17\n",
    }
    run = make(files)("tests p --out new --time 2 --json")
    assert (run.status, run.json["missed"]) == (1, ["wrong_answer/b.py"])
    assert "wrong_answer/b.py gets WA" in run.json["written"]["new/data/secret/stress_01.in"]


def test_a_group_passes_its_arguments_to_the_validators(make):
    limited = "import sys\nassert int(input()) <= int(sys.argv[1])\nexit(42)"
    files = {
        "input_validators/limited.py": limited,
        "data/test_group.yaml": "input_validator_args: {limited: ['500']}",
        "data/sample/test_group.yaml": "input_validator_args: {limited: ['2']}",
    }
    assert list(make(**files)("tests p --json").json["invalid"]) == ["sample/1"]


ENTITY = '<!DOCTYPE p [<!ENTITY e "e">]><problem>&e;</problem>'
REFUSED = {
    "multi-pass": (KATTIS, "problem.yaml", "type: multi-pass"),
    "not valid YAML": (KATTIS, "problem.yaml", "name: !!python/name:os.getcwd"),
    "must hold keys": (KATTIS, "problem.yaml", "- a list"),
    "`time_limit` must be a number": (KATTIS, "problem.yaml", "limits: {time_limit: soon}"),
    "pass arguments": (KATTIS, "data/secret/1.yaml", "args: [x]"),
    "no argument `odd`": (KATTIS, "data/test_group.yaml", "output_validator_args: [odd]"),
    "lacks its output validator": (KATTIS, "problem.yaml", "validation: custom"),
    "may hold only AC": (KATTIS, "submissions/submissions.yaml", "accepted: {permitted: [OK]}"),
    "`count` must be": (KATTIS, "generators/generators.yaml", "data: {a: {in: x, count: many}}"),
    "holds itself": (KATTIS, "generators/generators.yaml", "data: &all {secret: {data: *all}}"),
    "declares entities": (POLYGON, "problem.xml", ENTITY),
    "no testset": (POLYGON, "problem.xml", "<problem/>"),
    "leads outside": (
        POLYGON,
        "problem.xml",
        POLYGON["problem.xml"].replace("files/val", "../val"),
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_package_is_refused_with_the_cause(make, cause):
    files, name, text = REFUSED[cause]
    with pytest.raises(stress.StressError, match=cause):
        loaded(make(files, **{name: text}))


def test_a_link_may_not_lead_outside(make):
    shell = make()
    (shell.folder / "p/data/secret/3.in").symlink_to("1.in")
    assert len(loaded(shell).package.tests) == 4
    (shell.folder / "p/data/secret/4.in").symlink_to(shell.write("elsewhere.in", "1\n1\n"))
    with pytest.raises(stress.StressError, match="leads outside"):
        loaded(shell)


def test_a_link_may_lead_to_a_file_of_its_repository_that_is_not_hidden(make):
    shell = make()
    shell.write(".git/config", "")
    (shell.folder / "p/input_validators/shared.py").symlink_to(shell.write("lib/shared.py", ""))
    assert len(loaded(shell).package.validators) == 2
    (shell.folder / "p/data/secret/4.in").symlink_to(shell.folder / ".git/config")
    with pytest.raises(stress.StressError, match="leads outside"):
        loaded(shell)


def test_a_zip_is_opened_and_one_that_is_damaged_or_too_large_is_not(make, monkeypatch):
    shell = make()
    archive = Path(shutil.make_archive(shell.folder / "tallest", "zip", shell.folder, "p"))
    assert shell("tests tallest.zip --json").json["missed"] == ["wrong_answer/zero.py"]
    with pytest.raises(stress.StressError, match=r"cannot be unpacked.*\nUnpack it"):
        archives.unpacked(shell.write("broken.kpp", "PK"))
    monkeypatch.setattr(archives, "_MOST_MB", 0)
    with pytest.raises(stress.StressError, match="holds over 0 MB"):
        archives.unpacked(shutil.copy(archive, shell.folder / "large.zip"))


def test_a_zip_keeps_its_findings_when_it_changes(make):
    shell = make()
    shell.write("mine.py", FROM_ZERO)
    for command in (f"fuzz tallest.zip mine.py {QUICK}", "replay tallest.zip mine.py --json"):
        shell.write("p/notes.txt", command)
        shutil.make_archive(shell.folder / "tallest", "zip", shell.folder, "p")
        assert shell(command).finding["file"].startswith("corpora/tallest/")


def test_of_two_accepted_solutions_either_may_be_wrong(make):
    shell = make(TESTCASE_AC, **{"correct_zero.py": FROM_ZERO})
    shell.write("mine.py", FROM_ZERO)
    doubt = "the package lists both as accepted, so the reference correct_plain.py may be the wrong"
    assert doubt in shell(f"fuzz p p/correct_zero.py {QUICK}").finding["notes"][0]
    assert not shell(f"fuzz p mine.py {QUICK}").finding["notes"]
