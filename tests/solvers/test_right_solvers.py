import re

import pytest

from tests.solvers.programs import FOLDERS, problem, reference_output, run, verdict

# Three of the problems have few large samples, or none.
FAR_APART = [
    "100000 0",
    *(pytest.param(text, marks=pytest.mark.matrix) for text in ("0 100000", "15964 89498")),
]


def allows(rule, text):
    values = dict(zip("nk", map(int, text.split()), strict=True))
    bounds = [re.fullmatch(r"([nk]) <= (\d+)", part).groups() for part in rule.split(" and ")]
    return all(values[name] <= int(most) for name, most in bounds)


def right_solvers():
    for number, folder in FOLDERS.items():
        for solver in [{"file": problem(number)["reference"]}, *problem(number)["solvers"]]:
            if solver["file"].endswith(".py") and ("only" in solver or "expect" not in solver):
                yield pytest.param(number, solver, id=f"{folder.name}/{solver['file']}")


@pytest.mark.parametrize(("number", "solver"), list(right_solvers()))
def test_a_right_solver_passes_the_samples_that_it_is_meant_for(number, solver):
    samples = [
        sample
        for sample in problem(number)["samples"]
        if "only" not in solver or allows(solver["only"], sample["input"])
    ]
    assert len(samples) >= 4
    program = FOLDERS[number] / solver["file"]
    for sample in samples:
        assert verdict(number, program, sample["input"], sample["output"]) == "OK", sample


@pytest.mark.matrix
@pytest.mark.parametrize("sample", problem(17071)["samples"], ids=lambda sample: sample["input"])
def test_the_solver_declared_too_slow_is_right_given_time(sample):
    program = FOLDERS[17071] / "level_bfs.py"
    assert verdict(17071, program, sample["input"], sample["output"]) == "OK"


@pytest.mark.parametrize("text", FAR_APART)
@pytest.mark.parametrize(
    ("number", "search"),
    [(12851, "counting_bfs.py"), (13549, "zero_one_bfs.py"), (13913, "parent_bfs.py")],
)
def test_halving_agrees_with_a_search_on_spots_far_apart(number, search, text):
    assert verdict(number, FOLDERS[number] / search, text, reference_output(number, text)) == "OK"


@pytest.mark.parametrize("number", FOLDERS)
def test_a_problem_names_each_program_in_its_folder_once(number):
    named = [problem(number).get(key) for key in ("reference", "explain", "checker")]
    named += [solver["file"] for solver in problem(number)["solvers"]]
    files = {path.name for path in FOLDERS[number].glob("*.*")} - {"problem.toml"}
    assert sorted(filter(None, named)) == sorted(files)


@pytest.mark.matrix  # the test of the wheel runs them too
@pytest.mark.parametrize("number", [1697, 17071])
def test_the_compiled_solvers_pass_every_sample(shell, number):
    names = [s["file"] for s in problem(number)["solvers"] if not s["file"].endswith(".py")]
    run = shell(f"replay {number} {' '.join(names)} --json")
    assert (run.status, list(run.json["rungs"])) == (0, names)
    assert run.json["compared"] >= len(problem(number)["samples"])


@pytest.mark.parametrize(
    ("number", "text", "line"),
    [
        (1697, "5 17", "5 → 10 → 9 → 18 → 17"),
        (1697, "4 7", "4 → 8 → 7"),
        (1697, "3 3", "3"),
        (1697, "100000 0", "100000 → 99999 → 99998 → … → 3 → 2 → 1 → 0"),
        (12851, "0 2", "+1 +1 or +1 ×2"),
        (12851, "100000 0", "(-1, 100000 times)"),
        (13549, "4 6", "4 → 3 ⇒ 6"),
        (17071, "4 0", "4 → 8 → 7 → 6"),
        (17071, "1 500000", "the target passes 500000 at second 1"),
    ],
)
def test_an_explanation_is_one_line_of_utf8_in_any_locale(number, text, line):
    program = FOLDERS[number] / problem(number)["explain"]
    assert run(program, text, env={"PYTHONIOENCODING": "ascii"}).stdout == line + "\n"
