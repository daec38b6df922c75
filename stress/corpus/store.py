"""The folder of saved cases. It stays readable even if a writer is killed at any moment."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from stress.corpus.entry import PENDING, QUESTIONS, Entry, Notes, Record, checksum, load_entry
from stress.corpus.migrations import former_corpus
from stress.errors import StressError
from stress.problem import Problem
from stress.run.system import folder_lock

_NAME_LENGTH = 8


@dataclass(frozen=True)
class Corpus:
    folder: Path
    bundled: Path | None = None  # read as well, never written
    former: Path | None = None  # where earlier versions kept these cases; likewise only read

    def read(self) -> tuple[list[Entry], list[StressError]]:
        """The entries, and why any others cannot be used."""
        errors: list[StressError] = []
        return list(self.entries(errors.append)), errors

    def entries(self, skip: Callable[[StressError], None]) -> Iterator[Entry]:
        """Read the entries one at a time. `skip` is told why any others cannot be used."""
        paths: list[Path] = []
        for folder in filter(None, (self.folder, self.former)):
            try:
                paths += _listing(folder, PENDING, ".in")
            except OSError as error:
                skip(StressError(f"cannot be read: {error.strerror}", "", str(folder)))
        if self.bundled and str(self.bundled) != os.path.realpath(self.folder):
            paths += _listing(self.bundled, ".in")
        for path in paths:
            try:
                yield load_entry(path)
            except StressError as error:
                if os.path.lexists(path):  # another campaign may just have released a pending file
                    skip(error)

    def within(self, name: str) -> "Corpus":
        """A subfolder, for files that are not entries."""
        return Corpus(self.folder / name, former=self.former / name if self.former else None)

    def find(self, name: str) -> Path:
        """Where to read a file that `keep` has saved."""
        path = self.folder / name
        if self.former and not os.path.lexists(path) and os.path.lexists(self.former / name):
            return self.former / name
        return path

    def hold(self, record: Record, generator: str | None = None) -> Path:
        """Save a finding before it is shrunk, in case the campaign is killed meanwhile."""
        key = os.fsencode(f"{record.solver}\n{record.first_input}")
        path = self.folder / (hashlib.sha256(key).hexdigest()[:_NAME_LENGTH] + PENDING)
        with self._locked():
            _write(path, Notes(records=(record,), generator=generator).dump())
        return path

    def release(self, path: Path) -> None:
        """Delete a file that was only needed for a while."""
        with self._locked():
            path.unlink(missing_ok=True)

    def publish(
        self,
        text: bytes,
        expected: bytes | None,
        reference: str | None,
        *new: Record,
        generator: str | None = None,
    ) -> Path:
        """Save a case, or add to the entry that has it. Unchanged files are not rewritten.

        `reference` is None if a sample or the user gave the output. A reference never replaces it.
        """
        with self._locked():
            path, old = self._place(text)
            output, beside = path.with_suffix(".out"), path.with_suffix(".json")
            seen = {(record.solver, record.verdict) for record in old.records}
            records = old.records + tuple(r for r in new if (r.solver, r.verdict) not in seen)
            notes = old._replace(records=records, generator=generator or old.generator)
            given = old.records and old.reference is None and output.exists()
            if expected is not None and not (given and reference):
                notes = notes._replace(
                    reference=reference, checksum=checksum(text.decode(), expected)
                )
                if old.records and old.checksum != notes.checksum:
                    # These notes fit the old output and the new, in case we are killed in between.
                    either = notes._replace(reference=reference or old.reference, checksum=None)
                    _write(beside, either.dump())
                _write(output, expected)
            _write(beside, notes.dump())
            _write(path, text)  # last: the .in file is what makes an entry exist
        return path

    def keep(self, name: str, data: bytes) -> Path:
        """Save a file that is not an entry."""
        with self._locked():
            _write(self.folder / name, data)
        return self.folder / name

    def keep_question(self, text: bytes, given: bytes | None) -> Path:
        """Save the input of an open question, with its output if a sample gave one."""
        return self.within(QUESTIONS)._keep_case("", text, given)

    def vouch(self, text: bytes, given: bytes | None) -> Path:
        """Save a case as the user's own, which is to say with no .json."""
        return self._keep_case("vouched-", text, given)

    def _keep_case(self, prefix: str, text: bytes, expected: bytes | None) -> Path:
        name = prefix + hashlib.sha256(text).hexdigest()[:_NAME_LENGTH]
        if expected is not None:
            self.keep(f"{name}.out", expected)
        return self.keep(f"{name}.in", text)

    def _place(self, text: bytes) -> tuple[Path, Notes]:
        """Where `text` belongs and what is recorded there.

        The name grows past an entry that is not ours to change: another input with the same short
        hash, a damaged or newer one, or the user's own.
        """
        digest = hashlib.sha256(text).hexdigest()
        for length in range(_NAME_LENGTH, len(digest) + 1):
            path = self.folder / f"{digest[:length]}.in"
            if not os.path.lexists(path):
                return path, Notes()
            with suppress(StressError):
                if load_entry(path).input.encode().split() == text.split():
                    return path, Notes.load(path.with_suffix(".json"))
        raise StressError("every name for this case is taken", "Use --corpus DIR.", str(path))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """One writer at a time, also across campaigns."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with folder_lock(self.folder):
                yield
        except OSError as error:
            remedy = "Give --corpus a folder that can be written."
            raise StressError(f"cannot save to {self.folder}: {error.strerror}", remedy) from None


def corpus_of(problem: Problem, root: Path) -> Corpus:
    """The problem's corpus, among those in `root`."""
    name, former = problem.name, former_corpus(problem, root)
    if problem.folder is not None and problem.bundled_corpus is None:
        archive = problem.package and problem.package.archive
        folder = archive.resolve().with_suffix("") if archive else problem.folder.resolve()
        name = _name_of(folder, Path(os.path.realpath(root)))
    former_folder = root / former if former and former != name else None
    return Corpus(root / name, problem.bundled_corpus, former_folder)


def _name_of(folder: Path, root: Path) -> str:
    """The path from `root` to the problem, so that `abc1/A` and `abc2/A` differ on any machine."""
    if folder.parent == root or root.is_relative_to(folder):
        return folder.name  # a problem that is saved in its corpus, or a corpus in its problem
    if folder.is_relative_to(root.parent):
        return str(folder.relative_to(root.parent))
    way = os.fsencode(os.path.relpath(folder, root))
    return f"{folder.name}-{hashlib.sha256(way).hexdigest()[:6]}"


def _listing(folder: Path, *suffixes: str) -> list[Path]:
    """Without hidden files, such as the ._NAME that macOS puts beside each file of an archive."""
    try:
        names = sorted(name for name in os.listdir(folder) if not name.startswith("."))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [folder / name for suffix in suffixes for name in names if name.endswith(suffix)]


def _write(path: Path, data: bytes) -> None:
    if path.exists() and path.read_bytes() == data:
        return
    # Writers hold the lock, so they can share one name, and killed ones leave one file at most.
    draft = path.with_name(".draft")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
