"""Make, fill and empty a program's working folder."""

import fcntl
import os
import stat

_PREFIX = "stress-run-"


def claim(folder: str) -> int:
    """Make the folder. It is safe from `sweep` for as long as the descriptor is open."""
    while True:
        os.mkdir(folder, 0o700)
        try:
            lock = os.open(folder, os.O_RDONLY)
        except FileNotFoundError:  # swept before it could be locked
            continue
        try:
            fcntl.flock(lock, fcntl.LOCK_SH)
        except OSError:  # where nothing can be locked, nothing is swept
            return lock
        if os.path.isdir(folder):
            return lock
        os.close(lock)


def sweep(parent: str) -> None:
    """Remove this user's folders whose supervisors were killed together with their runners."""
    try:
        names = [name for name in os.listdir(parent) if name.startswith(_PREFIX)]
    except OSError:
        return
    for name in names:
        if len(name) == len(_PREFIX) + 16 and not name[len(_PREFIX) :].strip("0123456789abcdef"):
            try:
                _remove_if_abandoned(os.path.join(parent, name))
            except OSError:  # in use, gone, or somebody else's
                continue


def _remove_if_abandoned(folder: str) -> None:
    lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        status = os.fstat(lock)
        if status.st_uid == os.getuid() and os.path.samestat(status, os.lstat(folder)):
            remove_tree(folder)
    finally:
        os.close(lock)


def write(folder: str, name: str, content: bytes) -> None:
    """Write one file; a name that ends in `/` is a folder."""
    path = os.path.join(folder, name)
    if "/" in name:
        os.makedirs(os.path.dirname(path), exist_ok=True)
    if not name.endswith("/"):
        with open(path, "wb") as file:
            file.write(content)


def collect(folder: str, name: str, stream: int, limit: int) -> None:
    """Make `stream` hold what the program wrote to the file `name`, up to just past `limit`."""
    os.ftruncate(stream, 0)
    path, copied = os.path.join(folder, name), 0
    if os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            while copied <= limit and (piece := file.read(1 << 20)):
                copied += os.pwrite(stream, piece, copied)


def empty(folder: str) -> None:
    """Leave the folder there, ours and empty, whatever a program did to it."""
    try:
        os.chmod(folder, 0o700)
    except FileNotFoundError:
        os.mkdir(folder, 0o700)
    for name in os.listdir(folder):
        remove_tree(os.path.join(folder, name))


def remove_tree(path: str) -> None:
    """Links are removed, never followed."""
    try:
        if stat.S_ISDIR(os.lstat(path).st_mode):
            empty(path)
            os.rmdir(path)
        else:
            os.unlink(path)
    except FileNotFoundError:
        return
