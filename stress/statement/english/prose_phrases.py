"""The phrases that prose needs beyond those of a list of constraints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stress.statement.english.fields import NUMBER, number_in
from stress.statement.english.phrases import ALPHABET, AT_MOST, PHRASES, letters_in
from stress.statement.phrases import Found, Meaning, Phrase, formula, graph, stating
from stress.statement.reading import Fact, Kind

TESTS = (
    r"(?:test[- ]?cases?|tests?|cases?|(?:input )?data ?sets?|sets? of (?:input|test)(?: data)?)"
)
_OVER_TESTS = (
    r"(?: (?:specified )?(?:over|across|among|for|in|of|on|from) (?:all |the |given |input |entire "
    rf"|one |an? |single |each (?=test\b(?! case))|\$\w\$ )*(?:{TESTS}|input(?: file| data set)?"
    r"|rounds)\b)"
)
_SUM = r"(?:the )?(?:total )?(?:sums?|total) (?:of )?(?:the |all |values? |of )*"
_ADDEND = r"\$[^$≤<=]+\$(?: values)?"
_LIMIT = rf"(?:is |are |each |both |also )*(?:{AT_MOST}|(?:smaller|less) than) <E>(?: each)?"
_LENGTHS = (
    r"(?:the )?(?:(?:total )?sum of (?:the |all )*(?:string )?lengths?|total length)"
    r"(?: of (?:all |the |those |these |given )*(?:strings?|sequences)? ?)?"
)
_LETTER = r"(?:characters?|letters?|symbols?|digits?)"
_CASED = r"(?:(?:lower|upper)[- ]?case |small |capital |English |Latin |and |or )*"
_LOOP = r"(?:self[- ]?loops?|loops?)"
_TWIN = r"(?:(?:multiple|multi|duplicate|parallel|repeated)[- ]?(?:edges?|roads))"
_NONE = (
    r"(?:(?:has|have|contains?|there (?:are|is)|with) no|no|without"
    r"|(?:does|do|will) ?(?:not|n't) (?:have|contain)(?: any)?)"
)
_EDGE = r"(?:edge|road|corridor|tunnel|trail|flight|bridge|passage|connection|path)"


def _totals(found: Found) -> list[Fact]:
    """The first part lists what is added up, and the second is the words up to the limit."""
    addends = re.split(
        rf"(?i)(?: values)?(?:{_OVER_TESTS})*(?:,? and |, )(?:{_SUM})?", found.parts[0]
    )
    sign = "<" if re.search(r"(?<!not )(?:smaller|less) than(?! or)", found.parts[1]) else "≤"
    values = (f"{addend.removesuffix(' values')} {sign} ({found.parts[2]})" for addend in addends)
    return [Fact(found.sentence, Kind.TOTAL, value) for value in values]


def _total_length(found: Found) -> list[Fact]:
    names = [found.parts[0].strip("| ")] if found.parts[0] else found.subjects
    total = " + ".join(f"|{name}|" for name in names)
    return [Fact(found.sentence, Kind.TOTAL, f"{total} ≤ ({found.parts[1]})")] if names else []


def _letters(found: Found) -> list[Fact]:
    letters = letters_in(found.parts[-1])
    return found.each(Kind.LETTERS, letters) if letters else []


def _length(pattern: str) -> Meaning:
    return lambda f: f._replace(parts=tuple(number_in(part) for part in f.parts)).formula(pattern)


def _query_count(found: Found) -> list[Fact]:
    ordinals = ["first", "second", "third", "fourth"]
    word = "".join(found.parts).strip("`")
    word = str(ordinals.index(word) + 1) if word in ordinals else word
    return [Fact(found.sentence, Kind.RULE, f'count {{}} "{word}" >= 1', "op")]


def _letter_count(found: Found) -> list[Fact]:
    sign = "=" if found.parts[0].lower() == "exactly" else ">="
    return found.each(Kind.RULE, f'count {{}} "{found.parts[1].strip("`")}" {sign} 1')


_BEFORE = (
    Phrase(
        r"(?:there (?:is|are) no|no) (?:additional )?(?:limits?|constraints?|bounds?) on the "
        r"sum[^.]*"
        rf"|{_SUM}\$[^$]+\$[a-z ]* is (?:not |un)(?:bounded|limited)"
    ),
    Phrase(
        rf"{_LENGTHS}(?: ?(\$[^$]+\$))?{_OVER_TESTS}* (?:is )?{AT_MOST} <E>{_OVER_TESTS}*",
        _total_length,
    ),
    Phrase(
        rf"{_SUM}({_ADDEND}(?:{_OVER_TESTS}*(?:,? and |, )(?:{_SUM})?{_ADDEND})*){_OVER_TESTS}+,? "
        + _LIMIT.replace(" <E>", ") <E>").replace("(?:is ", "((?:is ", 1),
        _totals,
    ),
    Phrase(
        rf"{_SUM}({_ADDEND},? and {_SUM}{_ADDEND}) "
        + _LIMIT.replace(" <E>", ") <E>").replace("(?:is ", "((?:is ", 1),
        _totals,
    ),
    Phrase(
        r"(\$[^$≤<=]*[-+×][^$≤<=]*\$) is (even|odd)",
        lambda f: f.formula(f"{{0}} % 2 = {int(f.parts[1] == 'odd')}"),
    ),
    Phrase(
        r"(?:there (?:is|will be|exists) )?at least one (?:query|operation) (?:is )?of (?:the "
        r"(first|second|third|fourth) type|type (\$\d\$|\d|`[^`]+`))",
        _query_count,
    ),
    Phrase(
        rf"{_NONE} (?:{_LOOP},? (?:and|or|nor) (?:no )?{_TWIN}|{_TWIN},? (?:and|or|nor) "
        rf"(?:no )?{_LOOP})",
        graph("simple"),
    ),
    Phrase(
        rf"{_NONE} {_TWIN}|there is at most one {_EDGE} between (?:each|any|every) "
        r"(?:(?:unordered )?pair of|two) \w+"
        rf"|no {_EDGE} (?:appears|occurs)(?: in the input)? (?:more than once|twice)"
        rf"|no two {_EDGE}s connect the same pair of \w+"
        rf"|no two \w+ are connected (?:with|by) more than one {_EDGE}"
        rf"|all (?:the |given )*{_EDGE}s are (?:pairwise )?(?:distinct|different)",
        graph("simple"),
    ),
    Phrase(rf"no {_EDGE} connects (?:an?|the) \w+ (?:to|with) itself", graph("loopless")),
    Phrase(
        rf"(?:{_EDGE}s|graph|input)(?: in the input)? (?:forms?|is|describes?|defines?) an? "
        r"(?:valid |correct |connected |undirected )*tree",
        graph("tree"),
    ),
    Phrase(
        r"(?:any \w+ can be reached from any other(?: \w+)?|from any \w+,? (?:you|one) can "
        r"(?:go|get) to "
        r"any (?:other|one)(?: \w+)??|it is possible to (?:go|get|reach|travel) from any \w+ to "
        r"any "
        r"other(?: \w+)??)(?: (?:by moving |by )?(?:via|along|using) (?:the )?\w+)?(?=[.,]|$)"
        r"|graph will be connected|(?:any|each|every) (?:pair of|two) \w+ (?:is|are) connected by "
        r"(?:some|a) path"
        r"|it is possible to (?:go|get|travel) from \w+ \$1\$ to (?:any|every) other \w+",
        graph("connected"),
    ),
    Phrase(
        r"(?:each|every) (?:integer|number) (?:between|from) \$1\$ (?:and|to) \$n\$ "
        r"(?:appears|occurs) exactly (once|twice)(?: in <V>)?",
        lambda f: f.each(Kind.QUALITY, "perm" if f.parts[0] == "once" else "each 2"),
    ),
    Phrase(
        r"(?:not necessarily|may not be|need not be) (?:pairwise )?(?:distinct|different|\w+ed)"
    ),
    Phrase(
        r"(?:without|with no|(?:has|have|contains?) no|(?:does|do) ?(?:not|n't) (?:have|contain)) "
        r"leading zero(?:e?s)?",
        lambda found: found.each(Kind.RULE, 'where {}[1] != "0"'),
    ),
)

_OF_STRINGS = (
    Phrase(rf"(at least|exactly) one (?:{_LETTER} )?(`[^`\"]`|\$\d\$)(?![-\w])", _letter_count),
    Phrase(
        r"(?:the |its )?(?:line )?length(?: of (?:the|each|this) (?:string|line))? (?:is )?"
        + AT_MOST
        + " <E>",
        formula("|{v}| ≤ {0}"),
    ),
    Phrase(
        r"(?:the line|its|the string's) length is <E>|of (?:size|the length) <E>",
        lambda f: f._replace(parts=("".join(f.parts),)).formula("|{v}| = {0}"),
    ),
    Phrase(
        r"(?:(?:consist(?:s|ing)?|made up) of|of|with|contain(?:s|ing)?) (?:between |from "
        rf"|at least )({NUMBER}) (?:and at most|and|to) "
        rf"({NUMBER})(?= {_CASED}{_LETTER})",
        _length("{0} ≤ |{v}| ≤ {1}"),
    ),
    Phrase(rf"{AT_MOST} ({NUMBER})(?= {_CASED}{_LETTER})", _length("|{v}| ≤ {0}")),
    Phrase(
        r"(?:consist(?:s|ing)? of|(?<=string )of|(?<=\$ )of|contain(?:s|ing)?|has) (?:exactly )?"
        rf"({NUMBER})(?= {_CASED}(?:characters|letters|symbols|digits))",
        _length("|{v}| = {0}"),
    ),
    # `lowercase letters a, b and c` are only those three.
    Phrase(
        rf"{_CASED}{_LETTER}(?: of the \w+ alphabet)?:? \(?(?=(?:from )?(?:`|\$\d\$|\d)){ALPHABET}"
        r"(?! (?:denot|correspond|repres|mean))",
        _letters,
    ),
    Phrase(
        r"\bbit ?strings?|binary (?:strings?|representation|characters|digits)",
        stating(Kind.LETTERS, "01"),
    ),
    Phrase(
        rf"(?:each|every|all)(?: of (?:them|which|these)| {_LETTER}| of the(?:se)? {_LETTER})"
        r"(?: (?:of|in) (?:the |this )?(?:\$[^$]+\$|string|grid|line))? (?:is|are|will be|being"
        rf"|can (?:only |either )?be) (?:an? |either |one of )?{ALPHABET}",
        _letters,
    ),
)
_AFTER_OF_STRINGS = (
    Phrase(rf"(?=(?:lower|upper|small|capital|English|Latin|digit|decimal)){ALPHABET}", _letters),
    Phrase(rf"contain(?:s|ing) {ALPHABET}", _letters),
    Phrase(
        r"(?:English|Latin) letters(?: of (?:both|either|any) cases?)?",
        lambda f: _letters(f._replace(parts=("lowercase and uppercase letters",))),
    ),
)


def phrases_about(
    texts: Sequence[str], others: Sequence[str] = (), numbers: bool = True
) -> list[Phrase]:
    """All phrases, for a sentence about these strings.

    In prose the nearest variable is often a count or an index. So a phrase about strings that names
    no subject is aimed at `texts`, and any other at `others`, if there are any. Without `numbers`,
    words such as `from $u$ to $v$` are not taken for bounds.
    """

    def aimed(meaning: Meaning) -> Meaning:
        def aim(found: Found) -> list[Fact]:
            facts = list(meaning(found._replace(subjects=tuple(texts) or ("s",))))
            if any(map(_is_about_strings, facts)):
                return facts if texts else []
            facts = list(meaning(found._replace(subjects=tuple(others) or found.subjects)))
            return [fact for fact in facts if numbers or not _is_bound(fact)]

        return aim

    table = (*_BEFORE, *_OF_STRINGS, *PHRASES, *_AFTER_OF_STRINGS)
    return [
        replace(p, meaning=aimed(p.meaning)) if p.meaning and "<V>" not in p.pattern else p
        for p in table
    ]


def _is_bound(fact: Fact) -> bool:
    return fact.kind is Kind.FORMULA and "%" not in fact.value


def _is_about_strings(fact: Fact) -> bool:
    if fact.kind is Kind.RULE:
        return fact.subject != "op"
    return fact.kind is Kind.LETTERS or fact.value == "balanced" or "|" in fact.value
