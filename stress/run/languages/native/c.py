"""C and C++. The source is compiled once, then linked as the judge would, and with the host."""

import json
import os
import platform
import re
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.run import system
from stress.run.cache import cached
from stress.run.languages import Language, native
from stress.run.languages.native import (
    FRESH,
    HOSTED,
    c_headers,
    c_windows,
    instrument,
    sanitizers,
    steering,
)
from stress.run.languages.native.c_compiling import (
    OBJECT,
    Compilation,
    compile_in_any,
    other_inputs,
)
from stress.run.languages.native.c_crash import read_crash as read_crash
from stress.run.languages.native.includes import cached_with_includes
from stress.run.languages.toolchain import no_main, run_compiler, tool_identity
from stress.run.program import BuildSettings, Program, Remark, SourceFile

_STATIC_MARK, _LEARNT = "static", "learnt.json"
_IS_X86 = platform.machine() == "x86_64"
_OPTIMIZING = re.compile(r"(?m)^[ \t]*#[ \t]*pragma[ \t]+GCC[ \t]+optimize.*")


def build(language: Language, source: SourceFile, settings: BuildSettings) -> Program:
    compiler, judge = language.find_tool(settings, source.name), settings.online_judge
    if re.search(r"\bclass\s+Solution\b", source.text) and "main" not in source.text:
        raise no_main(source.name)
    origin, flags = source.origin, _flags(language.name, settings)
    standards = judge.cpp_standards if language.name == "cpp" else judge.c_standards
    if stated := settings.dialect(source).standards:
        standards, flags = stated, _flags(language.name, settings, stated[0])
    flags += ("-mfpmath=387",) if settings.dialect(source).is_32_bit and _IS_X86 else ()
    replaced_flags = settings.recipe(language.name).flags
    if replaced_flags is not None or any(flag.startswith("-std=") for flag in settings.cflags):
        standards = standards[:1]
    if settings.standard is not None:
        standards = standards[:1]
        flags += (f"-std={settings.standard}",) if settings.standard else ()
    text, libraries = c_windows.portable(source.text, judge), c_headers.libraries_of(source)
    text = _OPTIMIZING.sub("", text) if settings.check or settings.instrument else text
    has_own_paths = bool(settings.cflags or replaced_flags or c_headers.search_paths(origin))
    steered = settings.steer and system.USES_ELF and steering.may_draw(source.text)
    # With the user's own paths, it is the same for their files and for a snapshot of those.
    key = (
        (steered, settings.instrument, settings.switch, standards[1:]),
        (tool_identity(compiler), compiler, language.name, flags, c_headers.search_paths(origin)),
        (source.path.name, text),
        c_headers.may_include_neighbours(source) and origin.original(source.path.parent),
        list(map(origin.original, libraries)),
        has_own_paths and (origin.original(source.path.parent), origin.folder),
        native.host_identity(),
        [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))],
    )

    def make(draft: Path) -> list[Path]:
        dialect = language.name.replace("cpp", "c++")
        job = Compilation(source, text, dialect, compiler, flags, settings, draft, libraries)
        job = _with_recorder(job) if settings.instrument else job
        job = _with_switch(job) if settings.switch else job
        return _make(_with_steering(job) if steered else job, standards[1:])

    folder, included = cached_with_includes(settings, key, make, origin)
    standard, warnings = json.loads((folder / _LEARNT).read_bytes())
    sanitized, differences = _sanitizes(flags), tuple(c_windows.differences(source.text, judge))
    flags += ("instrumented",) if settings.instrument else ()  # for the fingerprint
    program = replace(
        language.program(source, included, settings, tool_identity(compiler), language.name, flags),
        environment=sanitizers.ENVIRONMENT if sanitized else (),
        sanitized=sanitized,
        steered=steered,
        hint=native.local_file_hint(source, folder / OBJECT),
        warnings=(
            *(differences if judge.is_windows is False else ()),
            *map(Remark._make, warnings),
        ),
        standard=standard,
        differences=differences,
        line_table=folder / instrument.LINE_TABLE if settings.instrument else None,
    )
    program = program if sanitized else replace(program, stack_mb=judge.stack_mb)
    restorable = (folder / _STATIC_MARK).exists() and _IS_X86 and not settings.switch
    program = native.with_host(program, folder, in_process=restorable)
    if program.host and system.USES_ELF and not sanitized:
        return replace(program, tracer=(*program.host, "trace"))
    return program


