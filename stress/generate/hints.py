"""Signs in a solver's text that it uses a technique with a known weakness.

A hint only decides how soon a hack is tried, so a wrong one costs a case and no more.
"""

import re
from enum import Enum


class Hint(Enum):
    UNORDERED = "GCC's unordered_map or unordered_set"
    RESERVE = "one of those, given its size in advance"
    DICT = "CPython's dict"
    SET = "CPython's set"
    PYPY_DICT = "PyPy's dict or set"
    PIVOT = "a quicksort or quickselect of its own"
    QUEUE = "shortest paths with a plain queue"
    HEAP = "shortest paths with a heap"
    RECURSION = "a recursive search or union-find"


_UNORDERED = r"\bunordered_(?:multi)?(?:map|set)\b"
_DICT = r"\b(?:dict|defaultdict|Counter)\(|\{\}|\{[^{}\n]*:[^{}\n]*\}"
_SET = r"\b(?:frozen)?set\(|\{[^{}:\n]+\}"

# Each hint, the language that it is about if any, and the patterns that must all occur.
_SIGNS = (
    (Hint.RESERVE, "", (_UNORDERED, r"\.(?:reserve|rehash)\(|unordered_\w+<[^;(]*> *\w+\(\w")),
    (Hint.UNORDERED, "", (_UNORDERED,)),
    (Hint.PIVOT, "", (r"(?i)pivot|quick|q_?sort|partition",)),
    (Hint.QUEUE, "", (r"(?i)spfa|bellman|(?<![a-z_])queue|deque|linkedlist|\.pop\(0\)",)),
    (Hint.DICT, "python", (_DICT,)),
    (Hint.SET, "python", (_SET,)),
    (Hint.PYPY_DICT, "pypy", (f"{_DICT}|{_SET}",)),
    (Hint.HEAP, "", (r"(?i)heap|priority_?queue",)),
    (Hint.RECURSION, "", (r"(?i)dfs|recurs|\b(?:find|root|leader)\w*\(",)),
)


def hints_in(code: str, language: str) -> list[Hint]:
    """From code without its comments and strings. The most telling hint comes first."""
    return [
        hint
        for hint, only, patterns in _SIGNS
        if only in ("", language) and all(re.search(pattern, code) for pattern in patterns)
    ]
