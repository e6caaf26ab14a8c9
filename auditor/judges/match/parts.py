"""The parts of a reference that may stand for it: its items, an alternative, a place's own name."""

import re
from collections.abc import Iterator

import regex

from auditor.judges.match import names
from auditor.judges.match.pieces import QUALIFIERS
from auditor.judges.normalise import fold

_BRACKETED = re.compile(r"(?<!\S)\(([^()]*)\) ?")
_ALTERNATIVES = re.compile(r"((?:[^\W\d]+[ -]){1,3})or ((?:[^\W\d]+[ -]?){1,3}+)")
_NO_CHOICE = re.compile(r"\b(?:no|not|never|without|more|less|before|after|later|earlier)\b", re.I)
_LIST_BREAK = re.compile(r",? (?:and|or|&) |[,;] |[、，]")
_ASKS_FOR_ORDER = re.compile(r"\b(?:order|sort|rank|sequence|steps|respectively)", re.I)
_ASKS_FOR_PLACE = re.compile(r"\b(?:where|located|location|(?:what|which) (?:city|town))\b", re.I)
_PROPER = r"\p{Lu}[\p{L}.'-]*+(?: \p{Lu}[\p{L}.'-]*+){0,3}"
_PLACE = regex.compile(rf"(?:(?:[Ii]n|[Aa]t) )?({_PROPER})(?:,|,? in) {_PROPER}(?:, {_PROPER})?")
_PERSON_OF_PLACE = regex.compile(rf"(\p{{Lu}}\p{{Ll}}+(?: \p{{Lu}}\p{{Ll}}+){{1,3}}) of {_PROPER}")
_LEAD = r"(?i:(?:in|on|at) )?(?i:the )?"
_NAME = regex.compile(rf"{_LEAD}({_PROPER})")
_NAME_AND_KIND = regex.compile(
    rf"{_LEAD}(?|(?i:(?:kingdom|republic|city|state|island|continent) of|mount|river) ({_PROPER})"
    r"|((?:\p{Lu}[\p{L}-]*+ ){1,3}?)(?:(?i:empire|dynasty|region|province|river|ocean)"
    r"|(?:metropolitan )?area))"
)


def items(reference: str, answer: str, question: str) -> list[str]:
    """Split a list whose order doesn't matter into its items. Any other reference gives none."""
    found = _LIST_BREAK.split(reference)
    if len(found) < 2 or any(item.count(" ") > 3 for item in found) or _NO_CHOICE.search(reference):
        return []
    # The order of numbers tells which is which.
    if _ASKS_FOR_ORDER.search(question) or any(map(str.isdigit, reference)):
        return []
    if len(found) == 2 and _PLACE.fullmatch(reference) and _is_elsewhere(answer, *found):
        return []
    return found


def sufficient(reference: str, answer: str, question: str) -> Iterator[tuple[str, str]]:
    """Yield each rule that applies, and the part that it takes for the whole."""
    if (aside := _BRACKETED.search(reference)) and not _NO_CHOICE.search(aside[1]):
        rest = _BRACKETED.sub("", reference).strip()
        # `Pro (monthly)` is not `Pro (annual)`.
        if f"{fold(rest)} (" not in fold(answer):
            yield "gives the unbracketed part of", rest
        if aside[1][1:] and aside[1] == "".join(word[0] for word in rest.upper().split()):
            yield "gives the bracketed part of", aside[1]
    either = _ALTERNATIVES.fullmatch(reference)
    if either and not _NO_CHOICE.search(reference) and not either[2].istitle():
        yield from (("gives one alternative of", part.strip()) for part in either.groups())
    # `Everest, Nepal` contradicts nothing in a reference that names no region.
    region = "only" if "," in reference or " in " in reference or " of " in reference else None
    for name in _own_names(reference, question):
        if not _is_elsewhere(answer, name, region):
            yield "gives the name in", name


def _own_names(reference: str, question: str) -> Iterator[str]:
    if (place := _PLACE.fullmatch(reference)) and _ASKS_FOR_PLACE.search(question):
        yield place[1]
    if (person := _PERSON_OF_PLACE.fullmatch(reference)) and names.asks_for_person(question):
        yield person[1]
    if (kind := _NAME_AND_KIND.fullmatch(reference)) and kind[1].lower().strip() not in QUALIFIERS:
        yield kind[1].strip()
    # `Victoria` for `Lake Victoria`, when the query asks which lake.
    if (name := _NAME.fullmatch(reference)) and len(own := name[1].split()) > 1:
        for word, rest in ((own[0], own[1:]), (own[-1], own[:-1])):
            asks = rf"\b(?:which|what|name of)(?: \w+){{0,2}} {re.escape(word)}\b"
            if word.lower() not in QUALIFIERS and re.search(asks, question, re.I):
                yield " ".join(rest)


def _is_elsewhere(answer: str, town: str, region: str | None) -> bool:
    """Spot another place, as `Portland, Oregon` for `Portland, Maine`, or `Germany only`."""
    name = regex.escape(town)
    link = rf"(?:,| in| of| \(| ) ?(?!{regex.escape(region)})" if region else "(?: of)? "
    other = rf"{link}\p{{Lu}}| only"
    part = r"(?:North|South|East|West)(?:ern)? "
    return regex.search(rf"{name}(?:{other})|{part}{name}", answer) is not None
