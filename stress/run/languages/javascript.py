"""JavaScript, under Node."""

import re
from pathlib import Path

from stress.encoding import decode_source
from stress.errors import StressError
from stress.run.cache import cached
from stress.run.languages.javascript_crash import read_error
from stress.run.languages.language import Allowance, Language, Source
from stress.run.languages.toolchain import Toolchain, run_compiler, tool_identity
from stress.run.program import BuildSettings, Program, RunMode
from stress.run.snapshot import fingerprint, take_snapshot

_NODE = Toolchain(("node", "nodejs"), "Install Node: apt install nodejs, or brew install node.")
_HOST = Path(__file__).parents[1] / "hosts" / "node" / "host.cjs"
_OUT_OF_MEMORY = rb"JavaScript heap out of memory|Array buffer allocation failed|Fatal .* OOM"
_ENVIRONMENT = (("NODE_OPTIONS", None), ("FORCE_COLOR", None), ("ONLINE_JUDGE", "1"))
_FLAGS = ("--stack-size=65536",)
_SPARE_STACK_MB = 16
_NODE_MB = 44  # resident beside the heap
_MODULE_SYNTAX = re.compile(r"^\s*(?:import|export)\b|\bawait\b|\bimport\.meta\b", re.MULTILINE)
# Many Baekjoon solutions leave out the first slash, which works only from the root folder.
_RELATIVE_STDIN = re.compile(r"""(["'`])(?:\./)?dev/stdin\1""")
# All else that a host cannot offer, it notices when the program asks for it.
_UNHOSTABLE = re.compile(r"\bimport\s*\(|\b(?:Atomics|WebAssembly|fetch|MessageChannel)\b")


def _build(source: Source, settings: BuildSettings) -> Program:
    recipe = settings.recipe("javascript")
    node = _NODE.find(recipe.tool, source.name)
    text, suffix = decode_source(source.content), source.path.suffix.lower()
    if settings.judge in (None, "boj"):
        text = _RELATIVE_STDIN.sub(r"\1/dev/stdin\1", text)
    key = (tool_identity(node), text, suffix)
    folder = cached(settings, key, lambda draft: _copy(node, source, text, draft))
    script = next(folder.resolve().iterdir())
    flags = _FLAGS if recipe.flags is None else recipe.flags
    hosted = script.suffix == ".cjs" and not _UNHOSTABLE.search(text)
    files = {source.path: source.content}
    return Program(
        name=source.name,
        source=source.own_path,
        language="javascript",
        digest=source.digest,
        command=(node, *flags, str(script)),
        out_of_memory=_OUT_OF_MEMORY,
        fingerprint=fingerprint(files, *key, flags),
        snapshot=take_snapshot(source.origin, files, settings),
        idle=(node, *flags, "-e", "0"),
        stack_mb=_stack_mb(flags),
        modes=(RunMode.IN_PROCESS, RunMode.FRESH) if hosted else (RunMode.FRESH,),
        host=(node, *flags, str(_HOST), str(script)) if hosted else (),
        environment=_ENVIRONMENT,
        heap_flags=_heap_flags,
    )


def _stack_mb(flags: tuple[str, ...]) -> int:
    """Just what V8 may use. Each of Node's threads reserves as much, which `ulimit -v` counts."""
    sizes = re.findall(r"--stack[-_]size[= ](\d+)", " ".join(flags))
    return max(map(int, sizes), default=0) // 1024 + _SPARE_STACK_MB


def _heap_flags(memory_mb: float) -> tuple[str, ...]:
    """V8 collects before its heap passes these, so garbage alone stays within the limit."""
    semi_space = min(16, 1 << max(int(memory_mb / 32).bit_length() - 1, 0))
    old_space = max(int(memory_mb) - _NODE_MB - 2 * semi_space, 16)
    return f"--max-semi-space-size={semi_space}", f"--max-old-space-size={old_space}"


def _copy(node: str, source: Source, text: str, folder: Path) -> None:
    """Leave one checked file, whose extension says what it is: no package.json has a say."""
    suffix = source.path.suffix.lower()
    try:
        _check(node, source.name, text, folder / f"main{'.cjs' if suffix == '.js' else suffix}")
    except StressError as error:
        if suffix != ".js" or not _MODULE_SYNTAX.search(text):
            raise
        try:
            _check(node, source.name, text, folder / "main.mjs")
        except StressError:
            if re.search(r"import statement|'export'", error.detail):
                raise
            raise error from None


def _check(node: str, name: str, text: str, script: Path) -> None:
    script = script.resolve()
    script.write_bytes(text.encode())
    try:
        run_compiler(
            (node, "--check", str(script)), script.parent, name, script, dict(_ENVIRONMENT)
        )
    except StressError as error:
        script.unlink()
        # Node goes on to list its own frames, and may begin with advice on package.json.
        detail = re.sub(r"(?s)\n    at .*|\A\(node:\d+\) Warning.*?created\)\n", "", error.detail)
        raise type(error)(error.cause, error.remedy, error.place, detail) from None


JAVASCRIPT = Language(
    "javascript", (".js", ".cjs", ".mjs"), _build, read_error, {"boj": Allowance(3, 2, 2)}, _NODE
)
