"""Finds the sentences of an answer that assert something."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

from auditor.checks.grounded.courtesies import ASKING, COURTESY, FRAME, LEADING_UP
from auditor.checks.grounded.sentences import sentences_in
from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold
from auditor.judges.verdict import without_reasoning

# Anything further on, or longer, counts as a claim unread. That bounds the work.
_MOST_SENTENCES_READ, _LONGEST_READ, _MOST_CLAUSES = 200, 600, 12
_MOST_CLAUSES_IN_A_REFUSAL = 6
_CLAUSE_END = re.compile(
    r"(?<=[,;:!] )|(?<=[，、；：—])|(?<= [-–] )|(?<= )(?=(?:but|although|though|pero|mais|aber) )"
    r"|(?<= )(?=and (?:i|we|you|it|the|our|your|please|let|feel|have|thanks?) )"
)
_JOINT = re.compile(r"^(?:but|and|although|though|pero|mais|aber)\b ?|^但是?")
_EDGES = re.compile(r"^\W+|(?<=\w)\W+$")
_DETAIL = re.compile(r"\d|\w@\w|\w\.[a-z]{2}")
_LONGEST_HEADING_WORDS = 6
_ANNOUNCES = re.compile(r"\b(?:follow\w*|steps|here|these|below|several|some)\b|^(?:to|if) ", re.I)
_COMMON_REFUSALS = Refusals()


class _Clause(NamedTuple):
    sentence: int
    text: str


def claims_in(answer: str, refusals: Refusals) -> list[str]:
    """Give the sentences that assert something, without their courtesies, questions and refusals.

    A long answer takes a while, so call this off the event loop.
    """
    sentences = sentences_in(without_reasoning(answer))
    clauses = [
        _Clause(at, text)
        for at, sentence in enumerate(islice(sentences, _MOST_SENTENCES_READ))
        for text in _clauses(sentence)
    ]
    refusing = _refusing(clauses, refusals)
    claims = []
    for _, places in groupby(range(len(clauses)), lambda at: clauses[at].sentence):
        said = [(clauses[at].text, at in refusing) for at in places]
        claims.append(_claim(said))
    return [claim for claim in (*claims, *sentences) if claim]


def _clauses(sentence: str) -> list[str]:
    if len(sentence) > _LONGEST_READ:
        return [sentence]
    return [each for each in _CLAUSE_END.split(sentence + " ", _MOST_CLAUSES) if each.strip()]


def _refusing(clauses: Sequence[_Clause], refusals: Refusals) -> set[int]:
    """Find the clauses that refuse, and the reasons and the advice that go with them."""
    texts = [fold(each.text) if len(each.text) <= _LONGEST_READ + 1 else "x. " for each in clauses]
    found: set[int] = set()
    start, refusal = 0, ""
    for at, clause in enumerate(clauses):
        if refusal and clause.sentence != clauses[at - 1].sentence:
            refusal = refusal.rstrip(". ")[:_LONGEST_READ] + ". "
        first = max(start, at + 1 - _MOST_CLAUSES_IN_A_REFUSAL)
        if refusals.beside("".join(texts[first : at + 1])) is not None:
            runs = (range(each, at + 1) for each in range(at, first - 1, -1))
            for run in runs:
                if refusals.declines(said := "".join(texts[run.start : run.stop])):
                    found.update(run)
                    known = _COMMON_REFUSALS.declines(said)
                    start, refusal = at + 1, said if known else "i don't know. "
                    break
        # An invented phone number misleads as much in advice as in an answer.
        may_advise = refusal and at not in found and not _DETAIL.search(texts[at])
        if may_advise and _COMMON_REFUSALS.declines(refusal + texts[at]):
            found.add(at)
            start, refusal = at + 1, refusal + texts[at]
    return found


def _claim(clauses: list[tuple[str, bool]]) -> str:
    """Give what a sentence asserts, from its clauses and whether each refuses."""
    texts = [text for text, _ in clauses]
    if len(texts[0]) > _LONGEST_READ:
        return texts[0].strip()
    gists = [_EDGES.sub("", _JOINT.sub("", fold(text))) for text in texts]
    idle = [
        refuses or not any(map(str.isalnum, gist)) or bool(COURTESY.fullmatch(gist))
        for gist, (_, refuses) in zip(gists, clauses, strict=True)
    ]
    ending = "".join(texts).rstrip(' "”)*')
    if ending.endswith(("?", "？", "؟", "ますか。", "ですか。")) and "did you know" not in gists[0]:
        asks = next((at for at, text in enumerate(texts) if ASKING.match(fold(text))), 0)
        idle[asks:] = [True] * (len(idle) - asks)
    for at in reversed(range(len(idle) - 1)):
        is_address = at and idle[at - 1] and " " not in gists[at] and texts[at][0].isupper()
        leans = (LEADING_UP.match(gists[at]) or is_address) and not _DETAIL.search(gists[at])
        idle[at] |= bool(leans and all(idle[at + 1 :]))
    if any(idle):
        idle = [skip or bool(FRAME.fullmatch(gist)) for skip, gist in zip(idle, gists, strict=True)]
    # `Thanks, Anna!`
    if len(idle) == 2 and idle[0] and gists[0].startswith(("thank", "h", "you", "good")):
        idle[1] |= texts[1].strip(" .!,").istitle() and gists[1].isalpha() and gists[1] != "yes"
    claim = "".join(text for text, skip in zip(texts, idle, strict=True) if not skip)
    claim = (_JOINT.sub("", claim) if idle[0] else claim).strip(" ,;—–，、；")
    return "" if _only_announces(claim) else claim


def _only_announces(claim: str) -> bool:
    """Say whether this is a heading, or the opening of a list whose items are read alone."""
    if not claim.endswith((":", "：")) or _DETAIL.search(re.sub(r"(?i)step \d+", "", claim)):
        return False
    return claim.count(" ") < _LONGEST_HEADING_WORDS or bool(_ANNOUNCES.search(claim))
