"""A thread may die of an uncaught exception, and its process still exit with 0."""

import pytest

from stress.run import swallowed_crash
from tests.run.managed import build, slow
from tests.run.programs import run

FAIL = "def fail():\n    print(1 // 0)\n"
THREAD = FAIL + "import threading\nthreading.Thread(target=fail).start()"
JAVA = """public class Main { public static void main(String[] a) {
    new Thread(null, () -> System.out.println(1 / a.length), "solver", 1 << 26).start(); } }"""
RUST = """fn main() {
    let _ = std::thread::spawn(|| Vec::<u8>::new()[0]).join(); }"""
TASK = """async def fail():
    print(1 // 0)
async def main():
    asyncio.create_task(fail())
    await asyncio.sleep(0)
import asyncio
asyncio.run(main())"""
PROCESS = FAIL + "import multiprocessing\nmultiprocessing.Process(target=fail).start()"


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("thread.py", THREAD, "ZeroDivisionError"),
        ("at_exit.py", FAIL + "import atexit\natexit.register(fail)", "ZeroDivisionError"),
        ("Main.java", JAVA, "ArithmeticException"),
        slow("thread.pypy", THREAD, "ZeroDivisionError"),
        slow("task.py", TASK, "ZeroDivisionError"),
        slow("process.py", PROCESS, "ZeroDivisionError"),
        slow("thread.rs", RUST, "index out of bounds"),
    ],
)
def test_the_crash_is_found_with_its_line(tmp_path, name, text, kind):
    program = build(tmp_path, name, text)
    for mode in program.modes:
        (outcome,) = run(program, mode, [b""])
        crash = swallowed_crash(program, outcome)
        assert (outcome.exit, crash.kind, crash.line) == (0, kind, 2)


def test_an_exception_that_is_caught_and_printed_is_no_crash(tmp_path):
    text = FAIL + "import traceback\ntry: fail()\nexcept Exception: traceback.print_exc()"
    program = build(tmp_path, "caught.py", text)
    (outcome,) = run(program, program.modes[0], [b""])
    assert b"ZeroDivisionError" in outcome.stderr
    assert swallowed_crash(program, outcome) is None
