"""Where temporary files and builds go. A full or read-only disk is passed over."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stress.run.hosts import scratch

_ROOM_BYTES = 32 << 20  # a static build with its host, and the compiler's own files
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")


def new_scratch_name() -> Path:
    """Nothing is made. `scratch.sweep` knows these names."""
    folders = _temporary_folders()
    return next(filter(_has_room, folders), folders[0]) / f"stress-run-{os.urandom(8).hex()}"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder for a while. If we are killed, a later run removes it."""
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
    spares = (folder / f"stress-cache-{os.getuid()}" for folder in _temporary_folders())
    return next((s for s in spares if _has_room(s.parent) and _make_private(s)), usual)


def _temporary_folders() -> list[Path]:
    return [Path(name).absolute() for name in (os.environ.get("TMPDIR"), *_TEMPORARY) if name]


def _has_room(folder: Path) -> bool:
    try:
        disk = os.statvfs(folder)
    except OSError:
        return False
    # Some file systems report no size at all.
    roomy = not disk.f_blocks or disk.f_bavail * disk.f_frsize >= _ROOM_BYTES
    return roomy and folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)


def _make_private(folder: Path) -> bool:
    """Programs are run from it, so one that somebody else could have filled will not do."""
    try:
        folder.mkdir(0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return False
    ours = status.st_uid == os.getuid() and not status.st_mode & 0o022
    return ours and stat.S_ISDIR(status.st_mode)
