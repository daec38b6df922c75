"""Which folder holds a problem's saved cases."""

import hashlib
import os
from pathlib import Path

from stress.corpus.store import Corpus
from stress.problem import FILE_NAME, Problem


def corpus_of(problem: Problem, root: Path) -> Corpus:
    """The problem's corpus, among those in `root`."""
    name, former = problem.name, problem.former_name
    if problem.folder is not None and problem.bundled_corpus is None:
        real_root = Path(os.path.realpath(root))
        name = _name_of(problem.folder.resolve(), real_root)
        # Earlier versions named a corpus by the last folder alone. That corpus is read too, unless
        # it belongs to a problem nearby that has the same name.
        home = real_root.parent
        nearby = [home / problem.name, *([home] if home.name == problem.name else [])]
        if not any(os.path.exists(folder / FILE_NAME) for folder in nearby):
            former = problem.name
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
