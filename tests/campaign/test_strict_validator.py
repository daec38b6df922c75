"""A validator that rejects nearly every new case must not starve the search."""

import pytest

FORMAT = "n:1..1000; a[n]:1..1e9"
# Neighbours differ by one, and never go up three times in a row.
VALID = """
    steps = [y - x for x, y in zip(a, a[1:])]
    assert set(steps) <= {1, -1} and (1, 1, 1) not in zip(steps, steps[1:], steps[2:])
"""


@pytest.mark.parametrize("sample", [True, False])
def test_accepted_cases_grow_until_the_fault_shows(shell, sample):
    shell.array_solver("valid.py", VALID)
    shell.array_solver("ref.py", "print(len(set(a)))")
    shell.array_solver("mine.py", "print(len(set(a)) - (n > len('x' * 5) * 5 and len(set(a)) > 2))")
    shell.write("test/1.in", "5\n7 8 9 8 7\n")
    shell.write("test/1.out", "3\n")
    flags = f"--input '{FORMAT}' --validator valid.py --cases 6000 --shrink-time 0 --seed 1 --json"
    finding = shell(f"fuzz mine.py --ref ref.py {flags}" + " --samples test" * sample).finding
    assert (finding["source"], int(finding["input"].split()[0]) > 25) == ("mutation", True)
