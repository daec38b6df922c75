"""Python, under CPython or PyPy."""

import ast
import io
import os
import re
import sys
import tokenize
import warnings
from pathlib import Path

from stress.errors import StressError
from stress.run.cache import cached
from stress.run.hosts import entry_code
from stress.run.languages.encoding import decode_source
from stress.run.languages.language import Allowance, Language, Source
from stress.run.languages.python_crash import read_traceback
from stress.run.languages.python_survey import Survey, survey
from stress.run.languages.toolchain import Toolchain
from stress.run.program import BuildSettings, Program, Rung

_OUT_OF_MEMORY = rb"(?:\A|\n)[\w.]*MemoryError\b.*\n?\Z"
# In turn: `threading`, `_thread`, `atexit`, `multiprocessing` and `asyncio`.
_THREAD_DEATH = (
    rb"Exception in thread .*:\n|(?:Exception ignored|Unhandled exception) in thread started by"
    rb"|Exception ignored in atexit callback|Error in atexit\._run_exitfuncs"
    rb"|Process \w*Process-[\d:]+\n|Task exception was never retrieved"
)
_KEPT_VARIABLES = ("PYTHONPATH", "PYTHONHOME", "PYTHONHASHSEED", "PYTHONUSERBASE")
_CPYTHON = Toolchain((sys.executable,), "Install Python.")
_PYPY = Toolchain(("pypy3", "pypy"), "Install PyPy: apt install pypy3, or brew install pypy3.")


def _build(source: Source, settings: BuildSettings) -> Program:
    interpreter = _interpreter(source, settings)
    script, content = source.path, source.content
    # Variables such as PYTHONOPTIMIZE change what a program does, and no judge sets them.
    environment: dict[str, str | None] = {
        name: None
        for name in os.environ
        if name.startswith("PYTHON") and name not in _KEPT_VARIABLES
    }
    environment |= {"PYTHONUTF8": "1", "PYTHON_COLORS": "0"}
    if not _python_can_decode(content):
        content = _as_utf8(content)
        name = source.path.name
        script = (
            cached(settings, (name, content), lambda at: (at / name).write_bytes(content)) / name
        )
        search_path = (str(source.path.parent), os.environ.get("PYTHONPATH"))
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    found = survey(_parse(source.name, content), source.path.parent)
    host_args = (str(script), ",".join(found.preload), ",".join(found.traits))
    language = "pypy" if "pypy" in Path(interpreter).name else "python"
    return Program(
        name=source.name,
        source=source.path,
        language=language,
        digest=source.digest,
        command=(interpreter, "-B", str(script)),
        out_of_memory=_OUT_OF_MEMORY,
        rungs=_rungs(found, language),
        host=(interpreter, "-c", entry_code("python_host"), *host_args),
        environment=tuple(environment.items()),
    )


def _rungs(found: Survey, language: str) -> tuple[Rung, ...]:
    # PyPy flushes open files at its real exit, in a way that a host cannot call upon.
    if language == "pypy" and found.acts_at_exit:
        return (Rung.FRESH,)
    return tuple(Rung) if found.restorable else (Rung.FORK, Rung.FRESH)


def _interpreter(source: Source, settings: BuildSettings) -> str:
    """Ours, unless the user names another or the file asks for PyPy."""
    first_line = source.content.partition(b"\n")[0]
    if source.path.suffix == ".pypy" or (first_line.startswith(b"#!") and b"pypy" in first_line):
        return _PYPY.find(settings.recipe("pypy").tool, source.name)
    return _CPYTHON.find(settings.recipe("python").tool, source.name)


def _python_can_decode(content: bytes) -> bool:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        content.decode(encoding)
    except (SyntaxError, UnicodeDecodeError):
        return False
    return True


def _as_utf8(content: bytes) -> bytes:
    """Keeps every line in its place, and drops a declared encoding, which was untrue."""
    lines = decode_source(content).split("\n")
    lines[:2] = [re.sub(r"^\s*#.*coding[:=].*", "#", line) for line in lines[:2]]
    return "\n".join(lines).encode()


def _parse(name: str, content: bytes) -> ast.Module:
    remedy = "Mend the program, then run the command again."
    try:
        with warnings.catch_warnings(action="ignore"):
            # Some errors, such as a `return` outside a function, show only on compiling.
            compile(content, "<solver>", "exec", dont_inherit=True)
            return ast.parse(content)
    except SyntaxError as error:
        place = f"{name}:{error.lineno}" if error.lineno else name
        cause = f"{type(error).__name__}: {error.msg}"
        raise StressError(cause, remedy, place, _pointed_line(error, content)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise StressError(f"Python cannot compile this file: {error}", remedy, name) from None


def _pointed_line(error: SyntaxError, content: bytes) -> str:
    lines = decode_source(content).split("\n")
    if not error.lineno or error.lineno > len(lines):
        return ""
    line = lines[error.lineno - 1].rstrip().replace("\t", " ")
    indent = len(line) - len(line.lstrip())
    return f"{line[indent:]}\n{' ' * ((error.offset or 1) - 1 - indent)}^"


def _language(name: str, suffix: str, extra_mb: int, toolchain: Toolchain) -> Language:
    allowances = {"boj": Allowance(3, 2, 2, extra_mb)}
    return Language(name, (suffix,), _build, read_traceback, allowances, toolchain, _THREAD_DEATH)


PYTHON = _language("python", ".py", 32, _CPYTHON)
PYPY = _language("pypy", ".pypy", 128, _PYPY)
