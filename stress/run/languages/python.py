"""Python, under CPython or PyPy."""

import io
import json
import os
import re
import sys
import tokenize
from pathlib import Path

from stress.encoding import decode_source
from stress.errors import StressError
from stress.run import hosts
from stress.run.cache import cached
from stress.run.hosts import entry_code, python_syntax
from stress.run.languages.language import Allowance, Language, Source
from stress.run.languages.python_crash import read_traceback
from stress.run.languages.python_imports import LOCATES_ITSELF, local_files, parsed, python_path
from stress.run.languages.python_survey import UNKNOWN, Survey, survey
from stress.run.languages.toolchain import Toolchain, run_compiler, tool_identity
from stress.run.program import BuildSettings, Program, RunMode, Snapshot
from stress.run.snapshot import fingerprint, link_neighbours, take_snapshot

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
    content = source.content if _python_can_decode(source.content) else _as_utf8(source.content)
    _check_syntax(interpreter, source.name, content, settings)
    local = local_files(source.path, content, source.origin)
    snapshot = take_snapshot(source.origin, local.files, settings)
    if len(local.files) > 1 or LOCATES_ITSELF.search(content) or b"__import__" in content:
        link_neighbours(snapshot, local.files)
    script = snapshot.copy_of(source.own_path)
    # Variables such as PYTHONOPTIMIZE change what a program does, and no judge sets them.
    environment: dict[str, str | None] = {
        name: None
        for name in os.environ
        if name.startswith("PYTHON") and name not in _KEPT_VARIABLES
    }
    environment |= {"PYTHONUTF8": "1", "PYTHON_COLORS": "0"}
    search_path = [_redirection(snapshot, settings)] if local.edits_path else []
    for folder in python_path(snapshot):
        search_path += snapshot.copy_of(folder), folder
    environment["PYTHONPATH"] = os.pathsep.join(map(str, search_path)) or None
    tree = parsed(content)
    found = survey(tree, source.path.parent) if tree else UNKNOWN
    host_args = (str(script), ",".join(found.preload), ",".join(found.traits))
    language = "pypy" if "pypy" in Path(interpreter).name else "python"
    return Program(
        name=source.name,
        source=source.own_path,
        language=language,
        digest=source.digest,
        command=(interpreter, "-B", str(script)),
        out_of_memory=_OUT_OF_MEMORY,
        fingerprint=fingerprint(local.files, tool_identity(interpreter)),
        snapshot=snapshot,
        modes=_modes(found, language),
        host=(interpreter, "-c", entry_code("python_host"), *host_args),
        environment=tuple(environment.items()),
    )


def _redirection(snapshot: Snapshot, settings: BuildSettings) -> Path:
    """A folder for PYTHONPATH, which leads the program's edits of `sys.path` into the snapshot."""
    bases = [str(snapshot.files[0].parent), str(snapshot.folder)]
    copied = sorted({str(folder) for path in snapshot.files[1:] for folder in path.parents})
    code = Path(hosts.__file__).with_name("python_site.py").read_text(encoding="utf-8")
    code += f"redirect({str(snapshot.root)!a}, {bases!a}, {copied!a})\n"
    return cached(settings, [code], lambda at: (at / "sitecustomize.py").write_text(code))


def _modes(found: Survey, language: str) -> tuple[RunMode, ...]:
    # PyPy flushes open files at its real exit, in a way that a host cannot call upon.
    if language == "pypy" and found.acts_at_exit:
        return (RunMode.FRESH,)
    return tuple(RunMode) if found.restorable else (RunMode.FORK, RunMode.FRESH)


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


def _check_syntax(interpreter: str, name: str, content: bytes, settings: BuildSettings) -> None:
    """The program's own interpreter decides, as each version reads a language of its own."""

    def ask(folder: Path) -> None:
        (folder / "source").write_bytes(content)
        command = (interpreter, "-I", "-S", "-B", python_syntax.__file__, "source", "fault")
        run_compiler(command, folder, name, folder / "source")

    if interpreter == sys.executable:
        fault = python_syntax.fault_in(content)
    else:
        folder = cached(settings, ("syntax", tool_identity(interpreter), content), ask)
        fault = json.loads((folder / "fault").read_bytes())
    if fault:
        cause, line, column = fault
        place, shown = f"{name}:{line}" if line else name, _pointed_line(content, line, column)
        raise StressError(cause, "Mend the program, then run the command again.", place, shown)


def _pointed_line(content: bytes, number: int, column: int) -> str:
    lines = decode_source(content).split("\n")
    if not 0 < number <= len(lines):
        return ""
    line = lines[number - 1].rstrip().replace("\t", " ")
    indent = len(line) - len(line.lstrip())
    return f"{line[indent:]}\n{' ' * (column - 1 - indent)}^"


def _language(name: str, suffix: str, extra_mb: int, toolchain: Toolchain) -> Language:
    allowances = {"boj": Allowance(3, 2, 2, extra_mb)}
    return Language(name, (suffix,), _build, read_traceback, allowances, toolchain, _THREAD_DEATH)


PYTHON = _language("python", ".py", 32, _CPYTHON)
PYPY = _language("pypy", ".pypy", 128, _PYPY)
