"""What the samples show about the values of one field, in the words of a format."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby, pairwise

from stress.statement.sample_layout import INTEGER

_DECIMAL = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_BY_CHANCE = 0.05  # a pattern that is likelier than this to be an accident is not kept
_MOST_WORDS = 8


def are_integers(tokens: Sequence[str]) -> bool:
    return all(map(INTEGER.fullmatch, tokens))


def kind_of(tokens: Sequence[str], length: str | None) -> str:
    """A range, some words or a string. `length` is a count that each token is as long as."""
    lengths = sorted(set(map(len, tokens)))
    if are_integers(tokens) and not is_digit_string(tokens, length):
        low, high = min(map(int, tokens)), max(map(int, tokens))
        return str(low) if low == high else f"{low}..{high}"
    if all(map(_DECIMAL.fullmatch, tokens)) and any("." in token for token in tokens):
        places = max(len(token.partition(".")[2]) for token in tokens)
        return f"{min(map(Decimal, tokens)):.{places}f}..{max(map(Decimal, tokens)):.{places}f}"
    words = sorted(set(tokens))
    recurring = len(words) <= min(_MOST_WORDS, len(tokens) * 2 / 3)
    if recurring and lengths[-1] > 1 and not length and all(map(str.isalpha, words)):
        return f"({'|'.join(words)})"
    letters = _letter_class("".join(words))
    if lengths == [1]:
        return letters
    length = length or "..".join(map(str, sorted({lengths[0], lengths[-1]})))
    if len(words) > 1 and letters == "[()]" and all(map(_is_balanced, words)):
        return f"{letters}{{{length}}} balanced"
    return f"{letters}{{{length}}}"


def is_digit_string(tokens: Sequence[str], length: str | None) -> bool:
    """Whether tokens that could be numbers are rather strings of digits."""
    longest = max(map(len, tokens))
    binary = longest > 3 and set("".join(tokens)) == set("01") and len(set(tokens)) > 1
    round_numbers = all(re.fullmatch("10*|0", token) for token in tokens)
    return bool(length and longest > 2) or (binary and not round_numbers)


def qualities(arrays: Sequence[Sequence[int]]) -> str:
    """The words, such as `sorted`, that hold for all these arrays and hardly by chance."""
    values = {value for array in arrays for value in array}
    span = max(values) - min(values) + 1
    if sum(len(array) > 1 for array in arrays) < 2:
        return ""
    all_differ = math.prod(1 - i / span for array in arrays for i in range(min(len(array), span)))
    distinct = all(len(set(array)) == len(array) for array in arrays)
    in_order = math.prod(1 / i for array in arrays for i in range(1, len(set(array)) + 1))
    if in_order < _BY_CHANCE and all(a <= b for array in arrays for a, b in pairwise(array)):
        return "increasing" if distinct else "sorted"
    if all(sorted(array) == list(range(1, len(array) + 1)) for array in arrays):
        return "perm" if max(map(len, arrays)) > 2 else ""
    return "distinct" if distinct and all_differ < 4 * _BY_CHANCE else ""


def relation(pairs: Sequence[tuple[int, int]]) -> str | None:
    """The comparison that holds for every pair, unless the two ranges imply it or it is thin."""
    lefts, rights = zip(*pairs, strict=True)
    if max(lefts) < min(rights) or max(rights) < min(lefts) or len(set(pairs)) < 2:
        return None
    signs = {(a > b) - (a < b) for a, b in pairs}
    if signs == {0}:
        return "="
    if signs == {-1, 1}:
        span = max(*lefts, *rights) - min(*lefts, *rights) + 1
        return "!=" if (1 - 1 / span) ** len(pairs) < 4 * _BY_CHANCE else None
    if len(signs) == 3 or len(pairs) < 3:
        return None
    return ("<" if -1 in signs else ">") + ("=" if 0 in signs or len(pairs) < 5 else "")


def graph_words(graphs: Sequence[tuple[int, Sequence[tuple[int, int]]]]) -> str | None:
    """For pairs of a count of nodes and some edges: `simple`, and `connected` if they all are."""
    connected = True
    for nodes, edges in graphs:
        simple = len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges)
        if not simple or not all(1 <= end <= nodes for edge in edges for end in edge):
            return None
        connected &= nodes <= len(edges) + 1 and _is_connected(nodes, edges)
    return "simple connected" if connected else "simple"


def _is_connected(nodes: int, edges: Sequence[tuple[int, int]]) -> bool:
    neighbours: dict[int, set[int]] = {}
    for u, v in edges:
        neighbours.setdefault(u, set()).add(v)
        neighbours.setdefault(v, set()).add(u)
    reached, waiting = {1}, [1]
    while waiting:
        new = neighbours.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return len(reached) == nodes


def _is_balanced(text: str) -> bool:
    depth = 0
    for letter in text:
        depth += 1 if letter == "(" else -1
        if depth < 0:
            return False
    return depth == 0


def _letter_class(text: str) -> str:
    """Exactly these letters, with runs such as a-e made short."""
    pieces = []
    for _, group in groupby(enumerate(sorted(set(text))), lambda pair: ord(pair[1]) - pair[0]):
        run = "".join(letter for _, letter in group)
        is_range = len(run) > 3 and run.isalnum()
        pieces.append(f"{run[0]}-{run[-1]}" if is_range else re.sub(r"[\]\\-]", r"\\\g<0>", run))
    return f"[{''.join(pieces)}]"
