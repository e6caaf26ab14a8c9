"""Finds the questions that no customer would ask, or that would test nothing."""

import re
from functools import lru_cache

from auditor.holdout.promoted import escaped
from auditor.judges.auto.passage import terms
from auditor.judges.normalise import fold, word_set, words
from auditor.onboarding.drafting.prompts import EXAMPLES, VAGUE
from auditor.onboarding.drafting.rows import Drafted, Drop

_MOST_REFERENCE_WORDS, _MOST_REFERENCE_CHARS, _MOST_QUESTION_CHARS = 25, 160, 500
_SOURCE = r"(?:help )?(?:article|text|passage|excerpt|document|section|paragraph|piece|faq|table)"
_POINTS_AT_SOURCE = re.compile(
    rf"""
      \b (?:according\ to|based\ on|in|from|per) \ th(?:e|is) \ (?:given\ |provided\ |above\ )?
        (?:{_SOURCE}|context) (?!\ (?:of|message|box|field|editor|i|you|we)\b) \b
    | \b th(?:e|is) \ {_SOURCE} \ (?:say|state|mention|describe|recommend|suggest|list)s? \b
    | \b (?:mentioned|described|listed|stated|shown) \ (?:above|below|here) \b
    | ^ (?:and|what\ about|how\ about) \b
    | \b (?:laut|gemass|segun|selon|d'apres|secondo|segundo|volgens) \ (?:\w{{1,6}}[\ '])?
        (?:artikel|articulo|article|articolo|artigo|text[eo]?|testo|tekst) \b
    | (?:この)?(?:記事|文章|本文)(?:によると|によれば) | 根据(?:这篇)?(?:文章|本文|上文)
    """,
    re.X,
)
_TELLING = word_set("what which who when where why how not no without before after from")
YES_OR_NO = re.compile(
    r"(?:(?P<yes>yes|ja|si|oui|sim|はい|是的)|no|nein|non|nee|nao|いいえ|不是)(?=[.,!:;、]|$)"
)


@lru_cache(maxsize=16_384)
def gist(question: str) -> frozenset[str]:
    """Give the words that decide what a question asks."""
    said = words(fold(question).replace("n't", " not")).split()
    return frozenset(terms(question) | (_TELLING & {*said}))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def wording_fault(row: Drafted) -> Drop | None:
    question, folded = row.question, fold(row.question)
    if escaped(question) != question:
        return Drop.FORMULA
    is_vague = terms(question) <= VAGUE or len(question) > _MOST_QUESTION_CHARS
    if is_vague or _POINTS_AT_SOURCE.search(folded):
        return Drop.NEEDS_ARTICLE
    if any(gist(question) == gist(heading) for heading in (*row.section.headings, *EXAMPLES)):
        return Drop.COPIED
    if (reference := row.reference) is None:
        return None
    if len(reference.split()) > _MOST_REFERENCE_WORDS or len(reference) > _MOST_REFERENCE_CHARS:
        return Drop.LONG_REFERENCE
    if not YES_OR_NO.match(fold(reference)) and set() < terms(reference) <= terms(question):
        return Drop.GIVES_ANSWER
    return None
