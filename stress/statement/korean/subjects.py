"""What a clause speaks of: `N과 M`, `이 값`, `동전의 가치` or `입력으로 주어지는 수`."""

import re
from collections.abc import Sequence

from stress.statement.korean.items import Item, is_plain, names_in, words_of
from stress.statement.korean.spelling import MATH

_NAMES = rf"{MATH}(?:(?:[와과,]| 및|, 그리고| ?~)? ?{MATH})*"
_OF_INPUT = (
    r"(?:입력으로 |입력에서 )?(?:주어지는|주어진|입력되는|입력된|들어오는|입력 ?받는) |입력의 "
)
# These are nouns for something that is computed from the values.
_DERIVED = re.compile(
    r"(?<!집)합|총|차이|곱|답(?!안)|결과|평균|개수|갯수|종류|최[댓솟대소]|번째|처음|마지막|첫"
)


def resolve(text: str, items: Sequence[Item], recent: Sequence[Item], guess: bool) -> list[Item]:
    """The items that the words name. `recent` are those that the sentence before spoke of.

    With `guess`, a noun that describes no item stands for the one that still lacks a bound.
    """
    text = re.sub(r"(?<=\$)(?: 쌍)?(?:의)?(?: ?값)?$|(?:의| ) ?범위$", "", text)
    text = re.sub(r"(?<=원소)의 값$", "", text)
    if named := re.fullmatch(rf"([^$]*?)({_NAMES})", text):
        return [] if re.search("[와과,] ", named[1]) else _by_name(named[2], items)
    parts = re.split(r"(?<=\S)[와과,] ", text)
    if parts[1:]:
        found = [resolve(part, items, recent, False) for part in parts]
        return list(dict.fromkeys(item for part in found for item in part)) if all(found) else []
    text, of_input = re.subn(_OF_INPUT, "", text)
    if (many := re.fullmatch(r"\$(\w)\$개의 (\S+)", text)) and is_plain(many[2]):
        arrays = [item for item in items if item.count == many[1]]
        if arrays:
            return arrays
    words = words_of(text)
    if not words:
        return list(recent) if text in ("이", "그", "각", "") else []
    noun, others = words[-1], set(words[:-1])
    counted = re.match(r"(?:이 )?\$(\d)\$개의 ", text)
    if (is_plain(noun) or noun == "입력") and not others:
        return _numbers(items, recent, bool(of_input or "모든" in text), counted) if guess else []
    described = [item for item in items if item.noun == noun]
    described = described or [
        item
        for item in items
        if noun in item.words and not is_plain(noun) and (is_plain(item.noun) or item.is_text)
    ]
    scores = {item: len(others & set(item.words)) for item in described}
    best = max(scores.values(), default=0)
    if described and (best or not (is_plain(noun) or _DERIVED.search(text))):
        chosen = [item for item in described if scores[item] == best]
        if best or guess or not others:
            return chosen if best or not others else _open(chosen)
    if not guess or _DERIVED.search(text):
        return []
    if noun in ("문자열", "단어"):
        return [item for item in items if item.is_text]
    nameless = [item for item in _open(items) if not item.is_named]
    related = [item for item in nameless if others & set(item.words)]
    if is_plain(noun) and related:
        return related
    return (
        nameless
        if len(nameless) == 1 and (related or not nameless[0].is_vague or text[:2] == "이 ")
        else []
    )


def _open(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if "upper" not in item.said and not item.constant]


def _by_name(text: str, items: Sequence[Item]) -> list[Item]:
    found = []
    for name in names_in(re.sub("[와과~]|및|그리고", ",", text)) or []:
        own = [item for item in items if item.name == name.name]
        own = [item for item in own if item.subscripts == name.subscripts] or own
        if name.subscripts:  # x_i, for x_1 and x_2
            own = own or [item for item in items if re.fullmatch(rf"{name.name}_\d", item.name)]
        if not own:
            return []
        found += own
    return found


def _numbers(
    items: Sequence[Item], recent: Sequence[Item], every: bool, counted: re.Match[str] | None
) -> list[Item]:
    numbers = [item for item in items if not item.is_text and not item.constant]
    last = [item for item in recent if item in numbers]
    if counted:
        return next((group for group in (last, numbers) if len(group) == int(counted[1])), last)
    nameless = [item for item in numbers if not item.is_named and is_plain(item.noun)]
    if not every:
        return _open(last) or nameless or last
    for item in _open(numbers):
        item.said.add("loosely")
    return [item for item in _open(numbers) if not item.counts_tests] or nameless or numbers
