"""Where temporary files and builds go. A full or read-only disk is skipped."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stress.run import system
from stress.run.hosts import scratch

_ROOM_BYTES = 32 << 20  # a static build with its host, and the compiler's own files


def new_scratch_name() -> Path:
    """A path for a temporary folder, not yet made. `scratch.sweep` recognizes these names."""
    folders = _temporary_folders()
    return next(filter(_has_room, folders), folders[0]) / f"stress-run-{os.urandom(8).hex()}"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder that lasts for the block. If we are killed, a later run removes it."""
    folder = new_scratch_name()
    lock = scratch.claim(str(folder))
    try:
        yield folder
    finally:
        scratch.remove_tree(str(folder))
        os.close(lock)


def usual_cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(home).absolute() / "stress"


def writable_cache() -> Path:
    """The usual one, or else a private one among the temporary files."""
    usual = usual_cache()
    existing = next(folder for folder in (usual, *usual.parents) if os.path.lexists(folder))
    if _has_room(existing):
        return usual
    roomy = filter(_has_room, _temporary_folders())
    return next(filter(None, (system.private_folder(f, "stress-cache") for f in roomy)), usual)


def _temporary_folders() -> list[Path]:
    names = os.environ.get("TMPDIR"), *system.TEMPORARY_FOLDERS
    return [Path(name).absolute() for name in names if name]


def _has_room(folder: Path) -> bool:
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
        return False
    try:
        disk = shutil.disk_usage(folder)
    except OSError:
        return False
    return disk.free >= _ROOM_BYTES or not disk.total  # some file systems report no size
