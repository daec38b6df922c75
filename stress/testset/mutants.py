"""Small slips in a right solution, of the kinds that people make."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stress.encoding import decode_source
from stress.problem import FAILING_VERDICTS, Solver
from stress.programs import BuiltSolver

MOST_MUTANTS = 40
LANGUAGES = ("python", "pypy", "cpp", "c")

_STRING = r"""\"(?:\\.|[^"\\\n])*\"|'(?:\\.|[^'\\\n])*'"""
_NOT_PYTHON = re.compile(rf"(?s)#[^\n]*|\"\"\".*?\"\"\"|\'\'\'.*?\'\'\'|{_STRING}")
_NOT_CPP = re.compile(rf"(?s)//[^\n]*|/\*.*?\*/|#\s*(?:include|pragma)[^\n]*|{_STRING}")
_TEMPLATE = re.compile(
    r"\b(?:\w*(?:vector|map|set|queue|_cast)|pair|tuple|array|deque|stack|list|template|function"
    r"|greater|less|numeric_limits|complex|get)\s*<(?:[^;<>]|<(?:[^;<>]|<[^;<>]*>)*>)*>"
)
_SHARED = (
    (r"(?<![<>-])([<>])=", r"\1"),
    (r"(?<![<>-])([<>])(?![<>=])", r"\1="),
    (r"(?<=[\w)\]]) *[-+] *1\b(?![.'])", ""),
    (r"\bmax(?=\()", "min"),
    (r"\bmin(?=\()", "max"),
    (r"\bl*abs(?=\()", ""),
    (r"(?<=[=(,] )0\b(?![.'])|(?<=[=(,])0\b(?![.'])", "1"),
    (r"(?<=[=(,] )1\b(?![.'])|(?<=[=(,])1\b(?![.'])", "0"),
)
_PYTHON = (
    *_SHARED,
    (r"\b(if|elif) (?!__name__)", r"\1 False and "),
    (r"\brange\((\w+(?:\(\w+\))?)\)", r"range(\1 - 1)"),
)
_CPP = (
    *_SHARED,
    (r"\bif *\(", "if (0 && "),
    (r"\b(?:long long(?: int)?|int64_t)\b|(?<!using )(?<!define )\bll\b(?=\s+\w)", "int"),
    (r"(?<=\d)(?:LL|ll)\b", ""),
    (r"\b(?:long )?double\b", "float"),
)


def mutants_of(built: BuiltSolver) -> tuple[list[Solver], int]:
    """Some, spread evenly over the source, and how many there are in all."""
    text = decode_source(built.program.text)
    slips = sorted(_slips(text, is_python=built.program.language.startswith("py")))
    step, mutants = max(1, len(slips) / MOST_MUTANTS), []
    for number in range(min(len(slips), MOST_MUTANTS)):
        start, end, new = slips[int(number * step)]
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        old = text[start:end].strip()
        change = f"`{old}` to `{new.strip()}`" if new else f"without `{old}`"
        mutant = replace(
            built.solver,
            name=f"{built.name}:{line}:{column} {change}",
            path=built.program.source,
            expect=frozenset(FAILING_VERDICTS),
            only=None,
            source=(text[:start] + new + text[end:]).encode(),
        )
        mutants.append(mutant)
    return mutants, len(slips)


def _slips(text: str, is_python: bool) -> Iterator[tuple[int, int, str]]:
    code = (_NOT_PYTHON if is_python else _NOT_CPP).sub(lambda found: "\0" * len(found[0]), text)
    code = _TEMPLATE.sub(lambda found: re.sub("[<>]", "\0", found[0]), code)
    for pattern, replacement in _PYTHON if is_python else _CPP:
        for found in re.finditer(pattern, code):
            yield found.start(), found.end(), found.expand(replacement)
