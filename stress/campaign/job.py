"""What every worker is told once: the problem, its programs and the cases known beforehand."""

from dataclasses import dataclass, field

from stress.corpus import Entry
from stress.generate import Constants
from stress.inputs import Case, Format
from stress.judge import TokenComparison
from stress.problem import Problem
from stress.programs import BuiltPrograms

SAMPLE, SAVED = "sample", "saved"


@dataclass(frozen=True)
class Known:
    """A sample or a saved case."""

    case: Case
    expected: bytes | None  # from a sample's author or the user. None: ask the reference
    source: str
    origin: str
    entry: Entry | None = None


@dataclass(frozen=True)
class Job:
    """Indices count the known cases first, then the generated ones."""

    problem: Problem
    lineup: BuiltPrograms
    seed: int
    known: tuple[Known, ...]
    constants: Constants = field(default_factory=Constants)
    swept: Format | None = None  # the format of a sweep, which goes by places and not by indices

    @property
    def tokens(self) -> TokenComparison:
        return TokenComparison.of(self.problem)

    def given(self, case: Case) -> bytes | None:
        """The expected output, if it is known without running the reference."""
        return next((known.expected for known in self.known if known.case == case), None)
