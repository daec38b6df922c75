import sys
from pathlib import Path

output, answer = (Path(name).read_text().split() for name in sys.argv[2:4])
sys.exit(output != answer)
