"""The folder where builds are kept, so that nothing is written beside the user's files."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.run.places import usual_cache, writable_cache
from stress.run.program import BuildSettings
from stress.run.system import file_lock

_DAY, _KEPT_DAYS = 86400, 21
_RESULTS, _NAME = "results", "[0-9a-f]" * 24


def cached(settings: BuildSettings, key: Sequence[object], make: Callable[[Path], object]) -> Path:
    """The folder that `make` has filled, now or earlier. `key` is all that its content depends on.

    `make` works in a draft that is renamed afterwards, so another campaign sees all or nothing.
    """
    name = name_for(key)
    chosen = settings.cache and settings.cache.absolute()
    folder = (chosen or usual_cache()) / name
    if os.path.isdir(folder):
        with suppress(OSError):
            os.utime(folder)  # it is in use
        return folder
    folder = root_of(settings) / name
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


def for_results(settings: BuildSettings) -> BuildSettings:
    """For what programs have printed. There are thousands of those, so they lie apart."""
    return replace(settings, cache=root_of(settings) / _RESULTS)


def name_for(key: Sequence[object]) -> str:
    return hashlib.sha256(repr(list(key)).encode()).hexdigest()[:24]


def root_of(settings: BuildSettings) -> Path:
    return settings.cache.absolute() if settings.cache else writable_cache()


def remove_unused(settings: BuildSettings) -> None:
    """Remove the builds that have lain unused for weeks. It looks at them at most once a day."""
    root, now = root_of(settings), time.time()
    with suppress(OSError):
        if (mark := root / "tidied").exists() and now - mark.stat().st_mtime < _DAY:
            return
        mark.touch()
        for folder in (*root.glob(_NAME), *root.glob(f"{_RESULTS}/{_NAME}")):
            if now - folder.stat().st_mtime > _KEPT_DAYS * _DAY:
                folder.rename(folder.with_suffix(".draft"))  # at once, and so never half of it
        _remove_abandoned_drafts(root)
        _remove_abandoned_drafts(root / _RESULTS)


def _remove_abandoned_drafts(cache: Path) -> None:
    """Remove the drafts that nobody is building. Their keys may never be asked for again."""
    names = os.listdir(cache) if os.path.isdir(cache) else ()  # noqa: PTH208
    for draft in (cache / name for name in names if name.endswith(".draft")):
        with suppress(OSError), file_lock(draft.with_suffix(".lock"), wait=False):
            shutil.rmtree(draft, ignore_errors=True)
