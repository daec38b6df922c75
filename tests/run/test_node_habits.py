"""Every way in which Node programs read, print and end gives the same outcome on each mode."""

from dataclasses import replace

import pytest

from stress.run import Call, RunMode, describe_crash, open_runner
from tests.run.managed import both_modes, build, run_on
from tests.run.programs import ROOMY, results

INPUT = "1 2\n숨\n"
LINES = "require('readline').createInterface({ input: process.stdin, output: process.stdout })"
# What a program does; what it prints; its exit status.
HABITS = {
    "dev stdin": ("put(fs.readFileSync('/dev/stdin').toString())", INPUT, 0),
    "descriptor": ("put(fs.readFileSync(0, 'utf8') + fs.readFileSync(0, 'utf8'))", INPUT, 0),
    "stream's descriptor": ("put(fs.readFileSync(process.stdin.fd))", INPUT, 0),
    "pieces": ("const b = Buffer.alloc(2); fs.readSync(0, b); fs.writeSync(1, b)", "1 ", 0),
    "size": ("log(fs.fstatSync(0).size)", "8\n", 0),
    "opened": ("put(fs.readFileSync(fs.openSync('/dev/stdin', 'r')))", INPUT, 0),
    "file stream": ("fs.createReadStream('/dev/stdin').on('data', put)", INPUT, 0),
    "callback": ("fs.readFile('/dev/stdin', (_, data) => put(data))", INPUT, 0),
    "readline": (f"{LINES}.on('line', log).on('close', () => log(0))", f"{INPUT}0\n", 0),
    "readline exits": (f"{LINES}.on('line', (l) => {{ log(l); process.exit(); }})", "1 2\n", 0),
    "question": (
        f"const r = {LINES}; r.question('?', (l) => {{ log(l); r.close(); }})",
        "?1 2\n",
        0,
    ),
    "for await": (f"(async () => {{ for await (const l of {LINES}) log(l); }})()", INPUT, 0),
    "events": (
        "process.stdin.resume().setEncoding('utf8').on('data', put).on('end', () => log(0))",
        f"{INPUT}0\n",
        0,
    ),
    "readable": (
        "process.stdin.on('readable', () => { for (let c; (c = process.stdin.read()); ) put(c); })",
        INPUT,
        0,
    ),
    "chunks": ("(async () => { for await (const c of process.stdin) put(c); })()", INPUT, 0),
    "past the end": ("fs.readFileSync(0); log(fs.readSync(0, Buffer.alloc(1)))", "0\n", 0),
    "not UTF-8": ("put(Buffer.of(255)); put('\\ud800')", "\udcff\ufffd", 0),
    "exits after much": ("log('7'.repeat(300000)); process.exit()", "7" * 300000 + "\n", 0),
    "exits non-zero": ("log(1); process.exit(2)", "1\n", 2),
    "pipe": ("process.stdin.pipe(process.stdout)", INPUT, 0),
    "formats": ("log('%d:', 1, [2n], { a: -0 }); console.error(1)", "1: [ 2n ] { a: -0 }\n", 0),
    "prints much": ("for (let i = 0; i < 9999; i++) log('123456789')", "123456789\n" * 9999, 0),
    "exits past finally": ("try { process.exit(259); } finally { log(1); }", "", 3),
    "exit code": ("process.exitCode = 4; process.on('exit', log)", "4\n", 4),
    "order": (
        "setTimeout(log, 2, 4); Promise.resolve(3).then(log); process.nextTick(log, 2); log(1)",
        "1\n2\n3\n4\n",
        0,
    ),
    "exits before timers": (
        "setInterval(log, 1); Promise.resolve(1).then(log); process.exit()",
        "",
        0,
    ),
    "lets go of a timer": ("setTimeout(log, 30).unref()", "", 0),
    "waits": ("setTimeout(log, 40, 1)", "1\n", 0),
    "never settles": ("new Promise(() => {}).then(log)", "", 0),
    "is main": ("log(require.main === module, this === module.exports)", "true true\n", 0),
    "recurses deeply": ("const f = (n) => n && f(n - 1) + 1; log(f(300000))", "300000\n", 0),
    "writes files": ("fs.mkdirSync('d'); fs.writeFileSync('d/note', 'x')", "", 0),
    "finds no files": ("log(fs.readdirSync('.'))", "[]\n", 0),
    "throws a string": ("log(1); throw 'no'", "1\n", 1),
}
# What a program does, and the kind of its crash.
CRASHES = {
    "local input": ("fs.readFileSync(__dirname + '/input.txt')", "Error"),
    "undefined": ("missing + 1", "ReferenceError"),
    "late": ("setTimeout(() => BigInt('x'))", "SyntaxError"),
    "rejected": ("(async () => { await 1; null.x; })()", "TypeError"),
    "in a listener": (f"{LINES}.on('line', () => Array(-1))", "RangeError"),
    "asserted": ("require('assert').equal(1, 2)", "AssertionError"),
}
# What only a process of its own can do.
UNHOSTED = {
    "closes": ("fs.closeSync(0); log(1); fs.closeSync(1)", "1\n"),
    "ends": ("process.stdout.end('1')", "1"),
    "dev stdout": ("fs.writeFileSync('/dev/stdout', '1')", "1"),
    "catches all": ("process.on('uncaughtException', () => log(1)); null.x", "1\n"),
    "changes folder": ("process.chdir('/'); log(process.cwd())", "/\n"),
    "other module": ("log(require('vm').runInThisContext('1'))", "1\n"),
}
MENU = HABITS | CRASHES | UNHOSTED


