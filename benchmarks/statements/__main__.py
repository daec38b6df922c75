"""Draft a format from each statement in a folder, and print how many are whole.

FOLDER holds NAME/FILE. A draft is whole if it fits the samples, leaves no sentence unread and
generates cases. --formats, --validators and --solutions check that those cases are valid.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.harness import show
from benchmarks.statements.cases import Checked, Finding
from benchmarks.statements.problems import Drafted, draft_file, find_statements
from benchmarks.statements.solutions import Solutions
from benchmarks.statements.tables import Tables
from benchmarks.statements.validators import Validators
from benchmarks.submissions.pairs import PARTS
from stress.inputs import Format

OUTCOMES = ("whole", "unread", "no case", "no draft", "interactive")
_SHOWN_BYTES = 200

Check = Callable[[Drafted, Format], Checked | None]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.statements", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("file", metavar="FILE", help="such as en.md")
    add("--names", default=".*", metavar="REGEX", help="only the problems with such a name")
    add("--part", choices=(*PARTS, "all"), default="tuning")
    add("--samples", type=Path, metavar="DIR", help="holds NAME/sample*.in, as testcase.ac does")
    add("--list", choices=OUTCOMES, nargs="+", default=[], help="print the drafts that end so")
    add("--formats", type=Path, nargs="+", default=[], metavar="TSV", help="of task and format")
    add("--validators", type=Path, metavar="DIR", help="holds NAME/validator.cpp")
    add("--testlib", type=Path, metavar="DIR", help="holds testlib.h, for the validators")
    add("--solutions", type=Path, nargs="+", default=[], metavar="DIR", help="accepted, in NAME/")
    add("--python", type=Path, default=Path(sys.executable), help="runs the solutions")
    add("--large", type=int, default=1, metavar="N", help="cases at full size; not for solutions")
    return parser


def _describe(drafted: Drafted) -> None:
    draft = drafted.draft
    print(f"{drafted.name}\t{draft.text}")
    for label, lines in (("trouble", [draft.trouble]), ("unread", draft.unread)):
        for line in filter(None, lines):
            print(f"  {label}: {line}")


def _checks(options: argparse.Namespace, whole: Sequence[Drafted]) -> dict[str, Check]:
    checks: dict[str, Check] = {}
    if options.formats:
        checks["formats"] = Tables(options.formats, options.large).check
    if options.validators:
        validators = Validators(options.validators, options.testlib, options.large)
        validators.build(drafted.name for drafted in whole)
        checks["validators"] = validators.check
    if options.solutions:
        checks["solutions"] = Solutions(options.solutions, options.python.absolute()).check
    return checks


def _run(check: Check, whole: Sequence[Drafted]) -> Counter[Finding]:
    findings = Counter[Finding]()
    for drafted in whole:
        if (fmt := drafted.draft.format) and (checked := check(drafted, fmt)):
            findings[checked.finding] += 1
            if checked.finding is not Finding.NONE:
                _describe(drafted)
                more = "…" if len(checked.input) > _SHOWN_BYTES else ""
                print(f"  {checked.finding}: {checked.reason}")
                print(f"  input: {checked.input[:_SHOWN_BYTES].decode()!r}{more}", flush=True)
    return findings


def _share(count: int, total: int) -> str:
    return f"{count} ({count / total:.1%})" if total else "0"


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.validators and not (options.testlib and (options.testlib / "testlib.h").is_file()):
        parser.error("--validators needs --testlib, a folder that holds testlib.h")
    for path in (*options.formats, *options.solutions, options.validators, options.python):
        if path and not path.exists():
            parser.error(f"there is no {path}")
    paths = find_statements(options.folder, options.file, options.names, options.part)
    if not paths:
        raise SystemExit(f"There is no such statement as {options.folder}/NAME/{options.file}.")
    outcomes, slowest, whole = Counter[str](), 0.0, []
    for path in paths:
        start = time.process_time()
        drafted = draft_file(path, options.samples)
        slowest = max(slowest, time.process_time() - start)
        outcomes[drafted.outcome] += 1
        if drafted.outcome == "whole":
            whole.append(drafted)
        if drafted.outcome in options.list:
            _describe(drafted)
    rows = []
    for name, check in _checks(options, whole).items():
        findings = _run(check, whole)
        total = findings.total()
        rows.append((name, total, *(_share(findings[finding], total) for finding in Finding)))
    shares = (_share(outcomes[name], len(paths)) for name in OUTCOMES)
    show(("statements", *OUTCOMES, "slowest s"), [(len(paths), *shares, round(slowest, 2))])
    if rows:
        show(("checked by", "whole drafts", *Finding), rows)


if __name__ == "__main__":
    main()
