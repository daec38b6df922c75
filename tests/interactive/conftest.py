import shutil

import pytest

from tests.shell import ROOT
from tests.survival.conftest import _own_temporary_folder, collect_ignore_glob  # noqa: F401


@pytest.fixture
def game(shell):
    """A shell in a copy of the manual's guessing game."""
    example = ROOT / "docs" / "examples" / "guessing"
    shutil.copytree(example, shell.folder, dirs_exist_ok=True, ignore=lambda *_: ["corpora"])
    return shell
