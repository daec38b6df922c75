"""Any executable: a binary, or a script with a `#!` line. It always runs fresh."""

import shutil

from stress.errors import StressError
from stress.run.languages.language import Language, Source
from stress.run.languages.mentions import mentioned_files
from stress.run.languages.toolchain import tool_identity
from stress.run.program import BuildSettings, Program
from stress.run.snapshot import fingerprint, link_neighbours, take_snapshot

_BINARY_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
OUT_OF_MEMORY = rb"std::bad_alloc|OutOfMemoryError|memory allocation of \d+ |(?m:^MemoryError)"


def _build(source: Source, settings: BuildSettings) -> Program:
    tools = [] if source.content.startswith(_BINARY_MAGIC) else _interpreters(source)
    files = mentioned_files(source.path, source.content)
    snapshot = take_snapshot(source.origin, files, settings)
    link_neighbours(snapshot, files)
    return Program(
        name=source.name,
        source=source.own_path,
        language="executable",
        digest=source.digest,
        command=(str(snapshot.copy_of(source.own_path)),),
        out_of_memory=OUT_OF_MEMORY,
        fingerprint=fingerprint(files, *map(tool_identity, tools)),
        snapshot=snapshot,
    )


def _interpreters(source: Source) -> list[str]:
    """A script that cannot start is a mistake in usage, and must not pass for a crash."""
    first_line = source.content.partition(b"\n")[0].decode(errors="replace")
    words = first_line[2:].split()
    if not first_line.startswith("#!") or not words:
        raise StressError(
            "this kind of file cannot be run: it is neither a binary nor a script",
            "Give it its language's extension, or a first line such as `#!/bin/sh`.",
            source.name,
        )
    place = f"{source.name}:1"
    if first_line.endswith("\r"):
        raise StressError("the `#!` line ends in CRLF", "Save the file with LF line ends.", place)
    through_env = words[0].endswith("/env") and len(words) == 2
    tools = []
    for interpreter in words[: 2 if through_env else 1]:
        if not (tool := shutil.which(interpreter)):
            raise StressError(
                f"{interpreter} is not installed", "Install it, or mend the `#!` line.", place
            )
        tools.append(tool)
    return tools


EXECUTABLE = Language("executable", (), _build)
