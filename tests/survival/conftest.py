import sys

import pytest

from tests.survival.misdeeds import INPUT

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # they read /proc


@pytest.fixture(autouse=True)
def _own_temporary_folder(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))


@pytest.fixture
def echo(shell):
    """A shell whose folder holds a problem, to print n, with a right solver and a wrong one."""
    shell.write("ref.py", "print(input())")
    shell.write("right.py", "print(int(input()))")
    shell.write("wrong.py", "n = int(input())\nprint(n + (n * n > 40))")
    shell.write("problem.toml", f'input = "{INPUT}"\nreference = "ref.py"\n')
    return shell
