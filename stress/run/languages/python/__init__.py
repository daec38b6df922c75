"""Python, under CPython or PyPy."""

import importlib.util
import json
import os
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.encoding import decode_source
from stress.errors import StressError
from stress.run.cache import cached
from stress.run.hosts import FOLDER, entry_code, python_syntax
from stress.run.languages import PYPY, PYTHON, Language
from stress.run.languages.python.imports import LOCATES_ITSELF, local_files, parsed, python_path
from stress.run.languages.python.survey import UNKNOWN, survey
from stress.run.languages.toolchain import FIX_THE_PROGRAM, no_main, run_compiler, tool_identity
from stress.run.outcome import LOCAL_FILE_HINT, Crash
from stress.run.program import BuildSettings, Program, RunMode, Snapshot, SourceFile
from stress.run.snapshot import link_neighbours

_KEPT_VARIABLES = ("PYTHONPATH", "PYTHONHOME", "PYTHONHASHSEED", "PYTHONUSERBASE")
_DRAWS, _EDITS = "_stress_draws", "_stress_edits"
_NEEDS_CPYTHON = re.compile(rb"(?:import|from) +(?:numpy|scipy|numba|sympy|networkx)")
_DOES_IO = re.compile(rb"input|stdin|open\(|read\(|(?m:^[a-z_]\w*[.(]|^if __name__)")
_FRAME = r'(?m)^  File "(?P<file>.*)", line (?P<line>\d+)'
_EXCEPTION = r"(?m)^(?:[\w<>]+\.)*(?P<kind>\w+)(?:: (?P<message>.*))?$"
_HINTS = {
    "FileNotFoundError": LOCAL_FILE_HINT,
    "RecursionError": (
        "If the recursion does end, raise the limit with sys.setrecursionlimit, or use a loop."
    ),
    "EOFError": "It reads more lines than the input has: compare it with the format.",
    "ModuleNotFoundError": "Install the module for the Python that runs the solver.",
}


def build(language: Language, source: SourceFile, settings: BuildSettings) -> Program:
    asks_for_pypy = language is PYPY or bool(re.match(rb"#!.*pypy", source.content))
    judge = settings.online_judge
    if judge.has_only_pypy and source.origin.is_submitted and not settings.recipe("python").tool:
        may_run = any(map(shutil.which, PYPY.toolchain.tools))
        asks_for_pypy = asks_for_pypy or (may_run and not _NEEDS_CPYTHON.search(source.content))
    interpreter = (PYPY if asks_for_pypy else PYTHON).find_tool(settings, source.name)
    language = PYPY if "pypy" in Path(interpreter).name else PYTHON
    content = _decodable(source.content)
    _check_syntax(interpreter, source.name, content, settings)
    if re.search(rb"(?m)^class Solution\b", content) and not _DOES_IO.search(content):
        raise no_main(source.name)
    local = local_files(source.path, content, source.origin)
    tree = parsed(content)
    found = survey(tree, source.path.parent) if tree else UNKNOWN
    files, preload, line_table = local.files, found.preload, None
    if settings.instrument:
        from stress.run.languages.python import instrument

        folder = instrument.instrumented(source.name, content, settings)
        files = files | {source.path: (folder / instrument.SCRIPT).read_bytes()}
        _check_syntax(interpreter, source.name, files[source.path], settings)
        preload, line_table = (instrument.RUNTIME, *preload), folder / instrument.LINE_TABLE
    if settings.switch:
        files = files | {source.path: _switched(content)}
    how_built = tool_identity(interpreter), *judge.python_variables
    program = language.program(source, files, settings, *how_built)
    snapshot, (script,) = program.snapshot, program.command
    if len(local.files) > 1 or LOCATES_ITSELF.search(content) or b"__import__" in content:
        link_neighbours(snapshot)
    # Variables such as PYTHONOPTIMIZE change what a program does, and no judge sets them.
    unwanted = (n for n in os.environ if n.startswith("PYTHON") and n not in _KEPT_VARIABLES)
    environment: dict[str, str | None] = dict.fromkeys(unwanted)
    environment |= {"PYTHONUTF8": "1", "PYTHON_COLORS": "0", **dict(judge.python_variables)}
    search_path = [_redirection(snapshot, settings)] if local.edits_path else []
    if line_table:
        search_path.append(line_table.parent)  # the runtime lies beside it
    if settings.switch:
        search_path.append(_runtime("python_edits.py", _EDITS, settings))
        preload = (_EDITS, *preload)
    command: tuple[str, ...] = (interpreter, "-B", script)
    if steered := settings.steer and any(b"random" in text for text in files.values()):
        search_path.append(_runtime("python_draws.py", _DRAWS, settings))
        command = (interpreter, "-B", "-c", f"import {_DRAWS}; {_DRAWS}.main()", script)
        preload = (_DRAWS, *preload)
        environment["PYTHONHASHSEED"] = "0"  # so that the same draws give the same case
    for folder in python_path(snapshot):
        search_path += snapshot.copy_of(folder), folder
    environment["PYTHONPATH"] = os.pathsep.join(map(str, search_path)) or None
    host_args = script, ",".join(preload), ",".join(found.traits)
    modes = tuple(RunMode) if found.restorable else (RunMode.FORK, RunMode.FRESH)
    # PyPy flushes open files at its real exit, in a way that a host cannot imitate.
    if language is PYPY and found.acts_at_exit:
        modes = (RunMode.FRESH,)
    return replace(
        program,
        command=command,
        steered=steered,
        modes=modes,
        piped_modes=modes,
        host=(interpreter, "-c", entry_code("python_host"), *host_args),
        environment=tuple(environment.items()),
        line_table=line_table,
    )


