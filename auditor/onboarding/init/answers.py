"""Tells which of a reply's texts is the answer.

Names count for more than the reference does: the one answer seen may be wrong, and a path chosen
because it held the reference could be a retrieved passage, which would hide every wrong answer.
"""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from auditor.onboarding.init.leaves import Leaf
from auditor.onboarding.text import Tree
from auditor.settings.template import as_text

_ANSWER = re.compile(r"(?:(?:final|the|bot)_)?answers?(?:_text)?")
_REPLY = re.compile(
    r"(?:(?:final|the|bot|ai|assistant|llm|model|text|chat|generated)_)?"
    r"(?:response|reply|completion|output|generation|prediction)s?(?:_text)?"
    r"|generated_text|fulfillment_text|replies|\w+_answer|answer_\w+"
)
_TEXT = re.compile(r"|text|content|messages?|msg|results?|data|value|body|delta|token|chunk")
_ABOUT = re.compile(
    r"(?:^|_)(?:ids?|uuid|model|version|status|state|type|kind|role|object|event|code|reason|time"
    r"|timestamp|date|at|created|url|lang|language|locale|score|confidence|fingerprint|error|cache"
    r"|cached|session|sender|user|name|mode|format|source|count|length|ms|tokens|found|signature"
    r"|start|end|index|offset)$|^(?:has|is)_"
)
_ASIDE = re.compile(
    r"(?:^|_)(?:reasoning|thinking|thoughts?|usage|meta|metadata|status|ping)(?:_|$)"
)
_ASKED = re.compile(r"(?:^|_)(?:query|question|prompt|input)$")
_STATUS_WORD = re.compile(r"(?:ok|success(?:ful)?|succeeded|done|completed?)\W*", re.I)
_IDENTIFIER = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w:./-]+", re.ASCII)
_LONGEST_BY_REFERENCE = 300


class Rank(IntEnum):
    """How likely a value's name makes it the answer, likeliest first."""

    ANSWER = 0
    REPLY = 1
    TEXT = 2
    UNKNOWN = 3
    ASIDE = 4


class AnswerCandidate(NamedTuple):
    path: str
    text: str
    rank: Rank
    stream: Tree | None = None
    """What it adds to the `stream` settings."""


def candidate(found: list[Leaf], text: str, query: str) -> AnswerCandidate:
    """Rank the leaves at one path, whose values together make `text`."""
    leaf = next((each for each in found if each.value is not None), found[0])
    rank = _rank(leaf)
    is_number = type(leaf.value) in (int, float)
    if rank is not Rank.ANSWER and (
        text.strip() == query.strip()
        or isinstance(leaf.value, bool)
        or (not text and (rank is Rank.UNKNOWN or leaf.name in ("data", "body")))
        or (is_number and rank > Rank.REPLY and leaf.name not in ("result", "value", ""))
        or (is_number and any(map(_ABOUT.search, leaf.names)))
        or (leaf.names and _STATUS_WORD.fullmatch(text))
    ):
        rank = Rank.ASIDE
    return AnswerCandidate(leaf.path, text, rank)


def by_path(found: Iterable[Leaf]) -> list[list[Leaf]]:
    groups: dict[str, list[Leaf]] = {}
    for leaf in found:
        groups.setdefault(leaf.path, []).append(leaf)
    return list(groups.values())


def texts(found: list[Leaf]) -> list[str]:
    return [as_text(leaf.value) for leaf in found if leaf.value not in (None, "")]


def choose(
    candidates: list[AnswerCandidate], is_right: Callable[[str], bool]
) -> AnswerCandidate | None:
    """Pick the candidate that is the answer, or return None if only the user can tell."""

    def may_be_answer(each: AnswerCandidate) -> bool:
        if each.rank is Rank.UNKNOWN and _IDENTIFIER.fullmatch(each.text):
            return is_right(each.text)
        return each.rank < Rank.ASIDE

    likely = list(filter(may_be_answer, candidates))
    if not likely:
        return None
    rank = min(each.rank for each in likely)
    best = [each for each in likely if each.rank is rank]
    agreed = best[0] if len({each.text.strip() for each in best}) == 1 else None
    right = [each for each in likely if is_right(each.text)]
    # A name such as `response` may hold a status, beside a `text` that holds the answer.
    doubted = rank is Rank.REPLY and right and agreed not in right
    if rank <= Rank.REPLY:
        return None if doubted and any(each.rank <= Rank.TEXT for each in right) else agreed
    if agreed and (agreed in right or not right) and (agreed.text or best == likely):
        return agreed
    if len(right) == 1 and right[0] in best and len(right[0].text) <= _LONGEST_BY_REFERENCE:
        return right[0]
    return None


def _rank(leaf: Leaf) -> Rank:
    if leaf.is_evidence or _ABOUT.search(leaf.name) or _ASKED.search(leaf.name):
        return Rank.ASIDE
    if any(map(_ASIDE.search, leaf.names)):
        return Rank.ASIDE
    if _ANSWER.fullmatch(leaf.name):
        return Rank.ANSWER
    if _REPLY.fullmatch(leaf.name):
        return Rank.REPLY
    if not _TEXT.fullmatch(leaf.name):
        return Rank.UNKNOWN
    # `message` beside other keys is as often a status line, even inside `response`.
    inside = any(_ANSWER.fullmatch(name) or _REPLY.fullmatch(name) for name in leaf.names)
    return Rank.REPLY if inside and leaf.name in ("text", "content", "value") else Rank.TEXT
