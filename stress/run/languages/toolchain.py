"""Finding a language's compiler or interpreter, and running a compiler."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from stress.errors import StressError
from stress.run.address_space import CANNOT_RESERVE, cannot_start
from stress.run.places import new_scratch_name

_COMPILE_SECONDS = 120
_MESSAGE_LINES = 30
_CANNOT_START = (126, 127)  # the shell's statuses
# The shell's input is a pipe that closes when we die, however we die. Its watcher then ends the
# compiler with all that it has started, and removes their temporary files. The shell makes that
# folder itself, so there is no moment at which nobody would remove it.
_TETHER = """
exec 3<&0 </dev/null
(trap '' TERM; read -r _ <&3; kill 0; command -p rm -rf "$TMPDIR"; kill -9 0) >&- 2>&- &
command -p mkdir -m 700 "$TMPDIR" && "$@" 3<&-
status=$?
command -p rm -rf "$TMPDIR"
kill -9 $!; wait 2>&-
exit $status
"""


class MissingToolError(StressError):
    """A problem's own solvers are skipped for this, where the user's are refused."""


@dataclass(frozen=True)
class Toolchain:
    tools: tuple[str, ...]  # the first that is installed is used
    install: str  # how to get one

    def find(self, chosen: str | None = None, place: str = "") -> str:
        """The absolute path of the tool, or of the one that the user has `chosen` instead."""
        for tool in (chosen,) if chosen else self.tools:
            if found := shutil.which(tool):
                return str(Path(found).absolute())
        remedy = "Install it, or name another." if chosen else self.install
        raise MissingToolError(f"{chosen or self.tools[0]} is not installed", remedy, place)


def tool_identity(tool: str) -> str:
    """Part of a build's key: it changes when the tool is upgraded, and costs no process."""
    path = Path(tool).resolve()
    return f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}"


def run_compiler(
    command: Sequence[str],
    folder: Path,
    name: str,
    compiled: Path,
    environment: Mapping[str, str | None] | None = None,
) -> bytes:
    """Run it in `folder`. In its message, the path `compiled` becomes the user's own `name`."""
    remedy = "Mend the program, then run the command again."
    try:
        status, output = _run_tethered(command, folder, {**os.environ, **(environment or {})})
    except subprocess.TimeoutExpired:
        raise StressError(f"compiling takes over {_COMPILE_SECONDS} s", remedy, name) from None
    except OSError as error:
        cause = f"{command[0]} cannot be started: {error.strerror}"
        raise StressError(cause, "Check the free disk space and memory.", name) from None
    if status != 0:
        if re.search(CANNOT_RESERVE, output):
            raise cannot_start(Path(command[0]).name, name, output)
        lines = output.decode(errors="replace").replace(str(compiled), name).splitlines()
        if status in _CANNOT_START:
            cause = f"{command[0]} cannot be started"
            raise MissingToolError(cause, "Install it, or name another.", name, "\n".join(lines))
        if len(lines) > _MESSAGE_LINES:
            lines[_MESSAGE_LINES:] = [f"… {len(lines) - _MESSAGE_LINES} more lines"]
        raise StressError("it does not compile", remedy, name, "\n".join(lines))
    return output


def _run_tethered(
    command: Sequence[str], folder: Path, environment: Mapping[str, str | None]
) -> tuple[int, bytes]:
    """In a session of its own: a compiler that Ctrl-C had ended would pass for one that refused."""
    variables = {key: value for key, value in environment.items() if value is not None}
    with ExitStack() as stack:
        process = subprocess.Popen(
            ["/bin/sh", "-c", _TETHER, "sh", *command],
            cwd=folder,
            env=variables | {"TMPDIR": f"{new_scratch_name()}.build"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        stack.enter_context(process)
        assert process.stdin is not None
        stack.enter_context(process.stdin)
        process.stdin = None  # communicate() would close it
        output, _ = process.communicate(timeout=_COMPILE_SECONDS)
    return process.returncode, output
