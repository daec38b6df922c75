"""From a reading to a format that the samples fit. With a sample there is always one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from stress.errors import StressError
from stress.inputs import Format
from stress.inputs.language.sketch import Sketch, on_one_line
from stress.problem import Sample
from stress.statement.constraints import as_words
from stress.statement.fitting import cases_of, fitted, relations_shown, tokens_shown
from stress.statement.notation import readable
from stress.statement.reading import Fact, FactKind, Layout, Line, Node, Reading
from stress.statement.sample_fields import layouts_shown, lines_of_text
from stress.statement.stating import constraints_of
from stress.statement.variables import Variables
from stress.statement.writing import Writer

_MOST_LAYOUTS = 12
FROM_SAMPLES = "the layout is the simplest that fits the samples"


@dataclass(frozen=True)
class Draft:
    """With no `format`, `sketch` is the part that was understood and `trouble` the reason."""

    format: Format | None
    sketch: Sketch = ()  # each line has the sentences that it comes from
    unread: tuple[str, ...] = ()  # sentences that it does not enforce
    guesses: tuple[str, ...] = ()  # what it assumes, where the statement is silent
    widened: tuple[str, ...] = ()  # the fields whose range is a guess
    trouble: str = ""
    stated: int = 0  # how many fields have the statement's own range

    @property
    def text(self) -> str:
        return on_one_line(self.sketch)


def draft_of(reading: Reading, samples: Sequence[Sample]) -> Draft:
    """The one with the fewest doubts. If no layout that was read fits, the samples give one."""
    if samples and not any(sample.input.strip() for sample in samples):
        return Draft(None, trouble="every sample's input is empty")
    facts = [new for fact in reading.facts for new in as_words(fact)]
    drafts = []
    for layout in islice(_layouts(reading.layouts, facts, bool(samples)), _MOST_LAYOUTS):
        drafts.append(_draft(layout, facts, samples))
        if drafts[-1].format and not (drafts[-1].unread or drafts[-1].guesses):
            break
    for layouts in (
        (layouts_shown(samples, reading.names), [lines_of_text(samples)]) if samples else ()
    ):
        if not any(draft.format for draft in drafts):
            guessed = (_draft(layout, facts, samples) for layout in layouts)
            drafts += [replace(each, guesses=(FROM_SAMPLES, *each.guesses)) for each in guessed]
    nothing = Draft(None, trouble="its description of the input was not understood")
    best = min(drafts, key=_disagreements, default=nothing)
    unread = dict.fromkeys(map(readable, filter(None, (*reading.unread, *best.unread))))
    return replace(best, unread=tuple(unread), guesses=(*best.guesses, *reading.guesses))


def _disagreements(draft: Draft) -> tuple[bool, int]:
    """With the statement. Guessed ranges alone do not count, or few fields would beat many."""
    if draft.format is None:
        return True, 0
    return False, len(draft.unread) + len(draft.guesses) - len(draft.widened) - draft.stated


def guess_format(samples: Sequence[Sample]) -> Draft:
    """From the samples alone."""
    return draft_of(Reading(), samples)


def _layouts(layouts: list[Layout], facts: list[Fact], has_samples: bool) -> Iterator[Layout]:
    """Statements often leave it to the samples whether letters have spaces between them."""
    yield from layouts
    texts = (FactKind.LETTERS, FactKind.WORDS)
    lettered = {fact.subject.partition("_")[0] for fact in facts if fact.kind in texts}
    for layout in layouts if has_samples else ():
        arrays = dict.fromkeys(v.field.name for v in Variables(layout).all if v.field.last)
        for names in dict.fromkeys(map(frozenset, [lettered & set(arrays), *zip(arrays), arrays])):
            if names:
                yield tuple(_respaced(node, names) for node in layout)


def _respaced(node: Node, names: frozenset[str]) -> Node:
    if not isinstance(node, Line):
        return replace(node, body=tuple(_respaced(inner, names) for inner in node.body))
    fields = (
        replace(f, joined=not f.joined) if f.last and f.name in names else f for f in node.fields
    )
    return replace(node, fields=tuple(fields))


def _draft(layout: Layout, facts: list[Fact], samples: Sequence[Sample]) -> Draft:
    constraints = constraints_of(layout, facts)
    writer, relations = (
        Writer(constraints.keeping([*constraints.bounds, *constraints.clauses])),
        list[Fact](),
    )
    try:
        fmt, _ = cases_of(writer, samples)
    except StressError as error:
        if not samples:
            return Draft(None, writer.sketch, trouble=error.cause)
        try:
            shown = tokens_shown(layout, samples)
            writer = fitted(constraints := constraints_of(layout, facts, shown), samples)
            if relations := list(relations_shown(writer, samples)):
                constraints = constraints_of(layout, [*facts, *relations], shown)
                writer = fitted(constraints, samples)
            fmt, _ = cases_of(writer, samples)
        except StressError as misfit:
            return Draft(
                None, writer.sketch, trouble=f"{misfit.place} does not fit: {misfit.cause}"
            )
    kept = writer.constraints
    failed = [*constraints.failed, *(b.fact for b in constraints.bounds if b not in kept.bounds)]
    failed += [clause.fact for clause in constraints.clauses if clause not in writer.placed]
    unread = [fact.sentence for fact in failed if not fact.doubtful]
    unread += [fact.sentence for fact in kept.ranges.fallbacks]
    unread += [fact.sentence for _, fact in kept.described if fact.is_fallback]
    guesses = [f"{fact.value} in every sample, and is taken to be so always" for fact in relations]
    guesses += [*constraints.guesses, *writer.guesses.values()]
    stated = len({bound.subject[0] for bound in kept.bounds if bound.fact not in relations})
    widened = tuple(variable.name for variable in writer.guesses if variable.shown)
    return Draft(
        fmt, writer.sketch, tuple(dict.fromkeys(unread)), tuple(guesses), widened, stated=stated
    )
