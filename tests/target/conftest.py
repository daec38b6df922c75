import pytest

from stress.options import read_options
from stress.target import resolve
from tests.target.pages import RIGHT, WRONG


@pytest.fixture
def home(shell, monkeypatch):
    """The current folder, with a wrong solver a.py and a right one ref.py."""
    monkeypatch.chdir(shell.folder)
    shell.array_solver("a.py", WRONG)
    shell.array_solver("ref.py", RIGHT)
    return shell


@pytest.fixture
def notes():
    return []


@pytest.fixture
def problem_of(home, notes):
    """The problem that a command such as "fuzz a.py" would run. It fills `notes`."""

    def resolved(line, **flags):
        command, *words = line.split()
        (target,) = resolve(command, words, read_options(flags), notes.append)
        return target.problem

    return resolved
