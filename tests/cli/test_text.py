"""Spaces in inputs and outputs, and the flags that must not be lost."""

import pytest

import stress

RIGHT = "n = int(input())\nfor i in range(1, n + 1): print(('#' * i).rjust(n))"
LEFT = "n = int(input())\nfor i in range(1, n + 1): print(('#' * i).ljust(n))"
TRIANGLE = "left.py --ref right.py --input n:1..5"
PICTURE = "  #\n # \n\n"


@pytest.fixture
def triangles(shell):
    shell.write("right.py", RIGHT)
    shell.write("left.py", LEFT)
    return shell


def test_without_a_format_inputs_keep_their_spaces(shell):
    shell.write("gen.py", f"print({PICTURE!r}, end='')")
    shell.write("ref.py", "print(len(open(0).read()))")
    shell.write("mine.py", "print(0)")
    finding = shell("fuzz mine.py --ref ref.py --gen gen.py --shrink-time 0 --json").finding
    assert (finding["input"], finding["expected"]) == (PICTURE, "9\n")
    assert shell(finding["replay"] + " --json").finding["input"] == PICTURE
    (shell.folder / finding["file"]).write_text("#\n#\n")
    assert "damaged" in shell(finding["replay"]).err


def test_without_a_format_samples_keep_their_spaces(shell):
    shell.write("gen.py", "print('#')")
    shell.write("mine.py", "print(input().index('#'))")
    shell.write("test/1.in", "").write_text(PICTURE)
    shell.write("test/1.out", "2")
    run = shell("replay mine.py --gen gen.py --samples test --json")
    assert (run.status, run.json["compared"]) == (0, 1)


def test_shrinking_text_keeps_the_spaces_around_what_is_left(shell):
    shell.write("gen.py", "print('5\\n  1  2  73 \\n 4')")
    shell.write("valid.py", "input()")
    shell.write("mine.py", "assert '73' not in open(0).read()")
    run = shell("fuzz mine.py --gen gen.py --validator valid.py --shrink-time 60 --json")
    assert run.finding["input"] == "  73 \n"


def test_other_spacing_passes_with_one_note(triangles):
    run = triangles(f"fuzz {TRIANGLE} -j 2")
    assert (run.status, run.err.count("--exact")) == (0, 1)


def test_trailing_spaces_and_blank_lines_never_count(triangles):
    triangles.write("left.py", RIGHT.replace("rjust(n)", "rjust(n), ''") + "\nprint()")
    run = triangles(f"fuzz {TRIANGLE}")
    assert (run.status, "--exact" in run.err) == (0, False)
    assert triangles(f"fuzz {TRIANGLE} --exact").status == 0


def test_exact_shows_the_spaces_and_is_replayed(triangles):
    run = triangles(f"fuzz {TRIANGLE} --exact")
    assert (run.status, "expected   ·#" in run.out, "drop --exact" in run.out) == (1, True, True)
    replay = run.out.partition("  replay ")[2].strip().splitlines()[0]
    assert triangles(f"{replay} --json").finding["input"] == "2\n"


def test_exact_is_a_key_and_an_option(triangles, monkeypatch):
    monkeypatch.chdir(triangles.folder)
    assert not stress.fuzz("left.py", ref="right.py", input="n:1..5", exact=True).ok
    triangles.write("problem.toml", 'input = "n:1..5"\nreference = "right.py"\nexact = true')
    assert triangles("fuzz left.py --json").finding["input"] == "2\n"


def test_a_sweep_starts_anew_when_it_becomes_exact(triangles):
    triangles.write("problem.toml", 'input = "n:1..5"\nreference = "right.py"')
    assert triangles("sweep left.py --cases 3").status == 0
    assert triangles("sweep left.py --exact --json").finding["input"] == "2\n"


def test_a_tolerance_of_zero_survives_replay(shell):
    shell.write("ref.py", "print(input())")
    shell.write("mine.py", "n = int(input())\nprint(float(n + (n == 3)))")
    finding = shell("fuzz mine.py --ref ref.py --input n:1..5 --float-tol 0 --json").finding
    shell.write("mine.py", "print(float(input()))")
    run = shell(finding["replay"] + " --json")
    assert (run.status, run.json["compared"]) == (0, 1)


@pytest.mark.parametrize("flag", ["--ref", "--checker", "--validator", "--input"])
def test_a_second_program_or_format_is_refused(shell, flag):
    shell(f"fuzz mine.py {flag} a.py {flag}=b.py").refused(f"{flag} is given more than once")


def test_gen_takes_compiler_flags(shell):
    shell.write("gen.c", '#include <stdio.h>\nint main(void) { printf("%d\\n", N); }')
    assert shell("gen --gen gen.c --cflags=-DN=42 --cases 1").out == "42\n"
