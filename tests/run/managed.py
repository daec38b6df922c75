"""Build and compare programs in the languages whose only warm mode is in-process."""

import textwrap

import pytest

from stress.run import BuildSettings, RunMode, build_all, open_runner
from tests.run.programs import ROOMY

both_modes = pytest.mark.parametrize("mode", [RunMode.IN_PROCESS, RunMode.FRESH])


def build(folder, name, text, **settings):
    """All tests share one cache, so the Java host is compiled once."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip().encode())
    return build_all([(name, path)], BuildSettings(**settings))[0]


def run_on(program, mode, calls, limits=ROOMY):
    """Fails if the runner steps down, which would hide a broken host."""
    with open_runner(program, mode) as runner:
        outcomes = list(runner.run(calls, limits))
        assert runner.mode is mode
    return outcomes


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.matrix)
