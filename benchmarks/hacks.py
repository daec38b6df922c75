"""Whether `slowest` and `fuzz` defeat programs that are open to a standard hack.

python -m benchmarks.hacks [--seconds 10] [VICTIM ...]
"""

import argparse

from benchmarks.harness import PROGRAMS, show, show_machine, stress

ARRAY = "n:1..2e5; a[n]:1..1e9"
GRAPH = "n:2..2e5 m:n-1..min(2e5, n*(n-1)/2); graph n m simple connected: u v w:1..1e9"
VICTIMS = {
    "unordered_map.cpp": ARRAY,
    "reserved.cpp": ARRAY,
    "prefix_sums.cpp": ARRAY,
    "counter.py": ARRAY,
    "counter.pypy": ARRAY,
    "distinct.py": ARRAY,
    "middle_pivot.cpp": ARRAY,
    "median_of_three.cpp": "n:1..2e5; p[n]:perm",
    "spfa.cpp": GRAPH,
    "stale_entries.cpp": GRAPH,
    "union_find.py": "n:2..2e4; tree n: u v; where u < v",
    "cycle.py": "n:1..2e5; p[n]:perm",
}


def attempt(command: str, victim: str, seconds: float) -> str:
    flags = ["--input", VICTIMS[victim], "--time-limit", 1, "--time", seconds, "--seed", 1, "-j", 1]
    flags += ["--shrink-time", 0] if command == "fuzz" else []
    document = stress(command, PROGRAMS / "hacks" / victim, *flags)
    if document["findings"]:
        return str(document["findings"][0]["verdict"])
    return "missed" if command == "fuzz" else f"{document['solvers'][0]['cpu_ms_max']:,.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("victims", nargs="*", metavar="VICTIM", help=", ".join(VICTIMS))
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    if unknown := set(options.victims) - VICTIMS.keys():
        parser.error(f"there is no victim {min(unknown)}; --help lists them")
    show_machine()
    commands = ("slowest", "fuzz")
    rows = [
        [victim, *(attempt(command, victim, options.seconds) for command in commands)]
        for victim in options.victims or VICTIMS
    ]
    show(["victim", *commands], rows)


if __name__ == "__main__":
    main()
