"""Random formats, and their cases by brute force."""

import random
from itertools import count, islice, product

from hypothesis import HealthCheck, assume, given, reject, settings, strategies

from stress.errors import StressError
from stress.inputs import parse_format
from stress.inputs.language.build import Builder
from stress.inputs.tree import Array, Letters, Misfit, Number, Words
from stress.inputs.tree.spans import FormatText

_COMPARISONS = ("<=", "<=", "<", "=", "!=", ">=", ">")


def over_seeds(examples):
    """Runs a test on the same seeds every time. Each seed stands for a format."""
    quick = settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: quick(given(seed=strategies.integers(0, 2**32))(test))


def random_format(seed, tiny=False):
    """A format that parses. A tiny one has few enough cases to list."""
    try:
        return parse_format(random_text(seed, tiny))
    except StressError:
        reject()


def tiny_format(seed):
    """A format with few cases, and all of them, smallest first."""
    fmt = random_format(seed, tiny=True)
    cases = sorted(map(fmt.trust, brute_force(fmt.text)), key=lambda case: case.rank)
    assume(cases)
    return fmt, cases


def random_text(seed, tiny=False):
    return _Writer(random.Random(seed), tiny).block([], [], 0)


class _Writer:
    """`numbers` are the integers in scope, and `counts` those of them that are small."""

    def __init__(self, source, tiny):
        self._tiny, self._one_of, self._chance = tiny, source.choice, source.random
        self._names = (f"v{number}" for number in count())
        self._repeated = []  # rules about the rows of the repetition being written

    def block(self, numbers, counts, depth):
        numbers, counts, statements = list(numbers), list(counts), []
        if not counts or self._chance() < 0.3:
            statements.append(self._count(numbers, counts))
        for _ in range(self._one_of((1, 1, 2) if self._tiny or depth else (1, 2, 3))):
            kind = self._chance()
            if kind < 0.35 and depth < 2:
                statements += self._repeat(numbers, counts, depth)
            elif kind < 0.47:
                statements.append(self._graph(numbers, counts))
            else:
                statements.append(self._line(numbers, counts))
                if self._repeated and self._chance() < 0.2:
                    statements.append(self._repeated.pop())
            if self._chance() < 0.15:
                statements.append(f"where {self._test(numbers)}")
            if self._chance() < 0.04:
                statements.append("blank")
        if not depth and self._chance() < 0.08:
            statements.append(f"repeat 0..2 until eof: {self._line(numbers, counts)}")
        return "; ".join(statements)

    def _count(self, numbers, counts):
        name, low = next(self._names), self._one_of((0, 1, 1, 1, 2))
        high = self._one_of((2, 2, 3) if self._tiny else (3, 6, 12))
        high = self._one_of(counts) if counts and self._chance() < 0.3 else high
        numbers.append(name)
        counts.append(name)
        self._repeated.append(f"sum {name} <= {self._total()}")
        return f"{name}:{low}..{high}" + self._one_of(("",) * 12 + (" odd", " even"))

    def _total(self):
        return self._one_of((1, 2, 3, 4) if self._tiny else (3, 10, 40))

    def _length(self, counts):
        name = self._one_of(counts)
        odd = ("2", f"{name}-1", f"{name}+1", f"{name}/2", f"{name}*{self._one_of(counts)}")
        return name if self._chance() < 0.75 else self._one_of(odd)

    def _term(self, numbers):
        a, b = self._one_of(numbers), self._one_of([*numbers, 2])
        plain = (a, a, a, f"{a}+{b}", f"{a}-{b}", f"{a}*{b}", f"-{a}", f"{a}/{b}", f"{b}/{a}")
        return self._one_of(
            (*plain, f"{a}%2", f"abs({a})", f"min({a},{b})", f"max({a},{b})", f"{a}^2")
        )

    def _test(self, numbers):
        right = self._one_of((0, 1, 2, 3, self._term(numbers), self._term(numbers)))
        test = f"{self._term(numbers[-2:])} {self._one_of(_COMPARISONS)} {right}"
        if self._chance() < 0.25:
            return f"{test} {self._one_of(('or', 'and', 'or not'))} {self._test(numbers)}"
        return test

    def _range(self, numbers):
        low, high = self._one_of(((0, 1), (1, 2), (-1, 1), (1, 3), (-2, -1), (2, 2)))
        if not self._tiny and self._chance() < 0.6:
            low, high = self._one_of(((1, 100), ("-1e9", "1e9"), (0, "1e18"), (-50, 9)))
        low = self._term(numbers) if self._chance() < 0.15 else low
        high = self._term(numbers) if self._chance() < 0.25 else high
        return f"{low}..{high}" + self._one_of(("",) * 12 + (" odd", " even"))

    def _line(self, numbers, counts):
        fields = self._one_of((1, 1, 2) if self._tiny else (1, 2, 3))
        return " ".join(self._field(numbers, counts) for _ in range(fields))

    def _field(self, numbers, counts):
        name, kind = next(self._names), self._chance()
        target, flag = name, ""
        if self._chance() < 0.35:
            target = f"{name}[{self._length(counts)}]"
            flag = self._one_of(("", "", " distinct", " sorted", " increasing"))
            if kind < 0.1:
                return f"{target}:perm" + self._one_of(("", " from 0"))
        total = f"{self._one_of(_COMPARISONS)} {self._one_of((self._total(), 1, counts[0]))}"
        if kind < 0.62:
            domain = self._range(numbers)
            where = f"where {self._test([numbers[0], name])}"
            rules = (
                f"sum {self._term([name, name, numbers[-1]])} {total}",
                f"distinct({name})",
                where,
            )
            self._repeated.append(self._one_of(rules))
            numbers += [name] * (target == name)
            return f"{target}:{domain}{flag}"
        if kind < 0.69:
            return f"{target}:{self._one_of(('0.0..0.2', '-0.01..0.01', '0.9..1'))}{flag}"
        text = f'{self._one_of((name, name + "[1]"))} {self._one_of(_COMPARISONS)} "a"'
        rules = (f'count {name} "a" {total}', f"distinct({name})", f"where {text}")
        self._repeated.append(self._one_of((*rules, f"sum len({name}) {total}")))
        if kind < 0.8:
            return f"{target}:(b|a)"
        length = self._one_of(("1..2", "0..2", f"1..{counts[-1]}", *[self._length(counts)] * 3))
        return f"{target}:{self._one_of(('[ab]', '[ba]', '[a]', '[.a#]'))}{{{length}}}"

    def _repeat(self, numbers, counts, depth):
        head, kind = f"repeat {self._length(counts)}", self._chance()
        self._repeated = []
        if self._chance() < 0.15:
            head = f'repeat {self._one_of((0, 1))}..2 until "{self._one_of(("0", "0 0", "end"))}"'
        if kind < 0.25:
            lines = [f"op:{op} {self._line(list(numbers), counts)}" for op in (1, 2)]
            body = f"either {{ {'; '.join(lines)} }}"
        elif kind < 0.6:
            body = f": {self._line(list(numbers), counts)}"
        else:
            body = f"{{ {self.block(numbers, counts, depth + 1)} }}"
        rules = [rule for rule in self._repeated if self._chance() < 0.3]
        self._repeated = []
        return [f"{head} {body}", *rules]

    def _graph(self, numbers, counts):
        nodes, traits = self._one_of(counts), ("simple", "connected", "directed", "dag", "from 0")
        if self._chance() < 0.4:
            head = f"tree {nodes}{self._one_of(('', ' from 0'))}"
        else:
            chosen = " ".join(trait for trait in traits if self._chance() < 0.35)
            head = f"graph {nodes} {self._length(counts)} {chosen}"
        ends = [next(self._names), next(self._names)]
        weight = f"{next(self._names)}:{self._range(numbers + ends)}" * (self._chance() < 0.4)
        rule = f"; where {ends[0]} < {ends[1]}" * (self._chance() < 0.1)
        return f"{head}: {' '.join(ends)} {weight}{rule}"


