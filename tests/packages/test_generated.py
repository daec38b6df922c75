"""generators.yaml: its tests, and its commands in a search."""

import hashlib

from stress.problem.packages import load_package
from tests.packages.examples import KATTIS, READ, SHORT

LISTING = """
    solution: /submissions/accepted/sorts.py
    random_salt: pepper
    generators:
      long: [long.py, lib/items.py]
    data:
      sample:
        data:
          - '': {in: "1\\n5", ans: "5"}
      secret:
        include: [sample]
        data:
          - no: long 400 {seed}
          - many: {generate: 'long {count} {seed:2}', count: 9..=10}
          - copied: {copy: manual/one}
          - small:
              testdata.yaml: {output_validator_flags: case_sensitive}
              data:
                own: writes.py {name}
"""
FILES = {name: text for name, text in KATTIS.items() if not name.startswith("data/")} | {
    "generators/generators.yaml": LISTING,
    "generators/long.py": "import sys\nfrom items import show\nshow(*map(int, sys.argv[1:]))",
    "generators/lib/items.py": "def show(n, seed): print(n); print(*[0] * (n - 1), 1 + seed % 90)",
    "generators/writes.py": "import sys\nopen(sys.argv[1] + '.in', 'w').write('1\\n-3\\n')",
    "generators/manual/one.in": "2\n1 2\n",
    "submissions/wrong_answer/short.py": SHORT,
}


def seed_of(text):
    return int(hashlib.sha512(text.encode()).hexdigest(), 16) % 2**31


def test_names_and_seeds_are_those_of_bapctools(make):
    tests = {test.name: test for test in load_package(make(FILES).folder / "p").package.tests}
    assert list(tests) == [
        *("sample/1", "secret/1", "secret/1-small/own", "secret/2-no"),
        *("secret/3-many-09", "secret/4-many-10", "secret/5-copied"),
    ]
    assert tests["secret/2-no"].seeds[0] == seed_of("pepperlong 400 {seed}")
    assert tests["secret/4-many-10"].seeds[0] == seed_of("pepper:9long 10 {seed:2}")
    assert tests["secret/1-small/own"].judge_arguments == ("case_sensitive",)


def test_the_tests_are_made_outside_the_package(make):
    shell = make(FILES)
    before = shell.files()
    run = shell("tests p --json")
    assert (run.status, len(run.json["tests"]), run.json["warnings"]) == (0, 7, [])
    assert shell.files() == before


def test_a_generator_that_fails_takes_the_tick_away(make):
    result = make(FILES, **{"generators/writes.py": "1 / 0"})("tests p --json").json
    assert result["missed"] == ["wrong_answer/zero.py"]
    assert (
        "secret/1-small/own was not made: the generator writes.py failed" in result["warnings"][0]
    )


def test_a_search_gives_the_commands_new_seeds(make):
    own = 1 + seed_of("pepperlong 400 {seed}") % 90
    files = {
        "input_validators/check.py": None,  # so there is no draft, and no other source of cases
        "submissions/wrong_answer/short.py": READ + f"print({own} if n > 300 else max(a))",
    }
    run = make(FILES, **files)("fuzz p --cases 100 --seed 1 --json")
    found = {finding["solver"]: finding["source"] for finding in run.json["findings"]}
    assert found["wrong_answer/short.py"] == found["wrong_answer/zero.py"] == "command"


def test_a_slow_submission_is_caught_on_a_hard_case_and_a_derived_limit_accuses_nobody(make):
    slow = READ + "while n > 300: pass\nprint(max(a))"
    files = {
        "problem.yaml": "limits: {time_resolution: 0.3, time_multiplier: 1}",
        "submissions/time_limit_exceeded/slow.py": slow,
        "submissions/accepted/right.py": slow,
    }
    run = make(FILES, **files)("fuzz p --time 3 --seed 1 --json")
    slow_ones = [f["solver"] for f in run.json["findings"] if f["verdict"] == "TLE"]
    assert slow_ones == ["time_limit_exceeded/slow.py"]
    assert any("states no time limit" in warning for warning in run.json["warnings"])
