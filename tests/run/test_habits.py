"""The ways in which people read, write and exit all work, and work as in a fresh process."""

import shutil
import subprocess

import pytest

from stress.run import Call, RunMode, open_runner
from tests.run.programs import ROOMY, build, every_mode, results, run

CALLS = [b"100 2000\n", b"1 2\n", b"30 4"]
ANSWERS = [b"2100", b"3", b"34"]
SUM = "sum(map(int, input().split()))"

IN_PROCESS = {
    "input": f"print({SUM})",
    "readline": f"import sys\ninput = sys.stdin.readline\nprint({SUM})",
    "buffer": """import sys
sys.stdout.buffer.write(b'%d' % sum(map(int, sys.stdin.buffer.read().split())))""",
    "open 0": "print(sum(map(int, open(0).read().split())))",
    "dev stdin": "print(sum(map(int, open('/dev/stdin').read().split())))",
    "dev stdout": f"with open('/dev/stdout', 'w') as f: print({SUM}, file=f)",
    "descriptors": """import os
os.write(1, b'%d' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))""",
    "exit": f"print({SUM})\nexit()\nprint(0)",
    "sys.exit": f"import sys\nprint({SUM})\nsys.exit(0)",
    "main guard": f"if __name__ == '__main__':\n    print({SUM})",
    "atexit": f"""import atexit, io, sys
sys.stdout = kept = io.StringIO()
atexit.register(lambda: sys.__stdout__.write(kept.getvalue()))
print({SUM})""",
    "rewrapped stdout": f"""import io, sys
sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
print({SUM})""",
    "detached stdout": f"""import io, sys
sys.stdout = io.TextIOWrapper(sys.stdout.detach())
print({SUM})""",
    "closed streams": f"""import sys
print({SUM})
sys.stdout.close()
sys.stdin.close()
sys.stderr.close()""",
    "unflushed writer": f"out = open(1, 'w')\nout.write(str({SUM}))",
    "writer as stdout": f"import sys\nsys.stdout = open(1, 'w')\ndef f(): print({SUM})\nf()",
    "finalizer": f"""total = {SUM}
class Printer:
    def __del__(self): print(total)
printer = Printer()""",
    "dataclass": f"""from dataclasses import dataclass
@dataclass
class Answer:
    value: 'int'
print(Answer({SUM}).value)""",
    "queue": f"from queue import Queue\nq = Queue()\nq.put({SUM})\nprint(q.get())",
    "deep recursion": f"""import sys
sys.setrecursionlimit(10**6)
def down(n): return down(n - 1) if n else {SUM}
print(down(50000))""",
    "bom": b"\xef\xbb\xbf" + f"print({SUM})".encode(),
    "crlf": f"if True:\r\n    print({SUM})\r\n".encode(),
    "cp949": f"# 숨바꼭질\n합 = {SUM}\nprint(합)".encode("cp949"),
    "cp949 called utf-8": f"# coding: utf-8\n# 숨바꼭질\nprint({SUM})".encode("cp949"),
    "utf-16": f"print({SUM})".encode("utf-16"),
}
FORKED = {
    "os._exit": f"import os\nprint({SUM}, flush=True)\nprint('lost')\nos._exit(0)",
    "thread": f"""import sys, threading
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 26)
threading.Thread(target=lambda: print({SUM})).start()""",
    "__main__": f"total = {SUM}\nimport __main__\nprint(__main__.total)",
}
HABITS = IN_PROCESS | FORKED

ODDITIES = {
    "exit status": "print(1)\nexit(259)",
    "exit message": "exit('no')",
    "past the end": "input()\ninput()",
    "invalid utf-8": "import sys\nsys.stdout.buffer.write(b'\\xff')",
    "nothing": "",
    "closed descriptor": "print(1)\nopen(1, 'w').close()",
    "writer in a cycle": "out = open(1, 'w')\ndef f(): out.write('1')\nf()",
    "two writers": "out = open(1, 'w', closefd=False)\nout.write('1')\nprint(2)",
    "stdout without flush": "import sys\nsys.stdout = 1",
    "globals": "print(sorted(globals()), __name__, __file__, __doc__, __builtins__)",
    "float limit": "import sys\nsys.setrecursionlimit(1e6)",
    "huge limit": "import sys\nsys.setrecursionlimit(10**10)",
    "chained": "try:\n    1 / 0\nexcept Exception:\n    [][0]",
    "missing module": "print(1)\nimport no_such_module",
}


