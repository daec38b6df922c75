"""C and C++. The source is compiled once, then linked as the judge would, and with the host."""

import json
import os
import platform
import re
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from stress.errors import StressError
from stress.run import system
from stress.run.languages import Language, native
from stress.run.languages.native import FRESH, HOSTED, c_headers, instrument, sanitizers, steering
from stress.run.languages.native.c_crash import read_crash as read_crash
from stress.run.languages.native.includes import cached_with_includes, prerequisites
from stress.run.languages.toolchain import run_compiler, tool_identity
from stress.run.program import BuildSettings, Program, SourceFile

_STANDARDS = {"c": "-std=gnu11", "cpp": "-std=gnu++17"}
# Tried if the usual one fails. It cannot come first: C++20 dropped `cin >> (s + 1)`.
_LATER_STANDARD = "-std=gnu++2a"
_LINKER_FLAG = re.compile(r"-l.+|-L.+|-Wl,.+|-static.*|-no-pie|-fuse-ld=.+")
_MORE_INPUT = re.compile(r"[^-].*\.(?:c|cc|cpp|cxx|o|a)")
_IN_ENGLISH = {"LANGUAGE": "en"}  # the message about a missing header is read
_OBJECT, _STATIC_MARK = "solver.o", "static"


@dataclass(frozen=True)
class _Compilation:
    """One build. The compiler runs in `folder`, so that relative paths in flags hold."""

    source: SourceFile
    language: str  # as the compiler's -x names it
    compiler: str
    flags: tuple[str, ...]
    folder: Path
    environment: dict[str, str | None]
    draft: Path  # where the results go
    libraries: tuple[Path, ...] = ()  # folders near the source that hold headers which it needs
    recorder: tuple[str, ...] = ()  # the objects that record coverage, or steer the draws
    instrumenting: tuple[str, ...] = ()  # and the flags that leave assembly in place of the object
    replaced: tuple[Path, ...] = ()  # the user's headers of which an edited copy is compiled

    @property
    def copy(self) -> Path:
        """The source in UTF-8, as the text would be once pasted into a judge."""
        return self.draft / "source" / self.source.path.name

    def run(self, *arguments: str) -> None:
        command, ours = [self.compiler, *arguments], (self.copy, self.draft / _OBJECT)
        environment = self.environment | _IN_ENGLISH
        run_compiler(command, self.folder, self.source.name, *ours, env=environment)


def build(language: Language, source: SourceFile, settings: BuildSettings) -> Program:
    compiler = language.find_tool(settings, source.name)
    origin, flags = source.origin, _flags(language.name, settings)
    located = tuple(c_headers.within(origin, flag) for flag in flags)
    workplace, environment = origin.copy_of(origin.folder), c_headers.search_environment(origin)
    replaced_flags = settings.recipe(language.name).flags
    has_own_paths = bool(settings.cflags or replaced_flags or any(environment.values()))
    steered = settings.steer and system.USES_ELF and steering.may_draw(source.text)
    key = (
        steered and Path(steering.__file__).read_bytes(),
        settings.instrument and Path(instrument.__file__).read_bytes(),
        (tool_identity(compiler), compiler, language.name, located, environment),
        (source.path.name, source.content),
        source.path.parent if has_own_paths or c_headers.may_include_neighbours(source) else None,
        workplace if has_own_paths else None,
        native.host_identity(),
        Path(__file__).read_bytes(),  # it decides which files a build records
    )
    named = replaced_flags is not None or any(flag.startswith("-std=") for flag in settings.cflags)
    is_judges = settings.judge and not settings.any_standard
    may_be_later = language.name == "cpp" and not (is_judges or named)

    def make(draft: Path) -> list[Path]:
        dialect = language.name.replace("cpp", "c++")
        job = _Compilation(source, dialect, compiler, located, workplace, environment, draft)
        if settings.instrument:
            job = _with_recorder(job, settings)
        job.copy.parent.mkdir()
        return _make(_with_steering(job, settings) if steered else job, may_be_later, settings)

    folder, included = cached_with_includes(settings, key, make)
    sanitized = _sanitizes(flags)
    flags += ("instrumented",) if settings.instrument else ()  # for the fingerprint
    program = replace(
        language.program(source, included, settings, tool_identity(compiler), language.name, flags),
        environment=sanitizers.ENVIRONMENT if sanitized else (),
        sanitized=sanitized,
        steered=steered,
        hint=native.local_file_hint(source, folder / _OBJECT),
        line_table=folder / instrument.LINE_TABLE if settings.instrument else None,
    )
    restorable = (folder / _STATIC_MARK).exists() and platform.machine() == "x86_64"
    program = native.with_host(program, folder, in_process=restorable)
    if program.host and system.USES_ELF and not sanitized:
        return replace(program, tracer=(*program.host, "trace"))
    return program


