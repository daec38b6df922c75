"""Run `stress fuzz` on contest packages in the Kattis format, and count the wrong answers caught.

Remove their secret tests first. The seconds are those after the builds, which a first run makes.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.harness import show, show_machine, stress

WRONG = "wrong_answer/"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.contests", description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path, metavar="PACKAGE")
    parser.add_argument("--time", type=float, default=30)
    parser.add_argument("--built", action="store_true", help="the builds are in the cache already")
    options, rows, sources = parser.parse_args(), [], Counter[str]()
    for package in map(Path.absolute, options.packages):
        try:
            if not options.built:
                stress("fuzz", package, "--time", 0.01)
            began = time.monotonic()
            document = stress("fuzz", package, "--time", options.time, "--seed", 1)
        except RuntimeError as error:
            print(package.name, error, file=sys.stderr)
            continue
        seconds, found = time.monotonic() - began, document["findings"] + document["unjudged"]
        caught = [each for each in document["findings"] if each["solver"].startswith(WRONG)]
        missed = [name for name in document["missed"] if name.startswith(WRONG)]
        sources.update(each["source"] for each in caught)
        others = len(document["missed"]) - len(missed)
        rows.append((package.name, len(caught), len(missed), others, seconds))
        print(*rows[-1], *document["missed"], file=sys.stderr)
        for each in (each for each in found if not each["as_declared"]):
            shown = (repr(each[key])[:100] for key in ("input", "expected", "actual", "crash"))
            print("  accused:", each["solver"], each["verdict"], *shown, file=sys.stderr)
    show_machine()
    show(("package", "wrong answers caught", "missed", "others missed", "seconds"), rows)
    show(("source", "catches"), sources.most_common())


if __name__ == "__main__":
    main()
