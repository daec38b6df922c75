"""From values to canonical text: single spaces, and a line feed after every line."""

from collections.abc import Callable
from itertools import chain
from operator import add, call
from typing import Any

from stress.inputs.tree import Array, Block, Number, Part, Repeat, Values
from stress.inputs.tree.intervals import Ranges, interval

Render = Callable[[Any], str]


def renderer(block: Block, ranges: Ranges) -> Render:
    """The function that renders the values of a block."""
    if template := _plain_template(block, ranges):
        return template.__mod__
    shows = [_part_renderer(part, ranges) for part in block.parts]
    if not _has_gaps(block, ranges):
        template = _template(block)
        return lambda values: template % tuple(map(call, shows, values))
    ends = _line_ends(block)

    def render(values: Values) -> str:
        texts = list(map(call, shows, values))
        lines = (" ".join([texts[i] for i in line if texts[i]]) for line in block.lines)
        return "".join(map(add, lines, ends))

    return render


def _line_ends(block: Block) -> list[str]:
    """The rows of a repetition end their own lines."""
    repeats = {(i,) for i, part in enumerate(block.parts) if isinstance(part, Repeat)}
    return ["" if line in repeats else "\n" for line in block.lines]


def _template(block: Block) -> str:
    lines = (" ".join(["%s"] * len(line)) for line in block.lines)
    return "".join(map(add, lines, _line_ends(block)))


def _has_gaps(block: Block, ranges: Ranges) -> bool:
    """Whether a field that may be empty shares a line, where it must leave no space behind."""
    shared = (block.parts[i] for line in block.lines if len(line) > 1 for i in line)
    return any(interval(part.length, ranges)[0] < 1 for part in shared)


def _plain_template(block: Block, ranges: Ranges) -> str:
    """A template that takes the block's values as they are, or "" if they need converting."""
    plain = sum(field.show is str for field in block.scalars) == len(block.parts)
    return _template(block) if plain and not _has_gaps(block, ranges) else ""


def _part_renderer(part: Part, ranges: Ranges) -> Render:
    if isinstance(part, Repeat):
        return _rows_renderer(part, ranges)
    show = part.item.show
    if not isinstance(part, Array):
        return show
    if isinstance(part.item, Number) and show is str:
        return lambda items: ("%d " * len(items) % items)[:-1]
    return lambda items: " ".join(map(show, items))


def _rows_renderer(repeat: Repeat, ranges: Ranges) -> Render:
    closing = f"{repeat.closing}\n" if repeat.closing else ""
    bodies = [renderer(body, ranges) for body in repeat.bodies]
    if repeat.either:
        return lambda rows: "".join([bodies[index](values) for index, values in rows]) + closing
    if template := _plain_template(repeat.bodies[0], ranges):
        return lambda rows: template * len(rows) % tuple(chain.from_iterable(rows)) + closing
    return lambda rows: "".join(map(bodies[0], rows)) + closing
