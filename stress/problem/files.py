"""The parts of a problem that flags name by a path: its format and its samples."""

import os
from pathlib import Path

from stress.errors import StressError
from stress.inputs import Format, parse_format, read_text
from stress.options import File
from stress.problem.model import Sample

_OUTPUT_SUFFIXES = (".out", ".ans")


def read_format(source: File) -> Format:
    """Parse the text of a format, or the file that it names."""
    text = os.fspath(source)
    # Every field has a colon, so text without one can only be meant as a path.
    if os.path.isfile(text) or (":" not in text and Path(text).suffix[1:].isalpha()):
        return parse_format(read_text(Path(text)), text)
    return parse_format(text)


def read_samples(folder: Path) -> tuple[Sample, ...]:
    """Pairs of NAME.in and NAME.out, the way `oj download` saves them."""
    inputs = sorted(folder.glob("[!.]*.in"))  # macOS puts a ._NAME beside each file of an archive
    if not inputs:
        cause = "holds no .in file" if folder.is_dir() else "is not a folder"
        remedy = "Give --samples a folder of NAME.in and NAME.out pairs."
        raise StressError(f"{folder} {cause}", remedy)
    return tuple(Sample(read_text(path), read_text(_output(path)), str(path)) for path in inputs)


def _output(path: Path) -> Path:
    for suffix in _OUTPUT_SUFFIXES:
        if path.with_suffix(suffix).exists():
            return path.with_suffix(suffix)
    remedy = f"Put its expected output in {path.with_suffix('.out')}."
    raise StressError("this sample has no expected output", remedy, str(path))