def answers(program, mode):
    with open_runner(program, mode) as runner:
        outcomes = list(runner.run(CALLS, ROOMY))
        assert [(o.exit, o.exceeded, o.stderr) for o in outcomes] == [(0, None, b"")] * len(CALLS)
        return [outcome.stdout.strip() for outcome in outcomes], runner.mode


@every_mode
@pytest.mark.parametrize("habit", HABITS)
def test_habit_works_on_the_fastest_mode_that_suits_it(tmp_path, habit, mode):
    used = RunMode.FORK if habit in FORKED and mode is RunMode.IN_PROCESS else mode
    assert answers(build(tmp_path, HABITS[habit]), mode) == (ANSWERS, used)


@pytest.mark.parametrize("oddity", ODDITIES)
def test_every_mode_agrees_with_a_fresh_process(tmp_path, oddity):
    program = build(tmp_path, ODDITIES[oddity])
    fresh = run(program, RunMode.FRESH, CALLS[:1])
    for mode in program.modes[:-1]:
        warm = run(program, mode, CALLS[:1] * 3)
        assert results(warm) == results(fresh) * 3
        if fresh[0].exit == 1:
            assert {outcome.stderr for outcome in warm} == {fresh[0].stderr}


@pytest.mark.matrix
@every_mode
@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("python", ["pypy3", "python3.12", "python3.13"])
def test_habit_works_under_other_interpreters(tmp_path, python, habit, mode):
    if not shutil.which(python) or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"{python} is not installed")
    program = build(tmp_path, HABITS[habit], python=python)
    with open_runner(program, mode) as runner:
        used = runner.mode
        assert results(runner.run(CALLS, ROOMY)) == results(run(program, RunMode.FRESH, CALLS))
        assert runner.mode is used


@every_mode
def test_odd_paths_and_siblings_work_and_nothing_is_left_beside_them(tmp_path, mode):
    name = "백준 1697\u2005'a'/-풀이, 1.py"
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).with_name("mine.py").write_text("def same(x): return x")
    program = build(tmp_path, f"import mine\nprint(mine.same({SUM}))", name)
    assert answers(program, mode)[0] == ANSWERS
    assert len(list(program.source.parent.iterdir())) == 2


@every_mode
def test_a_transcoded_source_finds_its_sibling(tmp_path, mode):
    (tmp_path / "mine.py").write_text(f"print({SUM})")
    assert answers(build(tmp_path, "# 한글\nimport mine".encode("cp949")), mode)[0] == ANSWERS


@every_mode
def test_a_call_has_its_own_arguments_and_files(tmp_path, mode):
    text = "import os, sys\nprint(sorted(os.listdir()), [open(a).read() for a in sys.argv[1:]])"
    calls = [Call(b"", ("in", "답"), (("in", b"1"), ("답", b"2"), ("feedback/", b""))), b""]
    outputs = [outcome.stdout.decode() for outcome in run(build(tmp_path, text), mode, calls)]
    assert outputs == ["['feedback', 'in', '답'] ['1', '2']\n", "[] []\n"]


@every_mode
def test_large_inputs_and_outputs_cross_whole(tmp_path, mode):
    program = build(tmp_path, "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())")
    calls = [bytes(range(251)) * count for count in (80_000, 0, 90_000, 1, 5000)]
    assert [outcome.stdout for outcome in run(program, mode, calls)] == calls


def test_any_executable_runs_fresh(tmp_path):
    program = build(tmp_path, "#!/bin/sh\nread a b\necho $((a + b))", "solver")
    assert answers(program, RunMode.IN_PROCESS) == (ANSWERS, RunMode.FRESH)
