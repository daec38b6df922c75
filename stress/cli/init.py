"""`stress init`: start a problem, and say what to do next."""

import shlex
from pathlib import Path

from stress.cli.console import Console
from stress.cli.status import CLEAN
from stress.errors import StressError
from stress.options import Options
from stress.problem import read_format, write_template


def init(words: list[str], options: Options) -> int:
    if not words:
        raise StressError("FOLDER is missing", "Name the new problem's folder: stress init FOLDER")
    folder, text, ref = Path(words[0]), options.get("input"), options.get("ref")
    path = write_template(folder, read_format(text) if text else None, Path(ref) if ref else None)
    word = shlex.quote(str(folder))
    steps = [
        None if text else f"Describe the input under `input` in {path}.",
        f"Look at some cases: stress gen {word}",
        None if ref else f"Put a brute force in {folder}, and name it under `reference`.",
        f"Test your solution: stress fuzz {word} mine.py",
    ]
    numbered = (f"  {n}. {step}" for n, step in enumerate(filter(None, steps), 1))
    Console().say(f"wrote {path}. Next:", *numbered)
    return CLEAN