@pytest.fixture
def menu(tmp_path):
    """One program for them all: its argument picks one, and each has a line."""
    lines = [
        "const fs = require('fs'), log = console.log, put = (x) => process.stdout.write(x);",
        *(f'if (process.argv[2] === "{name}") {{ {code}; }}' for name, (code, *_) in MENU.items()),
    ]
    return build(tmp_path, "menu.js", "\n".join(lines))


def pick(name):
    return Call(INPUT.encode(), (name,))


@both_modes
def test_habits(menu, mode):
    names = list(HABITS) * (1 if mode is RunMode.FRESH else 3)
    for name, outcome in zip(names, run_on(menu, mode, list(map(pick, names))), strict=True):
        printed = outcome.stdout.decode(errors="surrogateescape")
        assert (name, printed, outcome.exit) == (name, *HABITS[name][1:])


@both_modes
def test_crashes_have_a_kind_and_a_line(menu, mode):
    for name, outcome in zip(CRASHES, run_on(menu, mode, list(map(pick, CRASHES))), strict=True):
        crash = describe_crash(menu, outcome)
        assert (crash.kind, crash.line) == (CRASHES[name][1], list(MENU).index(name) + 2)
        assert ("standard input" in crash.hint) is (name == "local input")


@pytest.mark.parametrize("name", UNHOSTED)
def test_the_host_steps_down_for_what_it_cannot_offer(menu, name):
    with open_runner(menu, RunMode.IN_PROCESS) as runner:
        assert results(runner.run([pick(name)], ROOMY)) == [(UNHOSTED[name][1].encode(), 0, None)]
        assert runner.mode is RunMode.FRESH


@both_modes
def test_a_large_input_arrives_whole(menu, mode):
    text = "숨바꼭질\n".encode() * 30_000
    outcomes = run_on(menu, mode, [Call(text, (name,)) for name in ("descriptor", "for await")])
    assert [outcome.stdout for outcome in outcomes] == [text, text]


@both_modes
def test_arguments_and_laid_files(tmp_path, mode):
    text = """
        const { existsSync, readFileSync } = require("node:fs");
        console.log(...process.argv.slice(2).map((name) => name + readFileSync(name)));
        process.exit(existsSync("feedback") ? 42 : 0);
    """
    calls = [
        Call(b"", ("답", "b"), (("답", b"1"), ("b", b"2"), ("feedback/", b""))),
        Call(b"", ("b",), (("b", b""),)),
    ]
    outcomes = run_on(build(tmp_path, "checker.js", text), mode, calls)
    assert results(outcomes) == [("답1 b2\n".encode(), 42, None), (b"b\n", 0, None)]


@both_modes
def test_named_files(tmp_path, mode):
    text = """
        const fs = require("fs"), text = fs.readFileSync("in.txt", "utf8");
        console.log("ignored");
        if (text) fs.writeFileSync("out.txt", text + text);
    """
    program = replace(build(tmp_path, "a.js", text), io=("in.txt", "out.txt"))
    outcomes = run_on(program, mode, [b"ab", b"", b"c"])
    assert results(outcomes) == [(b"abab", 0, None), (b"", 0, None), (b"cc", 0, None)]
    misnamed = replace(program, io=("data.txt", "out.txt"))
    assert "data.txt" in describe_crash(misnamed, run_on(misnamed, mode, [b""])[0]).hint
