"""Backticks for the literals of copied text, which lost them, as in "S consists of o and x".

A list is taken for literals only where one is expected, and only if the samples show one of them.
"""

import re

from stress.statement.document.pieces import Body, Paragraph, Section

_ITEM = r"(?:[A-Z][A-Za-z]{1,11}|[!#%-_a-~])"
_JOINT = r"(?:,? (?:and|or) |, | ?(?:、|または|および|もしくは|か|と) ?)"
_LIST = re.compile(
    rf"(?:(?<=\bof )|(?<=\bis )|(?<=\bare )|(?<=either )|(?<=は )|(?<=[とび] )|(?<=characters ))"
    rf"{_ITEM}(?:{_JOINT}{_ITEM})*"
    r"(?=\.?$|\. [A-Z$]| (?:only|with|of length)\b| ?(?:のみ|からなる|のいずれか|である|\())"
)


def with_literals(bodies: dict[Section, Body], sample_inputs: str) -> dict[Section, Body]:
    shown = set(sample_inputs) | set(sample_inputs.split())

    def quoted(found: re.Match[str]) -> str:
        parts = re.split(f"(?<=.)({_JOINT})", found[0])
        items = parts[::2]
        in_formula = found.string.count("$", 0, found.start()) % 2
        # Beside formulas that are marked, a digit that is not marked is no number.
        are_numbers = any(map(str.isdigit, items)) and (len(items) < 2 or "$" not in found.string)
        is_name = len(items) == 1 and items[0].isalpha()
        if in_formula or are_numbers or is_name or shown.isdisjoint(items):
            return found[0]
        parts[::2] = (f"`{item}`" for item in items)
        return "".join(parts)

    def marked(body: Body) -> Body:
        return [
            Paragraph(_LIST.sub(quoted, piece.text)) if isinstance(piece, Paragraph) else piece
            for piece in body
        ]

    return {name: marked(body) for name, body in bodies.items()}
