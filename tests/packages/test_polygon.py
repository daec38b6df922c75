"""The points of Polygon's problem.xml, and of testcase.ac's metadata."""

import pytest

from stress.problem import Dialect
from stress.problem.packages import load_package
from tests.packages.examples import POLYGON, READ, TESTCASE_AC

XML = POLYGON["problem.xml"]
FLAGS = "--input 'n:1..500; a[n]:-90..90' --json"


def changed(*pairs):
    text = XML
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return {"problem.xml": text}


def verdicts(run):
    return {row["name"]: row["verdicts"] for row in run.json["submissions"]}


@pytest.mark.parametrize(
    ("kind", "dialect"),
    [
        ("python.2", Dialect("python2")),
        ("python.pypy3-64", Dialect("pypy")),
        ("cpp.g++14", Dialect("cpp", ("gnu++14",), is_32_bit=True)),
        ("cpp.gcc14-64-msys2-g++23", Dialect("cpp", ("gnu++2b",))),
    ],
)
def test_the_type_of_a_source_names_its_language(make, kind, dialect):
    home = make(POLYGON, **changed('right.py"', f'right.py" type="{kind}"')).folder / "p"
    assert dict(load_package(home).build.dialects)[home / "solutions/right.py"] == dialect


def test_full_points_are_right_and_one_file_may_stand_for_a_stream(make):
    scoring = "import sys\nprint('points', max(0, int(open(sys.argv[2]).read())))\nexit(7)"
    files = changed('input-file=""', 'input-file="in.txt"') | {"files/check.py": scoring}
    for name in ("right", "first", "zero"):
        files[f"solutions/{name}.py"] = "input = open('in.txt').readline\n"
        files[f"solutions/{name}.py"] += POLYGON[f"solutions/{name}.py"]
    got = verdicts(make(POLYGON, **files)(f"tests p {FLAGS}"))
    assert (got["right.py"], got["first.py"][:3]) == (["OK"] * 4, ["WA", "OK", "WA"])


def test_one_generator_writes_several_tests_and_a_group_has_a_tag_of_its_own(make):
    tests = "".join(f'<test cmd="gen" from-file="{n}" group="g"/>' for n in (4, 5))
    extra = '<extra-tags><extra-tag group="g" tag="accepted"/></extra-tags>'
    files = changed(
        '<test method="generated" cmd="gen 7"/>', tests, 'zero.py"/>', f'zero.py"/>{extra}'
    )
    files["files/gen.py"] = "for n in (4, 5): print(1, -n, sep='\\n', file=open(str(n), 'w'))"
    run = make(POLYGON, **files)(f"tests p {FLAGS}")
    assert verdicts(run)["zero.py"] == ["OK", "OK", "OK", "WA", "WA"]
    assert list(run.json["unexpected"]) == ["zero.py"]


def test_a_generator_that_counts_its_arguments_keeps_them(make):
    files = {"files/gen.py": "import sys\n_, n = sys.argv\n" + "print(1)\nprint(-int(n))"}
    run = make(POLYGON, **files)("fuzz p --cases 30 --seed 1 --json")
    assert (run.status, run.json["missed"]) == (0, [])


def test_a_grader_is_built_with_each_solution_of_its_language(make):
    grader = '<file for-types="cpp.*" path="g.cpp"><assets><asset name="solution"/></assets></file>'
    main = 'int best(int, int);\nint main() { int n, x, m = -99; scanf("%d", &n);'
    main += 'while (n--) scanf("%d", &x), m = best(m, x); printf("%d", m); }'
    files = changed(
        *("<files>", f"<files><resources>{grader}</resources>"),
        *('solutions/right.py"', 'a.cpp" type="cpp.g++17"'),
    )
    files |= {"g.cpp": "#include <cstdio>\n" + main}
    shell = make(POLYGON, **files, **{"a.cpp": "int best(int a, int b) { return a > b ? a : b; }"})
    assert verdicts(shell(f"tests p {FLAGS}"))["a.cpp"] == ["OK"] * 4
    shell.write("mine.cpp", "int best(int a, int b) { return b; }")
    assert shell(f"replay p mine.cpp {FLAGS}").finding["verdict"] == "WA"


def test_testcase_ac_pins_languages_and_compares_lines(make):
    old = "#include <iostream>\nusing namespace std;\nint size;\nint main() { cin >> size; }"
    files = {
        "metadata.yaml": "codes: {correct_plain.py: pypy3, rejected_old.cpp: cpp14}",
        "correct_plain.py": "import __pypy__\n" + TESTCASE_AC["correct_plain.py"],
        "rejected_old.cpp": old,
        "rejected_zero.py": READ + "print('', max(a))",
        "validator.cpp": None,
    }
    run = make(TESTCASE_AC, **files)(f"tests p {FLAGS}")
    assert (run.status, run.json["warnings"], len(verdicts(run))) == (0, [], 4)
