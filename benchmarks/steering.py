"""Cases a second from a steered generator, beside those from the same format."""

import statistics

from benchmarks.harness import ARRAY, PROGRAMS, clean_rate, show, show_machine

FOLDER = PROGRAMS / "array"
TURNS, SECONDS = 3, 4  # a shared machine's speed drifts, so the sources take turns
SOURCES = {
    "format": ("--input", ARRAY),
    "gen.py": ("--gen", FOLDER / "gen.py"),
    "gen.c": ("--gen", FOLDER / "gen.c"),
}


def rates(suffix: str) -> list[object]:
    words = FOLDER / f"kadane.{suffix}", "--ref", FOLDER / f"prefix.{suffix}", "--time", SECONDS
    turns = [[clean_rate(*words, *flags) for flags in SOURCES.values()] for _ in range(TURNS)]
    own, *steered = map(statistics.fmean, zip(*turns, strict=True))
    return [suffix, round(own), *(f"{rate:,.0f} ({rate / own:.2f})" for rate in steered)]


if __name__ == "__main__":
    show_machine()
    show(("solvers", *SOURCES), [rates(suffix) for suffix in ("py", "cpp")])
