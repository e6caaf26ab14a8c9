"""Tells a mention that gives the reference as the answer from one that doesn't."""

import re
from collections.abc import Iterator

from auditor.judges.normalise import fold, word_set, words
from auditor.judges.numerals import HAN_NUMERALS

COMPASS = frozenset(["north", "south", "east", "west"])
TIERS = frozenset(["plus", "pro", "max", "mini", "lite", "ultra", "premium"])
"""Words that turn one product's name into another's."""

_FILLER = r"(?: (?:a|an|the|in|on|at|by|be|from|actually|really|currently)){0,2}"
_NEGATOR = r"(?:\b(?:not|never|cannot|neither|nor|rather than|instead of)|n't)"
_DENIED_BEFORE = re.compile(rf"(?:{_NEGATOR}{_FILLER}|\bnon|\bno(?: longer)?|[不并] 是|不 在)$")
# Denying one of these verbs denies what follows it. `Don't forget` and `can't exceed` don't.
_WARNING = (
    rf"(?:{_NEGATOR}|\bno (?:longer|need to)|\bavoid|\bstop)(?: (?:need|have) to| be)?"
    r"(?: (?:go|head|navigat|us|click|tap|press|open|visit|select|choos|pick|look|contact|call"
    r"|email|writ|send|find|found|locat|done|do|need|take|cost|last)(?:e|es|s|ed|ing)?"
    r"(?: (?:it|this|that))?(?: (?:to|in|into|on|at|under|through|via))?|(?<=avoid)| under)"
    r"(?: (?:an?|the|our|your))?"
)
_WARNED_OFF = re.compile(f"{_WARNING}$")
_ASKS_WHAT_NOT = re.compile(r"avoid|prohibit|forbid|\bban|restrict|cannot|stop|no longer", re.I)
_BOUNDED = re.compile(
    r"(?:\b(?:more|less|fewer|greater|higher|lower|longer|shorter) than|\bin excess of"
    r"|(?:^|\b(?:is|are|was|were|it|takes?|costs?|has|have|well) )(?:over|under|above|below))$"
)
# In `no more than 5` and `if it is over 5`, the number is the limit itself.
_LIMIT = re.compile(r"\b(?:not?|never|cannot|if|when|unless|must|any\w*|orders?)\b|n't")
_ASKS_FOR_LIMIT = re.compile(
    r"\b(?:m(?:ax|in)(?:imum)?|limit|threshold|cut-?off|age|old|qualif\w+|eligib\w+|need|must"
    r"|requir\w+|(?:at|from|above|below|over|under|after) (?:what|how)|than)\b",
    re.I,
)
_DENIED_AFTER = re.compile(
    r"(?:is|was)(?:(?: not|n't| no longer) (?:the|correct|right|where|how)| incorrect| wrong) "
    r"|(?:で は|じ ゃ) (?:な|あ り ま せ)|(?:[이가] )?아[니닙닌]"
)
_DOUBTFUL = TIERS | word_set(
    "no not non nor never cannot neither rather instead incorrect wrong new or avoid stop than "
    "excess over under above below south west northern guinea samoa baja inner america"
)
# Punctuation ends a denial's reach: `No, Oslo`, `It is not. Oslo is`.
_SPENT_NEGATOR = re.compile(
    rf"(?:{_NEGATOR}{_FILLER}|{_WARNING}|\bno)(?=[*_\"]*(?:[.,;:!?)\n]| -))"
)
_NEGATIVE_QUESTION = re.compile(r"\b(?:not|never|except|incorrect|wrong|false)\b|n't", re.I)
_WEIGHED_BEFORE = re.compile(r"\b(?:or|and|than|before|after|vs|versus)(?: the)?$")
_WEIGHED_AFTER = re.compile(r"(?:or|and|vs|versus) ")
_LONE_COMPASS_POINT = re.compile(r"(?<![\u4e00-\u9fff] )[東西南北东]$")
_REACH = 48
_MOST_MENTIONS = 1000


def is_plain(said: str, question: str) -> bool:
    """Say whether every mention counts, as in most answers. This cheap test spares the others."""
    is_marked = "'" in said or " or " in question
    return said.isascii() and not is_marked and _DOUBTFUL.isdisjoint(said.split())


def affirms(said: str, wanted: str, text: str, question: str) -> bool:
    """Say whether any mention of `wanted` counts. `said` is `words` of the folded `text`."""
    offered = " or " in question and wanted in words(fold(question))
    if any(_counts(*around, wanted, question, offered) for around in _mentions(said, wanted)):
        return True
    said = words(_SPENT_NEGATOR.sub("nope", text))
    return any(_counts(*around, wanted, question, offered) for around in _mentions(said, wanted))


def _mentions(said: str, wanted: str) -> Iterator[tuple[str, str]]:
    """Yield the words before and after each mention."""
    start = said.find(wanted)
    for _ in range(_MOST_MENTIONS):
        if start < 0:
            return
        stop = start + len(wanted)
        yield said[max(start - _REACH, 0) : start], said[stop : stop + _REACH]
        start = said.find(wanted, stop - 1)


def _is_bounded(before: str, question: str) -> bool:
    """Spot `more than 5`, which is not 5."""
    bounded = _BOUNDED.search(before.strip())
    return bool(bounded) and not (_LIMIT.search(before) or _ASKS_FOR_LIMIT.search(question))


def _counts(before: str, after: str, wanted: str, question: str, offered: bool) -> bool:
    # `No 1` is a rank.
    if _DENIED_BEFORE.search(before) and not (wanted[1].isdigit() and before.endswith(" no")):
        return False
    denied = _DENIED_AFTER.match(after) or (
        _WARNED_OFF.search(before) and not _ASKS_WHAT_NOT.search(question)
    )
    if denied and not _NEGATIVE_QUESTION.search(question):
        return False
    if wanted[1].isdigit() and _is_bounded(before, question):
        return False
    if offered and (_WEIGHED_BEFORE.search(before) or _WEIGHED_AFTER.match(after)):
        return False
    if wanted.isascii():
        return True
    in_number = any(
        edge in HAN_NUMERALS and beside in HAN_NUMERALS
        for edge, beside in ((wanted[1], before[-1:]), (wanted[-2], after[:1]))
    )
    return not in_number and not _LONE_COMPASS_POINT.search(before)
