"""Recognises an English refusal that goes on in words that the rules don't know."""

import re

from auditor.clients.entailment import Pair
from auditor.judges.auto.passage import joined, size
from auditor.judges.auto.reading import LIKELY, POSSIBLE, Scorer
from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold
from auditor.judges.numerals import in_digits

_LACK = re.compile(
    r"\b(?:not?|never|nothing|none|neither|cannot|unable|without|lacks?|missing|absent|silent"
    r"|outside|beyond)\b|n['’]t\b",
    re.I,
)
_SPEAKER_OR_SOURCE = re.compile(
    r"\b(?:i|my)\b|\b(?:provided|given|information|context|text|excerpt|passage|document|source|material"
    r"|article|filing|statement|mention|specify|determined?|calculated?)s?\b",
    re.I,
)
_TURN = re.compile(r"\b(?:but|however|though|that said|still|likely|probably|believe)\b", re.I)
# Not `one`, which is as often a pronoun, nor a form's name, such as 10-K.
_FIGURE = re.compile(r"\b(?!1\b)\d[\d.,]*+(?!-[a-z])")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_QUOTED = re.compile(r'["“][^"”]*["”]')
_REFUSING = ("Some information is missing.", "I can't help with that.")
_LONGEST = 900
_MOST_ASKED = 2


async def is_refusal(
    score: Scorer, refusals: Refusals, question: str, answer: list[str], reference: str
) -> bool:
    """Say whether a sentence refuses, and the others offer nothing in the reference's place.

    A wrong answer taken for a refusal would go unseen, so any sign of an answer rules it out.
    """
    if sum(map(size, answer)) > _LONGEST:
        return False
    cued = [each for each in answer if _has_cues(_QUOTED.sub("", each))]
    if not cued or _goes_on_to_answer(question, answer[answer.index(cued[0]) :], cued):
        return False
    if not await _any_refuses(score, refusals, cued[:_MOST_ASKED]):
        return False
    if not (rest := joined([each for each in answer if each not in cued])):
        return True
    # Advice has no bearing on the reference, whichever is taken to be true.
    texts = f"{question} {rest}", f"{question} {reference}"
    if (await score(Pair(*texts))).neutral < LIKELY:
        return False
    return (await score(Pair(*reversed(texts)))).contradiction < LIKELY


def _has_cues(sentence: str) -> bool:
    return bool(_LACK.search(sentence) and _SPEAKER_OR_SOURCE.search(sentence))


def _goes_on_to_answer(question: str, from_refusal: list[str], cued: list[str]) -> bool:
    """Say whether a turn, a new figure or a new name comes after the refusal."""
    lack = _LACK.search(from_refusal[0])
    after = " ".join(from_refusal)[lack.end() if lack else 0 :]
    rest = " ".join(each for each in from_refusal if each not in cued)
    new = [*_FIGURE.findall(in_digits(fold(rest))), *_NAME.findall(rest)]
    return bool(_TURN.search(after)) or any(
        fold(each).rstrip(".,") not in fold(question) for each in new
    )


async def _any_refuses(score: Scorer, refusals: Refusals, cued: list[str]) -> bool:
    if any(refusals.declines(fold(sentence)) for sentence in cued):
        return True
    for hypothesis in _REFUSING:
        for sentence in cued:
            if (await score(Pair(sentence, hypothesis))).entailment > POSSIBLE:
                return True
    return False
