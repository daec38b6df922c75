"""The files that people really save, under the names and locales that they really have."""

import os
import re
import shlex
import subprocess

import pytest

from tests.shell import STRESS
from tests.survival.misdeeds import source

matrix = pytest.mark.matrix
FORMAT = 'n:1..9\na[n]:-99..99\ns:[ab]{1..3}; count s "a" >= 1\n'
CASE, ANSWER = "2\n4 -5\nab\n", "-1 ab\n"
SUM = "input()\nprint(sum(map(int, input().split())), input())"
# It fails unless its input is canonical.
STRICT = f"import sys\nassert sys.stdin.buffer.read() == {CASE.encode()!r}\nprint('-1 ab')"
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "  \n\n ")).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "zero-width spaces": lambda text: text.replace(" ", " \u200b").encode(),
}


def complaints(run):
    """Some habits respace the expected output, which earns a note."""
    return [line for line in run.err.splitlines() if "--exact" not in line]


def everything(text):
    text = text.replace(" ", "\t\u00a0\u200b").replace("\n", " \r\n\r\n")
    return text.rstrip().encode("utf-16")


@pytest.mark.parametrize(
    "save", [everything, *(pytest.param(h, marks=matrix, id=n) for n, h in HABITS.items())]
)
def test_every_file_reads_the_same_however_it_was_saved(shell, save):
    shell.write("ref.py", SUM)
    shell.write("strict.py", STRICT)
    toml = (
        f"input = '''\n{FORMAT}'''\nreference = 'ref.py'\n"
        f"[[samples]]\ninput = '''\n{CASE}'''\noutput = '''\n{ANSWER}'''\n"
    )
    files = {"problem.toml": toml, "format.txt": FORMAT.replace('"a"', "“a”")}
    files |= {"test/1.in": CASE, "test/1.out": ANSWER}
    for name, text in files.items():
        shell.write(name, "").write_bytes(save(text))
    shell.write("test/._1.in", "\0\5\x16\7")
    for flags in ("", "--input format.txt --samples test", "--case test/1.in"):
        run = shell(f"replay strict.py {flags} --json")
        assert (run.status, complaints(run), run.json["compared"]) == (0, [], 1)


def test_dropped_cases_read_the_same_however_they_were_saved(shell):
    shell.write("problem.toml", 'input = "a,b:0..99"')
    shell.write("mine.py", "a, b = open(0, newline='').read().split(' ')\nprint(a, b[:-1], b[-1:])")
    for number, save in enumerate(HABITS.values()):
        for suffix in ("in", "out"):
            shell.write(f"corpora/home/{number}.{suffix}", "").write_bytes(save(f"{number} 5\n"))
    run = shell("replay mine.py --json")
    assert (run.status, complaints(run), run.json["compared"]) == (0, [], len(HABITS))


def test_a_saved_entry_survives_an_editor(echo):
    entry = echo.folder / echo("fuzz wrong.py --json").finding["file"]
    for path in entry.parent.iterdir():
        path.write_bytes(HABITS["powershell"](path.read_text()))
    run = echo("replay wrong.py right.py --json")
    assert (run.err, run.finding["solver"], run.finding["expected"]) == ("", "wrong.py", "7\n")


@pytest.mark.parametrize(
    ("name", "text", "phrases"),
    [
        ("case.txt", "2\r\n4 500\r\nab", ["case.txt:2", "500"]),
        pytest.param("case.txt", "2\n4 5\n", ["case.txt:3", "end"], marks=matrix),
        pytest.param(
            "format.txt", "n:1..9\nm:1..min(100,000)", ["format.txt:2", "100,000"], marks=matrix
        ),
        ("problem.toml", "input = 'n:1..9'\r\nrefrence = 'a'", ["problem.toml:2", "`reference`"]),
        ("problem.toml", "\ninput = “n:1..9”", ["problem.toml:2", "straight quotes"]),
    ],
)
def test_what_is_invalid_is_refused_with_file_line_and_cause(shell, name, text, phrases):
    shell.write("mine.py", SUM)
    shell.write("format.txt", FORMAT)
    shell.write("case.txt", CASE)
    shell.write(name, "").write_bytes(text.encode("utf-16"))
    flags = "" if name == "problem.toml" else "--input format.txt --case case.txt"
    shell(f"replay mine.py {flags}").refused(*phrases)


def test_a_huge_file_is_refused_unread(echo):
    """Reading a terabyte would end in a MemoryError. The files are sparse."""
    huge = ["big.txt", "corpora/home/a.in", "corpora/home/b.json", "corpora/home/c.pending"]
    echo.write("corpora/home/b.in", "1")
    for name in huge:
        os.truncate(echo.write(name, ""), 1 << 40)
    try:
        echo("replay right.py --case big.txt").refused("big.txt", "larger than 64 MB")
        echo("replay big.txt").refused("big.txt", "larger than")
        run = echo("replay right.py")
        assert (run.status, run.err.count("larger than")) == (0, 3)
    finally:
        for name in huge:
            (echo.folder / name).unlink()


@pytest.mark.parametrize(
    ("folder", "suffix", "variables"),
    [
        ('it\'s "a" $HOME `b` 숨바꼭질\u2005[1]*\udcb0\x1b', "py", C_LOCALE),
        pytest.param("\udcb0\udca1 \x1b[2J", "py", {}, marks=matrix),
        pytest.param("-x\nnew line\\", "py", {}, marks=matrix),
        pytest.param("숨바꼭질 1", "py", {"LC_ALL": "C"}, marks=matrix),
        *(
            pytest.param(folder, suffix, variables, marks=matrix)
            for suffix in ("c", "java", "js", "rs")
            for folder in ('it\'s "a" $b: 숨\u2005#', "\udcb0\udca1")
            for variables in ({}, C_LOCALE)
        ),
    ],
)
def test_the_printed_replay_command_works_under_any_name(shell, folder, suffix, variables):
    mine, reference = f"./{folder}/{folder}.{suffix}", f"./{folder}/ref {folder}.py"
    shell.write(mine, source(suffix, "prints_nothing"))
    shell.write(reference, "print(input())")
    environment = os.environ | variables
    words = ["fuzz", mine, "--ref", reference, "--input", "n:1..100", "--corpus", f"./{folder}/c"]
    run = shell(shlex.join(words), env=environment)
    assert run.status == 1, run.err
    replay = re.search(r"  replay +stress (.*?)\n\n", run.out, re.DOTALL)[1]

    def status():
        line = f"{shlex.join(STRESS)} {replay}"
        return subprocess.run(["sh", "-c", line], cwd=shell.folder, env=environment).returncode

    assert status() == 1
    shell.write(mine, source(suffix, "closes_its_streams_late"))
    assert status() == 0


@matrix
def test_a_pasted_format_works_in_an_ascii_locale(shell):
    run = shell("gen --input 'n:−1..−1' --seed 1", env=os.environ | C_LOCALE)
    assert (run.status, run.out) == (0, "-1\n")


def test_a_problem_can_name_a_file_with_odd_letters_in_any_locale(echo):
    echo.write("숨\u2005b/ref\u00a0.py", "print(input())")
    echo.write("problem.toml", 'input = "n:1..100"\nreference = "숨\u2005b/ref\u00a0.py"')
    assert echo("fuzz right.py --cases 1", env=os.environ | C_LOCALE).status == 0