def _flags(language: str, settings: BuildSettings, standard: str = "") -> tuple[str, ...]:
    judge, judged = settings.online_judge, settings.recipe(language).flags
    if judged is None:
        standards = judge.cpp_standards if language == "cpp" else judge.c_standards
        judged = ("-O2", "-Wall", "-lm", "-static", f"-std={standard or standards[0]}")
        judged += judge.c_flags
    checks = sanitizers.FLAGS if settings.sanitize else ()
    flags = (*["-DONLINE_JUDGE"] * bool(judge.online_judge), *judged, *checks, *settings.cflags)
    flags += sanitizers.LIGHT_FLAGS if settings.check else ()
    return flags if system.CAN_LINK_STATICALLY and not _sanitizes(flags) else _without_static(flags)


def _sanitizes(flags: tuple[str, ...]) -> bool:
    return any(flag.startswith("-fsanitize=") for flag in flags)


def _without_static(flags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(flag for flag in flags if flag != "-static")


def _make(job: Compilation, other_standards: tuple[str, ...]) -> list[Path]:
    """Compile and link. Return the user's files that were read."""
    (job.draft / HOSTED).parent.mkdir()
    with ThreadPoolExecutor(1) as aside:
        host = aside.submit(native.host_objects, job.compiler, job.settings)
        given = job.flags
        job, read, warnings = compile_in_any(job, other_standards)
        standard = job.flags[-1].removeprefix("-std=") if job.flags != given else ""
        (job.draft / _LEARNT).write_text(json.dumps([standard, warnings]))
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
    return [*read, *job.own_files(other_inputs(job))]


def _with_recorder(job: Compilation) -> Compilation:
    version = run_compiler([job.compiler, "--version"], job.folder, job.source.name)
    recorder = native.host_objects(job.compiler, job.settings, native.HOST_SOURCES / "coverage")
    flags = instrument.flags(job.language, b"clang" in version)
    text = instrument.prepared(job.text)
    return replace(job, text=text, recorder=tuple(recorder), instrumenting=flags)


def _with_switch(job: Compilation) -> Compilation:
    runtime = native.host_objects(job.compiler, job.settings, native.HOST_SOURCES / "edits")
    return replace(job, recorder=tuple(runtime))


def _with_steering(job: Compilation) -> Compilation:
    runtime = native.host_objects(job.compiler, job.settings, native.HOST_SOURCES / "draws")
    job = replace(job, recorder=tuple(runtime), flags=(*job.flags, steering.LINKER_FLAG))
    named = [Path(flag[2:]) for flag in job.located(job.flags) if flag.startswith("-I")]
    named += map(Path, filter(None, (job.environment["CPATH"] or "").split(os.pathsep)))
    folder = c_headers.folder_holding(steering.HEADER, job.source) or next(
        (job.folder / path for path in named if (job.folder / path / steering.HEADER).is_file()),
        None,
    )
    if folder is None or steering.HEADER not in job.source.text:
        return job
    header = folder / steering.HEADER
    edited = steering.steered_testlib(header.read_text("latin-1")).encode("latin-1")
    home = cached(job.settings, [edited], lambda at: (at / steering.HEADER).write_bytes(edited))
    return replace(job, replaced=(header,), edited=home)


def _instrument(job: Compilation) -> None:
    """Edit the assembly that the compiler has left, and make the object of it."""
    made, edited = job.draft / OBJECT, job.draft / "solver.s"
    assembly = made.read_text(encoding="latin-1")
    assembly, lines = instrument.instrumented(assembly, job.source.text, job.source.name)
    edited.write_text(assembly, encoding="latin-1")
    job.run("-c", str(edited), "-o", str(made))
    edited.unlink()
    (job.draft / instrument.LINE_TABLE).write_text(json.dumps(lines))


def _link(job: Compilation, host: list[str], target: str) -> None:
    # The counters come first, where a write past the end of a global array does not land.
    own = [*job.recorder, str(job.draft / OBJECT)]
    objects = [*host, *own] if system.LINKS_HOST_FIRST else [*own, *host]
    # A static link leaves out the index by which a profiler unwinds the stack.
    index = ["-Wl,--eh-frame-hdr"] if system.USES_ELF and target == FRESH else []
    words = *objects, *job.located(job.flags), *index, "-o", str(job.draft / target)
    if _IS_X86 and shutil.which("ld.gold"):  # it takes half the time
        with suppress(StressError):
            job.run("-fuse-ld=gold", *words)
            return
    job.run(*words)


def _link_host(job: Compilation, host: Future[list[str]]) -> None:
    with suppress(StressError):  # as under -m32: the program then runs fresh
        if objects := host.result():
            _link(job, objects, HOSTED)
