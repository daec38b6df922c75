"""Running the `stress` command as a user would, in a folder of their own."""

import json
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests import forked

ROOT = Path(__file__).parent.parent
STRESS = [sys.executable, "-m", "stress"]
_PATIENCE = 300  # seconds
ARRAY = "n:1..20; a[n]:-100..100"
# For a program that takes the same CPU time on any machine.
BURN = """
import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


def _words(line):
    return shlex.split(line.removeprefix("stress "))


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def documents(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        assert self.out, self.err
        (document,) = self.documents
        return document

    @property
    def finding(self):
        (finding,) = self.json["findings"]
        assert self.status == 1
        return finding

    @property
    def question(self):
        """The one open question of a run that has no finding."""
        (question,) = self.json["unjudged"]
        assert (self.status, self.json["findings"]) == (3, [])
        return question

    def refused(self, *phrases):
        """It ended with a clear error that holds each phrase."""
        assert (self.status, self.out) == (2, ""), self.err
        assert "stress/" not in self.err.partition("Traceback")[2]
        for phrase in phrases:
            assert phrase in self.err


@dataclass
class Shell:
    folder: Path

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return path

    def array_solver(self, name, body):
        """A Python solver for ARRAY, with `n` and `a` already read."""
        reading = "n = int(input())\na = list(map(int, input().split()))\n"
        return self.write(name, reading + textwrap.dedent(body).lstrip("\n") + "\n")

    def start(self, line, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            [*STRESS, *_words(line)], cwd=self.folder, stdin=subprocess.DEVNULL, **pipes | options
        )

    def __call__(self, line, **options):
        if forked.IS_WANTED and not options:
            return Run(*forked.run_forked(_words(line), self.folder, _PATIENCE))
        with self.start(line, **options) as process:
            try:
                out, err = process.communicate(timeout=_PATIENCE)
            finally:
                process.kill()
        return Run(process.returncode, out, err)

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}


def every_third(values):
    """Parameters that are alike: CI runs every third, and `make test-all` all of them."""
    return [
        pytest.param(value, marks=pytest.mark.matrix) if number % 3 else value
        for number, value in enumerate(values)
    ]