class _TooManyError(Exception):
    pass


def brute_force(text, most=3000):
    """The values of every valid case, from the bounds as written. Rejects a format with many."""
    try:
        builder = Builder(FormatText(text, "test"))
    except StressError:
        reject()
    root, empty = builder.root, [None] * builder.slots

    def listed(values):
        values = list(islice(values, most))
        if len(values) == most:
            raise _TooManyError
        return values

    def rows(parts, env):
        if not parts:
            yield ()
            return
        for value in options(parts[0], env):
            inner = env.copy()
            inner[parts[0].slot] = value
            if getattr(parts[0], "free", None):
                inner[parts[0].free.slot] = len(value)
            yield from ((value, *rest) for rest in rows(parts[1:], inner))

    def options(part, env):
        if isinstance(part, Words):
            return part.alphabet
        try:
            if isinstance(part, Number):
                return range(part.low.run(env), part.high.run(env) + 1)
            free = getattr(part, "free", None)
            lengths = options(free, env) if free else [part.length.run(env)]
        except ArithmeticError:
            return []
        if isinstance(part, Letters):
            items = part.alphabet
        elif isinstance(part, Array):
            items = options(part.item, env)
        else:
            items = listed(
                (index, row) if part.either else row
                for index, body in enumerate(part.bodies)
                for row in rows(body.parts, env)
            )
        every = listed(row for n in lengths if n >= 0 for row in product(items, repeat=n))
        return list(map("".join, every)) if isinstance(part, Letters) else every

    def valid(values):
        try:
            root.check(values, empty.copy())
        except (Misfit, ArithmeticError):
            return False
        return True

    try:
        return list(filter(valid, listed(rows(root.parts, empty))))
    except _TooManyError:
        reject()
