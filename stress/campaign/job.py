"""What every worker is told once: the problem, its programs and the cases known beforehand."""

from dataclasses import dataclass, field
from pathlib import Path

from stress.corpus import Entry
from stress.generate import Constants
from stress.inputs import Case
from stress.judge import TokenComparison
from stress.problem import Problem
from stress.programs import BuiltPrograms

SAMPLE, SAVED = "sample", "saved"


@dataclass(frozen=True)
class KnownCase:
    """A sample or a saved case."""

    case: Case
    expected: bytes | None  # from a sample's author or the user. None: ask the reference
    source: str
    origin: str
    entry: Entry | None = None


@dataclass(frozen=True)
class Job:
    problem: Problem
    programs: BuiltPrograms
    seed: int
    known: tuple[KnownCase, ...] = ()
    constants: Constants = field(default_factory=Constants)
    case_file: Path | None = None  # the one case that is run, in place of the corpus

    @property
    def tokens(self) -> TokenComparison:
        return TokenComparison.of(self.problem)

    def given(self, case: Case) -> bytes | None:
        """The expected output, if it is known without running the reference."""
        return next((known.expected for known in self.known if known.case == case), None)
