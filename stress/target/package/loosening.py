"""Drafts that say one thing less than another, or one thing more."""

import string
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from stress.inputs.language.sketch import Ends, FieldSketch, LineSketch, Sketch
from stress.inputs.language.terms import Term

_QUALITIES = {"distinct", "sorted", "increasing", "odd", "even", "prime", "balanced", "symmetric"}
_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_RULES = ("where ", "sum ", "count ", "distinct(")
_GRAPH_WORDS = (" simple", " connected")
_ONE, _FAR = Term("number", text="1"), Term("number", text="1000000")


def loosenings(sketch: Sketch) -> Iterator[tuple[str, Sketch]]:
    """Each with a name that is the same however much else has been loosened."""
    for index, node in enumerate(sketch):
        before, after = sketch[:index], sketch[index + 1 :]
        if not isinstance(node, LineSketch):
            for name, body in loosenings(node.body):
                yield name, (*before, replace(node, body=body), *after)
        elif node.head.startswith(_RULES):
            yield node.head, (*before, *after)
        else:
            yield from ((name, (*before, line, *after)) for name, line in _of_line(node))


def tightenings(sketch: Sketch) -> Iterator[Sketch]:
    """What random cases never hit on: balanced brackets, and a number that is a column's total."""
    singles: list[str] = []
    for index, node in enumerate(sketch):
        if isinstance(node, LineSketch):
            singles += (f.name for f in node.fields if f.size is None and not f.letters)
            fields = (
                replace(f, qualities=("balanced",)) if f.letters and f.letters in "()[]{}" else f
                for f in node.fields
            )
            if (line := replace(node, fields=tuple(fields))) != node:
                yield (*sketch[:index], line, *sketch[index + 1 :])
        else:
            rows = (line for line in node.body if isinstance(line, LineSketch))
            for field, total in product([f for line in rows for f in line.fields], singles):
                rule = LineSketch(head=f"sum {field.name} = {total}")
                yield (*sketch[: index + 1], rule, *sketch[index + 1 :])
            for body in tightenings(node.body):
                yield (*sketch[:index], replace(node, body=body), *sketch[index + 1 :])


def _of_line(line: LineSketch) -> Iterator[tuple[str, LineSketch]]:
    for word in (word for word in _GRAPH_WORDS if word in line.head):
        yield f"{line.fields}{word}", replace(line, head=line.head.replace(word, ""))
    for index, field in enumerate(line.fields):
        for name, new in _of_field(field):
            fields = (*line.fields[:index], new, *line.fields[index + 1 :])
            yield f"{field.name} {name}", replace(line, fields=fields)


def _of_field(field: FieldSketch) -> Iterator[tuple[str, FieldSketch]]:
    for quality in (each for each in field.qualities if each in _QUALITIES):
        rest = ("sorted",) * (quality == "increasing") + field.qualities
        yield quality, replace(field, qualities=tuple(each for each in rest if each != quality))
    for alphabet in _ALPHABETS:
        if 0 < len(set(alphabet) & set(field.letters)) < len(alphabet):
            yield alphabet, replace(field, letters="".join(sorted({*field.letters, *alphabet})))
    if field.ends is None:
        return
    low, high = field.ends
    # A bound that names another field may be off by one, or be no bound at all.
    if high.names:
        yield "one higher", replace(field, ends=Ends(low, Term("+", (high, _ONE))))
        yield "any higher", replace(field, ends=Ends(low, _FAR))
    if low.names:
        yield "one lower", replace(field, ends=Ends(Term("-", (low, _ONE)), high))
        yield "any lower", replace(field, ends=Ends(_ONE, high))
