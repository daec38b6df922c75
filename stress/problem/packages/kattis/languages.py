"""The format's codes for languages, and which one a program is in."""

import os
import re
from pathlib import Path

from stress.problem.model import Dialect

_SUFFIXES = {
    "c": ".c",
    "cpp": ".cc .cpp .cxx .c++ .C",
    "python3": ".py .py3",
    "python2": ".py2",
    "java": ".java",
    "kotlin": ".kt",
    "javascript": ".js",
    "csharp": ".cs",
    "go": ".go",
    "rust": ".rs",
    "haskell": ".hs",
    "ruby": ".rb",
    "php": ".php",
    "bash": ".sh",
}
_CODES = {suffix: code for code, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_OURS = {"python3": "python", "python3numpy": "python", "cgmp": "c", "cppgmp": "cpp"}
_NO_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".yaml", ".bak", ".orig", ".pyc", ".class", ".pdf")
_PYTHON_2 = re.compile(rb"\A#!.*(?:python2|pypy2)")
_PYTHON_3 = re.compile(rb"\A#!.*(?:python3|pypy3)|\b(?:raw_input|xrange)\s*=|def xrange")
_OLD_WORDS = re.compile(rb"""(?m)^[^#"'\n]*\b(?:raw_input|xrange)\(|^\s*print +[\w"']""")


def is_program(path: Path) -> bool:
    """Not a header, a note, or a program that was set aside under a name such as `a.py.old`."""
    if os.path.isdir(path):
        return any(path.glob("[!.]*"))
    is_set_aside = Path(path.stem).suffix in (*_CODES, ".ctd") and path.suffix not in _CODES
    return not (is_set_aside or path.suffix in _NO_PROGRAMS or path.name.endswith("~"))


def sources_of(program: Path) -> list[Path]:
    files = sorted(program.rglob("[!.]*")) if program.is_dir() else [program]
    return [file for file in files if file.is_file()]


def code_of(program: Path, is_legacy: bool) -> str:
    """Empty if it is none that we know. In old packages, a `.py` file is often in Python 2."""
    for file in sources_of(program):
        text = file.read_bytes() if file.suffix == ".py" else b""
        is_old = is_legacy and _OLD_WORDS.search(text) and not _PYTHON_3.search(text)
        if is_old or _PYTHON_2.search(text):
            return "python2"
        if file.suffix in _CODES:
            return _CODES[file.suffix]
    return ""


def dialect_of(code: str) -> Dialect:
    return Dialect(_OURS.get(code, code))
