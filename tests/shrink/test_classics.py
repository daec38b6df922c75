"""Classic problems, each with a natural slip. Each reference asserts its own constraints."""

from itertools import islice

import pytest

from stress.generate import Stream
from stress.shrink import shrink
from tests.shell import every_third
from tests.shrink.classics import FOLDERS, Classic, asking

IN_PROCESS = [
    folder
    for folder in FOLDERS
    if not any((folder / name).exists() for name in ("checker.py", "interactor.py"))
]


def name(folder):
    return folder.name


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.matrix) for seed in range(2, 6))]
)
@pytest.mark.parametrize("folder", every_third(IN_PROCESS), ids=name)
def test_a_random_failure_ends_at_the_smallest_input(folder, seed):
    classic = Classic(folder)
    slots = Stream(classic.format, seed).cases(0, 20_000)
    drawn = (case for source, case in slots if case and source not in ("small", "large"))
    short = (case for case in drawn if case.tokens <= 24)  # some references are exponential
    (start,) = islice(filter(classic.fails, short), 1)
    assert shrink(classic.format, start, asking(classic.fails)).case.text == classic.smallest


@pytest.mark.parametrize(
    ("folder", "seed"),
    [
        pytest.param(
            folder,
            seed,
            id=f"{name(folder)}-{seed}",
            marks=() if (name(folder), seed) == ("leaky_counts", 1) else pytest.mark.matrix,
        )
        for folder in FOLDERS
        for seed in range(1, 4)
    ],
)
def test_the_command_ends_at_the_smallest_input(shell, folder, seed):
    flags = f"--seed {seed} --time 120 --shrink-time 120 --time-limit 20 --json"
    finding = shell(f"fuzz '{folder}' '{folder / 'slip.py'}' {flags}").finding
    assert finding["input"] == (folder / "smallest.in").read_text()
