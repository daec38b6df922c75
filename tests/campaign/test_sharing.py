"""Cheap cases come first, and costly ones get a bounded share of the time."""

import re
from collections import Counter
from types import SimpleNamespace

import pytest

from stress.campaign.search.by_cost import ByCost
from stress.campaign.search.schedulers import SearchProgress
from stress.campaign.sources import moving_place
from stress.campaign.tally import CaseTally
from stress.campaign.workers.budget import CostBudget
from stress.generate import END, Constants
from stress.inputs import parse_format
from stress.options import SearchOptions
from stress.run import Limit, Limits, Outcome
from tests.shell import BURN

ARRAY = "n:1..2e5; a[n]:1..1e9"
TESTS = "t:1..1e5; repeat t: n:1..1e9"


def simulated(text, costs, **options):
    """The turns of one worker, as (source, cases), where each source's cases take `costs`."""
    solver = SimpleNamespace(limits=Limits(2, 512))
    job = SimpleNamespace(
        known=(),
        seed=1,
        constants=Constants(),
        problem=SimpleNamespace(inputs=parse_format(text)),
        programs=SimpleNamespace(solvers=[solver], generators=()),
    )
    scheduler, turns = ByCost(job, SearchOptions(**options)), []
    progress = SearchProgress(scheduler.start)
    room = options.get("cases", float("inf"))
    while progress.seconds < options.get("time", float("inf")) and room:
        start = progress.position
        progress.seconds_left = options.get("time", float("inf")) - progress.seconds
        turn = scheduler.pick(start, END, room, progress)
        name, place = getattr(turn.source, "name", "cheap"), moving_place(start, turn.stop)
        count = turn.stop[place] - start[place]
        facts = {"walked": count, "seconds": count * costs[name], "cut_off": [], "skipped": []}
        facts |= {"tally": CaseTally(Counter({name: count})), "cpu": facts["seconds"]}
        scheduler.learn(SimpleNamespace(start=start, stop=turn.stop, **facts), 0.06)
        progress.position, room = turn.stop, room - count
        progress.seconds += facts["seconds"]
        turns.append((name, count))
    return turns


def spread(turns):
    return [name for name, count in turns for _ in range(count)]


def test_middle_sizes_come_after_cheap_cases_and_before_full_size():
    order = spread(simulated(ARRAY, {"cheap": 3e-4, "middle": 5e-3, "large": 0.5}, time=10))
    assert 100 < order.index("middle") < 1000 < order.index("large")


def test_costly_cases_leave_the_cheap_ones_a_share():
    costs = {"cheap": 3e-4, "middle": 0.2, "large": 1.5}
    counts = Counter(spread(simulated(ARRAY, costs, time=60)))
    assert all(12 < counts[name] * cost < 28 for name, cost in costs.items()), counts


def test_without_a_clock_the_order_does_not_depend_on_the_costs():
    quick = simulated(ARRAY, {"cheap": 1e-4, "middle": 1e-3, "large": 0.1}, cases=9000)
    slow = simulated(ARRAY, {"cheap": 0.1, "middle": 9, "large": 0.2}, cases=9000)
    assert spread(quick) == spread(slow)


def test_a_handful_of_runs_includes_packed_cases():
    turns = simulated(TESTS, dict.fromkeys(("cheap", "middle", "packed", "large"), 2), time=10)
    assert spread(turns).count("packed") >= 1


def test_a_budget_blames_the_values_where_long_cases_were_cheap():
    fmt = parse_format(ARRAY)
    long, high, both, higher = (
        fmt.trust((n, (value,) * n)) for n, value in ((90, 5), (2, 10**8), (99, 9), (1, 10**9))
    )
    cheap, stopped = Outcome(b"", b"", 0, 0, 0, None), Outcome(b"", b"", 0, 99, 0, Limit.TIME)
    budget = CostBudget()
    budget.charge([long, high], {0: cheap, 1: stopped}, lambda i: 0)
    assert budget.admit([both, higher], [0, 1]) == [0]


def test_a_reference_with_fixed_work_is_hardly_run_alone(shell):
    log = shell.folder / "log"
    for name in ("mine", "ref"):
        shell.array_solver(
            f"{name}.py",
            f"{BURN}burn(0.12); open({str(log)!r}, 'a').write('{name} '); print(sum(a))",
        )
    assert shell(f"fuzz mine.py --ref ref.py --input '{ARRAY}' --cases 3 -j 1").status == 0
    assert log.read_text().split().index("mine") <= 3


@pytest.mark.parametrize(
    ("reference_start", "solver_start"), [(0.12, 0), pytest.param(0, 0.2, marks=pytest.mark.matrix)]
)
def test_fixed_work_does_not_hide_that_a_brute_force_wraps_around(
    shell, reference_start, solver_start
):
    # As with a signed 32-bit shift, there are no subsets to try from n = 31 on.
    wrapping = f"burn({reference_start} + (n < 31) * 2**n / 1e6)\nprint(sum(a) * (n < 31))"
    shell.array_solver("brute.py", BURN + wrapping)
    shell.array_solver("mine.py", f"{BURN}burn({solver_start})\nprint(sum(a))")
    shell.write("test/1.in", "33\n" + "1 " * 33)
    shell.write("test/1.out", "33")
    run = shell("fuzz mine.py --ref brute.py --input 'n:1..40; a[n]:1..9' --samples test --cases 5")
    assert run.status == 0, run.out + run.err


def test_a_case_past_a_limit_that_is_learnt_late_is_not_called_compared(shell):
    shell.write("ref.py", "n = int(input())\nassert not 10**4 < n < 10**9\nprint(n % 10**9)")
    shell.write("mine.py", "print(input())")
    run = shell("fuzz mine.py --ref ref.py --input n:1..1e18 --cases 100 --seed 1")
    largest = re.search(r"compared up to values of ([\d,]+), where ref.py crashes", run.out)
    assert (run.status, int(largest[1].replace(",", "")) <= 10**4) == (0, True)


def test_the_sizes_of_a_tick_leave_out_what_the_solver_is_not_meant_for(shell):
    shell.array_solver("ref.py", "print(sum(a))")
    shell.array_solver("few.py", "print(sum(a))")
    solver = '[[solvers]]\nfile = "few.py"\nonly = "n <= 3"'
    shell.write("problem.toml", f'input = "n:1..50; a[n]:0..1"\nreference = "ref.py"\n{solver}')
    assert "compared up to n = 3 " in shell("fuzz --cases 200 --seed 1").out


def test_few_of_a_large_corpus_run_in_fresh_processes(sums):
    log = sums.folder / "log"
    sums.array_solver("mine.py", f"import os\nprint(os.getpid(), file=open({str(log)!r}, 'a'))")
    sums.write("mine.py", (sums.folder / "mine.py").read_text() + "print(sum(a))")
    for number in range(100):
        sums.write(f"corpora/{sums.folder.name}/{number}.in", f"1\n{number}\n")
    assert sums("replay mine.py -j 1 --json").json["cases"] == 100
    assert len(log.read_text().split()) == 100 + 32
