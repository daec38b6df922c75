"""The tasks in a table of formats, and their pairs of a wrong submission and its fix."""

import argparse
import csv
import hashlib
import shlex
from dataclasses import dataclass
from pathlib import Path

from stress.judge import TokenComparison
from stress.run import Limits

PARTS = ("tuning", "held_out")


def is_held_out(task: str) -> bool:
    """A third of all names. Whole tasks are set aside, as a task's pairs often share a fault."""
    return int.from_bytes(hashlib.sha256(task.encode()).digest()) % 3 == 0


def part_of(task: str) -> str:
    return "held_out" if is_held_out(task) else "tuning"


@dataclass(frozen=True)
class Task:
    """`flags` are for a `stress` command. `limits` and `comparison` say the same for our runs."""

    name: str
    format: str
    flags: tuple[str, ...]
    limits: Limits
    comparison: TokenComparison


@dataclass(frozen=True)
class Pair:
    task: Task
    folder: Path

    @property
    def name(self) -> str:
        return f"{self.task.name}/{self.folder.name}"

    @property
    def faulty(self) -> Path:
        return self.folder / "faultyVersion.py"

    @property
    def fix(self) -> Path:
        return self.folder / "correctVersion.py"


def read_tasks(table: Path) -> list[Task]:
    parser = argparse.ArgumentParser(prog=f"the flags in {table}", add_help=False)
    parser.add_argument("--time-limit", type=float, default=2)
    parser.add_argument("--memory-limit", type=int, default=512)
    parser.add_argument("--float-tol", type=float)
    parser.add_argument("--ignore-case", action="store_true")
    lines = table.read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if not {"task", "format", "flags"} <= set(rows.fieldnames or ()):
        raise SystemExit(f"{table} needs the columns task, format and flags, separated by tabs.")
    tasks = []
    for row in rows:
        flags = tuple(shlex.split(row["flags"]))
        given = parser.parse_args(flags)
        limits = Limits(given.time_limit, given.memory_limit)
        comparison = TokenComparison(given.float_tol, given.ignore_case)
        tasks.append(Task(row["task"], row["format"], flags, limits, comparison))
    return tasks


def find_pairs(folder: Path, tasks: list[Task]) -> list[Pair]:
    pairs = (
        Pair(task, place)
        for task in tasks
        for place in sorted(folder.absolute().glob(f"Code/{task.name}/Python/*"))
    )
    return [pair for pair in pairs if pair.faulty.is_file() and pair.fix.is_file()]
