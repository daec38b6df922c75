import pytest

import stress

ECHO = "import sys\nprint(*sys.argv[1:])"


def inputs(shell, flags, count):
    run = shell(f"gen {flags} --cases {count} --json")
    return [text.strip() for text in run.json["inputs"]]


def test_generators_take_turns_with_their_arguments_and_seeds_from_zero(shell):
    shell.write("my gen.py", ECHO)
    flags = """--gen "'my gen.py' a {seed}x b" --gen "'my gen.py' c" --gen 'my gen.py'"""
    assert inputs(shell, flags, 6) == ["a 0x b", "c 0", "0", "a 1x b", "c 1", "1"]


def test_a_command_takes_the_seed_anywhere(shell):
    assert inputs(shell, "--gen 'echo a {seed} b'", 2) == ["a 0 b", "a 1 b"]


def test_random_seeds_follow_the_first_ones(shell):
    shell.write("gen.py", ECHO)
    seeds = list(map(int, inputs(shell, "--gen gen.py --seed 7", 100)))
    assert seeds[:32] == list(range(32))
    assert (len(set(seeds)), max(seeds) > 10**6, 60 in seeds) == (100, True, True)


def test_problem_toml_takes_a_list(shell):
    shell.write("p/gen.py", ECHO)
    shell.write("p/problem.toml", 'generator = ["gen.py 5 {seed} 6", "gen.py"]')
    assert inputs(shell, "p", 2) == ["5 0 6", "0"]
    shell.write("p/problem.toml", 'generator = ["gen.py", "other.py 5"]')
    shell("gen p").refused("other.py", "problem.toml:1")


@pytest.mark.parametrize("first", [0, 1])
def test_a_generator_that_refuses_later_seeds_has_run_out(shell, first):
    cases = f"import sys\nseed = int(sys.argv[1])\nassert {first} <= seed < 5\nprint(seed)"
    shell.write("gen.py", cases)
    shell.write("ref.py", "print(input())")
    run = shell("fuzz ref.py --ref ref.py --gen gen.py --cases 100 --json")
    assert (run.status, run.json["cases"], run.json["exhausted"]) == (0, 5 - first, False)
    assert "no more for later seeds" in run.json["warnings"][0]


def test_a_generator_that_fails_now_and_then_is_broken(shell):
    shell.write("gen.py", "import sys\nprint(1 // (int(sys.argv[1]) % 10 - 7))")
    shell.write("ref.py", "print(input())")
    shell("fuzz ref.py --ref ref.py --gen gen.py").refused("`gen.py 7`", "ZeroDivisionError")


def test_a_finding_of_the_second_generator_replays(shell, monkeypatch):
    shell.write("gen.py", ECHO)
    shell.write("ref.py", "print(input())")
    shell.write("mine.py", "print(input().replace('b 3', 'x'))")
    monkeypatch.chdir(shell.folder)
    gen = [shell.folder / "gen.py", "gen.py b"]
    (finding,) = stress.fuzz("mine.py", ref="ref.py", gen=gen, shrink_time=0).findings
    assert (finding.input, "--gen" in finding.replay) == ("b 3\n", False)
    assert shell(finding.replay).status == 1


def test_an_invalid_case_accuses_nobody_however_many_valid_ones_came_first(sums):
    sums.write(
        "gen.py",
        "import sys\nseed = int(sys.argv[1])\nprint(2)\n"
        "print(seed % 99, 999 if seed % 5003 == 5000 else seed // 99 % 99)",
    )
    sums.array_solver("mine.py", "print(sum(a) + (999 in a))")
    run = sums("fuzz . mine.py --gen gen.py --cases 90000 --seed 1 -j 1 --json")
    run.refused("the output of `", "999")
