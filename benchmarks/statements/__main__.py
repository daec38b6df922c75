"""Draft a format from each statement in a folder, and print how many are whole.

FOLDER holds NAME/FILE. A draft is whole if it fits the samples and leaves no sentence unread.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from benchmarks.harness import show
from benchmarks.statements.problems import Drafted, draft_file, find_statements
from benchmarks.submissions.pairs import PARTS

OUTCOMES = ("whole", "unread", "no draft", "interactive")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.statements", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("file", metavar="FILE", help="such as en.md")
    add("--names", default=".*", metavar="REGEX", help="only the problems with such a name")
    add("--part", choices=(*PARTS, "all"), default="tuning")
    add("--samples", type=Path, metavar="DIR", help="holds NAME/sample*.in, as testcase.ac does")
    add("--list", choices=OUTCOMES, nargs="+", default=[], help="print the drafts that end so")
    return parser


def _describe(drafted: Drafted) -> None:
    draft = drafted.draft
    print(f"{drafted.name}\t{draft.text}")
    for label, lines in (("trouble", [draft.trouble]), ("unread", draft.unread)):
        for line in filter(None, lines):
            print(f"  {label}: {line}")


def main() -> None:
    options = _parser().parse_args()
    paths = find_statements(options.folder, options.file, options.names, options.part)
    if not paths:
        raise SystemExit(f"There is no such statement as {options.folder}/NAME/{options.file}.")
    outcomes, slowest = Counter[str](), 0.0
    for path in paths:
        start = time.process_time()
        drafted = draft_file(path, options.samples)
        slowest = max(slowest, time.process_time() - start)
        outcomes[drafted.outcome] += 1
        if drafted.outcome in options.list:
            _describe(drafted)
    shares = (f"{outcomes[name]} ({outcomes[name] / len(paths):.1%})" for name in OUTCOMES)
    show(("statements", *OUTCOMES, "slowest s"), [(len(paths), *shares, round(slowest, 2))])


if __name__ == "__main__":
    main()
