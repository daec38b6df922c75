"""Precompiled headers. Making one takes longer than a whole command, so it is done afterwards.

A build that would have gained from one leaves a script in the cache. When the command has finished,
`make_wanted` starts those scripts at a low priority, and they may outlive it by some seconds.
"""

import json
import os
import shlex
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from stress.run import system
from stress.run.cache import name_for, root_of
from stress.run.program import BuildSettings, Snapshot

HEADER = "preamble.h"

_FOLDER, _FILES, _BINARY = "headers", "files.json", f"{HEADER}.gch"
_WANTED, _BEGUN = "wanted.sh", "begun.sh"
_MOST_BYTES, _USUAL_BYTES = 1 << 30, 120 << 20  # of all of them, and of one
_LONGEST_SECONDS = 120
_RECENT = 5  # seconds, within which a script is that of the build just done
# A rename that fails shows that another command has taken the script.
_MAKE_EACH = f'for at; do mv "$at/{_WANTED}" "$at/{_BEGUN}" && nice -n 19 sh "$at/{_BEGUN}"; done &'


class PrecompiledHeader:
    """`key` is all that it depends on, but for the user's own headers that it includes."""

    def __init__(self, settings: BuildSettings, key: Sequence[object], origin: Snapshot) -> None:
        self._home, self._origin = root_of(settings) / _FOLDER / name_for(key), origin

    def find(self) -> tuple[Path, list[Path]] | None:
        """The file for `-include`, and the user's headers that it stands for."""
        with suppress(OSError, ValueError):
            files = list(map(Path, json.loads((self._home / _FILES).read_bytes())))
            folder = self._folder_for(files)
            if folder and (folder / _BINARY).exists():
                folder.touch()
                return folder / HEADER, list(map(self._origin.copy_of, files))
        return None

    def want(
        self,
        text: str,
        files: Iterable[Path],
        command: Sequence[str],
        environment: Mapping[str, str | None],
    ) -> None:
        """`command` lacks only its input and its output. It runs on the user's files themselves."""
        originals = sorted(set(map(self._origin.original, files)))
        with suppress(OSError):  # then the next build is no quicker
            if (folder := self._folder_for(originals)) is None or _is_under_way(folder):
                return
            folder.mkdir(parents=True, exist_ok=True)
            header, draft = folder / HEADER, folder / "draft"
            if not header.exists():
                _replace(header, text.encode())
            _replace(self._home / _FILES, json.dumps(list(map(str, originals))).encode())
            steps = [["cd", str(self._origin.folder)], ["ulimit", "-t", str(_LONGEST_SECONDS)]]
            steps += (
                ["unset", name] if value is None else ["export", f"{name}={value}"]
                for name, value in {**environment, "TMPDIR": str(folder)}.items()
            )
            steps += [*command, str(header), "-o", str(draft)], ["mv", str(draft), f"{header}.gch"]
            cleaning = shlex.join(["rm", "-f", str(draft), str(folder / _BEGUN)])
            script = f"{' && '.join(map(shlex.join, steps))}\n{cleaning}\n"
            _replace(folder / _WANTED, os.fsencode(script))

    def _folder_for(self, files: Sequence[Path]) -> Path | None:
        """Its name changes whenever one of them is saved. None if this build has older copies."""
        copy_of = self._origin.copy_of
        copied = (path for path in files if copy_of(path) != path)
        if any(copy_of(path).read_bytes() != path.read_bytes() for path in copied):
            return None
        stamps = ((str(path), path.stat().st_size, path.stat().st_ctime_ns) for path in files)
        return self._home / name_for(list(stamps))


def make_wanted(settings: BuildSettings, wait: bool = False) -> None:
    """Begin to make them, in place of those that have lain unused the longest.

    With `wait`, only the latest is made, and at once.
    """
    root = root_of(settings) / _FOLDER
    with suppress(OSError):
        wanted = sorted((path.parent for path in root.glob(f"*/*/{_WANTED}")), key=os.path.getmtime)
        for folder in wanted[: -(_MOST_BYTES // _USUAL_BYTES // 2)]:
            (folder / _WANTED).unlink()
        if wanted and shutil.disk_usage(root).free > 2 * _MOST_BYTES:
            wanted = [folder for folder in wanted if (folder / _WANTED).exists()]
            _evict(root, _MOST_BYTES - _USUAL_BYTES * len(wanted))
            if wait and time.time() - (latest := wanted[-1] / _WANTED).stat().st_mtime < _RECENT:
                script = latest.rename(latest.with_name(_BEGUN))
                system.run_tethered([system.SHELL, str(script)], root, {}, 2 * _LONGEST_SECONDS)
            elif not wait:
                system.start_detached([system.SHELL, "-c", _MAKE_EACH, "sh", *map(str, wanted)])


def _evict(root: Path, room: int) -> None:
    for path in sorted(root.glob(f"*/*/{_BINARY}"), key=lambda path: -path.parent.stat().st_mtime):
        if (room := room - path.stat().st_size) < 0:
            path.unlink()


def _is_under_way(folder: Path) -> bool:
    begun = folder / _BEGUN
    return begun.exists() and time.time() - begun.stat().st_ctime < _LONGEST_SECONDS


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    draft.write_bytes(content)
    draft.replace(path)
