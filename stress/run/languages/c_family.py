"""C and C++. The source is compiled once, then linked as the judge would, and with the host."""

import os
import platform
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from stress.encoding import decode_source
from stress.errors import StressError
from stress.run.languages import c_headers, sanitizers
from stress.run.languages.c_crash import read_c_crash
from stress.run.languages.includes import cached_with_includes, prerequisites
from stress.run.languages.language import Language, Source
from stress.run.languages.local_file import local_file_hint
from stress.run.languages.native_host import (
    FRESH,
    HOST_SOURCES,
    HOSTED,
    host_identity,
    host_objects,
    with_host,
)
from stress.run.languages.toolchain import Toolchain, run_compiler, tool_identity
from stress.run.program import BuildSettings, Program
from stress.run.snapshot import fingerprint, take_snapshot

_OUT_OF_MEMORY = rb"std::bad_alloc|Sanitizer: (?:allocation-size-too-big|out.of.memory)"
_LINKER_FLAG = re.compile(r"-l.+|-L.+|-Wl,.+|-static.*|-no-pie|-fuse-ld=.+")
_MORE_INPUT = re.compile(r"[^-].*\.(?:c|cc|cpp|cxx|o|a)")
_IN_ENGLISH = {"LANGUAGE": "en"}  # the message about a missing header is read
_OBJECT, _STATIC_MARK = "solver.o", "static"


@dataclass(frozen=True)
class _Dialect:
    name: str
    compiler_name: str  # for -x
    toolchain: Toolchain
    standard: str
    # Tried if the first fails. It cannot come first: C++20 dropped `cin >> (s + 1)`.
    later_standard: str | None = None


@dataclass(frozen=True)
class _Job:
    """One build. The compiler runs in `folder`, so that relative paths in flags hold."""

    source: Source
    dialect: _Dialect
    compiler: str
    flags: tuple[str, ...]
    folder: Path
    environment: dict[str, str | None]
    libraries: tuple[Path, ...] = ()  # folders near the source that hold headers which it needs


def _build(dialect: _Dialect, source: Source, settings: BuildSettings) -> Program:
    recipe = settings.recipe(dialect.name)
    compiler = dialect.toolchain.find(recipe.tool, source.name)
    origin, flags = source.origin, _flags(dialect, settings)
    located = tuple(c_headers.within(origin, flag) for flag in flags)
    environment = c_headers.search_environment(origin)
    job = _Job(source, dialect, compiler, located, origin.copy_of(origin.folder), environment)
    has_own_paths = bool(settings.cflags or recipe.flags or any(environment.values()))
    has_neighbours = c_headers.may_include_neighbours(
        decode_source(source.content), source.path, origin
    )
    key = (
        tool_identity(compiler),
        repr((compiler, dialect.name, job.flags, source.path.name, environment)),
        str(source.path.parent) if has_neighbours or has_own_paths else "",
        str(job.folder) if has_own_paths else "",
        source.content,
        host_identity(),
        Path(__file__).read_bytes(),  # it decides which files a build records
    )
    folder, included = cached_with_includes(settings, key, partial(_make, job, settings))
    files = {source.path: source.content} | included
    sanitized = any(flag.startswith("-fsanitize=") for flag in job.flags)
    program = Program(
        name=source.name,
        source=source.own_path,
        language=dialect.name,
        digest=source.digest,
        command=(str(folder / FRESH),),
        out_of_memory=_OUT_OF_MEMORY,
        fingerprint=fingerprint(files, tool_identity(compiler), dialect.name, flags),
        snapshot=take_snapshot(origin, files, settings),
        environment=sanitizers.ENVIRONMENT if sanitized else (),
        sanitized=sanitized,
        hint=local_file_hint(source, folder / _OBJECT),
    )
    restorable = (folder / _STATIC_MARK).exists() and platform.machine() == "x86_64"
    program = with_host(program, folder, in_process=restorable)
    if program.host and sys.platform == "linux" and not sanitized:
        return replace(program, tracer=(*program.host, "trace"))
    return program


