"""Signs and numbers as statements print them, turned into the tokens that the grammar knows.

Tokens change, not the text, so that `×` stays a letter in a class and errors keep their place.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from lark import Token

_SIGNS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("≤≦⩽", "<="),
    **dict.fromkeys("≥≧⩾", ">="),
    "≠": "!=",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "0123456789")


class AmbiguousCommaError(Exception):
    """A comma that may part two arguments, or the thousands of one."""

    def __init__(self, token: Token) -> None:
        self.token = token


@dataclass
class _Bracket:
    call: bool
    commas: int = 0
    split: Token | None = None  # a number like 2,100 that was read as the only two arguments


def plain_tokens(stream: Iterator[Token]) -> Iterator[Token]:
    brackets = [_Bracket(call=False)]
    for token in stream:
        inside = brackets[-1]
        if token.type in ("FUNCTION", "LPAR"):
            brackets.append(_Bracket(call=token.type == "FUNCTION"))
        elif token.type == "RPAR" and len(brackets) > 1:
            brackets.pop()
        elif token.type in ("COMMA", "NUMBER") and inside.call and "," in token:
            inside.commas += token.count(",")
            inside.split = inside.split or (token if token.type == "NUMBER" else None)
            if inside.split and (inside.commas > 1 or ",0" in token):
                raise AmbiguousCommaError(inside.split)
        if token.type == "NUMBER":
            yield from _number(token, inside.call)
        elif token.type in ("MINUS", "TIMES", "COMPARE"):
            yield token.update(value=_SIGNS.get(token, token))
        else:
            yield token


def _number(token: Token, in_call: bool) -> Iterator[Token]:
    digits = token.rstrip(_RAISED)
    first, *second = digits.split(",") if in_call else [digits.replace(",", "")]
    pieces = [("NUMBER", first)]
    if second:
        pieces += [("COMMA", ","), ("NUMBER", second[0])]
    if exponent := token[len(digits) :].translate(_LOWERED):
        pieces += [("POWER", "^"), ("NUMBER", exponent)]
    return (Token.new_borrow_pos(kind, text, token) for kind, text in pieces)
