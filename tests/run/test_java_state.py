"""What one case of a Java program leaves neither hides a fault in the next nor invents one."""

import pytest

from stress.run import RunMode, describe_crash, open_runner
from tests.run.managed import both_modes, build, run_on, slow
from tests.run.programs import ROOMY, results

PROGRAM = """
    import java.io.*;
    import java.util.*;
    public class Main {
        static final int LIMIT = 3;
        static final int[] seen = new int[LIMIT];
        static final Scanner in = new Scanner(System.in);
        static final int scale = Integer.parseInt(in.next());
        static long total;
        static String late;
        static class Node { static int made; static List<Integer> all = new ArrayList<>(); }
        enum Way { LEFT(-1), RIGHT(1); final int step; Way(int step) { this.step = step; } }
        %s
        public static void main(String[] args) {
            if (scale == 1) late = "set";
            switch (Way.RIGHT) { case RIGHT: total += scale; break; default: total = 9; }
            Node.all.add(++Node.made);
            System.out.printf("%%d %%d %%s %%.1f %%s", total, ++seen[0], Node.all, 0.5, %s);
            Locale.setDefault(Locale.GERMANY);
            late.length();
        }
    }
"""
# More declarations, an expression that uses them, and whether the classes can be kept.
KEEPERS = [
    ("", "1", True),
    ("static class Lazy { static long first = total; }", "Lazy.first / scale", False),
    slow("enum One { IT; int uses; }", "++One.IT.uses", False),
    slow("interface Shared { int[] USES = {0}; }", "++Shared.USES[0]", False),
    slow("static class Sure { static int one() { assert false; return 1; } }", "Sure.one()", True),
]


@pytest.mark.parametrize(("declarations", "one", "kept"), KEEPERS)
def test_statics_start_anew(tmp_path, declarations, one, kept):
    program = build(tmp_path, "a.java", PROGRAM % (declarations, one))
    assert bool(program.host[-1]) is kept
    calls = [b"1 unread", b"2"]
    expected = [(b"1 1 [1] 0.5 1", 0, None), (b"2 1 [1] 0.5 1", 1, None)]
    assert results(run_on(program, RunMode.FRESH, calls)) == expected
    assert results(run_on(program, RunMode.IN_PROCESS, calls * 20)) == expected * 20


@pytest.mark.matrix
@pytest.mark.parametrize("keeper", KEEPERS[:2])
def test_statics_start_anew_once_the_code_is_compiled_or_unloaded(tmp_path, keeper):
    program = build(tmp_path, "a.java", PROGRAM % keeper[:2])
    outcomes = run_on(program, RunMode.IN_PROCESS, [b"1 unread"] * 12_000)
    assert set(results(outcomes)) == {(b"1 1 [1] 0.5 1", 0, None)}


@both_modes
def test_a_crash_in_a_static_initializer_is_told_by_its_cause(tmp_path, mode):
    program = build(tmp_path, "a.java", PROGRAM % ("", "1"))
    crashed, after = run_on(program, mode, [b"x", b"1"])
    crash = describe_crash(program, crashed)
    assert (crash.kind, crash.line, after.exit) == ("NumberFormatException", 7, 0)


@pytest.mark.parametrize(
    "action",
    [
        'System.setProperty("mark", "1");',
        slow('System.class.getMethod("exit", int.class).invoke(null, 0);'),
        slow('Runtime.getRuntime().exec(new String[] {"true"});'),
    ],
)
def test_what_a_host_cannot_undo_runs_fresh(tmp_path, action):
    text = f"class A {{ public static void main(String[] a) throws Exception {{ {action} }} }}"
    assert build(tmp_path, "a.java", text).modes == (RunMode.FRESH,)


def test_a_thread_that_will_not_end_makes_the_host_step_down(tmp_path):
    text = """
        class A {
            public static void main(String[] args) {
                Thread noise = new Thread(() -> {
                    while (true) try { Thread.sleep(9999); } catch (Exception e) {}
                });
                noise.setDaemon(true);
                noise.start();
                System.out.print(1);
            }
        }
    """
    with open_runner(build(tmp_path, "a.java", text), RunMode.IN_PROCESS) as runner:
        assert results(runner.run([b""] * 2, ROOMY)) == [(b"1", 0, None)] * 2
        assert runner.mode is RunMode.FRESH
