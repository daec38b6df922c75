"""Turning a statement's comparisons into bounds where it can, and into rules where it cannot."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

from stress.statement.constraints import Clause, Constraints
from stress.statement.expressions import Expr, Translator, call, free_index, joined, negated
from stress.statement.formula import Chain, FormulaError, Term, is_whole_run, parse_chains
from stress.statement.ranges import Bound
from stress.statement.reading import Fact, Kind
from stress.statement.variables import Loop, Variable, Variables

_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "<": "<", ">": ">", "=": "="}
_MIRRORED = {"≥": "≤", ">": "<"}
_I, _J = Term("name", text="i"), Term("name", text="j")


class Comparison(NamedTuple):
    left: Term
    relation: str
    right: Term

    @property
    def names(self) -> list[Term]:
        return [t for side in (self.left, self.right) for t in side.walk() if t.op == "name"]


def state_formula(fact: Fact, into: Constraints) -> None:
    premise, _, conclusion = fact.value.rpartition("⇒")
    conditions = list(_comparisons(premise, into.variables)) if premise else []
    branches = [list(_comparisons(text, into.variables)) for text in conclusion.split("∨")]
    if conditions or branches[1:]:
        _state_choice(conditions, branches, fact, into)
        return
    failed = False
    for comparison in branches[0]:
        try:
            for chosen in _choices(comparison.names, fact, into.variables):
                _state(comparison, chosen, fact, into)
        except FormulaError:
            failed = True  # the other comparisons of its chain still give bounds
    if failed:
        raise FormulaError


def _comparisons(text: str, variables: Variables) -> Iterator[Comparison]:
    """Those that speak of the input. Others, such as `1 ≤ i < j ≤ n`, say where an index runs."""
    for chain in parse_chains(text):
        terms = [term for group in chain.groups for term in group]
        terms = [inner for term in terms for inner in (term.args if term.op == "list" else [term])]
        names = [name for term in terms for name in term.walk() if name.op == "name"]
        subscripts = {t.text for name in names for arg in name.args for t in arg.walk()}
        indexes = [
            term.text
            for term in terms
            if term.op == "name" and not term.args and not variables.named(term)
        ]
        if any(re.fullmatch("[ijk]'?", index) and index not in subscripts for index in indexes):
            continue
        yield from _links(chain)


def _links(chain: Chain) -> Iterator[Comparison]:
    groups, relations = [_without_dots(group) for group in chain.groups], list(chain.relations)
    if () in groups[1:-1]:  # a_1 < a_2 < … < a_n
        gap = groups.index(())
        name = groups[gap - 1][0]
        run = [i for i, g in enumerate(groups) if not g or (g[0].text == name.text and g[0].args)]
        if len(set(relations[run[0] : run[-1]])) > 1 or len(run) != run[-1] - run[0] + 1:
            raise FormulaError
        following = Term("+", (_J if name.args[1:] else _I, Term("number", text="1")))
        item = _any_item(name)
        yield Comparison(item, relations[gap], item._replace(args=(*item.args[:-1], following)))
        for end, outside in ((run[0], run[0] - 1), (run[-1], run[-1])):
            if relations[outside : outside + 1] == ["="]:  # 0 = a_1 < … speaks of one item
                yield Comparison(groups[end][0], "=", groups[outside + (outside == end)][0])
                relations[outside] = "≤" if relations[gap] in "≤<" else "≥"
        groups[run[0] : run[-1] + 1], relations[run[0] : run[-1]] = [(item,)], []
    for left, relation, right in zip(groups, relations, groups[1:], strict=False):
        for one, other in product(left, right):
            if relation == "∈" and other.op == "list" and other.text == "[":
                yield from (
                    Comparison(other.args[0], "≤", one),
                    Comparison(one, "≤", other.args[1]),
                )
            elif relation in _MIRRORED:
                yield Comparison(other, _MIRRORED[relation], one)
            else:
                yield Comparison(one, relation, other)


def _without_dots(group: Sequence[Term]) -> tuple[Term, ...]:
    """`a_1, …, a_n` is `a_i`, and so is `a_1, a_2, a_3`."""
    if all(term.op != "dots" for term in group) and not is_whole_run(group):
        return tuple(group)
    return tuple(dict.fromkeys(_any_item(term) for term in group if term.op != "dots"))


def _any_item(term: Term) -> Term:
    if term.op == "name":
        return term._replace(args=(_I, _J)[: len(term.args)])
    return term._replace(args=tuple(map(_any_item, term.args)))


def _choices(names: list[Term], fact: Fact, variables: Variables) -> list[dict[str, Variable]]:
    """Where lines share names, a comparison holds in each line that has the most of its names."""
    meant = {name.text: variables.meant(name, fact.sentence) for name in names}
    settled = {name: found[0] for name, found in meant.items() if len(found) == 1}
    shared = [(name, v) for name, found in meant.items() if found[1:] for v in found]
    choices = []
    for name, variable in shared:
        beside = {n: v for n, v in shared if v.row is variable.row and _same_index(v, variable)}
        choices.append(beside | {name: variable})
    most = [c for c in choices if len(c) == max(map(len, choices))]
    return [settled | c for i, c in enumerate(most) if c not in most[:i]] or [settled]


def _same_index(one: Variable, other: Variable) -> bool:
    """x_1 goes with y_1, and not with y_2."""
    return one.field.name.partition("_")[2] == other.field.name.partition("_")[2]


def _state(pair: Comparison, chosen: dict[str, Variable], fact: Fact, into: Constraints) -> None:
    pair = pair._replace(left=_as_sum(pair.left))
    translator = _translator(pair, chosen, into.variables)
    if _state_order(pair, translator, fact, into) or _state_apart(pair, translator, fact, into):
        return
    if len(translator.axes) > 1 and _state_across(pair, translator, fact, into):
        return
    if pair.left.op == "sum" or fact.kind is Kind.TOTAL:
        if _state_total(pair, translator, fact, into):
            return
    elif pair.relation in "≤<=" and _state_bounds(pair, translator, fact, into):
        return
    test = _test(pair, chosen, into.variables)
    if pair.relation in "≤<" and any(v.is_text for v in test.variables) and "len(" not in test.text:
        raise FormulaError
    if test.variables:
        into.rule(f"where {test.text}", test.variables, fact)


def _translator(
    pair: Comparison, chosen: dict[str, Variable], variables: Variables, in_rule: bool = False
) -> Translator:
    translator = Translator(variables, chosen, in_rule)
    translator.learn_axes(pair.left)
    translator.learn_axes(pair.right)
    return translator


def _as_sum(term: Term) -> Term:
    """`|s_1| + … + |s_n|` is `Σ |s_i|`."""
    addends: list[Term] = []
    while term.op == "+" and term.args[1].op != "+" and len(addends) < 9:
        addends.append(term.args[1])
        term = term.args[0]
    alike = {_any_item(addend) for addend in (term, *addends) if addend.op != "dots"}
    if len(alike) == 1 and Term("dots") in addends:
        return Term("sum", (*alike,))
    return reduce(lambda left, right: Term("+", (left, right)), reversed(addends), term)


def _state_order(pair: Comparison, translator: Translator, fact: Fact, into: Constraints) -> bool:
    """`a_i < a_{i+1}` and `a_{i-1} ≤ a_i`."""
    left, relation, right = pair
    variable = translator.variable(left) if left.op == "name" and left.args else None
    if not variable or variable.is_text or relation not in "<≤":
        return False
    if right.text != left.text or not right.args:
        return False
    one, other = (free_index(side.args[-1], into.variables) for side in (left, right))
    if not one or other != (one[0], one[1] + 1) or left.args[:-1] != right.args[:-1]:
        return False
    into.quality("increasing" if relation == "<" else "sorted", variable, fact)
    return True


def _state_apart(pair: Comparison, translator: Translator, fact: Fact, into: Constraints) -> bool:
    """`p_i ∉ {a_1, …, a_n}`."""
    if pair.relation != "∉" or pair.right.op != "list":
        return False
    terms = (pair.left, *_without_dots(pair.right.args))
    found = [translator.variable(term) for term in terms if term.op == "name"]
    if len(terms) != 2 or len(found) != 2 or not (found[0] and found[1] and found[1].axes):
        return False
    into.rule(f"where {found[0].name} not in {found[1].name}", [found[0], found[1]], fact)
    return True


def _state_across(pair: Comparison, translator: Translator, fact: Fact, into: Constraints) -> bool:
    """A comparison of items at two different positions, such as `a_i ≠ a_j`."""
    sides = [side.args if side.op == "list" else (side,) for side in (pair.left, pair.right)]
    indexes = [
        {arg for name in side for t in name.walk() for arg in t.args * (t.op == "name")}
        for side in sides
    ]
    left, right = (
        [translator.variable(name) for name in side if name.op == "name"] for side in sides
    )
    mirrored = pair.left.args[1:] and pair.left.args[::-1] == pair.right.args and left == right
    if mirrored and pair.relation == "=" and left[0]:
        into.quality("symmetric", left[0], fact)
        return True
    if not mirrored and (indexes[0] <= indexes[1] or indexes[1] <= indexes[0]):
        return False
    row, other = [v for v in left if v], [v for v in right if v]
    if pair.relation != "≠" or mirrored or not row or len(row) != len(sides[0]):
        raise FormulaError
    if pair.left.text == "{" or (row[1:] and row == other[::-1]):  # edges, in either direction
        into.clauses.append(Clause("trait", row[0], "simple", fact))
    elif row != other:
        if row[1:] or not other:
            raise FormulaError
        into.rule(f"where {row[0].name} not in {other[0].name}", [*row, *other], fact)
    elif len(row) == 1 and row[0].is_array and len(indexes[0] - indexes[1]) == 1:
        if pair.left.args[-1] == pair.right.args[-1]:
            raise FormulaError
        into.quality("distinct", row[0], fact)
    else:
        into.distinct_rows(row, fact)
    return True


def _state_total(pair: Comparison, translator: Translator, fact: Fact, into: Constraints) -> bool:
    term = pair.left.args[0] if pair.left.op == "sum" else pair.left
    try:
        addend, limit = translator.expr(term), translator.expr(pair.right)
    except FormulaError:
        return False
    if not addend.variables:
        return False
    last = max(addend.variables, key=lambda variable: variable.order)
    text = f"sum {addend.text} {_SIGNS.get(pair.relation)} {limit.text}"
    if fact.kind is Kind.TOTAL or not last.axes:
        into.clauses.append(Clause("rule", None, text, fact))
    elif limit.can_bound(next(iter(last.rows), last)):
        into.rule_over_rows(text, last, fact)
    else:
        return False
    _imply_bounds(term, limit, translator, fact, into)
    for loop in last.rows[-1:] if term.op == "abs" and last.is_text else ():
        count = Term("name", text=loop.repeat.last)  # each string has a letter
        _imply_bounds(count, limit, translator, fact, into)
    return True


def _imply_bounds(
    term: Term, limit: Expr, translator: Translator, fact: Fact, into: Constraints
) -> None:
    """`h×w ≤ 10^6` may be all that is said of how large h can be."""
    if term.op in ("+", "×", "^", "sum"):
        for arg in term.args:
            _imply_bounds(arg, limit, translator, fact, into)
    elif term.op in ("name", "abs"):
        try:
            expr = translator.expr(_any_item(term) if term.args[:1] != (_I,) else term)
        except FormulaError:
            return
        for subject in [expr.subject] if expr.subject else [(v, False) for v in expr.items]:
            into.ranges.add(subject, True, Bound(limit, False, fact, implied=True))


def _state_bounds(pair: Comparison, translator: Translator, fact: Fact, into: Constraints) -> bool:
    """Whether the comparison is wholly enforced by bounds."""
    if _state_diagonal(pair, translator, fact, into):
        return True
    try:
        left, right = translator.expr(pair.left), translator.expr(pair.right)
    except FormulaError:
        return False
    strict, enforced = pair.relation == "<", False
    if not translator.exact and (pair.relation != "≤" or left.subject is None):
        raise FormulaError  # rounding down would change its meaning
    sides = [(left, True, right), (right, False, left)]
    if pair.relation == "=":
        sides += [(left, False, right), (right, True, left)]
    elif pair.left.op == "abs" and left.subject is None:
        inner = translator.expr(pair.left.args[0])
        sides += [(inner, True, right), (inner, False, negated(right))]
    for own, upper, other in sides:
        if own.subject is None or other.text[0] in "\"'":
            continue
        variable, is_length = own.subject
        if (variable.words or variable.letters) and not is_length:
            continue
        into.ranges.add(own.subject, upper, Bound(other, strict, fact))
        # The length of each string in an array has one range for all of them.
        enforced |= other.can_bound(variable)
    if left.subject is None:
        _imply_bounds(pair.left, right, translator, fact, into)
    return enforced or _words_comply(left, pair.relation, right)


def _words_comply(left: Expr, relation: str, right: Expr) -> bool:
    """`-1 ≤ a`, where a is known to be -1 or 1."""
    values = []
    for side in (left, right):
        words = side.subject[0].words if side.subject and not side.subject[1] else ()
        numbers = [int(word) for word in words if re.fullmatch(r"-?\d+", word)]
        values.append(numbers if side.value is None else [side.value])
    return all(values) and relation == "≤" and max(values[0]) <= min(values[1])


def _state_diagonal(
    pair: Comparison, translator: Translator, fact: Fact, into: Constraints
) -> bool:
    name, args = pair.left, pair.left.args
    variable = translator.variable(name) if name.op == "name" and pair.relation == "=" else None
    if (
        variable is None
        or len(args) != 2
        or args[0] != args[1]
        or args[0].text not in translator.axes
    ):
        return False
    value = translator.expr(pair.right).text
    quoted = f'"{value}"' if variable.is_text and value.isdigit() else value
    into.quality(f"diagonal {quoted}", variable, fact)
    return True


def _test(pair: Comparison, chosen: dict[str, Variable], variables: Variables) -> Expr:
    if pair.left.op == pair.right.op == "list" and pair.relation in "=≠":
        if len(pair.left.args) != len(pair.right.args) or pair.left.text == "{":
            raise FormulaError
        tests = [
            _test(Comparison(one, pair.relation, other), chosen, variables)
            for one, other in zip(pair.left.args, pair.right.args, strict=True)
        ]
        return _connected("or" if pair.relation == "≠" else "and", tests)
    if pair.relation not in _SIGNS:
        raise FormulaError
    translator = _translator(pair, chosen, variables)
    pair, rows = _in_one_row(pair, translator, variables)
    try:
        sides = [translator.expr(pair.left), translator.expr(pair.right)]
        needs_index = any(isinstance(axis, Variable) for side in sides for axis in side.positions)
        needs_index |= any(isinstance(a, Variable) and a.letters for a in translator.axes.values())
    except FormulaError:
        needs_index = True
    if needs_index:
        translator = _translator(pair, chosen, variables, in_rule=True)
        sides = [translator.expr(pair.left), translator.expr(pair.right)]
    if not translator.exact or len(set(translator.axes.values())) < len(translator.axes):
        raise FormulaError
    of_text = any(v.is_text for side in sides for v in side.variables if "len(" not in side.text)
    left, right = (f'"{s.text}"' if of_text and s.value is not None else s.text for s in sides)
    return _connected("or", [*rows, joined(f"{left} {_SIGNS[pair.relation]} {right}", 1, *sides)])


def _in_one_row(
    pair: Comparison, translator: Translator, variables: Variables
) -> tuple[Comparison, list[Expr]]:
    """`c_{1,1} = x` speaks of one repetition. Gives it for any, and the test that it is another."""
    name = pair.left
    variable = translator.variable(name) if name.op == "name" and name.args else None
    if variable is None or variable.field.name != name.text or free_index(name.args[0], variables):
        return pair, []
    loop = next(iter(variable.rows), None)
    if not isinstance(loop, Loop) or len(name.args) < len(variable.axes) - variable.field.joined:
        return pair, []
    row = translator.expr(name.args[0])
    position = Expr(loop.position, positions=frozenset([loop]))
    other = joined(f"{position.text} != {row.text}", 1, position, row)
    return pair._replace(left=name._replace(args=(_I, *name.args[1:]))), [other]


def _connected(word: str, tests: Sequence[Expr]) -> Expr:
    if len(tests) == 1:
        return tests[0]
    texts = (test.text if test.level else f"({test.text})" for test in tests)
    return joined(f" {word} ".join(texts), 0, *tests)


def _state_choice(
    conditions: list[Comparison], branches: list[list[Comparison]], fact: Fact, into: Constraints
) -> None:
    """`conditions ⇒ one branch or another`."""
    pairs = [pair for group in (conditions, *branches) for pair in group]
    if not all(branches):
        raise FormulaError
    if not conditions and all(p.relation == "≠" and p.left.text == p.right.text for p in pairs):
        lefts, _, rights = zip(*pairs, strict=True)  # a_i ≠ a_j or b_i ≠ b_j
        rows = Comparison(Term("list", lefts), "≠", Term("list", rights))
        _state(rows, _choices(rows.names, fact, into.variables)[0], fact, into)
        return
    names = [name for pair in pairs for name in pair.names]
    indexes = {arg for name in names for arg in name.args[-1:] if free_index(arg, into.variables)}
    if len(indexes) > 1:
        raise FormulaError
    for chosen in _choices(names, fact, into.variables):
        tests = [
            _connected("and", [_test(pair, chosen, into.variables) for pair in group])
            for group in filter(None, (conditions, *branches))
        ]
        if conditions:
            tests[0] = joined(f"not ({tests[0].text})", 1, tests[0])
        else:
            _bound_by_hull(branches, Translator(into.variables, chosen), fact, into)
        test = _connected("or", tests)
        if not test.variables:
            raise FormulaError
        into.rule(f"where {test.text}", test.variables, fact)


def _bound_by_hull(
    branches: list[list[Comparison]], translator: Translator, fact: Fact, into: Constraints
) -> None:
    """`a = -1 ∨ 1 ≤ a ≤ n` puts a between -1 and n."""
    found: dict[tuple[Expr, bool], dict[int, Expr]] = {}
    for number, branch in enumerate(branches):
        for pair in branch:
            left, right = translator.expr(pair.left), translator.expr(pair.right)
            sides = [(left, True, right), (right, False, left)] * (pair.relation in "≤<=")
            sides += [(left, False, right), (right, True, left)] * (pair.relation == "=")
            for own, upper, other in sides:
                found.setdefault((own, upper), {})[number] = other
    for (own, upper), ends in found.items():
        if own.subject and len(ends) == len(branches):
            values = sorted(ends.values(), key=lambda end: end.value or 0, reverse=upper)
            constant = all(end.value is not None for end in values)
            end = values[0] if constant else call("max" if upper else "min", *values)
            into.ranges.add(own.subject, upper, Bound(end, False, fact, implied=True))