def _redirection(snapshot: Snapshot, settings: BuildSettings) -> Path:
    """A folder for PYTHONPATH, which leads the program's edits of `sys.path` into the snapshot."""
    bases = [str(snapshot.files[0].parent), str(snapshot.folder)]
    copied = sorted({str(folder) for path in snapshot.files[1:] for folder in path.parents})
    code = Path(FOLDER, "python_site.py").read_text(encoding="utf-8")
    code += f"redirect({str(snapshot.root)!a}, {bases!a}, {copied!a})\n"
    return cached(settings, [code], lambda at: (at / "sitecustomize.py").write_text(code))


def _runtime(file: str, module: str, settings: BuildSettings) -> Path:
    """A folder for PYTHONPATH, with one of the hosts' files as a module of this name."""
    code = Path(FOLDER, file).read_bytes()
    return cached(settings, [code], lambda at: (at / f"{module}.py").write_bytes(code))


def _switched(content: bytes) -> bytes:
    """The source follows, and never runs. From it the host learns what a case may change."""
    start = f"import {_EDITS}; {_EDITS}.run(globals(), {content!r})\n"
    return start.encode() + content.replace(b"from __future__", b"#")


def _decodable(content: bytes) -> bytes:
    """The content if Python can decode it, or else its lines in UTF-8, with no `coding:`."""
    with suppress(SyntaxError, UnicodeDecodeError):
        importlib.util.decode_source(content)
        return content
    lines = decode_source(content).split("\n")
    lines[:2] = [re.sub(r"^\s*#.*coding[:=].*", "#", line) for line in lines[:2]]
    return "\n".join(lines).encode()


def _check_syntax(interpreter: str, name: str, content: bytes, settings: BuildSettings) -> None:
    """The program's own interpreter decides, as the syntax differs between versions."""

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
        place = f"{name}:{line}" if line else name
        raise StressError(cause, FIX_THE_PROGRAM, place, _pointed_line(content, line, column))


def _pointed_line(content: bytes, number: int, column: int) -> str:
    lines = decode_source(content).split("\n")
    if not 0 < number <= len(lines):
        return ""
    line = lines[number - 1].rstrip().replace("\t", " ")
    indent = len(line) - len(line.lstrip())
    return f"{line[indent:]}\n{' ' * (column - 1 - indent)}^"


def read_crash(program: Program, status: int, stderr: str) -> Crash | None:
    """The exception that ended the run, with the innermost line in the user's own file."""
    text = stderr.rpartition("Traceback (most recent call")[2]
    frames = list(re.finditer(_FRAME, text))
    exception = re.compile(_EXCEPTION).search(text, frames[-1].end()) if frames else None
    if status != 1 or exception is None:
        return None
    # Python writes the undecodable bytes of a path as escapes.
    script = str(program.source).encode(errors="backslashreplace").decode()
    line = next((int(frame["line"]) for frame in reversed(frames) if frame["file"] == script), None)
    kind = exception["kind"]
    return Crash(kind, exception["message"] or "", line, hint=_HINTS.get(kind, ""))
