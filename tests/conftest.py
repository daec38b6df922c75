import os

import pytest

from tests.shell import Shell


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        # Compiling the package anew would be most of the cost of each command.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture
def shell(tmp_path):
    folder = tmp_path / "home"
    folder.mkdir()
    return Shell(folder)


@pytest.fixture
def sums(shell):
    """A shell whose folder holds a problem, the sum of an array, and its reference."""
    shell.array_solver("ref.py", "print(sum(a))")
    shell.write("problem.toml", 'input = "n:1..20; a[n]:-100..100"\nreference = "ref.py"\n')
    return shell


def pytest_xdist_auto_num_workers():
    """Many tests wait for a time limit, so there is one worker more than there are cores."""
    return (os.cpu_count() or 1) + 1
