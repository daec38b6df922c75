"""The numbers and words that programs spell out, in any language. Faults gather around them."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from stress.encoding import decode_source

_MOST = 120  # of each kind
_LARGEST = 10**40

_STRING = r'"(?:\\.|[^"\\\n])*"' + r"|(?<!\w)'(?:\\.|[^'\\\n])*'"
_SLASH_COMMENTS = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_HASH_COMMENTS = re.compile(rf'""".*?"""|({_STRING})|#[^\n]*', re.DOTALL)
_HASH_SUFFIXES = (".py", ".pypy", ".rb", ".sh", ".pl", ".jl")
_NUMBER = re.compile(
    r"(?<![\w.])(0[xX][\da-fA-F_']+|0[bB][01_']+|\d[\d_']*(?:\.\d*)?(?:[eE]\+?\d+)?)"
    r"(?:[uUlLnfFdD]{0,3}|[iuf](?:\d+|size))(?![\w.])"
)
_POWER = re.compile(r"(?:\w+\.)?pow\(\s*(\d+)\s*,\s*(\d+)\s*\)|(\d+)\.pow\((\d+)\)")
_EXPRESSION = re.compile(r"(?<![\w.])[( ]*\d+(?:[ )]*(?:\*\*|<<|//|[-+*/])[( ]*\d+\b)*[ )]*")
_OPERATIONS: dict[type, Callable[[int, int], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: a // b if b else None,
    ast.FloorDiv: lambda a, b: a // b if b else None,
    ast.Pow: lambda a, b: a**b if 0 <= b <= 128 else None,
    ast.LShift: lambda a, b: a << b if 0 <= b <= 128 else None,
}


class Constants(NamedTuple):
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


def constants_in(sources: Iterable[tuple[str, bytes]]) -> Constants:
    """From each (file name, content). A binary has none."""
    numbers: dict[int, None] = {}
    words: dict[str, None] = {}
    for name, content in sources:
        text = decode_source(content)
        if "\0" in text:
            continue
        comments = _HASH_COMMENTS if name.endswith(_HASH_SUFFIXES) else _SLASH_COMMENTS
        quoted = [found[1:-1] for found in comments.findall(text)]
        words |= dict.fromkeys(word for word in quoted if 1 < len(word) <= 64 and " " not in word)
        numbers |= dict.fromkeys(_numbers(comments.sub(" ; ", text)))
    telling = [number for number in numbers if 2 < number <= _LARGEST]
    return Constants(tuple(telling[:_MOST]), tuple(words)[:_MOST])


def _numbers(code: str) -> Iterator[int]:
    code = _NUMBER.sub(lambda found: str(_literal(found[1])), code)
    code = _POWER.sub(lambda found: "({}**{})".format(*filter(None, found.groups())), code)
    for text in _EXPRESSION.findall(code):
        unclosed = text.count("(") - text.count(")")
        found: list[int] = []
        try:
            tree = ast.parse(("(" * -unclosed + text + ")" * unclosed)[:200].strip(), mode="eval")
            _value(tree.body, found)
        except SyntaxError:
            found = [int(digits) for digits in re.findall(r"\d{1,40}", text)]
        yield from map(abs, reversed(found))


def _literal(text: str) -> int:
    text = text.replace("_", "").replace("'", "").lower()[:60]
    if text.startswith(("0x", "0b")):
        return int(text[2:] or "0", 16 if text[1] == "x" else 2)
    digits, _, exponent = text.partition("e")
    whole, _, fraction = digits.partition(".")
    return int(int(whole + fraction) * 10 ** min(60, int(exponent or 0)) // 10 ** len(fraction))


def _value(node: ast.expr, found: list[int]) -> int | None:
    """The value of an expression. That of each part of it is added to `found`."""
    value = None
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        value = node.value
    elif isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        left, right = _value(node.left, found), _value(node.right, found)
        if left is not None and right is not None:
            value = _OPERATIONS[type(node.op)](left, right)
    if value is None or abs(value) > _LARGEST:
        return None
    found.append(value)
    return value
