"""Drops what an answer mentions only to take it back: an old state of things, or a myth."""

import re

from auditor.judges.normalise import word_set

_CLAUSE = r"(?:(?! but | and | though | however )(?:[^.,;!?\n]|[.,](?=\w))){0,300}+"
_PRESENT = r"\b(?:now(?:adays)?|today|currently|these days|no longer|any ?more|since changed)\b"
CUES = word_set(
    "used now nowadays today currently these longer more anymore outdated date myth misconception "
    "true untrue case false incorrect changed raised lowered increased decreased reduced extended "
    "shortened renamed"
)
"""An answer that withdraws something holds one of these words."""
_UNTRUE = (
    r"(?:(?:'s| is| was) (?:an? (?:\w+ )?(?:myth|misconception)|false|untrue|incorrect|outdated"
    r"|out of date|(?:not|no longer) (?:true|the case))| isn't (?:true|the case))"
)
_DENIED = re.compile(
    rf"\b(?:it|there){_UNTRUE} that {_CLAUSE}"
    rf"|(?:^|(?<=[.,;!?\n])){_CLAUSE}[.,;]? (?:but|however,|though) (?:that|this){_UNTRUE}"
)
_SUPERSEDED = re.compile(
    rf"""
      \b(?: it | there )\ used\ to\ be\b (?-x:{_CLAUSE})
    | (?: \b(?:\w+\ ){{1,3}}used\ to\ be\ the | (?<!\bis\ )(?<!\bare\ )(?<!\bbe\ ) \bused\ to
        | \b(?:previously|formerly|in\ the\ past|until\ recently) )
      \b ,? (?-x:{_CLAUSE}) (?=.{{0,120}}{_PRESENT.replace(" ", "[ ]")})
    | \b(?:was|were)\b (?-x:{_CLAUSE})
      (?=,?\ but\ (?:\S+\ ){{0,3}}(?:now|has\ (?:since\ )?changed)\b)
    | (?<=\ ) (?:changed|raised|lowered|increased|decreased|reduced|extended|shortened|renamed)
      \ from\ (?:\S+\ ){{1,4}}? (?=to\ )
    """,
    re.X,
)
_ASKS_OF_THE_PAST = re.compile(
    r"\b(?:was|were|did|had|used to|former\w*|previous\w*|original\w*|old|first|before"
    r"|who \w+ed|\d{4})\b",
    re.I,
)
_ASKS_FOR_UNTRUTH = re.compile(r"myth|misconception|false|believe", re.I)
_LONGEST = 50_000


def standing(folded: str, question: str) -> str:
    """Give the text without the clauses that it withdraws, unless the query asks for those."""
    if len(folded) > _LONGEST:
        return folded
    if not _ASKS_FOR_UNTRUTH.search(question):
        folded = _DENIED.sub(" ; ", folded)
    return folded if _ASKS_OF_THE_PAST.search(question) else _SUPERSEDED.sub(" ; ", folded)
