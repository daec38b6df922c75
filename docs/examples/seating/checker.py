import sys
from itertools import pairwise
from pathlib import Path

n = int(Path(sys.argv[1]).read_text())
words = Path(sys.argv[2]).read_text(errors="replace").split()
if n in (2, 3):
    assert words == ["-1"], "there is no such row"
else:
    assert sorted(words) == sorted(map(str, range(1, n + 1))), "each guest needs one seat"
    for left, right in pairwise(map(int, words)):
        assert abs(left - right) > 1, f"{left} sits beside {right}"
