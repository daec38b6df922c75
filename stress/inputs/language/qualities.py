"""The words that may follow a field, such as `prime` or `balanced`. Each stands for a rule."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from stress.errors import StressError
from stress.inputs.language.grammar import Syntax, branches, span_of, tokens
from stress.inputs.language.rules import place
from stress.inputs.language.scopes import Scope
from stress.inputs.language.translate import Translator
from stress.inputs.tree import Array, Letters, Number, Repeat, Scalar
from stress.inputs.tree.expressions import Expr, apply, constant, slot
from stress.inputs.tree.intervals import Bounds
from stress.inputs.tree.patterns import Matrix
from stress.inputs.tree.rules import Where
from stress.inputs.tree.spans import Span

_USES = {
    "prime": "`prime` describes whole numbers: p:2..1e9 prime.",
    "balanced": "List each opening bracket before its closing one: s:[()]{2..100} balanced.",
    "each": "`each` describes an array of numbers: a[2*n]:1..n each 2.",
    "symmetric": "It describes a square: `repeat n: a[n]:0..9 symmetric`.",
    "diagonal": "It describes a square with fixed bounds: `repeat n: a[n]:1..9 diagonal 0`.",
}


class Qualities:
    """Those of one field, by their word."""

    def __init__(self, span: Span, domain: Syntax, scope: Scope) -> None:
        self._span, self._scope = span, scope
        self._given = {str(tokens(q)[0]): q for q in branches(domain) if q.data == "quality"}
        self._translator = Translator(span.source, scope)
        self._declared: Scalar | None = None
        self._diagonal: Expr | None = None

    def __contains__(self, word: str) -> bool:
        return word in self._given

    def with_diagonal(self, item: Scalar) -> Scalar:
        """The field, widened to take the value of the diagonal too."""
        self._declared = item
        if "diagonal" not in self:
            return item
        (syntax,) = branches(self._given["diagonal"])
        if isinstance(item, Number):
            typed = self._translator.expect(syntax, "a number")
            if typed.places > item.places:
                raise self._misplaced("diagonal")
            value = self._diagonal = typed.scaled(item.places)
            low, high = apply("min", item.low, value), apply("max", item.high, value)
            return replace(item, low=low, high=high)
        self._diagonal = self._translator.expect(syntax, "text").expr
        letter = self._diagonal.value if self._diagonal.op == "constant" else ""
        if not isinstance(item, Letters) or len(letter.strip()) != 1 or len(letter) != 1:
            remedy = 'Give one letter, as in diagonal "-".'
            raise span_of(self._span.source, syntax).error("this is not a letter", remedy)
        return replace(item, alphabet="".join(dict.fromkeys(item.alphabet + letter)))

    def add_rules(self, field: Scalar | Array) -> None:
        """Adds the rules for a field that has just been put in the scope."""
        item, name, value = field.item, field.name, slot(field.item.slot)
        arrays = (field,) if isinstance(field, Array) else ()
        where, rules = partial(Where, self._span), []
        if "prime" in self:
            if not isinstance(item, Number) or item.places:
                raise self._misplaced("prime")
            test = apply("prime", value)
            rules.append(where(arrays, test, explain=lambda x: f"`{name}` is {x}, not a prime"))
        if "balanced" in self:
            if not isinstance(item, Letters) or not _lists_pairs(item.alphabet):
                raise self._misplaced("balanced")
            test = apply("balanced", value, constant(item.alphabet))
            rules.append(where(arrays, test, explain=lambda *_: f"`{name}` is not balanced"))
        if "each" in self:
            if not arrays or not isinstance(item, Number):
                raise self._misplaced("each")
            times = self._translator.whole(branches(self._given["each"])[0])
            if field.slot in times.slots or (times.op == "constant" and times.value < 1):
                raise self._misplaced("each")
            test = apply("each", slot(field.slot), times)
            rules.append(where((), test, explain=partial(_miscounted, item)))
        if isinstance(item, Letters) and " " in item.alphabet:
            cause = f"`{name}` has two spaces in a row"
            rules.append(where(arrays, apply("spaced", value), explain=lambda _: cause))
        for rule in rules:
            place(rule, self._scope, rule.test)
        if "symmetric" in self or "diagonal" in self:
            self._add_matrix(field)

    def _add_matrix(self, field: Scalar | Array) -> None:
        outer, item, declared = self._scope.parent, field.item, self._declared
        repeat = outer.parts[-1] if outer else None
        bounds = Bounds(declared.low, declared.high) if isinstance(declared, Number) else None
        fixed = [self._diagonal.slots, bounds.slots if bounds else ()] if self._diagonal else []
        if (
            outer is None
            or not isinstance(repeat, Repeat)
            or repeat.either
            or repeat.graph
            or field.length != repeat.length
            or isinstance(field, Array) != isinstance(item, Number)
            or field.single
            or any(index > repeat.slot for slots in fixed for index in slots)
        ):
            raise self._misplaced("symmetric" if "symmetric" in self else "diagonal")
        index, letters = len(self._scope.parts) - 1, ""
        if isinstance(declared, Letters):
            letters = declared.alphabet
        symmetric, diagonal = "symmetric" in self, self._diagonal
        bounds = bounds if diagonal else None
        rule = Matrix(
            self._span,
            (),
            repeat.slot,
            index,
            field.slot,
            item,
            symmetric,
            diagonal,
            bounds,
            letters,
        )
        place(rule, outer, slot(repeat.slot))

    def _misplaced(self, word: str) -> StressError:
        span = span_of(self._span.source, self._given[word])
        return span.error(f"`{span.text[:40]}` does not suit this field", _USES[word])


def _lists_pairs(alphabet: str) -> bool:
    pairs = zip(alphabet[::2], alphabet[1::2], strict=False)
    usual = dict(zip("([{<", ")]}>", strict=True))
    matched = all(usual.get(a, b) == b and a not in usual.values() for a, b in pairs)
    return matched and len(alphabet) % 2 == 0 and " " not in alphabet


def _miscounted(item: Number, items: Sequence[int], times: int) -> str:
    value, count = next(pair for pair in Counter(items).items() if pair[1] != times)
    often = "once" if count == 1 else f"{count} times"
    return f"`{item.name}` holds {item.show(value)} {often} instead of {times}"
