import pytest

from tests.packages.examples import KATTIS


@pytest.fixture
def make(shell):
    """Writes a package in the folder `p`. A text of None leaves that file out."""

    def made(files=KATTIS, **changes):
        for name, text in (files | changes).items():
            if text is not None:
                shell.write(f"p/{name}", text)
        return shell

    return made
