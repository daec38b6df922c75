"""Find the user's own line in the stack of a compiled program."""

import os
import re
import shutil
import subprocess
from functools import lru_cache

from stress.run.languages.native import FRESH, HOSTED
from stress.run.program import Program

_STACK = re.compile(r"(?:^ +#\d+ .*\n?)+", re.MULTILINE)
_ADDRESS = re.compile(rf"/{FRESH}\+(0x[0-9a-f]+)\)")
_LOOKUP_SECONDS = 20


def own_line(program: Program, places: str) -> int | None:
    """The first `file:line` among `places` that is in the user's file."""
    name = os.fsencode(program.source.name).decode(errors="replace")
    found = re.search(rf"(?:^|[/ ]){re.escape(name)}:([1-9]\d*)", places, re.MULTILINE)
    return int(found[1]) if found else None


def line_in_stack(program: Program, report: str) -> int | None:
    """The innermost own line of the report's first stack, whose frames may be bare addresses."""
    stack = _STACK.search(report)
    if stack is None:
        return None
    addresses = tuple(dict.fromkeys(_ADDRESS.findall(stack[0])))
    # The copy that is linked with the host has its code at other addresses.
    binary = program.host[0] if f"/{HOSTED}+" in stack[0] else program.command[0]
    return own_line(program, _places(binary, addresses) if addresses else stack[0])


@lru_cache(maxsize=256)
def _places(binary: str, addresses: tuple[str, ...]) -> str:
    """Remembered, as the thousands of crashes in a search have only a few stacks among them."""
    tool = shutil.which("addr2line") or shutil.which("llvm-addr2line")
    if tool is None:
        return ""
    command = [tool, "-i", "-e", binary, *addresses]
    try:
        done = subprocess.run(command, capture_output=True, timeout=_LOOKUP_SECONDS)
    except (OSError, subprocess.TimeoutExpired):  # the crash is still reported, without its line
        return ""
    return done.stdout.decode(errors="replace")
