"""A validator that rejects nearly every new case must not starve the search."""

import pytest

FORMAT = "q:1..1000; repeat q either { op:1 x:1..1e9; op:2 x:1..1e9 }"
ROWS = "rows = [tuple(map(int, input().split())) for _ in range(int(input()))]\n"
ONLY_WHAT_IS_PRESENT_IS_REMOVED = """
bag = []
for op, x in rows:
    assert op == 1 or x in bag
    bag.append(x) if op == 1 else bag.remove(x)
"""
REMOVED = "len({x for op, x in rows if op == 2})"


@pytest.mark.parametrize("sample", [False, pytest.param(True, marks=pytest.mark.matrix)])
def test_accepted_cases_grow_until_the_fault_shows(shell, sample):
    shell.write("valid.py", ROWS + ONLY_WHAT_IS_PRESENT_IS_REMOVED)
    shell.write("ref.py", f"{ROWS}print({REMOVED})")
    shell.write("mine.py", f"{ROWS}print(min(len('abcde'), {REMOVED}))")
    shell.write("test/1.in", "4\n1 5\n1 7\n2 5\n2 7\n")
    shell.write("test/1.out", "2\n")
    flags = f"--input '{FORMAT}' --validator valid.py --cases 9000 --shrink-time 0 --seed 1 --json"
    finding = shell(f"fuzz mine.py --ref ref.py {flags}" + " --samples test" * sample).finding
    assert (finding["source"], finding["actual"]) == ("mutation", "5\n")
