"""Setters' packages as problems. They are read in place, and never changed."""

import os
from importlib import import_module
from pathlib import Path

from stress.errors import StressError
from stress.problem.model import Problem

_READERS = {"problem.yaml": "kattis", "problem.xml": "polygon", "correct*.*": "testcase_ac"}
_ALSO_TESTCASE_AC = ("metadata.yaml", "validator.cpp")


def load_package(folder: Path) -> Problem | None:
    """None if the folder is no package."""
    if not os.path.isdir(folder):
        return None
    reader = next((name for mark, name in _READERS.items() if any(folder.glob(mark))), None)
    if reader == "testcase_ac" and not any((folder / n).exists() for n in _ALSO_TESTCASE_AC):
        return None
    if reader is None:
        return None
    try:
        # Late, as the readers of YAML and XML are slow to import.
        problem: Problem = import_module(f"{__name__}.{reader}").load(folder)
    except OSError as error:
        cause, place = f"this cannot be read: {error.strerror}", str(error.filename or folder)
        raise StressError(cause, "Check its path and permissions.", place) from None
    return problem
