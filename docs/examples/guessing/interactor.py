import re
import sys
from pathlib import Path

n, hidden = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for asked in range(11):
    line = sys.stdin.readline()
    move = re.fullmatch(r"([?!]) ([0-9]{1,4})", line.strip())
    assert move, f"{line[:20]!r} is neither a question nor an answer"
    if move[1] == "!":
        assert int(move[2]) == hidden, f"the number was {hidden}"
        break
    assert asked < 10, "more than 10 questions"
    print("yes" if hidden <= int(move[2]) else "no", flush=True)
