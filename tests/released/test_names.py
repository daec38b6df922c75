"""Every command, flag, JSON key and API name of version 0.1.0 is still there."""

import inspect
import re

import pytest

import stress

INPUTS = "--input --where --gen --validator --ref --ref-only"
JUDGING = (
    f"{INPUTS} --samples --time-limit --memory-limit --checker --checker-style --float-tol "
    "--ignore-case --cflags --sanitize --io --corpus --out --json"
)
SEARCH = "--time --cases --shrink-time --seed -j --jobs --cluster --keep-going --fresh"
FLAGS = {
    "": "--version -h --help",
    "fuzz": f"{JUDGING} {SEARCH}",
    "sweep": f"{JUDGING} {SEARCH} --max",
    "replay": f"{JUDGING} --case -j --jobs --keep-going",
    "minimize": f"{JUDGING} --case --shrink-time --seed -j --jobs --fresh",
    "report": f"{JUDGING} --time --cases --seed",
    "slowest": f"{JUDGING} --time --cases --seed -j --jobs --fresh",
    "gen": f"{INPUTS} --cases --out --seed --json",
    "init": "--input --ref",
    "list": "--json",
}

DOCUMENT = "version problem seed cases seconds findings"
CAMPAIGN = f"{DOCUMENT} missed compared sources rungs exhausted interrupted unsettled"
TIMINGS = f"{DOCUMENT} solvers size_unit warnings interrupted"
FINDING = (
    "solver verdict input expected actual file proven_smallest as_declared found_after "
    "failed_runs total_runs replay"
)
TIMED_SOLVER = (
    "name verdict cpu_ms_median cpu_ms_max cpu_ms_spread startup_ms peak_mb time_limit "
    "memory_limit time_share memory_share relative growth slowest_input_file samples"
)
OPTIONS = (
    "input where gen validator ref ref_only samples time_limit memory_limit checker "
    "checker_style float_tol ignore_case cflags sanitize io corpus"
)


def missing(names, present):
    return [name for name in names.split() if name not in present]


@pytest.mark.parametrize("command", FLAGS)
def test_each_command_has_its_flags(shell, command):
    run = shell(f"{command} --help")
    assert run.status == 0
    assert missing(FLAGS[command], re.findall(r"(?<![\w-])--?[a-z][a-z-]*", run.out)) == []


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        # `replay --fresh`, `report --fresh` and `report -j` were accepted, though not in the help.
        ("replay mine.py --case case.txt --fresh", CAMPAIGN),
        ("minimize mine.py --case case.txt", CAMPAIGN),
        ("fuzz mine.py --cases 5", CAMPAIGN),
        ("sweep mine.py --max 1", f"{CAMPAIGN} total total_exact resumed_after record"),
    ],
)
def test_a_campaign_and_its_finding_have_their_keys(sums, line, keys):
    sums.array_solver("mine.py", "print(a[n])")
    sums.write("case.txt", "1\n0\n")
    run = sums(f"{line} --json")
    assert (missing(keys, run.json), run.json["version"]) == ([], 1)
    assert missing(f"{FINDING} source stderr crash notes", run.finding) == []
    assert missing("kind line", run.finding["crash"]) == []


@pytest.mark.parametrize("command", ["report --time 0 -j 1 --fresh", "slowest"])
def test_timings_have_their_keys(sums, command):
    sums.array_solver("mine.py", "print(sum(a))")
    document = sums(f"{command} mine.py --cases 2 --json").json
    solver = document["solvers"][0]
    assert missing(TIMINGS, document) == []
    assert missing(TIMED_SOLVER, solver) == []
    assert missing("case kind size cpu_ms peak_mb stopped", solver["samples"][0]) == []


def test_gen_and_list_have_their_keys(sums):
    assert missing(f"{DOCUMENT} inputs", sums("gen --cases 1 --json").json) == []
    assert missing(f"{DOCUMENT} files", sums("gen --cases 1 --out cases --json").json) == []
    problem = sums("list --json").documents[0]
    keys = "version problem number title input time_limit memory_limit reference solvers languages"
    assert missing(keys, problem) == []
    assert missing("name expect", problem["solvers"][0]) == []


def test_the_api_has_its_names_arguments_and_attributes(sums, monkeypatch):
    monkeypatch.chdir(sums.folder)
    sums.array_solver("mine.py", "print(a[n])")
    assert missing("Finding Result StressError fuzz replay strategy", stress.__all__) == []
    assert missing("format tokens", inspect.signature(stress.strategy).parameters) == []

    unset = dict.fromkeys(OPTIONS.split()) | {"corpus": "corpora"}
    both = {"jobs": 1, "keep_going": False, **unset}
    found = stress.fuzz("mine.py", time=60, cases=5, seed=1, shrink_time=0, fresh=True, **both)
    for result in (found, stress.replay("mine.py", case=found.findings[0].file, **both)):
        assert isinstance(result, stress.Result)
        assert isinstance(result.findings[0], stress.Finding)
        assert missing("problem seed cases seconds findings ok notes", dir(result)) == []
        assert missing(FINDING, dir(result.findings[0])) == []

    with pytest.raises(stress.StressError) as raised:
        stress.fuzz("absent.py")
    assert missing("cause remedy place detail", dir(raised.value)) == []
