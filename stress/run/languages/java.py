"""Java, whatever the file, its package and its classes are called."""

import json
import os
import re
import sys
from pathlib import Path

from stress.encoding import decode_source
from stress.errors import StressError
from stress.run.address_space import limit_kb
from stress.run.cache import cached
from stress.run.languages import java_classfile, java_hosting
from stress.run.languages.java_classfile import STATIC, ClassFile
from stress.run.languages.java_crash import read_stack_trace
from stress.run.languages.language import Allowance, Language, Source
from stress.run.languages.toolchain import Toolchain, run_compiler, tool_identity
from stress.run.program import BuildSettings, Program, RunMode
from stress.run.snapshot import fingerprint, take_snapshot

_INSTALL = "Install a JDK: apt install default-jdk, or brew install openjdk."
_COMPILER = Toolchain(("javac",), _INSTALL)
_LAUNCHER = Toolchain(("java",), _INSTALL)
_HOST_SOURCES = Path(__file__).parents[1] / "hosts" / "java"
_OUT_OF_MEMORY = rb"java\.lang\.OutOfMemoryError"
# The JVM reads file names in the locale's encoding, and takes flags from these variables.
_ENVIRONMENT: dict[str, str | None] = {
    "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
    **dict.fromkeys(("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH")),
}
_JAVAC_FLAGS = (
    *("-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"),
    *("-encoding", "UTF-8", "-proc:none", "-nowarn", "-cp", "classes", "-d", "classes"),
    "-XDstringConcat=inline",  # or the first `+` of each run spends 20 ms making classes
)
_JVM_FLAGS = (
    *("-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr", "-XX:-OmitStackTraceInFastThrow"),
    *("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US", "-DONLINE_JUDGE=1"),
)
# Since Java 9, an overflow has the JVM examine each frame, in six times the stack's own memory.
_CHEAP_OVERFLOW = "-XX:StackReservedPages=0"
_JUDGE_FLAGS = {"boj": ("-Xss512m", "-DBOJ=1")}
_USUAL_FLAGS = ("-Xss256m",)
_JVM_MB = 48  # resident beside the heap
_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'',
    re.DOTALL,
)
_PUBLIC_TYPE = re.compile(r"[{}]|\bpublic\s[^{};]*?\b(?:class|interface|enum|record)\s+([\w$]+)")


def _build(source: Source, settings: BuildSettings) -> Program:
    recipe = settings.recipe("java")
    javac, java = _tools(recipe.tool, source.name)
    text = decode_source(source.content)
    planners = (__file__, java_classfile.__file__, java_hosting.__file__)
    key: list[str | bytes] = [tool_identity(javac), text, source.path.stem]
    key += (Path(planner).read_bytes() for planner in planners)
    folder = cached(settings, key, lambda draft: _compile(javac, source, text, draft))
    main, release, host_args = json.loads((folder / "plan.json").read_bytes())
    flags = recipe.flags
    if flags is None:
        flags = _JUDGE_FLAGS.get(settings.judge or "", _USUAL_FLAGS)
    picks_collector = any(re.fullmatch(r"-XX:\+Use\w+GC", flag) for flag in flags)
    sizes_heap = any(re.match(r"-Xm[nsx]", flag) for flag in flags)
    collector = () if picks_collector else ("-XX:+UseSerialGC",)
    overflow = (_CHEAP_OVERFLOW,) if release >= 9 else ()
    jvm = (java, *_JVM_FLAGS, *_frugal_flags(), *collector, *overflow, *flags)
    host: tuple[str, ...] = ()
    if host_args:
        host = (*jvm, "-cp", str(_host_classes(javac, settings)), "stress.host.Host")
        host += (str(folder / "hosted"), *map(_in_utf8, host_args))
    files = {source.path: source.content}
    return Program(
        name=source.name,
        source=source.own_path,
        language="java",
        digest=source.digest,
        command=(*jvm, "-cp", str(folder / "classes"), _in_utf8(main)),
        out_of_memory=_OUT_OF_MEMORY,
        fingerprint=fingerprint(files, tool_identity(javac), tool_identity(java), main, flags),
        snapshot=take_snapshot(source.origin, files, settings),
        idle=(*jvm, "-version"),
        modes=(RunMode.IN_PROCESS, RunMode.FRESH) if host else (RunMode.FRESH,),
        host=host,
        environment=tuple(_environment().items()),
        heap_flags=_no_flags if sizes_heap else _heap_flags,
    )


def _frugal_flags() -> tuple[str, ...]:
    """Left to itself, the JVM reserves over a gigabyte for code, which `ulimit -v` counts."""
    return (
        ("-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=64m") if limit_kb() else ()
    )


