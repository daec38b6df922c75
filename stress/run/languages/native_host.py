"""Build the host that C, C++ and Rust programs are linked with, and see what a build allows."""

from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.run import hosts
from stress.run.cache import cached
from stress.run.languages.toolchain import run_compiler, tool_identity
from stress.run.program import BuildSettings, Program, RunMode

HOST_SOURCES = Path(hosts.__file__).with_name("native")
# Both copies have one name, as a program's name shows in some of its messages.
FRESH = "solver"
HOSTED = "hosted/solver"
# Fortified jumps refuse to change stacks, and a canary lies in the memory that the host restores.
_FLAGS = ("-O1", "-std=gnu11", "-fPIC", "-U_FORTIFY_SOURCE", "-fno-stack-protector")


def host_identity() -> bytes:
    return b"".join(path.read_bytes() for path in sorted(HOST_SOURCES.glob("*.[ch]")))


def host_objects(compiler: str, settings: BuildSettings) -> list[str]:
    """Empty if this compiler cannot build the host: its programs then run fresh."""
    command = [compiler, *_FLAGS, "-c"]
    for path in sorted(HOST_SOURCES.glob("*.c")):
        command += "-x", "c", str(path)  # g++ forgets the language after each file
    key = (tool_identity(compiler), *_FLAGS, host_identity())
    try:
        folder = cached(settings, key, lambda at: run_compiler(command, at, "host", HOST_SOURCES))
    except StressError:
        return []
    return [str(path) for path in sorted(folder.glob("*.o"))]


def with_host(program: Program, folder: Path, *, in_process: bool) -> Program:
    """The program with the modes that the build in `folder` makes possible."""
    if not (folder / HOSTED).exists():
        return program
    modes = tuple(RunMode) if in_process else (RunMode.FORK, RunMode.FRESH)
    return replace(program, modes=modes, host=(str(folder / HOSTED),))
