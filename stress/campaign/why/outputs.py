"""What the wrong outputs have in common, and the passing input that is nearest to a failing one."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from math import gcd

from stress.campaign.explanation import PassingInput
from stress.campaign.why.evidence import Observation
from stress.inputs import Case
from stress.judge import TokenComparison, differing_tokens
from stress.text import as_text, is_short, one_line_excerpt

_FEW, _FEW_FOR_A_SIDE = 5, 20  # cases, which could agree by chance
_INTEGER = re.compile(rb"-?\d{1,400}")
_LEAST_MODULUS = 1000
_FARTHEST = 3  # tokens that differ, beyond which an input is not like another


def how_off(tokens: TokenComparison, failing: Sequence[Observation]) -> str | None:
    """By the first token that differs in each. None unless it holds for all."""
    pairs = [
        differing_tokens(tokens, each.output, each.expected)
        for each in failing
        if each.expected is not None
    ]
    said = _of_tokens(pairs) if pairs else None
    is_part = any(len((each.expected or b"").split(None, 1)) > 1 for each in failing)
    is_of_values = all(got and wanted for got, wanted in pairs)
    return f"where it first differs, {said}" if said and is_part and is_of_values else said


def _of_tokens(pairs: Sequence[tuple[bytes, bytes]]) -> str | None:
    if all(_INTEGER.fullmatch(got) and _INTEGER.fullmatch(wanted) for got, wanted in pairs):
        numbers = [(int(got), int(wanted)) for got, wanted in pairs]
        if said := _of_numbers(numbers) if all(a != b for a, b in numbers) else None:
            return said
    if len(pairs) < _FEW:
        return None
    if not any(got for got, _ in pairs):
        return "it always stops printing too early"
    if not any(wanted for _, wanted in pairs):
        return "it always prints the right output, and then more"
    if len(set(pairs)) == 1:
        return "it always prints {} where {} is expected".format(*map(one_line_excerpt, pairs[0]))
    return None


def _of_numbers(pairs: Sequence[tuple[int, int]]) -> str | None:
    gaps = {got - wanted for got, wanted in pairs}
    for bits in (64, 32):  # no accident, even in one case
        if all(gap % 2**bits == 0 for gap in gaps):
            return f"it is right modulo 2^{bits}, as after an overflow of {bits} bits"
    modulus = gcd(*gaps)
    answers = {wanted for _, wanted in pairs}
    is_modulus = modulus >= _LEAST_MODULUS and modulus % 10 and len(answers) > 2
    if is_modulus and min(answers) >= 0 and max(answers) < modulus:
        return f"it is right modulo {modulus}, but lies outside 0..{modulus - 1}"
    if len(set(pairs)) < 2 or len(pairs) < _FEW:
        return None
    if len(gaps) == 1:
        return f"it is always {abs(min(gaps))} too {'large' if min(gaps) > 0 else 'small'}"
    if len({got for got, _ in pairs}) == 1:
        return f"it always prints {pairs[0][0]} instead"
    if all(got == -wanted for got, wanted in pairs):
        return "it always has the wrong sign"
    if all(got == 2 * wanted for got, wanted in pairs):
        return "it is always twice the expected answer"
    if all(got < 0 <= wanted for got, wanted in pairs):
        return "it is always negative, and the expected answer is not"
    if len(pairs) >= _FEW_FOR_A_SIDE and (min(gaps) > 0 or max(gaps) < 0):
        return (
            "it is too large, and never too small"
            if min(gaps) > 0
            else "it is too small, and never too large"
        )
    return None


def nearest_passing(case: Case, passing: Sequence[Observation]) -> PassingInput | None:
    """By how many tokens differ, and then by how much."""
    own = case.text.split()

    def distance(other: Observation) -> tuple[int, int]:
        differing = [(a, b) for a, b in zip_longest(own, other.case.text.split()) if a != b]
        return len(differing), sum(_gap(a or b"", b or b"") for a, b in differing)

    nearest = min(passing, key=distance, default=None) if is_short(as_text(case.text)) else None
    if nearest is None or distance(nearest)[0] > _FARTHEST:
        return None
    return PassingInput(as_text(nearest.case.text), as_text(nearest.output))


def _gap(one: bytes, other: bytes) -> int:
    if _INTEGER.fullmatch(one) and _INTEGER.fullmatch(other):
        return abs(int(one) - int(other))
    return sum(a != b for a, b in zip_longest(one, other))
