"""Every way in which Java programs read, print and end gives the same outcome on each mode."""

from dataclasses import replace

import pytest

from stress.run import Call, RunMode, describe_crash
from tests.run.managed import both_modes, build, run_on
from tests.run.programs import results

# What a program does, with "3 4" as its input; what it prints; its exit status.
PLAIN = {
    "scanner": ("Scanner s = new Scanner(System.in); out.print(s.nextInt() + 4);", "7", 0),
    "reader": ("out.print(new BufferedReader(new InputStreamReader(in)).readLine());", "3 4", 0),
    "tokenizer": (
        "var t = new StreamTokenizer(new InputStreamReader(in)); t.nextToken(); out.print(t.nval);",
        "3.0",
        0,
    ),
    "bytes": ("out.print(in.available() + new DataInputStream(in).read(new byte[99]));", "6", 0),
    "not UTF-8": ("out.write(255); out.flush();", "\udcff", 0),
    "scans past the end": ("Scanner s = new Scanner(in); s.nextLine(); s.nextInt();", "", 1),
    "past the end": ("in.readAllBytes(); out.print(in.read());", "-1", 0),
    "closes": ('in.close(); out.print("a"); out.close(); out.print("b");', "a", 0),
    "reads when closed": ("in.close(); in.read();", "", 1),
    "forgets to flush": ('new PrintWriter(out).print("a"); out.write(98);', "", 0),
    "swaps streams": (
        "System.setIn(new ByteArrayInputStream(new byte[] {9})); out.print(System.in.read());"
        "System.setOut(System.err); System.out.print(1);",
        "9",
        0,
    ),
    "exits": ('out.print("a"); System.exit(0); out.print("b");', "a", 0),
    "exits non-zero": ('out.print("a"); System.exit(259);', "a", 3),
    "exits by reference": ("IntConsumer exit = System::exit; exit.accept(4);", "", 4),
    "exits by runtime": ("Runtime r = Runtime.getRuntime(); r.exit(5);", "", 5),
    "halts": ("Runtime.getRuntime().halt(6);", "", 6),
    "exits past finally": ('try { System.exit(0); } finally { out.print("b"); }', "", 0),
    "exits past catch": ("try { System.exit(0); } catch (Throwable t) { System.exit(1); }", "", 0),
    "recurses deeply": ("out.print(depth(1000000));", "1000000", 0),
    "prints much": (
        'for (int i = 0; i < 9999; i++) out.print("0123456789");',
        "0123456789" * 9999,
        0,
    ),
    "throws": ('out.print("a"); throw new IllegalStateException("no");', "a", 1),
}
THREADED = {
    "large stack": (
        'new Thread(null, () -> out.print(depth(1000000)), "", 1 << 28).start();',
        "1000000",
        0,
    ),
    "thread throws": ("new Thread(() -> out.print(1 / args.length)).start();", "", 0),
    "thread exits": (
        "new Thread(() -> System.exit(7)).start(); Thread.sleep(99999); out.print(1);",
        "",
        7,
    ),
    "hook": ("hook(() -> out.print(2)); out.print(1);", "12", 0),
    "hook after exit": ("hook(() -> out.print(2)); System.exit(3);", "2", 3),
    "hook after throw": ("hook(() -> out.print(2)); throw new Error();", "2", 1),
    "hook after halt": ("hook(() -> out.print(2)); Runtime.getRuntime().halt(0);", "", 0),
    "handler": (
        "Thread.setDefaultUncaughtExceptionHandler((t, e) -> System.exit(9)); throw new Error();",
        "",
        9,
    ),
    "no handler": ("throw new Error();", "", 1),
}
FILES = {
    "descriptors": (
        "try (InputStream i = new FileInputStream(FileDescriptor.in);"
        " OutputStream o = new FileOutputStream(FileDescriptor.out)) { i.transferTo(o); }",
        "3 4",
        0,
    ),
    "both outputs": (
        'out.print("a"); new FileOutputStream(FileDescriptor.out).write(98); out.print("c");',
        "abc",
        0,
    ),
    "dev stdin": ('out.write(new FileInputStream("/dev/stdin").readAllBytes());', "3 4", 0),
    "writes files": ('new File("d").mkdir(); new FileWriter("d/note").close();', "", 0),
    "finds no files": ('out.print(new File(".").list().length);', "0", 0),
    "local input": ('System.setIn(new FileInputStream("input.txt"));', "", 1),
}
HOOK = "static void hook(Runnable r) { Runtime.getRuntime().addShutdownHook(new Thread(r)); }"
CHECKER = """
    import java.nio.file.*;
    public class Checker {
        public static void main(String[] args) throws Exception {
            for (String name : args) System.out.print(name + Files.readString(Path.of(name)));
            if (Files.isDirectory(Path.of("feedback"))) System.exit(42);
            if (args.length > 0) return;
            String text = Files.readString(Path.of("in.txt"));
            if (!text.isEmpty()) Files.writeString(Path.of("out.txt"), text + text);
        }
    }
"""


