"""Tells a refusal from an answer. Text here is folded, unless it is called an answer.

A reply declines when one clause refuses and no other makes a claim. A clause that is about neither
the sources, the conversation nor where to look is a claim, because a wrong answer taken for a
refusal would go unseen.

Hand-offs, statements of scope and where to look are known only in English. A reply can't mix
languages, but for an English courtesy. An unfamiliar refusal counts as an answer, and these answers
pass for refusals:
- a guess that is worded as advice: `I don't know. Try asking in Bergen.`
- a claim between two refusals: `The text doesn't say. It was 1912. I cannot answer.`
- a claim between a refusal and advice, if it has no figure, no name and no word of the query;
- a denial about a document: `The documents don't include an answer sheet.`
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from auditor.judges.declining.clauses import Clause, clauses
from auditor.judges.declining.cues import language_named, languages_of
from auditor.judges.declining.language import Language
from auditor.judges.declining.own_phrases import OwnPhrases
from auditor.judges.declining.roles import Role, roles
from auditor.judges.declining.screen import may_hold_refusal
from auditor.judges.normalise import fold, without_markup
from auditor.model import Query

__all__ = ["Refusals"]

# No refusal is longer, so the rest of a reply counts as a claim and costs nothing to read.
_LONGEST_REFUSAL = 6_000
# What any refusal is made of, so no evidence that a reference was given.
_STOCK_WORDS = re.compile(
    r"\b(?:i|me|we|us|you|it|no|not|one|know|information|more|can|may|help|sorry|please)\b"
)
# To such a query, where to turn is the very answer wanted.
_ASKS_WHERE_TO_TURN = re.compile(
    r"\b(?:contact|e-?mail|phone|reach|(?:who|whom|where|how) (?:\w+ )?(?:i|we)|who handles"
    r"|(?:which|what) (?:team|department|page|section|statement|report))\b",
    re.I,
)
_ASKS_WHERE_OR_HOW = re.compile(r"\b(?:where|why|how(?! many| much| long| old)|depend)\b", re.I)
_PHONE_OR_EMAIL = re.compile(r"(?<![^ ])[^ @]{1,64}@[^ ]+|\d[\d -]{6,20}")
_LONGEST_QUESTION = 300
# A service refuses in a few set phrases, and reading one costs as much as judging ten answers.
_REFUSALS_REMEMBERED = 128

_Reading = list[tuple[Role, Clause]]


class Refusals:
    def __init__(self, phrases: Sequence[str] = ()) -> None:
        self._own = OwnPhrases(phrases) if phrases else None

    def declines(self, text: str) -> bool:
        """Say whether the reply refuses and claims nothing, or holds one of the user's phrases."""
        if self._own and self._own.found_in(text):
            return True
        if len(text) > _LONGEST_REFUSAL or not (languages := languages_of(text)):
            return False
        return any(not _claims(reading) for _, reading in _readings(text, *languages))

    def abstains(self, query: Query, answer: str) -> bool:
        """Say whether the answer declines, or refuses and claims nothing that could answer."""
        text = fold(without_markup(answer))
        is_read = len(text) <= _LONGEST_REFUSAL and may_hold_refusal(text)
        if not (is_read and (languages := languages_of(text))):
            return bool(self._own and self._own.found_in(text))
        return self.declines(text) or any(
            _is_beside_the_point(language, reading, answer, query)
            for language, reading in _readings(text, *languages)
        )

    def beside(self, text: str, query: Query | None = None) -> str | None:
        """Give what the reply says outside its refusals, or None if it holds none."""
        if self._own and self._own.found_in(text):
            rest = self._own.removed_from(text)
            said = _beside(rest, query)
            return rest if said is None else said
        return _beside(text, query)


def _beside(text: str, query: Query | None) -> str | None:
    head = text[:_LONGEST_REFUSAL]
    if not (languages := languages_of(head)):
        return None
    readings = _readings(head, *languages)
    said = min((_said(reading, query) for _, reading in readings), key=len, default=None)
    return None if said is None else said + text[_LONGEST_REFUSAL:]


@lru_cache(_REFUSALS_REMEMBERED)
def _readings(text: str, *languages: Language) -> Sequence[tuple[Language, _Reading]]:
    readings = []
    for language in languages:
        parts = list(clauses(text, language))
        if found := roles(parts, language):
            found = [_in_english(*each, language) for each in zip(found, parts, strict=True)]
            readings.append((language, list(zip(found, parts, strict=True))))
    return readings


def _in_english(role: Role, clause: Clause, language: Language) -> Role:
    """Read a claim again as English: models add English courtesies to any language's refusal."""
    if role is not Role.CLAIM or not clause.gist.isascii():
        return role
    if (english := language_named("english")) is language:
        return role
    parts = list(clauses(f"i don't know. {clause.text}", english))
    return role if Role.CLAIM in (roles(parts, english) or [role]) else Role.COURTESY


def _claims(reading: _Reading) -> bool:
    return any(role is Role.CLAIM for role, _ in reading)


def _is_beside_the_point(language: Language, reading: _Reading, answer: str, query: Query) -> bool:
    if language is not language_named("english"):
        return False
    from auditor.judges.declining.english.gist import offers_no_answer

    return offers_no_answer(reading, answer, query)


def _said(reading: _Reading, query: Query | None) -> str:
    claims = _claims(reading)
    question = query.text[-_LONGEST_QUESTION:] if query else ""
    advice_answers = _ASKS_WHERE_TO_TURN.search(question)
    # No aside holds a whole sentence by chance.
    is_sentence = query and any(each.count(" ") >= 3 for each in query.references)
    asides_answer = claims or is_sentence or _ASKS_WHERE_OR_HOW.search(question)
    kept = []
    for role, (text, *_) in reading:
        if role is Role.CLAIM or (asides_answer and role is Role.ASIDE):
            kept.append(text)
        elif claims and role not in (Role.REFUSAL, Role.DESCRIPTION):
            kept.append(_STOCK_WORDS.sub(";", text))
        elif role in (Role.ADVICE, Role.ASIDE):
            kept += (
                [_STOCK_WORDS.sub(";", text)] if advice_answers else _PHONE_OR_EMAIL.findall(text)
            )
    return " ; ".join(kept)
