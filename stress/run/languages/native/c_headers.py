"""Where the headers of C and C++ are, and which of them are the user's own."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from stress.errors import StressError
from stress.run.cache import cached
from stress.run.languages.native import HOST_SOURCES
from stress.run.languages.toolchain import run_compiler, tool_identity
from stress.run.program import BuildSettings, Snapshot, SourceFile

# In GCC's words, then in Clang's.
_MISSING = re.compile(
    r"error: (?:(?P<gcc>.+): No such file or directory|'(?P<clang>.+?)' file not found)"
)
_CHOOSES_LIBRARY = re.compile(r"-stdlib=.*|-m(?:32|64)|--(?:sysroot|target|gcc-toolchain)=.*")
_NAMES_PATH = re.compile(r"(-I|-L|-isystem|-iquote|-idirafter|-include|-imacros|)(/.*)")
_ADDED_BY_HAND = Path("/usr/local/include")
SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


def missing_header(error: StressError) -> str | None:
    found = _MISSING.search(error.detail)
    return found and (found["gcc"] or found["clang"])


def folder_holding(header: str, source: SourceFile) -> Path | None:
    """The source's folder, or the nearest above it, that has the header."""
    folders = source.origin.folders_above(source.path)
    return next((folder for folder in folders if os.path.isfile(folder / header)), None)


def may_include_neighbours(source: SourceFile) -> bool:
    """If not, the same text builds to the same program in any folder."""
    headers = re.findall(r"include\s*<([^>\n]+)>", source.text)
    quoted = re.search(r"include\s*[^\s<]", source.text)
    return bool(quoted) or any(folder_holding(header, source) for header in headers)


def own_files(
    paths: Iterable[Path], compiler: Sequence[str], flags: Sequence[str], settings: BuildSettings
) -> list[Path]:
    """All but the headers that come with the compiler. `compiler` ends in `-x LANGUAGE`."""
    command = [*compiler, *filter(_CHOOSES_LIBRARY.fullmatch, flags), "-E", "-v", os.devnull]

    def ask(folder: Path) -> None:
        plain = {**dict.fromkeys(SEARCH_VARIABLES), "LC_ALL": "C"}
        said = run_compiler(command, folder, compiler[0], env=plain)
        listing = said.partition(b"search starts here:")[2].partition(b"End of search list")[0]
        (folder / "listing").write_bytes(listing)

    answer = cached(settings, ["headers", tool_identity(compiler[0]), *command], ask) / "listing"
    lines = re.findall(r"(?m)^ (/.*?)(?: \(framework.*)?$", os.fsdecode(answer.read_bytes()))
    folders = {Path(line).resolve() for line in (*lines, HOST_SOURCES)} - {_ADDED_BY_HAND}
    return [path for path in paths if folders.isdisjoint(path.resolve().parents)]


def within(origin: Snapshot, word: str) -> str:
    """A flag or a search path's entry, with its absolute path redirected into the snapshot."""
    found = _NAMES_PATH.fullmatch(word)
    if found and origin.files and os.path.exists(copy := origin.copy_of(Path(found[2]))):
        return f"{found[1]}{copy}"
    return word


def search_environment(origin: Snapshot) -> dict[str, str | None]:
    environment: dict[str, str | None] = dict.fromkeys(SEARCH_VARIABLES)
    for name, value in origin.variables:
        if name in environment:
            entries = (within(origin, entry) for entry in value.split(os.pathsep))
            environment[name] = os.pathsep.join(entries)
    return environment