def _flags(dialect: _Dialect, settings: BuildSettings) -> tuple[str, ...]:
    judged = settings.recipe(dialect.name).flags
    if judged is None:
        judged = ("-O2", "-Wall", "-lm", "-static", dialect.standard)
        judged += ("-DBOJ",) if settings.judge == "boj" else ()
    checks = sanitizers.FLAGS if settings.sanitize else ()
    flags = ("-DONLINE_JUDGE", *judged, *checks, *settings.cflags)
    if sys.platform == "darwin" or any(flag.startswith("-fsanitize=") for flag in flags):
        return _without_static(flags)
    return flags


def _without_static(flags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(flag for flag in flags if flag != "-static")


def _make(job: _Job, settings: BuildSettings, draft: Path) -> list[Path]:
    # The copy is UTF-8, as the text would be once pasted into a judge.
    copy = draft / "source" / job.source.path.name
    copy.parent.mkdir()
    copy.write_bytes(decode_source(job.source.content).encode())
    (draft / HOSTED).parent.mkdir()
    with ThreadPoolExecutor(1) as aside:
        host = aside.submit(host_objects, job.compiler, settings)
        job = _compile_in_some_standard(job, settings, copy, draft)
        aside.submit(lambda: _link_host(job, host.result(), copy, draft))
        try:
            _link(job, [], copy, draft / FRESH, draft)
        except StressError:
            if "-static" not in job.flags:
                raise
            job = replace(job, flags=_without_static(job.flags))  # there is no static library
            _link(job, [], copy, draft / FRESH, draft)
            aside.submit(_link_host, job, host.result(), copy, draft)
    if "-static" in job.flags:
        (draft / _STATIC_MARK).touch()
    read = [*prerequisites(draft / "included.d", job.folder), *_other_inputs(job, draft)]
    compiler = job.compiler, "-x", job.dialect.compiler_name
    return c_headers.own_files(read, compiler, job.flags, settings)


def _other_inputs(job: _Job, draft: Path) -> list[Path]:
    """The sources, with their headers, and the objects and libraries that the flags name."""
    inputs = []
    for flag in filter(_MORE_INPUT.fullmatch, job.flags):
        inputs.append(job.folder / flag)
        if not flag.endswith((".o", ".a")):
            command = [job.compiler, *_compiling_flags(job), "-M", "-MF", str(draft / "more.d")]
            run_compiler([*command, flag], job.folder, flag, Path(flag), job.environment)
            inputs += prerequisites(draft / "more.d", job.folder)
    line = "\0".join(job.flags)
    folders = re.findall(r"(?:^|\0)-L\0?([^\0]+)", line)
    folders += filter(None, (job.environment["LIBRARY_PATH"] or "").split(os.pathsep))
    for name in re.findall(r"(?:^|\0)-l\0?([^\0]+)", line):
        for folder in folders:
            choices = (job.folder / folder / f"lib{name}{suffix}" for suffix in (".a", ".so"))
            inputs += filter(os.path.isfile, choices)
    return inputs


def _compile_in_some_standard(job: _Job, settings: BuildSettings, copy: Path, draft: Path) -> _Job:
    """Where nobody has named a standard, a program may be written in either of two."""
    later = job.dialect.later_standard
    named = settings.judge or settings.recipe(job.dialect.name).flags is not None
    try:
        return _compile_finding_headers(job, copy, draft)
    except StressError as first:
        if named or not later or any(flag.startswith("-std=") for flag in settings.cflags):
            raise
        try:
            return _compile_finding_headers(replace(job, flags=(*job.flags, later)), copy, draft)
        except StressError as second:
            errors = [error.detail.count("error") for error in (first, second)]
            raise (second if errors[1] < errors[0] else first) from None


def _compile_finding_headers(job: _Job, copy: Path, draft: Path) -> _Job:
    """A header that is missing is looked for beside the source, and in the folders above it."""
    while True:
        try:
            _compile(job, copy, draft)
        except StressError as error:
            header = c_headers.missing_header(error)
            if header is None:
                raise
            folder = c_headers.folder_holding(header, job.source.path, job.source.origin)
            if folder is None or folder in job.libraries:
                raise StressError(
                    f"it does not compile: the header {header} is not found",
                    "Put it beside the source or in a folder above, or name the folder that "
                    f"holds {header} with --cflags=-IFOLDER.",
                    error.place,
                    error.detail,
                ) from None
            job = replace(job, libraries=(*job.libraries, folder))
        else:
            return job


def _compiling_flags(job: _Job) -> list[str]:
    flags = [
        flag
        for before, flag in zip(("", *job.flags), job.flags, strict=False)
        if before == "-include" or not (_LINKER_FLAG.fullmatch(flag) or _MORE_INPUT.fullmatch(flag))
    ]
    if not any(flag.startswith("-Werror") for flag in flags):
        flags.append("-w")  # warnings would push the error out of sight
    return flags


def _compile(job: _Job, copy: Path, draft: Path) -> None:
    command = [
        job.compiler,
        "-gdwarf-4",  # in Clang's version 5, GNU addr2line misses the callers of inlined code
        "-g1",  # line numbers for crashes; the code is the same
        *("-iquote", str(job.source.path.parent)),
        *_compiling_flags(job),
        *("-idirafter", str(HOST_SOURCES / "include")),
        # Searched last, so that a user's file cannot hide a standard header.
        *(word for folder in job.libraries for word in ("-idirafter", str(folder))),
        f"-fmacro-prefix-map={copy.parent}/=",
        *("-MD", "-MT", _OBJECT, "-MF", str(draft / "included.d")),
        *("-x", job.dialect.compiler_name, "-c", str(copy), "-o", str(draft / _OBJECT)),
    ]
    run_compiler(command, job.folder, job.source.name, copy, job.environment | _IN_ENGLISH)


def _link(job: _Job, host: list[str], copy: Path, target: Path, draft: Path) -> None:
    # Placed last, the host leaves the program's globals with the neighbours that they have without
    # it. On macOS it must come first, for its constructor to be the first.
    own = str(draft / _OBJECT)
    objects = [*host, own] if sys.platform == "darwin" else [own, *host]
    command = [job.compiler, *objects, *job.flags, "-o", str(target)]
    try:
        run_compiler(command, job.folder, job.source.name, copy, job.environment | _IN_ENGLISH)
    except StressError as error:
        detail = error.detail.replace(own, job.source.name)
        raise type(error)(error.cause, error.remedy, error.place, detail) from None


def _link_host(job: _Job, host: list[str], copy: Path, draft: Path) -> None:
    with suppress(StressError):  # as under -m32: the program then runs fresh
        if host:
            _link(job, host, copy, draft / HOSTED, draft)


def _language(dialect: _Dialect, *suffixes: str) -> Language:
    build = partial(_build, dialect)
    return Language(dialect.name, suffixes, build, read_c_crash, toolchain=dialect.toolchain)


_C_TOOLCHAIN = Toolchain(
    ("gcc", "clang", "cc"), "Install a C compiler: apt install gcc, or xcode-select --install."
)
_CPP_TOOLCHAIN = Toolchain(
    ("g++", "clang++", "c++"), "Install a C++ compiler: apt install g++, or xcode-select --install."
)
C = _language(_Dialect("c", "c", _C_TOOLCHAIN, "-std=gnu11"), ".c")
CPP = _language(
    _Dialect("cpp", "c++", _CPP_TOOLCHAIN, "-std=gnu++17", "-std=gnu++2a"),
    *(".cpp", ".cc", ".cxx", ".c++"),
)
