"""Puts each rule of a format in the block whose fields it speaks of."""

from collections.abc import Callable

from lark import Token

from stress.inputs.language.grammar import Syntax, branches, span_of, tokens
from stress.inputs.language.scopes import Scope
from stress.inputs.language.translate import Translator, Typed, compare
from stress.inputs.tree import Array, Number, Repeat
from stress.inputs.tree.expressions import Expr, apply, constant, slot
from stress.inputs.tree.numerals import read_number
from stress.inputs.tree.rules import Addend, Rule, Total, Unique, Where
from stress.inputs.tree.spans import FormatText, Span

RULES = ("where", "sum", "count", "distinct")


def add_rule(source: FormatText, syntax: Syntax, scope: Scope, new_slot: Callable[[], int]) -> None:
    if syntax.data == "where":
        for test in _conjuncts(branches(syntax)[0]):
            _add_where(source, test, scope)
    elif syntax.data == "distinct":
        _add_distinct(source, syntax, scope, new_slot())
    else:
        total, _, _ = new_slot(), new_slot(), new_slot()
        _add_total(source, syntax, scope, total)


def _conjuncts(test: Syntax) -> list[Syntax]:
    """The sides of an `and`, which may speak of different repetitions."""
    found = []
    while test.data == "binary" and tokens(test)[0] == "and":
        test, right = branches(test)
        found.append(right)
    return [test, *reversed(found)]


def _names(syntax: Syntax) -> list[Token]:
    return [t for tree in syntax.iter_subtrees() for t in tokens(tree) if t.type == "NAME"]


def _homes(source: FormatText, names: list[Token], scope: Scope) -> list[Scope]:
    if homes := scope.homes({str(name) for name in names}):
        return homes
    unknown = [name for name in names if not scope.homes({str(name)})]
    culprit = (unknown or [name for name in names if not scope.find(name)])[0]
    raise scope.unknown(str(culprit), span_of(source, culprit))


def _add_where(source: FormatText, syntax: Syntax, scope: Scope) -> None:
    for home in _homes(source, _names(syntax), scope):
        translator = Translator(source, home, itemwise=True)
        test = translator.expect(syntax, "a condition").expr
        _place(Where(span_of(source, syntax), tuple(translator.arrays), test), home, test)


def _place(rule: Rule, home: Scope, *exprs: Expr) -> int:
    """Adds the rule at the first position where all that it names is known, and returns that."""
    slots = frozenset(array.slot for array in rule.arrays).union(*(expr.slots for expr in exprs))
    home.rules.setdefault(position := home.known_after(slots), []).append(rule)
    return position


def _owner(scope: Scope, home: Scope, many: bool, span: Span) -> Scope:
    """The block that holds a rule's tally. For single values, it is the one around their rows."""
    if many or home is not scope:
        return scope
    if scope.parent is None:
        raise span.error("nothing here is repeated", "For single values use `where`.")
    return scope.parent


def _add_distinct(source: FormatText, syntax: Syntax, scope: Scope, key_set: int) -> None:
    span, names = span_of(source, syntax), tokens(syntax)
    for home in _homes(source, names, scope):
        translator = Translator(source, home, itemwise=True)
        keys = tuple(translator.name(name).expr for name in names)
        _place(Unique(span, tuple(translator.arrays), key_set, keys), home, *keys)
    _owner(scope, home, bool(translator.arrays), span).key_sets.append(key_set)


def _add_total(source: FormatText, syntax: Syntax, scope: Scope, total: int) -> None:
    span, counting = span_of(source, syntax), syntax.data == "count"
    names = tokens(syntax)[:1] if counting else _names(branches(syntax)[0])
    homes = _homes(source, names, scope)
    translators = [Translator(source, home, itemwise=True) for home in homes]
    terms = [_term(syntax, translator) for translator in translators]
    many = counting and not translators[0].field(names[0]).single
    owner = _owner(scope, homes[0], many or bool(translators[0].arrays), span)
    bound = Translator(source, owner).expect(branches(syntax)[-1], "a number")
    places = max(typed.places for typed in (*terms, bound))
    for translator, term in zip(translators, terms, strict=True):
        # The fields themselves come first too, since `len(s)` may stand for an outer expression.
        fields = [slot(translator.field(name).slot) for name in names]
        addend = Addend(span, tuple(translator.arrays), total, term.scaled(places))
        position = _place(addend, translator.scope, term.expr, *fields)

    if homes[0] is owner:
        carrier = owner.parts[position - 1] if position else None
    else:
        inside = list(homes[0].outwards())
        carrier = next(p for p in owner.parts if set(inside) & set(owner.bodies.get(p.slot, ())))
    if carrier is None:
        raise span.error("this rule is about an outer line", "Move it out of the repetition.")
    op, limit = str(tokens(syntax)[-1]), bound.scaled(places)
    early = max(limit.slots, default=-1) < carrier.first_slot
    low = apply("+", limit, int(op == ">")) if early and op[0] in ">=" else None
    high = apply("-", limit, int(op == "<")) if early and op[0] in "<=" else None
    test = compare(op, Typed(slot(total), places=places), bound)
    owner.totals.append(total)
    _place(Total(span, (), test, total, carrier.slot, low, high), owner, limit, slot(carrier.slot))


def _term(syntax: Syntax, translator: Translator) -> Typed:
    if syntax.data == "sum":
        return translator.expect(branches(syntax)[0], "a number")
    name, quoted, _ = tokens(syntax)
    field, wanted = translator.field(name).item, quoted[1:-1]
    value, span = translator.name(name).expr, span_of(translator.source, quoted)
    if isinstance(field, Number):
        remedy = "`count` counts letters and words. For numbers use `sum`."
        raise span_of(translator.source, name).error(f"`{name}` is a number", remedy)
    if wanted not in tuple(field.alphabet):
        remedy = f"Count one of: {' '.join(field.alphabet[:30])}"
        raise span.error(f"`{name}` never holds {quoted}", remedy)
    return Typed(apply("=" if field.single else "count", value, constant(wanted)))


def forbid_closing_line(body: Scope, closing: str, span: Span) -> None:
    """Adds the rule that a row does not begin with the line that ends the rows."""
    fields = [body.parts[i] for i in next((line for line in body.lines if line), ())]
    words, tests = closing.split(), []
    for position, field in enumerate(fields):
        if isinstance(field, Repeat):
            remedy = "Begin the repeated lines with a line of fields."
            raise span.error("the closing line could be taken for an inner repetition", remedy)
        item, values = field.item, [slot(field.slot)]
        if isinstance(field, Array):
            later = sum(not isinstance(other, Array) for other in fields[position + 1 :])
            count = max(0, len(words) - later)
            values = [apply("index", slot(field.slot), i + 1) for i in range(count)]
            tests.append(apply("=", field.length, count))
        for value in values:
            word = words.pop(0) if words else ""
            wanted = read_number(word, item.places) if isinstance(item, Number) else word
            if wanted is None:
                return
            tests.append(apply("=", value, constant(wanted)))
    if tests and not words:
        test = apply("not", _all(tests))
        _place(Where(span, (), test), body, test)


def _all(tests: list[Expr]) -> Expr:
    half = len(tests) // 2
    return apply("and", _all(tests[:half]), _all(tests[half:])) if half else tests[0]
