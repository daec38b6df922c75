"""Rust. It is compiled once; a stand-in for the linker then links it plain, and with the host."""

import os
import re
import shlex
import signal
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from stress.encoding import decode_source
from stress.run.languages.frames import crash_at, own_line
from stress.run.languages.includes import cached_with_includes, prerequisites
from stress.run.languages.language import Language, Source
from stress.run.languages.local_file import local_file_hint
from stress.run.languages.native_host import FRESH, HOSTED, host_identity, host_objects, with_host
from stress.run.languages.toolchain import Toolchain, run_compiler, tool_identity
from stress.run.outcome import Crash, Outcome
from stress.run.program import BuildSettings, Program
from stress.run.snapshot import fingerprint, take_snapshot

_RUSTC = Toolchain(("rustc",), "Install Rust: see https://rustup.rs, or apt install rustc.")
_LINKER = Toolchain(("cc",), "Rust links with it: apt install gcc, or xcode-select --install.")
_OUT_OF_MEMORY = rb"memory allocation of \d+ bytes failed"
_NAMES_OTHER_FILES = re.compile(r"\bmod\s+\w+\s*;|\binclude\w*!")
# The later -o wins. If the host's link fails, the program runs fresh.
_LINK_TWICE = """#!/bin/sh
{linker} {before} "$@" {after} -o {hosted} >/dev/null 2>&1 &
{linker} "$@"
status=$?
wait
exit $status
"""

_PANIC = re.compile(
    r"panicked at (?:'(?P<old>.*)', )?(?P<place>.*:\d+):\d+(?::\n(?P<message>.*))?", re.MULTILINE
)
# The words of a panic that do not vary with the input.
_PANIC_KIND = re.compile(
    r"index out of bounds|attempt to .*|assertion failed: .*|assertion `.*` failed"
    r"|called `\w+::\w+\(\)` on an? `\w+` value|capacity overflow"
)
_PARSE_HINT = "It reads something that the input does not have: compare it with the format."


def _build(source: Source, settings: BuildSettings) -> Program:
    recipe = settings.recipe("rust")
    compiler = _RUSTC.find(recipe.tool, source.name)
    linker = _LINKER.find(place=source.name)
    flags = ("--edition", "2021", "-O") if recipe.flags is None else recipe.flags
    flags += ("--cfg", "ONLINE_JUDGE")
    flags += ("-C", "overflow-checks=on") if settings.sanitize else ()
    names_others = _NAMES_OTHER_FILES.search(decode_source(source.content))
    key = (
        tool_identity(compiler),
        tool_identity(linker),
        _rustup_identity(),
        repr((flags, source.path.name)),
        str(source.path.parent) if names_others else "",
        str(source.origin.folder) if recipe.flags else "",
        source.content,
        host_identity(),
    )
    make = partial(_make, source, (compiler, *flags), linker, settings)
    folder, read = cached_with_includes(settings, key, make)
    # A build that names no other file may have been made from an equal source elsewhere.
    files = {source.path: source.content} | (read if names_others else {})
    program = Program(
        name=source.name,
        source=source.own_path,
        language="rust",
        digest=source.digest,
        command=(str(folder / FRESH),),
        out_of_memory=_OUT_OF_MEMORY,
        fingerprint=fingerprint(files, tool_identity(compiler), _rustup_identity(), flags),
        snapshot=take_snapshot(source.origin, files, settings),
        environment=(("RUST_BACKTRACE", None), ("RUST_MIN_STACK", None)),
        sanitized=settings.sanitize,
        hint=local_file_hint(source, folder / FRESH),
    )
    return with_host(program, folder, in_process=False)


def _rustup_identity() -> str:
    """Under rustup, `rustc` is a proxy that stays the same when the compiler changes."""
    home = Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup")
    files = [*home.glob("settings.toml"), *sorted(home.glob("toolchains/*/bin/rustc"))]
    return repr([os.environ.get("RUSTUP_TOOLCHAIN"), *map(tool_identity, map(str, files))])


def _make(
    source: Source, compiler: tuple[str, ...], linker: str, settings: BuildSettings, draft: Path
) -> list[Path]:
    compiled = _readable_source(source, draft)
    tools = _stand_in_for_linker(linker, host_objects(linker, settings), draft)
    command = [
        *compiler,
        *("--crate-name", FRESH, "--out-dir", str(draft), "--emit", "link,dep-info"),
        "-Awarnings",  # they would push the error out of sight
        str(compiled),
    ]
    search_path = os.pathsep.join((str(tools), os.environ.get("PATH", os.defpath)))
    folder = source.origin.copy_of(source.origin.folder)
    run_compiler(command, folder, source.name, compiled, {"PATH": search_path})
    read = [path for path in prerequisites(draft / f"{FRESH}.d", folder) if path != compiled]
    return [source.path, *(_beside(source.path, path, compiled) for path in read)]


def _beside(source: Path, path: Path, compiled: Path) -> Path:
    """The user's own name for a file that the compiler reached from a copy of the source."""
    inside = path.is_relative_to(compiled.parent)
    return source.parent / path.relative_to(compiled.parent) if inside else path


def _readable_source(source: Source, draft: Path) -> Path:
    """The user's file, or a UTF-8 copy beside links to its neighbours, which may be its modules."""
    text = decode_source(source.content)
    name = os.fsencode(source.path.name).decode(errors="replace")
    path_is_text = os.fsencode(source.path).decode(errors="replace") == str(source.path)
    if path_is_text and source.content.removeprefix(b"\xef\xbb\xbf") == text.encode():
        return source.path
    copy = draft / "source" / os.fsdecode(name.encode())  # UTF-8 on disk, in any locale
    copy.parent.mkdir()
    copy.write_bytes(text.encode())
    for neighbour in source.path.parent.iterdir() if _NAMES_OTHER_FILES.search(text) else ():
        if neighbour != source.path:
            copy.with_name(neighbour.name).symlink_to(neighbour)
    return copy


def _stand_in_for_linker(linker: str, host: list[str], draft: Path) -> Path:
    """A folder for the PATH. Naming the linker by a flag would change how rustc links."""
    tools = draft / "tools"
    tools.mkdir()
    (draft / HOSTED).parent.mkdir()
    if host:
        objects = shlex.join(host)
        # On macOS the host must come first, for its constructor to be the first.
        before, after = (objects, "") if sys.platform == "darwin" else ("", f"{objects} -lc")
        script = _LINK_TWICE.format(
            linker=shlex.quote(linker),
            before=before,
            after=after,
            hosted=shlex.quote(str(draft / HOSTED)),
        )
        (tools / "cc").write_bytes(os.fsencode(script))
        (tools / "cc").chmod(0o755)
    return tools


def _read_panic(program: Program, outcome: Outcome) -> Crash | None:
    """The first panic is the cause: a later one only passes it on from thread to thread."""
    text = outcome.stderr.decode(errors="replace")
    if outcome.exit == -signal.SIGABRT and "has overflowed its stack" in text:
        return Crash("stack overflow", hint="Look for recursion that never ends.")
    panic = _PANIC.search(text)
    if panic is None:
        return None
    message = panic["old"] or panic["message"] or ""
    known = _PANIC_KIND.match(message)
    kind = known[0] if known else "panic"
    hint = _PARSE_HINT if re.search(r"Parse\w+Error", message) else ""
    crash = crash_at(program, own_line(program, panic["place"]), kind, message, hint)
    return replace(crash, message=message.removeprefix(kind).lstrip(": ")) if known else crash


RUST = Language(
    "rust", (".rs",), _build, _read_panic, toolchain=_RUSTC, thread_death=rb"panicked at "
)
