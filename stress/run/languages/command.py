"""A command in place of a file, such as `ruby mine.rb`. It always runs fresh."""

import hashlib
import os
import re
import shlex
import shutil
from pathlib import Path

from stress.errors import StressError
from stress.run.languages.executable import EXECUTABLE, OUT_OF_MEMORY
from stress.run.languages.mentions import mentioned_files
from stress.run.languages.python_imports import local_files
from stress.run.languages.toolchain import tool_identity
from stress.run.program import BuildSettings, Program, Snapshot
from stress.run.snapshot import fingerprint, link_neighbours, take_snapshot


def command_program(name: str, line: str, settings: BuildSettings) -> Program | None:
    """None unless the line starts with something that can be run."""
    try:
        first, *arguments = shlex.split(line)
    except ValueError:
        return None
    tool = shutil.which(os.path.join(".", first)) or shutil.which(first)  # noqa: PTH118
    if tool is None:
        return None
    words = [str(Path(tool).absolute()), *(_anchored(word, name) for word in arguments)]
    files = [Path(word) for word in words if os.path.isfile(word)]
    digest = hashlib.sha256(os.fsencode(line))
    for file in files:
        if os.access(file, os.R_OK):
            digest.update(file.read_bytes())
    # A tool may need the rest of its installation, so it is copied only if it is the program.
    is_own = words[0] == str(Path(first).absolute()) and not any(map(os.path.exists, words[1:]))
    named = files[0 if is_own and not Path(first).is_absolute() else 1 :]
    named = [path for path in named if os.access(path, os.R_OK)]
    origin = Snapshot.live()
    contents = {path: text for file in named for path, text in _files_of(file, origin).items()}
    snapshot = take_snapshot(origin, contents, settings)
    link_neighbours(snapshot, contents)
    copies = {str(path): str(snapshot.copy_of(path)) for path in named}
    folders = [Path(word) for word in words if os.path.isdir(word)]
    classes = {p: p.read_bytes() for folder in folders for p in sorted(folder.glob("*.class"))}
    tools = [] if words[0] in copies else [tool_identity(words[0])]
    return Program(
        name=name,
        source=files[-1],
        language=EXECUTABLE.name,
        digest=digest.hexdigest(),
        command=tuple(copies.get(word, word) for word in words),
        out_of_memory=OUT_OF_MEMORY,
        fingerprint=fingerprint({Path(): os.fsencode(line)} | contents | classes, *tools),
        snapshot=snapshot,
        is_command=True,
    )


def _files_of(path: Path, origin: Snapshot) -> dict[Path, bytes]:
    if path.suffix == ".py":
        return local_files(path, path.read_bytes(), origin).files
    return mentioned_files(path, path.read_bytes())


def _anchored(word: str, name: str) -> str:
    """The program runs in a folder of its own, where a relative path would lead nowhere."""
    if os.path.isfile(word) or (os.path.isdir(word) and not word.isalnum()):
        return str(Path(word).absolute())
    if re.fullmatch(r"[\w./][\w./ -]*\.[a-z]{1,4}", word):
        raise StressError(f"there is no file {word}", "Check the path in this command.", name)
    return word
