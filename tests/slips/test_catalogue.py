import io
import runpy

import pytest

from tests.slips.catalogue import FAR_FROM_ZERO, NEAR_ZERO
from tests.solvers.programs import FOLDERS, first_failure, reference_output, verdict


@pytest.mark.matrix
@pytest.mark.parametrize("slip", NEAR_ZERO, ids=lambda slip: slip.file.stem)
def test_plain_enumeration_first_fails_on_the_listed_input(slip):
    smallest = slip.smallest.strip()
    assert first_failure(slip.problem, slip.file, smallest) == (smallest, slip.verdict)


def test_the_far_slip_fails_on_the_listed_input():
    slip = FAR_FROM_ZERO
    text = slip.smallest.strip()
    assert verdict(slip.problem, slip.file, text, reference_output(slip.problem, text)) == "WA"


def test_the_far_slip_is_right_near_zero_and_just_before_the_listed_input(monkeypatch):
    # The 800 million smaller inputs are too many to run. But the slip only caps the answer at
    # 40000, and no answer exceeds N + K, so the last diagonal is where an earlier failure would be.
    monkeypatch.setattr("sys.stdin", io.StringIO("0 0\n"))
    right = runpy.run_path(str(FOLDERS[1697] / "halving.py"))["least_seconds"]
    wrong = runpy.run_path(str(FAR_FROM_ZERO.file))["solve"]
    last = sum(map(int, FAR_FROM_ZERO.smallest.split()))
    inputs = [(n, total - n) for total in (*range(150), last) for n in range(total + 1)]
    failing = [f"{n} {k}\n" for n, k in inputs if wrong(n, k) != right(n, k)]
    assert failing == [FAR_FROM_ZERO.smallest]