def menu(folder, habits):
    """One program for them all: the first byte of its input picks one, and each has a line."""
    lines = [
        "import java.io.*; import java.util.*; import java.util.function.*; public class Main {",
        "static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }",
        HOOK if habits is THREADED else "",
        "public static void main(String[] args) throws Exception {",
        "InputStream in = System.in; PrintStream out = System.out; int n = "
        + ("new FileInputStream(FileDescriptor.in)" if habits is FILES else "in")
        + ".read();",
        *(f"if (n == {n}) {{ {code} }}" for n, (code, _, _) in enumerate(habits.values())),
        "}}",
    ]
    return build(folder, "menu.java", "\n".join(lines))


def pick(habits, name):
    return bytes([list(habits).index(name)]) + b"3 4"


@both_modes
@pytest.mark.parametrize("habits", [PLAIN, THREADED, FILES], ids=["plain", "threaded", "files"])
def test_habits(tmp_path, habits, mode):
    names = list(habits) * (1 if mode is RunMode.FRESH else 3)
    outcomes = run_on(menu(tmp_path, habits), mode, [pick(habits, name) for name in names])
    for name, outcome in zip(names, outcomes, strict=True):
        _, printed, status = habits[name]
        # Opening /dev/stdin may start it again, at the byte that picks.
        seen = outcome.stdout[-3:] if name == "dev stdin" else outcome.stdout
        assert (name, seen.decode(errors="surrogateescape")) == (name, printed)
        assert (name, outcome.exit) == (name, status)


@both_modes
def test_a_local_input_file_gets_a_hint(tmp_path, mode):
    (tmp_path / "input.txt").write_text("1")
    program = menu(tmp_path, FILES)
    crash = describe_crash(program, run_on(program, mode, [pick(FILES, "local input")])[0])
    assert crash.kind == "FileNotFoundException"
    assert "input.txt" in crash.code
    assert "standard input" in crash.hint


@both_modes
def test_a_large_input_arrives_whole(tmp_path, mode):
    line = b"7" * 700_000
    calls = [pick(PLAIN, "reader") + line, pick(PLAIN, "reader")]
    outcomes = run_on(menu(tmp_path, PLAIN), mode, calls)
    assert [outcome.stdout for outcome in outcomes] == [b"3 4" + line, b"3 4"]


@both_modes
def test_arguments_and_laid_files(tmp_path, mode):
    calls = [
        Call(b"", ("답", "b"), (("답", b"1"), ("b", b"2"), ("feedback/", b""))),
        Call(b"", ("b",), (("b", b""),)),
    ]
    outcomes = run_on(build(tmp_path, "checker.java", CHECKER), mode, calls)
    assert results(outcomes) == [("답1b2".encode(), 42, None), (b"b", 0, None)]


@both_modes
def test_named_files(tmp_path, mode):
    program = replace(build(tmp_path, "checker.java", CHECKER), io=("in.txt", "out.txt"))
    outcomes = run_on(program, mode, [b"ab", b"", b"c"])
    assert results(outcomes) == [(b"abab", 0, None), (b"", 0, None), (b"cc", 0, None)]
    misnamed = replace(program, io=("data.txt", "out.txt"))
    assert "data.txt" in describe_crash(misnamed, run_on(misnamed, mode, [b""])[0]).hint
