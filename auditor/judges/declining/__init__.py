"""Tells a refusal from an answer. All text here is folded.

A reply declines when one clause refuses and no other makes a claim. A clause that is about neither
the sources nor the conversation counts as a claim, because a wrong answer taken for a refusal
would go unseen.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from auditor.judges.declining.clauses import Clause, clauses
from auditor.judges.declining.cues import language_named, languages_of
from auditor.judges.declining.language import Language
from auditor.judges.declining.own_phrases import OwnPhrases
from auditor.judges.declining.roles import Role, roles

__all__ = ["Refusals"]

# No refusal is longer, so the rest of a reply counts as a claim and costs nothing to read.
_LONGEST_REFUSAL = 6_000
# What any refusal is made of, so no evidence that a reference was given.
_STOCK_WORDS = re.compile(
    r"\b(?:i|me|we|us|you|it|no|not|one|know|information|more|can|may|help|sorry|please)\b"
)
# A service refuses in a few set phrases, and reading one costs as much as judging ten answers.
_REFUSALS_REMEMBERED = 128

_Reading = list[tuple[Role, str]]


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

    def beside(self, text: str) -> str | None:
        """Give what the reply says outside its refusals, or None if it holds none."""
        if self._own and self._own.found_in(text):
            rest = self._own.removed_from(text)
            said = _beside(rest)
            return rest if said is None else said
        return _beside(text)


def _beside(text: str) -> str | None:
    head = text[:_LONGEST_REFUSAL]
    if not (languages := languages_of(head)):
        return None
    said = min((_said(*found) for found in _readings(head, *languages)), key=len, default=None)
    return None if said is None else said + text[_LONGEST_REFUSAL:]


@lru_cache(_REFUSALS_REMEMBERED)
def _readings(text: str, *languages: Language) -> Sequence[tuple[Language, _Reading]]:
    readings = []
    for language in languages:
        parts = list(clauses(text, language))
        if found := roles(parts, language):
            found = [_in_english(*each, language) for each in zip(found, parts, strict=True)]
            reading = [(role, part.text) for role, part in zip(found, parts, strict=True)]
            readings.append((language, reading))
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


def _said(language: Language, reading: _Reading) -> str:
    claims = _claims(reading)
    kept = []
    for role, text in reading:
        if role is Role.CLAIM:
            kept.append(text)
        elif claims and role not in (Role.REFUSAL, Role.DESCRIPTION):
            kept.append(_STOCK_WORDS.sub(";", text))
        elif role is Role.ADVICE:
            kept += (_STOCK_WORDS.sub(";", whom[0]) for whom in language.contact.finditer(text))
    return " ; ".join(kept)
