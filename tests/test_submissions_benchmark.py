"""The benchmark of real submissions scores its results fairly, and keeps them."""

import pytest

from benchmarks.submissions.methods import small_format
from benchmarks.submissions.pairs import is_held_out, read_tasks
from benchmarks.submissions.results import (
    Ending,
    Result,
    Search,
    append_result,
    best,
    ending_of,
    read_results,
    summary,
)
from stress.inputs import parse_format
from stress.judge import Verdict


def result(ending, pair="task/1", **fields):
    return Result("method", pair, 13, Search(ending, **fields))


def test_a_third_of_the_tasks_is_held_out():
    assert 950 < sum(is_held_out(f"task{number}") for number in range(3000)) < 1050


@pytest.mark.parametrize(
    ("verdict", "fix", "ending"),
    [
        ("TLE", "OK", Ending.OWN_TLE),
        ("MLE", "OK", Ending.OWN_TLE),
        ("TLE", "TLE", Ending.SHARED_TLE),
        ("TLE", "RE", Ending.SHARED_TLE),
        ("RE", "TLE", Ending.RE),
        ("RE", "RE", Ending.SHARED_RE),
    ],
)
def test_a_failure_counts_only_if_the_fix_does_not_share_it(verdict, fix, ending):
    assert ending_of(Verdict(verdict), Verdict(fix)) is ending


def test_the_best_of_several_findings_counts():
    endings = Ending.MISS, Ending.SHARED_TLE, Ending.RE, Ending.OWN_TLE
    assert best(map(Search, endings)).outcome is Ending.RE


def test_refusals_count_against_a_method_and_pairs_left_out_do_not():
    row = summary(
        [
            result(Ending.WA, wall=1),
            result(Ending.MISS, wall=14),
            result(Ending.SHARED_TLE, wall=20),
            result(Ending.REFUSED, wall=2),
            result(Ending.LEFT_OUT),
        ]
    )
    assert (row["pairs"], row["share"], row["median s"]) == (4, "25.0%", 8)
    assert (row["late finds"], row["late clean runs"]) == (0, 1)


def test_a_pair_is_hard_if_it_was_missed_or_took_many_cases():
    found = result(Ending.WA, found_after=50)
    assert [found.was_hard(cases) for cases in (None, 50, 49)] == [False, False, True]
    assert result(Ending.SHARED_TLE, found_after=1).was_hard(None)


def test_the_latest_result_of_each_pair_is_read_back(tmp_path):
    written = result(Ending.MISS), result(Ending.RE, "task/2"), result(Ending.WA, found_after=7)
    for each in written:
        append_result(tmp_path / "out.jsonl", each)
    assert set(read_results([tmp_path / "out.jsonl"]).values()) == set(written[1:])


def test_uniform_cases_stay_near_zero_or_near_the_least_value():
    fmt = small_format(parse_format("n:1..1e5 y:2000..3000; a[n]:-1e9..1e9", "format"))
    assert {(1, 10), (2000, 2010), (-10, 10)} <= set(fmt.ranges.values())


def test_flags_set_the_limits_and_the_comparison(tmp_path):
    table = tmp_path / "formats.tsv"
    table.write_text("task\tformat\tflags\none\tn:1..9\t--time-limit 2.5 --float-tol 1e-6\n")
    (task,) = read_tasks(table)
    assert (task.limits.seconds, task.comparison.float_tol) == (2.5, 1e-6)
