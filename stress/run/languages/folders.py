"""Programs that are not one source file: a folder of several, or a Checktestdata grammar.

Each comes down to one file that a language knows. What has to be built is built in a copy.
"""

import re
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from stress.errors import StressError
from stress.problem import Dialect
from stress.run.cache import cached
from stress.run.languages import CPP, JAVA, LANGUAGES, C
from stress.run.languages.toolchain import run_compiler, tool_identity
from stress.run.program import BuildSettings

_MAIN_NAMES = ("__main__", "main", "Main")
_ENTRY = "stress-entry"
_HEADERS = (".h", ".hpp", ".pyc")
_MOST_DATA_BYTES = 8 << 20
_JAVA_MAIN = re.compile(rb"static\s+(?:public\s+)?void\s+main\s*\(")
_JAVA_PACKAGE = re.compile(rb"(?m)^\s*package\s+([\w.]+)")


def main_file(name: str, path: Path, settings: BuildSettings) -> Path:
    if path.is_file():
        return _from_grammar(name, path, settings)
    files = sorted(file for file in path.rglob("[!.]*") if file.is_file())

    def built(make: Callable[[Path], object], tool: str = "", *flags: str) -> Path:
        def in_copy(draft: Path) -> None:
            for file in files:
                (copy := draft / file.relative_to(path)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
                copy.chmod(0o700)
            make(draft)

        contents = [(str(file.relative_to(path)), file.read_bytes()) for file in files]
        return cached(
            settings, (contents, tool and tool_identity(tool), flags, settings.cflags), in_copy
        )

    if (path / "build").is_file() or (path / "run").is_file():
        folder = built(lambda at: (at / "build").exists() and run_compiler(["./build"], at, name))
        return _starter([str(folder / "run")], settings)
    known = {suffix for language in LANGUAGES.values() for suffix in language.suffixes}
    known.update(suffix for recipe in settings.recipes for suffix in recipe.extensions)
    sources = [file for file in files if file.suffix in known]
    suffixes, names = {f.suffix for f in sources}, [str(f.relative_to(path)) for f in sources]
    if len(sources) == 1:
        return sources[0]
    if sources and suffixes <= {*C.suffixes, *CPP.suffixes}:
        is_c, judge = suffixes == {*C.suffixes}, settings.online_judge
        compiler = (C if is_c else CPP).find_tool(settings, name)
        stated = dict(settings.dialects).get(path.resolve(), Dialect()).standards
        standard = (stated or (judge.c_standards if is_c else judge.cpp_standards))[0]
        command = [compiler, "-O2", "-w", f"-std={standard}", "-I.", *(f"./{n}" for n in names)]
        command += *settings.cflags, "-lm", "-o", _ENTRY
        return built(lambda at: run_compiler(command, at, name), compiler, standard) / _ENTRY
    if suffixes == {*JAVA.suffixes}:
        sources = [file for file in sources if _JAVA_MAIN.search(file.read_bytes())]
    mains = [file for file in sources if file.stem in _MAIN_NAMES or len(sources) == 1]
    if not mains:
        cause = "this folder has no main file" if sources else "this folder holds no known source"
        raise StressError(cause, "Name the source file inside it.", name)
    if mains[0].suffix not in JAVA.suffixes:
        return mains[0]
    javac = JAVA.find_tool(settings, name)
    command = [javac, "-encoding", "UTF-8", "-d", ".", *(f"./{n}" for n in names)]
    classes = built(lambda at: run_compiler(command, at, name), javac)
    package = b"".join(found + b"." for found in _JAVA_PACKAGE.findall(mains[0].read_bytes())[:1])
    java = [str(Path(javac).with_name("java")), "-Xss256m", "-XX:+UseSerialGC", "-cp", str(classes)]
    return _starter([*java, package.decode() + mains[0].stem], settings)


def data_files(folder: Path) -> tuple[tuple[str, bytes], ...]:
    """What a program that is a folder expects to find where it runs: all but its sources."""
    code = {*_HEADERS, *(end for language in LANGUAGES.values() for end in language.suffixes)}
    files = (file for file in sorted(folder.rglob("[!.]*")) if file.is_file())
    data = [f for f in files if f.suffix not in code and f.stat().st_size < _MOST_DATA_BYTES]
    return tuple((str(file.relative_to(folder)), file.read_bytes()) for file in data)


def _starter(command: Sequence[str], settings: BuildSettings) -> Path:
    def write(folder: Path) -> None:
        (folder / _ENTRY).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
        (folder / _ENTRY).chmod(0o700)

    return cached(settings, (_ENTRY, *command), write) / _ENTRY


def _from_grammar(name: str, path: Path, settings: BuildSettings) -> Path:
    command = [sys.executable, "-m", "checktestdata", str(path.absolute()), "--convert", "ctd.py"]
    key = "checktestdata", path.read_bytes()
    return cached(settings, key, lambda folder: run_compiler(command, folder, name)) / "ctd.py"
