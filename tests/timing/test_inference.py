import random

import pytest

from stress.judge import Verdict
from stress.problem import Solver
from stress.programs import BuiltSolver
from stress.run import Limits
from stress.timing import Figures, Input, Kind, Run
from stress.timing.inference import doubts, growth, ranked

SIZES = (1, 30, 300, 1000, 2000, 3300, 5000, 7000, 10_000)
CASES = [Input(i, Kind.LADDER if i else Kind.SMALLEST, size) for i, size in enumerate(SIZES)]


def runs(cost, noise=0.02, seed=0, wait=1):
    source = random.Random(seed)

    def run(size):
        cpu = cost(size) * (1 + source.expovariate(1 / noise))
        return Run(cpu, 9, wait * cpu, False)

    return {case: [run(case.size) for _ in range(5)] for case in CASES}


def figures(name, measured, verdict=Verdict.OK):
    solver = BuiltSolver(Solver(name, name), None, Limits(2, 512))
    return Figures(solver, verdict, False, measured)


def said(*solvers):
    return " ".join(doubts(ranked(solvers, CASES)))


@pytest.mark.parametrize("exponent", [0.5, 1, 2, 3])
@pytest.mark.parametrize("startup", [0.001, 0.06])
def test_growth_is_the_exponent_net_of_start_up(exponent, startup):
    measured = runs(lambda size: startup + 0.4 * (size / 10_000) ** exponent)
    assert growth(measured) == pytest.approx(exponent, abs=0.15)


@pytest.mark.parametrize("seed", range(20))
def test_noise_alone_has_no_growth(seed):
    assert growth(runs(lambda size: 0.02, noise=0.3, seed=seed)) is None


def test_a_run_that_was_stopped_is_not_fitted():
    measured = runs(lambda size: 0.01 + (size / 5000) ** 2)
    measured[CASES[-1]] = [Run(2, 9, 2, True)]
    assert growth(measured) == pytest.approx(2, abs=0.1)


def test_only_a_right_solver_that_finished_is_the_best():
    unfinished = dict(list(runs(lambda size: 0.01).items())[:3])
    solvers = [
        figures("right", runs(lambda size: 0.2)),
        figures("wrong", runs(lambda size: 0.1), Verdict.WA),
        figures("slow", unfinished, Verdict.TLE),
    ]
    assert [f.relative for f in ranked(solvers, CASES)] == [1, pytest.approx(0.5), None]


def test_solvers_within_the_noise_are_not_ranked_against_each_other():
    a, b, c = (
        figures(n, runs(lambda _, t=t: t, seed=t))
        for n, t in (("a", 0.1), ("b", 0.101), ("c", 0.2))
    )
    assert said(a, b, c).startswith("a and b cannot be told apart")
    assert said(a, c) == ""


def test_one_unlucky_run_does_not_make_an_input_the_slowest():
    measured = runs(lambda size: 0.1 + size / 1e6, noise=0.001)
    measured[CASES[2]] = [Run(0.1, 9, 0.1, False), Run(0.5, 9, 0.5, False)]
    assert figures("a", measured).slowest == CASES[-1]


def test_a_noisy_or_crowded_machine_is_named():
    assert "noisy" in said(figures("a", runs(lambda size: 0.1, noise=0.6)))
    assert "busy" in said(figures("a", runs(lambda size: 0.1, wait=3)))
