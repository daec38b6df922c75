import re

import pytest

LOGGING = "open({log!r}, 'a').write(f'{{n}} {{k}}\\n')\n"
READ = "n, k = map(int, input().split())\n"


def logging_solver(shell):
    log = shell.folder / "log"
    shell.write("mine.py", READ + LOGGING.format(log=str(log)) + "print(n + k)")
    shell.write("ref.py", READ + "print(n + k)")
    return log


def test_a_seed_gives_the_same_finding_at_any_number_of_workers(sums):
    sums.array_solver("mine.py", "print(sum(a) + (n > 6 and sum(a) % 331 == 77))")
    runs = [sums(f"fuzz mine.py --seed 5 -j {j} --corpus c{j} --cases 99999 --json") for j in "125"]
    results = {(r.finding["input"], r.finding["found_after"], r.json["cases"]) for r in runs}
    assert len(results) == 1
    assert runs[0].finding["found_after"] > 100


def test_the_count_is_exact_and_nearly_every_case_is_new(shell):
    log = logging_solver(shell)
    run = shell("fuzz mine.py --ref ref.py --input n,k:0..100000 --cases 400 --json")
    assert run.json["cases"] == 400
    assert 390 <= len(set(log.read_text().splitlines())) <= 400


def test_a_campaign_ends_when_it_has_tried_every_input(shell):
    log = logging_solver(shell)
    line = "fuzz mine.py --ref ref.py --input 'n,k:1..30; where n < k' --time 200"
    document = shell(f"{line} --json").json
    assert (document["cases"], document["exhausted"]) == (435, True)
    assert len(set(log.read_text().splitlines())) == 435
    assert "every valid input" in shell(line).out


def test_where_narrows_cases_samples_and_shrinking(shell):
    shell.write("mine.py", READ + "print(abs(n - k))")
    finding = shell("fuzz 1697 mine.py --where 'n >= 10' --where 'k != 12' --json").finding
    assert finding["input"] == "10 15\n"
    assert shell(finding["replay"] + " --json").finding["input"] == "10 15\n"


@pytest.mark.parametrize(
    ("declaration", "body", "status"),
    [
        ('expect = ["WA"]', "print(sum(set(a)))", 0),
        ('expect = ["WA"]', "print(sum(a))", 1),
        ('expect = ["RE"]', "print(sum(set(a)))", 1),
        ('only = "n <= 2"', "print(sum(a[:2]))", 0),
        ('only = "n <= 2"\nexpect = ["WA"]', "print(sum(a[:2]))", 0),
        ('only = "n <= 2"\nexpect = ["WA"]', "print(sum(a[:2]) + (a == [9]))", 1),
    ],
)
def test_declarations_decide_the_status(sums, declaration, body, status):
    sums.array_solver("mine.py", body)
    with (sums.folder / "problem.toml").open("a") as file:
        file.write(f'[[solvers]]\nfile = "mine.py"\n{declaration}\n')
    assert sums("fuzz --cases 3000 --seed 1").status == status


def test_declarations_do_not_count_for_a_named_solver(shell):
    assert not shell("fuzz 13549 early_mark.py --json").finding["as_declared"]


def test_a_failure_is_not_lost_behind_a_slow_case_when_the_time_ends(shell):
    shell.write("test/1.in", "400")
    shell.write("test/1.out", "400")
    shell.write("ref.py", "print(input())")
    # Case 1 ends only once case 3 has run beside it, and then outlasts the search.
    mine = f"""
        import os, time
        n, mark = int(input()), {str(shell.folder / "ran")!r}
        if n == 3: open(mark, "w").close()
        while n == 1 and not os.path.exists(mark): time.sleep(0.01)
        time.sleep({{1: 1.6, 400: 0.2}}.get(n, 0))  # a slow sample keeps the batches at two cases
        print(n + (n == 3))
    """
    shell.write("mine.py", mine)
    flags = "--samples test --fresh -j 2 --time 1.5 --time-limit 60 --shrink-time 0 --seed 1 --json"
    assert shell(f"fuzz mine.py --ref ref.py --input n:1..500 {flags}").finding["input"] == "3\n"


def test_the_memory_of_a_sample_is_part_of_what_a_tick_reports(shell):
    shell.write("test/1.in", "123456")
    shell.write("test/1.out", "1")
    shell.write("ref.py", "print(1)")
    shell.write("mine.py", "kept = b'x' * (input()[::-1] == '654321') * (100 << 20)\nprint(1)")
    run = shell("fuzz mine.py --ref ref.py --input n:1..1e9 --samples test --cases 30 --seed 1")
    assert int(re.search(r"(\d+) MB", run.out)[1]) >= 100