def _flags(language: str, settings: BuildSettings) -> tuple[str, ...]:
    judged = settings.recipe(language).flags
    if judged is None:
        judged = ("-O2", "-Wall", "-lm", "-static", _STANDARDS[language])
        judged += ("-DBOJ",) if settings.judge == "boj" else ()
    checks = sanitizers.FLAGS if settings.sanitize else ()
    flags = ("-DONLINE_JUDGE", *judged, *checks, *settings.cflags)
    return flags if system.CAN_LINK_STATICALLY and not _sanitizes(flags) else _without_static(flags)


def _sanitizes(flags: tuple[str, ...]) -> bool:
    return any(flag.startswith("-fsanitize=") for flag in flags)


def _without_static(flags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(flag for flag in flags if flag != "-static")


def _make(job: _Compilation, may_be_later: bool, settings: BuildSettings) -> list[Path]:
    """Compile and link. Return the user's files that were read."""
    text = instrument.prepared(job.source.text) if job.instrumenting else job.source.text
    job.copy.write_bytes(text.encode())
    (job.draft / HOSTED).parent.mkdir()
    with ThreadPoolExecutor(1) as aside:
        host = aside.submit(native.host_objects, job.compiler, settings)
        job = _compile_in_either_standard(job) if may_be_later else _compile(job)
        if job.instrumenting:
            _instrument(job)
        aside.submit(_link_host, job, host)
        try:
            _link(job, [], FRESH)
        except StressError:
            if "-static" not in job.flags:
                raise
            job = replace(job, flags=_without_static(job.flags))  # there is no static library
            _link(job, [], FRESH)
            aside.submit(_link_host, job, host)
    if "-static" in job.flags:
        (job.draft / _STATIC_MARK).touch()
    read = [*prerequisites(job.draft / "included.d", job.folder), *_other_inputs(job)]
    read = [
        *(path for path in read if path.parent != job.copy.parent or path == job.copy),
        *job.replaced,
    ]
    return c_headers.own_files(read, (job.compiler, "-x", job.language), job.flags, settings)


def _with_recorder(job: _Compilation, settings: BuildSettings) -> _Compilation:
    version = run_compiler([job.compiler, "--version"], job.folder, job.source.name)
    recorder = native.host_objects(job.compiler, settings, native.HOST_SOURCES / "coverage")
    flags = instrument.flags(job.language, b"clang" in version)
    return replace(job, recorder=tuple(recorder), instrumenting=flags)


def _with_steering(job: _Compilation, settings: BuildSettings) -> _Compilation:
    runtime = native.host_objects(job.compiler, settings, native.HOST_SOURCES / "draws")
    job = replace(job, recorder=tuple(runtime), flags=(*job.flags, steering.LINKER_FLAG))
    named = [Path(flag[2:]) for flag in job.flags if flag.startswith("-I")]
    named += map(Path, filter(None, (job.environment["CPATH"] or "").split(os.pathsep)))
    folder = c_headers.folder_holding(steering.HEADER, job.source) or next(
        (job.folder / path for path in named if (job.folder / path / steering.HEADER).is_file()),
        None,
    )
    if folder is None or steering.HEADER not in job.source.text:
        return job
    header = folder / steering.HEADER
    edited = steering.steered_testlib(header.read_text("latin-1"))
    (job.copy.parent / steering.HEADER).write_text(edited, "latin-1")
    return replace(job, replaced=(header,), flags=(f"-I{job.copy.parent}", *job.flags))


def _instrument(job: _Compilation) -> None:
    """Edit the assembly that the compiler has left, and make the object of it."""
    made, edited = job.draft / _OBJECT, job.draft / "solver.s"
    assembly = made.read_text(encoding="latin-1")
    assembly, lines = instrument.instrumented(assembly, job.source.text, job.source.name)
    edited.write_text(assembly, encoding="latin-1")
    job.run("-c", str(edited), "-o", str(made))
    edited.unlink()
    (job.draft / instrument.LINE_TABLE).write_text(json.dumps(lines))


def _other_inputs(job: _Compilation) -> list[Path]:
    """The sources, with their headers, and the objects and libraries that the flags name."""
    inputs = []
    for flag in filter(_MORE_INPUT.fullmatch, job.flags):
        inputs.append(job.folder / flag)
        if not flag.endswith((".o", ".a")):
            command = [job.compiler, *_compiling_flags(job), "-M", "-MF", str(job.draft / "more.d")]
            run_compiler([*command, flag], job.folder, flag, env=job.environment)
            inputs += prerequisites(job.draft / "more.d", job.folder)
    line = "\0".join(job.flags)
    folders = re.findall(r"(?:^|\0)-L\0?([^\0]+)", line)
    folders += filter(None, (job.environment["LIBRARY_PATH"] or "").split(os.pathsep))
    for name in re.findall(r"(?:^|\0)-l\0?([^\0]+)", line):
        for folder in folders:
            choices = (job.folder / folder / f"lib{name}{suffix}" for suffix in (".a", ".so"))
            inputs += filter(os.path.isfile, choices)
    return inputs


def _compile_in_either_standard(job: _Compilation) -> _Compilation:
    """If the source compiles in neither, show the errors of the standard that finds fewer."""
    errors = []
    for flags in (job.flags, (*job.flags, _LATER_STANDARD)):
        try:
            return _compile(replace(job, flags=flags))
        except StressError as error:
            errors.append(error)
    raise min(errors, key=lambda error: error.detail.count("error"))


def _compile(job: _Compilation) -> _Compilation:
    """A header that is missing is looked for beside the source, and in the folders above it."""
    try:
        job.run(
            "-gdwarf-4",  # in Clang's version 5, GNU addr2line misses the callers of inlined code
            "-g1",  # line numbers for crashes; the code is the same
            *("-iquote", str(job.source.path.parent)),
            *_compiling_flags(job),
            *job.instrumenting,
            *("-idirafter", str(native.HOST_SOURCES / "include")),
            # Searched last, so that a user's file cannot hide a standard header.
            *(word for folder in job.libraries for word in ("-idirafter", str(folder))),
            f"-fmacro-prefix-map={job.copy.parent}/=",
            *("-MD", "-MT", _OBJECT, "-MF", str(job.draft / "included.d")),
            *("-x", job.language, "-c", str(job.copy), "-o", str(job.draft / _OBJECT)),
        )
    except StressError as error:
        header = c_headers.missing_header(error)
        if header is None:
            raise
        folder = c_headers.folder_holding(header, job.source)
        if folder and folder not in job.libraries:
            return _compile(replace(job, libraries=(*job.libraries, folder)))
        raise StressError(
            f"it does not compile: the header {header} is not found",
            "Put it beside the source or in a folder above, or name the folder that "
            f"holds {header} with --cflags=-IFOLDER.",
            error.place,
            error.detail,
        ) from None
    return job


def _compiling_flags(job: _Compilation) -> list[str]:
    flags = [
        flag
        for before, flag in zip(("", *job.flags), job.flags, strict=False)
        if before == "-include" or not (_LINKER_FLAG.fullmatch(flag) or _MORE_INPUT.fullmatch(flag))
    ]
    if not any(flag.startswith("-Werror") for flag in flags):
        flags.append("-w")  # warnings would push the error out of sight
    return flags


def _link(job: _Compilation, host: list[str], target: str) -> None:
    # The counters come first, where a write past the end of a global array does not land.
    own = [*job.recorder, str(job.draft / _OBJECT)]
    objects = [*host, *own] if system.LINKS_HOST_FIRST else [*own, *host]
    # A static link leaves out the index by which a profiler unwinds the stack.
    index = ["-Wl,--eh-frame-hdr"] if system.USES_ELF and target == FRESH else []
    job.run(*objects, *job.flags, *index, "-o", str(job.draft / target))


def _link_host(job: _Compilation, host: Future[list[str]]) -> None:
    with suppress(StressError):  # as under -m32: the program then runs fresh
        if objects := host.result():
            _link(job, objects, HOSTED)
