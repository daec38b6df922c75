"""Run `stress fuzz` on the problem folders of testcase.ac, and print what it finds.

`rejected` takes the problems with a right and a rejected solution, which should be caught. `right`
takes those with two right solutions, of which neither should be accused.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import show, show_machine, stress


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.packages", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="such as testcase/boj")
    parser.add_argument("kind", choices=("rejected", "right"))
    parser.add_argument("--names", default=".*", metavar="REGEX", help="only such problems")
    parser.add_argument("--most", type=int, default=100, help="problems, spread evenly")
    parser.add_argument("--time", type=float, default=10)
    return parser


def _problems(options: argparse.Namespace) -> list[Path]:
    def suits(folder: Path) -> bool:
        right = len(list(folder.glob("correct*")))
        return right > 1 if options.kind == "right" else right > 0 and any(folder.glob("rejected*"))

    folders = sorted(options.folder.absolute().iterdir())
    folders = [f for f in folders if re.fullmatch(options.names, f.name) and suits(f)]
    count = min(options.most, len(folders))
    return [folders[i * len(folders) // count] for i in range(count)]


def _rows(folder: Path, document: dict[str, Any], kind: str) -> Iterator[tuple[str, str, str]]:
    """A solution, what came of it, and how."""
    findings = {finding["solver"]: finding for finding in document["findings"]}
    for name, found in findings.items():
        how = f"{found['verdict']}, {found['source']}"
        if name.startswith("correct"):
            yield name, "accused", f"{how}: {found['input'][:60]!r}"
        elif kind == "rejected":
            yield name, "caught", f"{how}, within {document['seconds']:.1f} s"
    if kind == "rejected":
        missed = (path.name for path in folder.glob("rejected*") if path.name not in findings)
        yield from ((name, "missed", str(document["format"])) for name in missed)
    elif not any(name.startswith("correct") for name in findings):
        yield "", "clean", f"{document['cases']:,} cases of {document['format']}"


def main() -> None:
    options, rows = _parser().parse_args(), []
    for folder in _problems(options):
        try:
            document = stress(
                "fuzz", folder, "--time", options.time, "--shrink-time", 0, "--seed", 1
            )
            own = list(_rows(folder, document, options.kind))
        except RuntimeError as error:
            cause = next((s for s in str(error).split("\n") if s.startswith("error")), str(error))
            names = [path.name for path in folder.glob("rejected*")] * (options.kind == "rejected")
            own = [(name, "refused", cause[:200]) for name in names or [""]]
        for row in own:
            print(folder.name, *row, file=sys.stderr, flush=True)
            rows.append((folder.name, *row))
    show_machine()
    outcomes = [row[2] for row in rows]
    show(("outcome", "count"), ((name, outcomes.count(name)) for name in dict.fromkeys(outcomes)))
    show(
        ("problem", "solution", "outcome", "how"),
        (r for r in rows if r[2] not in ("caught", "clean")),
    )


if __name__ == "__main__":
    main()
