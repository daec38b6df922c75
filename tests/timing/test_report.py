"""`stress report` on programs that burn a known CPU time, whatever the machine's speed."""

import json
import shlex
from pathlib import Path

import pytest

from tests.shell import BURN, Shell

QUICK = "--time 2 --seed 1"
TWO_NUMBERS = BURN + "n, k = map(int, input().split())\n"


def curve(solver):
    samples = {sample["case"]: sample for sample in solver["samples"]}
    return [samples[number] for number in solver["curve"]]


@pytest.fixture(scope="module")
def two_numbers(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("two"))
    shell.write("gap.py", TWO_NUMBERS + "burn(0.06 * (max(0, k - n) / 1e5) ** 2)")
    shell.write("left.py", TWO_NUMBERS + "burn(0.015 * n / 1e5)")
    run = shell(f"report gap.py left.py --input n,k:0..1e5 {QUICK} --out r.json")
    return run, json.loads((shell.folder / "r.json").read_text())


def test_each_solver_is_drawn_by_its_own_worst_case_and_runs_on_the_others(two_numbers):
    gap, left = two_numbers[1]["solvers"]
    n, k = map(int, curve(gap)[-1]["input"].split())
    assert (n < 5000, k > 95_000, int(curve(left)[-1]["input"].split()[0]) > 90_000) == (True,) * 3
    assert [s["input"] for s in gap["samples"]] == [s["input"] for s in left["samples"]]
    assert (gap["growth"], gap["growth_class"]) == (pytest.approx(2, abs=0.3), "n²")
    assert (left["growth"], left["growth_note"]) == (pytest.approx(1, abs=0.3), None)


def test_the_fields_that_drive_the_cost_are_named(two_numbers):
    gap, left = two_numbers[1]["solvers"]
    assert gap["drivers"] == [{"field": "n", "rises": False}, {"field": "k", "rises": True}]
    assert left["drivers"] == [{"field": "n", "rises": True}]


def test_the_heat_map_says_who_is_faster_where(two_numbers):
    cells = {cell["input"]: cell["fastest"] for cell in two_numbers[1]["heat_map"]["cells"]}
    assert (cells["0 100000\n"], cells["100000 0\n"]) == ("left.py", "gap.py")


def test_the_screen_opens_with_the_verdict_and_fits_80_columns(two_numbers):
    lines = two_numbers[0].out.splitlines()
    assert lines[2].startswith("  left.py is the fastest")
    assert max(map(len, lines)) <= 80


def test_a_solver_that_is_quadratic_only_on_sorted_input_is_seen_to_be(shell):
    body = "burn(0.1 * (n / 3000) ** 2 * (a == sorted(set(a))))"
    shell.array_solver("mine.py", BURN + body)
    run = shell(f"report mine.py --input 'n:1..3000; a[n]:1..1e9' {QUICK} --json")
    (solver,) = run.json["solvers"]
    assert solver["growth"] == pytest.approx(2, abs=0.3)
    top = curve(solver)[-1]
    items = list(map(int, (shell.folder / top["input_file"]).read_text().split()))
    assert (top["input"], items[0], items[1:]) == (None, 3000, sorted(items[1:]))


def test_vary_grows_one_field_and_holds_the_others_where_they_cost_most(shell):
    shell.write("mine.py", TWO_NUMBERS + "burn(0.05 * (k - n) / 1e5)")
    run = shell(f"report mine.py --input 'n:0..1e5 k:n..1e5' --vary k {QUICK} --json")
    (solver,) = run.json["solvers"]
    assert run.json["size_unit"] == "k"
    assert int(held := run.json["held"]["n"]) < 10_000
    assert all(sample["input"] == f"{held} {sample['size']}\n" for sample in solver["samples"])
    assert solver["growth"] == pytest.approx(1, abs=0.3)


def test_a_number_that_drives_the_cost_becomes_the_axis(shell):
    shell.write("mine.py", TWO_NUMBERS + "burn(0.05 * k / 1e5)")
    run = shell(f"report mine.py --input 'n:1..9 k:1..1e5; a[n]:1..9' {QUICK} --json")
    assert run.json["size_unit"] == "k"
    assert run.json["solvers"][0]["growth"] == pytest.approx(1, abs=0.3)


def test_vary_names_the_fields_that_there_are(shell):
    shell.write("mine.py", "input()")
    shell("report mine.py --input 'n,k:1..9' --vary m").refused("`m`", "n and k")
    shell("report mine.py --gen mine.py --vary n").refused("--vary needs")


def test_a_solver_without_growth_says_why(shell):
    shell.write("mine.py", "input()")
    run = shell("report mine.py --input n:1..3 --time 0 --out r.json")
    (solver,) = json.loads((shell.folder / "r.json").read_text())["solvers"]
    assert solver["growth"] is None
    assert solver["growth_note"] in " ".join(run.out.split())


HOT = {
    "hot.py": """
        import sys
        n = int(sys.stdin.readline())
        total = sum(range(n // 100))
        total += sum(i * i % 7 for i in range(n))
        print(total); sys.exit()
    """,
    "hot.cpp": """
        #include <cstdio>
        #include <set>
        int main() { long n; scanf("%ld", &n); std::set<long> seen;
            for (long i = 0; i < n; i++) seen.insert(i * i % 1000003);
            printf("%zu", seen.size()); }
    """,
}


@pytest.mark.parametrize("name", HOT)
def test_the_hottest_line_is_found_even_where_a_library_does_the_work(shell, name):
    shell.write(name, HOT[name])
    run = shell(f"slowest {name} --input n:200000 --cases 1 --time-limit 30 --json")
    (solver,) = run.json["solvers"]
    assert solver["profile_note"] is None
    first = solver["hot_lines"][0]
    assert (first["line"], first["share"] > 0.5) == (4, True)
    assert first["code"] == Path(shell.folder, name).read_text().split("\n")[3].strip()


def test_a_profiler_that_is_refused_is_named_and_the_report_goes_on(shell, monkeypatch):
    shell.write("bin/perf", "#!/bin/sh\necho 'Access is limited.' >&2; exit 255").chmod(0o755)
    monkeypatch.setenv("PATH", str(shell.folder / "bin"), prepend=":")
    shell.write("hot.cpp", HOT["hot.cpp"])
    run = shell(f"report hot.cpp --input {shlex.quote('n:200000')} --time 0 --time-limit 30")
    assert run.status == 0
    assert "perf failed (Access is limited)" in " ".join(run.out.split())
