"""The folder where builds are kept, so that nothing is written beside the user's files."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from stress.errors import StressError
from stress.run.places import usual_cache, writable_cache
from stress.run.program import BuildSettings
from stress.run.system import file_lock


def cached(settings: BuildSettings, key: Sequence[object], make: Callable[[Path], object]) -> Path:
    """The folder that `make` has filled, now or earlier. `key` is all that its content depends on.

    `make` works in a draft that is renamed afterwards, so another campaign sees all or nothing.
    """
    name = hashlib.sha256(repr(list(key)).encode()).hexdigest()[:24]
    chosen = settings.cache and settings.cache.absolute()
    folder = (chosen or usual_cache()) / name
    if os.path.isdir(folder):
        return folder
    folder = (chosen or writable_cache()) / name
    draft = folder.with_suffix(".draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(folder.parent)
        with file_lock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)  # left by a killed campaign
                draft.mkdir()
                try:
                    make(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise StressError(
            f"the build cache cannot be written: {error.strerror}",
            "Set XDG_CACHE_HOME to a folder that you can write to.",
            str(folder.parent),
        ) from None
    return folder


def _remove_abandoned_drafts(cache: Path) -> None:
    """Remove the drafts that nobody is building. Their keys may never be asked for again."""
    for draft in cache.glob("*.draft"):
        with suppress(OSError), file_lock(draft.with_suffix(".lock"), wait=False):
            shutil.rmtree(draft, ignore_errors=True)
