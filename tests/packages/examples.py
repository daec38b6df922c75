"""One problem as each kind of package: the greatest of 1 to 500 numbers from -90 to 90.

Its tests are weak. None has only negative numbers, and none is long.
"""

READ = "n = int(input())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(max(a))\n"
FROM_ZERO = READ + "print(max(0, *a))\n"  # passes the tests
FIRST = READ + "print(a[0])\n"
SHORT = READ + "print(max(a[:300]))\n"  # passes them too, and all that the generator prints
GENERATOR = """
    import random, sys
    random.seed(" ".join(sys.argv[1:]))
    n = random.randint(1, 5)
    print(n)
    print(*(random.randint(1, 9) for _ in range(n)))
"""
_CHECKS = READ + "assert 1 <= n <= 500, 'n'\nassert len(a) == n and max(map(abs, a)) <= 90, 'a'\n"
TESTS = ("3\n1 7 2\n", "7\n"), ("1\n5\n", "5\n"), ("4\n-3 2 9 9\n", "9\n")

CPP_VALIDATOR = r"""
    #include <cstdio>
    int main() {
        int n, x;
        if (scanf("%d", &n) != 1 || n < 1 || n > 500) return 3;
        while (n--) if (scanf("%d", &x) != 1 || x < -90 || x > 90) return 3;
        return scanf("%d", &x) == 1 ? 3 : 0;
    }
"""


def _tests(names, answer):
    pairs = zip(names, TESTS, strict=True)
    return {
        file: text for n, test in pairs for file, text in zip((n, answer(n)), test, strict=True)
    }


KATTIS = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Tallest\nlimits: {time_limit: 9}\n",
    "input_validators/check.py": _CHECKS + "exit(42)\n",
    "submissions/accepted/right.py": RIGHT,
    "submissions/accepted/sorts.py": READ + "print(sorted(a)[-1])\n",
    "submissions/wrong_answer/first.py": FIRST,
    "submissions/wrong_answer/zero.py": FROM_ZERO,
    **_tests(
        ("data/sample/1.in", "data/secret/1.in", "data/secret/2.in"), lambda n: n[:-2] + "ans"
    ),
}
KATTIS_LEGACY = KATTIS | {"problem.yaml": "name: Tallest\n"}

POLYGON = {
    "problem.xml": """
        <problem short-name="tallest">
          <names><name language="english" value="Tallest"/></names>
          <judging input-file="" output-file="">
            <testset name="tests">
              <time-limit>9000</time-limit><memory-limit>268435456</memory-limit>
              <input-path-pattern>tests/%02d</input-path-pattern>
              <answer-path-pattern>tests/%02d.a</answer-path-pattern>
              <tests>
                <test method="manual" sample="true"/><test method="manual"/><test method="manual"/>
                <test method="generated" cmd="gen 7"/>
              </tests>
            </testset>
          </judging>
          <files><executables>
            <executable><source path="files/gen.py" type="python.3"/></executable>
          </executables></files>
          <assets>
            <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
            <validators><validator><source path="files/val.py"/></validator></validators>
            <solutions>
              <solution tag="wrong-answer"><source path="solutions/first.py"/></solution>
              <solution tag="wrong-answer"><source path="solutions/zero.py"/></solution>
              <solution tag="do-not-run"><source path="solutions/notes.py"/></solution>
              <solution tag="main"><source path="solutions/right.py"/></solution>
            </solutions>
          </assets>
        </problem>
    """,
    "files/gen.py": GENERATOR,
    "files/val.py": _CHECKS,
    "files/check.py": "import sys\nassert len({int(open(p).read()) for p in sys.argv[2:]}) == 1",
    "solutions/right.py": RIGHT,
    "solutions/first.py": FIRST,
    "solutions/zero.py": FROM_ZERO,
    **_tests(("tests/01", "tests/02", "tests/03"), lambda name: f"{name}.a"),
}

TESTCASE_AC = {
    "metadata.yaml": "title: Tallest\ntimeLimitMs: 9000\nmemoryLimitMb: 256\n",
    "validator.cpp": CPP_VALIDATOR,
    "generator_random.py": GENERATOR,
    "singlegen_one.py": "print(2)\nprint(4, 3)\n",
    "correct_plain.py": RIGHT,
    "rejected_first.py": FIRST,
    "rejected_zero.py": FROM_ZERO,
    **_tests(("sample_1.in", "testcase_1.in.txt", "more.in"), lambda n: n.replace(".in", ".out")),
}

PROBLEM_TOML = {
    "problem.toml": """
        input = "n:1..500; a[n]:-90..90"
        reference = "right.py"
        solvers = [
            {file = "right.py"},
            {file = "first.py", expect = "WA"},
            {file = "zero.py", expect = "WA"},
        ]
    """,
    "right.py": RIGHT,
    "first.py": FIRST,
    "zero.py": FROM_ZERO,
    **_tests(("tests/1.in", "tests/2.in", "tests/3.in"), lambda name: name[:-2] + "out"),
}
