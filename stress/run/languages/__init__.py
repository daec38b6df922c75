"""The table of languages. A new language is one entry here, and one module beside this one.

The module has `build(language, source, settings)` and `read_crash(program, status, stderr)`. It is
imported only when a program in that language is used.
"""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from stress.errors import StressError
from stress.problem import Recipe
from stress.run.languages.toolchain import MissingToolError, Toolchain
from stress.run.outcome import Crash
from stress.run.program import BuildSettings, Program, SourceFile
from stress.run.snapshot import digest, fingerprint, take_snapshot


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    module: str
    toolchain: Toolchain
    out_of_memory: bytes  # a pattern: what stderr shows when an allocation was refused
    thread_death: str = ""  # a pattern: the start of a report of a crash that the process survives
    recipe: Recipe | None = None  # of a language that problem.toml adds

    def load(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")

    def read_crash(self, program: Program, status: int, stderr: str) -> Crash | None:
        """None if the runtime has left no report that we can read."""
        read = getattr(self.load(), "read_crash", None)
        return read(program, status, stderr) if read else None

    def find_tool(self, settings: BuildSettings, place: str = "") -> str:
        return self.toolchain.find(settings.recipe(self.name).tool, place)

    def program(
        self,
        source: SourceFile,
        others: Mapping[Path, bytes],
        settings: BuildSettings,
        *how_built: object,
    ) -> Program:
        """What every build starts from: a program that runs a copy of the source, always fresh.

        `others` are the other files that it is made of. `how_built` are its tools and flags.
        """
        files = {source.path: source.content, **others}
        snapshot = take_snapshot(source.origin, files, settings)
        path = source.origin.original(source.path)
        return Program(
            name=source.name,
            source=path,
            language=self.name,
            digest=digest(source.content),
            command=(str(snapshot.copy_of(path)),),
            out_of_memory=self.out_of_memory,
            fingerprint=fingerprint(files, *how_built),
            snapshot=snapshot,
        )


PYTHON = Language(
    "python",
    (".py", ".py3"),
    "python",
    Toolchain((sys.executable,), "Install Python."),
    out_of_memory=rb"(?:\A|\n)[\w.]*MemoryError\b.*\n?\Z",
    # In turn: `threading`, `_thread`, `atexit`, `multiprocessing` and `asyncio`.
    thread_death=r"Exception in thread .*:\n"
    r"|(?:Exception ignored|Unhandled exception) in thread started by"
    r"|Exception ignored in atexit callback|Error in atexit\._run_exitfuncs"
    r"|Process \w*Process-[\d:]+\n|Task exception was never retrieved",
)
PYPY = replace(
    PYTHON,
    name="pypy",
    suffixes=(".pypy",),
    toolchain=Toolchain(
        ("pypy3", "pypy"), "Install PyPy: apt install pypy3, or brew install pypy3."
    ),
)
_XCODE = "or xcode-select --install."
C = Language(
    "c",
    (".c",),
    "native.c",
    Toolchain(("gcc", "clang", "cc"), f"Install a C compiler: apt install gcc, {_XCODE}"),
    out_of_memory=rb"std::bad_alloc|Sanitizer: (?:allocation-size-too-big|out.of.memory)",
)
CPP = Language(
    "cpp",
    (".cpp", ".cc", ".cxx", ".c++", ".C"),
    "native.c",
    Toolchain(("g++", "clang++", "c++"), f"Install a C++ compiler: apt install g++, {_XCODE}"),
    out_of_memory=C.out_of_memory,
)
RUST = Language(
    "rust",
    (".rs",),
    "native.rust",
    Toolchain(("rustc",), "Install Rust: see https://rustup.rs, or apt install rustc."),
    out_of_memory=rb"memory allocation of \d+ bytes failed",
    thread_death="panicked at ",
)
JAVA = Language(
    "java",
    (".java",),
    "java",
    Toolchain(("javac",), "Install a JDK: apt install default-jdk, or brew install openjdk."),
    out_of_memory=rb"java\.lang\.OutOfMemoryError",
    thread_death='Exception in thread "',
)
JAVASCRIPT = Language(
    "javascript",
    (".js", ".cjs", ".mjs"),
    "javascript",
    Toolchain(("node", "nodejs"), "Install Node: apt install nodejs, or brew install node."),
    out_of_memory=rb"JavaScript heap out of memory|Array buffer allocation failed|Fatal .* OOM",
)
KOTLIN = replace(
    JAVA,
    name="kotlin",
    suffixes=(".kt",),
    toolchain=Toolchain(
        ("kotlinc",), "Install Kotlin: snap install kotlin, or brew install kotlin."
    ),
)
GO = Language(
    "go",
    (".go",),
    "go",
    Toolchain(("go",), "Install Go: apt install golang-go, or brew install go."),
    out_of_memory=rb"fatal error: (?:runtime: )?out of memory",
)
CSHARP = Language(
    "csharp",
    (".cs",),
    "csharp",
    Toolchain(("dotnet", "mcs"), "Install the .NET SDK, or Mono: apt install mono-mcs."),
    out_of_memory=rb"System\.OutOfMemoryException|Out of memory\.",
)
_ANY_OUT_OF_MEMORY = rb"std::bad_alloc|OutOfMemoryError|memory allocation of \d+ |(?m:^MemoryError)"
EXECUTABLE = Language("executable", (), "executable", Toolchain((), ""), _ANY_OUT_OF_MEMORY)

LANGUAGES = {
    language.name: language
    for language in (PYTHON, PYPY, C, CPP, RUST, JAVA, KOTLIN, JAVASCRIPT, GO, CSHARP, EXECUTABLE)
}


def language_of(source: SourceFile, settings: BuildSettings) -> Language:
    """By its package's word, or by its extension. Any other file must be an executable."""
    if name := settings.dialect(source).language:
        if (recipe := settings.recipe(name)).run:
            return replace(EXECUTABLE, recipe=recipe)
        if name not in LANGUAGES:
            raise MissingToolError(f"there is no way to run {name} here", "", source.name)
        return LANGUAGES[name]
    suffix = source.path.suffix
    suffix = suffix if suffix in CPP.suffixes else suffix.lower()  # .C is not .c
    for recipe in settings.recipes:
        own = LANGUAGES[recipe.name].suffixes if recipe.name in LANGUAGES else ()
        if suffix in (*recipe.extensions, *own):
            return replace(EXECUTABLE, recipe=recipe) if recipe.run else LANGUAGES[recipe.name]
    for language in LANGUAGES.values():
        if suffix in language.suffixes:
            return language
    if os.access(source.path, os.X_OK):
        return EXECUTABLE
    known = ", ".join(suffix for language in LANGUAGES.values() for suffix in language.suffixes)
    raise StressError(
        "this kind of file cannot be run",
        f"Name a source file ({known}), an executable, or a command in quotes.\n"
        "For another language, put this in a problem.toml in this folder:\n"
        f'  [languages.NAME]\n  extensions = ["{suffix}"]\n'
        '  build = "COMPILER -o {out} {source}"\n  run = "{out}"\n'
        'An interpreter needs no build: run = "INTERPRETER {source}"',
        source.name,
    )