def _environment() -> dict[str, str | None]:
    """The C library reserves 64 MB for each thread that gets an arena of its own."""
    return _ENVIRONMENT | ({"MALLOC_ARENA_MAX": "2"} if limit_kb() else {})


def _javac_command(javac: str) -> tuple[str, ...]:
    return javac, *(f"-J{flag}" for flag in _frugal_flags()), *_JAVAC_FLAGS


def _heap_flags(memory_mb: float) -> tuple[str, ...]:
    """Garbage alone fills about half of the limit, and only live data makes the heap grow."""
    room = max(memory_mb - _JVM_MB, 12)
    young = int(min(room / 6, 64))
    sizes = f"-Xmn{young}m", f"-Xms{int(room / 2)}m", f"-Xmx{int(room) + _JVM_MB + young}m"
    return *sizes, "-XX:MinHeapFreeRatio=20"


def _no_flags(_memory_mb: float) -> tuple[str, ...]:
    return ()


def _tools(chosen: str | None, place: str) -> tuple[str, str]:
    """The compiler and the launcher of one JDK. The user may have named either."""
    named = Path(_COMPILER.find(chosen, place))
    javac, java = (named.resolve().with_name(name) for name in ("javac", "java"))
    return (
        _COMPILER.find(str(javac if named.name == "java" else named), place),
        _LAUNCHER.find(str(java) if java.exists() else None, place),
    )


def _compile(javac: str, source: Source, text: str, folder: Path) -> None:
    public = _public_type(text)
    file = Path("source", _in_utf8(f"{public or 'Main'}.java"))
    for name in ("source", "classes"):
        (folder / name).mkdir()
    (folder / file).write_bytes(text.encode())
    run_compiler((*_javac_command(javac), str(file)), folder, source.name, file, _environment())
    classes = [ClassFile(path.read_bytes()) for path in sorted(folder.glob("classes/**/*.class"))]
    main = _main_class(classes, (public, "Main", source.path.stem), source.name)
    host_args = []
    if _has_classic_main(main):
        host_args = java_hosting.prepare_for_host(classes, main, folder / "hosted")
    plan = main.name.replace("/", "."), main.release, host_args
    (folder / "plan.json").write_text(json.dumps(plan))


def _public_type(text: str) -> str:
    """The name that javac wants the file to have, if any."""
    depth = 0
    for found in _PUBLIC_TYPE.finditer(_NOT_CODE.sub(" ", text)):
        if found[1] and not depth:
            return found[1]
        depth += {"{": 1, "}": -1}.get(found[0], 0)
    return ""


def _main_class(classes: list[ClassFile], likely: tuple[str, ...], place: str) -> ClassFile:
    def rank(compiled: ClassFile) -> tuple[bool, int, bool]:
        name = compiled.name.rpartition("/")[2]
        return not _has_classic_main(compiled), (*likely, name).index(name), "$" in name

    # Since Java 25, `main` need not be static or take arguments.
    found = [
        each
        for each in classes
        if _has_classic_main(each)
        or (each.release >= 25 and any(method.name == "main" for method in each.methods))
    ]
    if not found:
        remedy = "Add `public static void main(String[] args)` to one of its classes."
        raise StressError("it has no main method", remedy, place)
    return min(found, key=rank)


def _has_classic_main(compiled: ClassFile) -> bool:
    public_static = 0x1 | STATIC
    return any(
        (method.name, method.descriptor) == ("main", "([Ljava/lang/String;)V")
        and method.flags & public_static == public_static
        for method in compiled.methods
    )


def _host_classes(javac: str, settings: BuildSettings) -> Path:
    sources = {path.name: path.read_bytes() for path in sorted(_HOST_SOURCES.glob("*.java"))}

    def make(folder: Path) -> None:
        (folder / "classes").mkdir()
        for name, content in sources.items():
            (folder / name).write_bytes(content)
        command = (*_javac_command(javac), *sources)
        run_compiler(command, folder, "the Java host", folder, _environment())

    key: list[str | bytes] = [tool_identity(javac), *_JAVAC_FLAGS, *sources.values()]
    return cached(settings, key, make) / "classes"


def _in_utf8(name: str) -> str:
    """What reaches the system as UTF-8, whatever our own locale is."""
    return os.fsdecode(name.encode())


JAVA = Language(
    "java",
    (".java",),
    _build,
    read_stack_trace,
    {"boj": Allowance(2, 1, 2, 16)},
    _COMPILER,
    thread_death=rb'Exception in thread "',
)
