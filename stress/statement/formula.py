"""Parsing mathematics in the notation of notation.py, such as `1 ≤ l_i, r_i ≤ min(n, 10^5)`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stress.statement.notation import RELATIONS

_TOKEN = re.compile(r"\d+(?:\.\d+)?(?:e\d+)?|`[^`]*`|[^\W\d_Σ]+'*|\S")
FUNCTIONS = ("min", "max", "gcd")
_BRACKETS = {"(": ")", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|", "[": "]"}


class FormulaError(Exception):
    """This is mathematics that we cannot read."""


class Term(NamedTuple):
    """`op` is number, text, name, dots, list, abs, floor, ceil, sum, neg, a function or a sign.

    A name's `args` are its subscripts.
    """

    op: str
    args: tuple["Term", ...] = ()
    text: str = ""

    def walk(self, subscripts: bool = False) -> Iterator["Term"]:
        yield self
        for arg in self.args if subscripts or self.op != "name" else ():
            yield from arg.walk(subscripts)

    @property
    def names(self) -> set[str]:
        return {term.text for term in self.walk() if term.op == "name"}


class Chain(NamedTuple):
    """`1 ≤ a, b < 9` has three groups, with a relation between each two."""

    groups: tuple[tuple[Term, ...], ...]
    relations: tuple[str, ...]


def is_whole_run(terms: Sequence[Term]) -> bool:
    """Whether they are `a_1, a_2, a_3` or more, which stands for all the items of a."""
    if len(terms) < 3:
        return False
    first, row = terms[0], terms[0].args[:-1]  # as in `a_{i,1}, a_{i,2}, a_{i,3}`
    numbers = (Term("number", text=str(i + 1)) for i in range(len(terms)))
    return list(terms) == [Term("name", (*row, number), first.text) for number in numbers]


def parse_terms(text: str) -> tuple[Term, ...]:
    """Expressions with commas between them."""
    parser = _Parser(text)
    terms = parser.terms()
    parser.expect("")
    return terms


def parse_chains(text: str) -> list[Chain]:
    """Every comparison in the text, also those in a bracket after another or around a `⇒`."""
    text = re.sub(r"^\s*\{([^{}]*(?:\{[^{}]*\}[^{}]*)*)\}\s*$", r"\1", text)
    text = re.sub(r"Σ(?:[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\w))*", "Σ ", text)
    chains = []
    for piece in re.split("[⇒;]", _unbracketed(text)):
        if piece := piece.strip(" ,."):
            parser = _Parser(piece)
            groups, relations = [parser.terms()], []
            while parser.next and parser.next in RELATIONS:
                relations.append(parser.take())
                groups.append(parser.terms())
            parser.expect("")
            chains += _split(groups, relations)
    return chains


def _unbracketed(text: str) -> str:
    """`a < 9 (1 ≤ i ≤ n)` becomes `a < 9 ;1 ≤ i ≤ n;`."""
    signs, opened = list(text), []
    for at, sign in enumerate(text):
        if sign == "(":
            opened.append(at)
        elif sign == ")" and opened:
            start, following = opened.pop(), text[at + 1 :].lstrip()[:1]
            if not opened and following in "(,.∨⇒;" and set(text[start:at]) & set(RELATIONS):
                signs[start] = signs[at] = ";"
    return "".join(signs)


def _split(groups: list[tuple[Term, ...]], relations: list[str]) -> list[Chain]:
    """A comma may end one comparison and start the next, as in `1 ≤ a ≤ n, a ≠ b`."""
    if not relations:
        raise FormulaError
    for i in range(1, len(relations)):
        group = groups[i]
        seen = {name for earlier in groups[:i] for term in earlier for name in term.names}
        turns = (relations[i - 1] in "≤<") != (relations[i] in "≤<") or "≠" in relations[i - 1]
        if len(group) > 1 and (
            turns or not group[0].names or not group[1].names or group[1].names & seen
        ):
            first = Chain((*groups[:i], group[:1]), tuple(relations[:i]))
            return [first, *_split([group[1:], *groups[i + 1 :]], relations[i:])]
    return [Chain(tuple(groups), tuple(relations))]


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.findall(text)[::-1]
        self._in_bars = False
        if len(self._tokens) > 200:
            raise FormulaError

    @property
    def next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def take(self) -> str:
        if not self._tokens:
            raise FormulaError
        return str(self._tokens.pop())

    def expect(self, token: str) -> None:
        if self.next != token:
            raise FormulaError
        del self._tokens[-1:]

    def terms(self) -> tuple[Term, ...]:
        terms = [self._sum()]
        # The commas around dots are often left out.
        while self.next in (",", "…") or (terms[-1].op == "dots" and self._starts_factor()):
            if self.next == ",":
                self.take()
            if self.next:
                terms.append(self._sum())
        return tuple(terms)

    def _sum(self) -> Term:
        term = self._product()
        while self.next in ("+", "-"):
            term = Term(self.take(), (term, self._product()))
        return term

    def _product(self) -> Term:
        if self.next in ("-", "+"):
            return Term("neg", (self._product(),)) if self.take() == "-" else self._product()
        term = self._power()
        while self.next in ("×", "/", "%") or (term.op != "dots" and self._starts_factor()):
            sign = self.take() if self.next in "×/%" else "×"
            term = Term(sign, (term, self._power()))
        return term

    def _starts_factor(self) -> bool:
        first = self.next[:1]
        return first.isalpha() or first in ("(", "⌊", "⌈") or (first == "|" and not self._in_bars)

    def _power(self) -> Term:
        term = self._atom()
        while self.next == "^":
            self.take()
            exponent = self._script()
            term = Term("^", (term, exponent[0]))
            if len(exponent) > 1:
                raise FormulaError
        return term

    def _script(self) -> tuple[Term, ...]:
        if self.next == "{":
            return self._inside(self.take())
        token = self.take()
        if token[0].isdigit():
            return (Term("number", text=token),)
        if not token[0].isalpha():
            raise FormulaError
        if token[1:2] == "'":
            return (Term("name", text=token),)
        if len(token) > 1:  # as in TeX, only one letter is raised or lowered
            self._tokens.append(token[1:])
        return (Term("name", text=token[0]),)

    def _inside(self, opening: str) -> tuple[Term, ...]:
        outer, self._in_bars = self._in_bars, opening == "|"
        terms = self.terms()
        self.expect(_BRACKETS[opening])
        self._in_bars = outer
        return terms

    def _atom(self) -> Term:
        token = self.take()
        if token[0].isdigit():
            return Term("number", text=token)
        if token[0] == "`":
            return Term("text", text=token[1:-1])
        if token in ("…", "Σ"):
            return Term("dots") if token == "…" else Term("sum", (self._product(),))
        if token in FUNCTIONS and self.next in ("(", "{"):
            return Term(token, self._inside(self.take()))
        if token in _BRACKETS:
            terms = self._inside(token)
            if op := {"|": "abs", "⌊": "floor", "⌈": "ceil"}.get(token):
                return Term(op, terms[:1])
            return Term("list", terms, token) if len(terms) > 1 else terms[0]
        if not token[0].isalpha():
            raise FormulaError
        subscripts: tuple[Term, ...] = ()
        while self.next in ("_", "["):
            subscripts += self._script() if self.take() == "_" else self._inside("[")
        return Term("name", subscripts, token)
