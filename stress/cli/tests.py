"""`stress tests`: judge a problem's tests, and write those that it lacks."""

import os
from pathlib import Path

from stress.cli.console import Console
from stress.cli.status import CLEAN, FOUND, INTERRUPTED
from stress.cli.watcher import Watcher
from stress.errors import StressError
from stress.options import Options
from stress.report.testset import review_document, review_lines
from stress.target import resolve
from stress.testset import review


def tests(words: list[str], options: Options) -> int:
    folders = [Path(name) for name in options.get("out", ())]
    out = folders[0] if folders else None
    if folders[1:] or (out and os.path.lexists(out) and not out.is_dir()):
        raise StressError("--out takes one folder", "Name a folder for the new tests.")
    (target,) = resolve("tests", words, options, Console().note, only_one=True)
    watcher = Watcher(target)
    try:
        result = review(target, watcher, out)
    finally:
        watcher.clear()
    if "json" in options:
        watcher.say(review_document(result))
    else:
        watcher.say(*review_lines(result, watcher.paint))
    if result.error:
        raise result.error
    if result.interrupted:
        return INTERRUPTED
    if "json" not in options:
        if out and not result.written:
            watcher.note("no test was found to be missing, so nothing was written")
        elif not out and (result.unreached or any(row.is_missed for row in result.rows)):
            watcher.note("--out DIR searches for the missing tests, and writes them")
    return FOUND if result.failed else CLEAN
