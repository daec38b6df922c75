"""A package in a zip file. It is unpacked into the cache."""

import stat
import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from stress.errors import StressError
from stress.problem import Problem
from stress.problem.packages import load_package
from stress.run import BuildSettings
from stress.run.cache import cached

_MOST_MB, _MOST_FILES = 1024, 50_000


def unpacked(archive: Path) -> Problem:
    def refusal(cause: str) -> StressError:
        return StressError(cause, "Unpack it, and name the package's folder.", str(archive))

    def unpack(folder: Path) -> None:
        try:
            with ZipFile(archive) as file:
                members = file.infolist()
                if len(members) > _MOST_FILES or sum(m.file_size for m in members) > _MOST_MB << 20:
                    raise refusal(f"this holds over {_MOST_MB:,} MB or {_MOST_FILES:,} files")
                for link in (m for m in members if stat.S_ISLNK(m.external_attr >> 16)):
                    raise refusal(f"this holds a link, {link.filename}")
                file.extractall(folder / archive.stem)  # which keeps every path inside
        except (BadZipFile, RuntimeError, EOFError, zlib.error, PermissionError) as error:
            raise refusal(f"this cannot be unpacked: {error}") from None

    stamp = archive.stat()
    key = "archive", archive.resolve(), stamp.st_size, stamp.st_ctime_ns
    root = cached(BuildSettings(), key, unpack) / archive.stem
    packages = (load_package(folder) for folder in sorted(root.glob("[!._]*")))
    found = [own] if (own := load_package(root)) else list(filter(None, packages))
    if len(found) != 1:
        raise refusal(f"this holds {'several packages' if found else 'no package'}")
    (problem,) = found
    assert problem.package is not None
    return replace(problem, package=replace(problem.package, archive=archive))
