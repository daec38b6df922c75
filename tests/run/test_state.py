"""What one case leaves behind neither hides a fault in the next nor invents one."""

import pytest

from stress.run import RunMode, describe_crash, open_runner
from tests.run.programs import ROOMY, build, every_mode, results, run, warm_modes

# The imports, what a first case does, and what a second prints.
RESTORED = {
    "global": ("", "x = 1", "'x' in globals()"),
    "recursion limit": ("import sys", "sys.setrecursionlimit(5000)", "sys.getrecursionlimit()"),
    "digits": ("import sys", "sys.set_int_max_str_digits(0)", "10**5000"),
    "gc": ("import gc", "gc.disable(); gc.set_threshold(1)", "gc.isenabled(), gc.get_threshold()"),
    "sys attribute": ("import sys", "sys.maxsize = sys.mark = 1", "sys.maxsize, sys.mark"),
    "argv": ("import sys", "sys.argv.append('x')", "sys.argv[1:]"),
    "builtin": ("import builtins", "builtins.abs = str", "abs(-1)"),
    "module attribute": ("import math as m", "m.pi = 3; del m.e", "m.pi, m.e"),
    "setattr": ("import math", "setattr(math, 'p' + 'i', 3)", "math.pi"),
    "function attribute": ("from functools import wraps", "wraps.x = 1", "wraps.x"),
    "stream method": ("import sys", "sys.stdout.write = len", "1"),
    "decimal": ("from decimal import *", "getcontext().prec = 3", "Decimal(1) / 3"),
    "random": ("import random", "random.seed(1)", "random.random() == random.Random(1).random()"),
    "atexit": ("import atexit", "atexit.register(print, 'bye')", "1"),
    "buffered input": ("import sys", "pass", "sys.stdin.read()"),
    "file": ("", "open('note', 'w').write('x')", "open('note').read()"),
}
FORKED = {
    "class attribute": (
        "from collections import Counter",
        "Counter.total = 1",
        "Counter().total()",
    ),
    "cwd": ("import os", "os.chdir('/')", "os.listdir()"),
    "environ": ("import os", "os.environ['MARK'] = '1'", "os.getenv('MARK')"),
    "path": ("import sys", "sys.path.append('x')", "'x' in sys.path"),
    "sibling": ("import mine", "mine.seen.append(1)", "mine.seen"),
    "submodule": ("import collections", "import collections.abc", "collections.abc.Sized"),
    "third submodule": ("import xml", "import xml.dom", "xml.dom.Node"),
    "library's submodule": ("import collections", "import typing", "collections.abc.Sized"),
}
LEFTOVERS = RESTORED | FORKED


@pytest.mark.parametrize(
    "mode", [RunMode.IN_PROCESS, pytest.param(RunMode.FORK, marks=pytest.mark.matrix)]
)
@pytest.mark.parametrize("leftover", LEFTOVERS)
def test_a_case_sees_nothing_of_the_one_before(tmp_path, leftover, mode):
    imports, change, look = LEFTOVERS[leftover]
    (tmp_path / "mine.py").write_text("seen = []")
    text = f"{imports}\nif input() == 'change':\n    {change}\nelse:\n    print({look})"
    program = build(tmp_path, text)
    with open_runner(program, mode) as runner:
        outcomes = list(runner.run([b"change\nunread\n", b"look\n"] * 2, ROOMY))
        assert runner.mode is (RunMode.FORK if leftover in FORKED else mode)
    assert results(outcomes[1::2]) == results(run(program, RunMode.FRESH, [b"look\n"])) * 2


@warm_modes
@pytest.mark.parametrize("setting", ["", "sys.setrecursionlimit(3000)"])
def test_recursion_goes_exactly_as_deep_as_in_a_fresh_process(tmp_path, mode, setting):
    text = f"""
        import sys
        {setting}
        def depth(n):
            try:
                return depth(n + 1)
            except RecursionError:
                return n
        print(depth(0))
    """
    program = build(tmp_path, text)
    assert (
        results(run(program, mode, [b""] * 30)) == results(run(program, RunMode.FRESH, [b""])) * 30
    )


@every_mode
def test_a_submodule_that_was_never_imported_is_missing(tmp_path, mode):
    program = build(tmp_path, "import importlib\nimportlib.metadata")
    assert describe_crash(program, run(program, mode, [b""])[0]).kind == "AttributeError"


@every_mode
def test_a_sibling_shadows_a_module_that_the_host_uses(tmp_path, mode):
    (tmp_path / "hosts.py").write_text("print('mine')")
    outcomes = run(build(tmp_path, "import hosts"), mode, [b""] * 2)
    assert results(outcomes) == [(b"mine\n", 0, None)] * 2


def test_a_module_that_prints_on_import_is_not_preloaded(tmp_path):
    outcomes = run(build(tmp_path, "import this"), RunMode.FORK, [b""] * 2)
    assert all(outcome.stdout.startswith(b"The Zen") for outcome in outcomes)
