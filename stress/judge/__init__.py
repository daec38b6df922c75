"""From an outcome and the expected output to a verdict."""

from stress.judge.checker import Checker
from stress.judge.interactor import InteractiveRunner, Interactor
from stress.judge.tokens import (
    TokenComparison,
    differing_tokens,
    differs_by_rounding,
    first_difference,
    order_checker,
    spacing_difference,
    suggest_flag,
)
from stress.judge.verdict import (
    DEADLOCK,
    TIMEOUT,
    Answer,
    Comparison,
    Failure,
    Verdict,
    failure_in,
    is_deliberate,
)

__all__ = [
    "DEADLOCK",
    "TIMEOUT",
    "Answer",
    "Checker",
    "Comparison",
    "Failure",
    "InteractiveRunner",
    "Interactor",
    "TokenComparison",
    "Verdict",
    "differing_tokens",
    "differs_by_rounding",
    "failure_in",
    "first_difference",
    "is_deliberate",
    "order_checker",
    "spacing_difference",
    "suggest_flag",
]
