"""Checks claims against passages with the local entailment model.

A claim that repeats a passage's sentence passes. One with a changed figure fails, as does one with
an address that no passage has. The model reads the others: entailment passes, a contradiction
fails, and in between a claim fails if too many of its words are new.

The targets of links are not checked, nor is the `Yes,` that opens a longer sentence, and a bare
answer that is taken from the wrong sentence can pass. Only English has been measured.
"""

import asyncio
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from auditor.checks.base import PASSED, failed
from auditor.checks.grounded.courtesies import FRAME
from auditor.checks.grounded.evidence import Evidence, in_parts
from auditor.checks.grounded.reading import Reader, Support, UnreadError
from auditor.judges.auto import passage
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.models import Models
from auditor.model import Finding, Grade

_MOST_CLAIMS, _MOST_CLAIMS_READ, _MOST_CLAIMS_IF_SHORT = 2_000, 60, 6
_MOST_PASSAGE_CHARS, _MOST_EARLIER_CHARS = 1_000_000, 100_000
_MOST_TERMS_IF_SHORT = 6
_LONGEST_QUOTED = 300
_FRAME = re.compile(rf"^(?:(?:{FRAME.pattern})\b[,:]? ){{1,3}}", re.I)
_YES_OR_NO = re.compile(
    r"(?:(yes|yeah|yep|sí|oui|ja|是的|はい)|no|nope|non|nein|不是|いいえ)"
    r"(?:,? (?:i|you|we|it|they|there) (?:can|do|does|did|is|are|was|will|may|have|has)"
    r"(?:n?['’]t| ?not)?)?\W*",
    re.I,
)
_PHRASE = re.compile(r"(?!.*\b(?:is|are|was|were|can|will|has|have)\b)\S{1,25}(?: \S{1,25}){0,3}")


class _Claim(NamedTuple):
    sentence: str
    text: str
    """What the model reads of it."""


async def check_locally(
    models: Models,
    question: str,
    claims: Sequence[str],
    passages: Sequence[str],
    earlier: Sequence[str] = (),
) -> Finding:
    """Say whether the passages support every claim, and name one that they don't.

    A claim may also restate one of `earlier`, the passages of earlier turns, oldest first.
    Raises InputError if the model is missing, and AskError if it fails.
    """
    if sum(map(len, passages)) > _MOST_PASSAGE_CHARS:
        return Finding(Grade.UNSURE, f"the passages exceed {_MOST_PASSAGE_CHARS:,} characters")
    reader, to_read = await asyncio.to_thread(_prepare, models, question, claims, passages)
    unread = "the answer is too long to check whole" if len(to_read) > _MOST_CLAIMS_READ else ""
    before: Reader | None = None
    for claim in to_read[:_MOST_CLAIMS_READ]:
        try:
            support = await _support(reader, claim.text, len(claims))
            if support is Support.MISSING and earlier:
                before = before or await asyncio.to_thread(_looking_back, reader, earlier)
                support = Support.FOUND if await before.restates(claim.text) else support
        except UnreadError as error:
            unread = str(error)
            continue
        if support is not Support.FOUND:
            cut = "…" * (len(claim.sentence) > _LONGEST_QUOTED)
            quoted = claim.sentence[:_LONGEST_QUOTED] + cut
            return failed(f'no passage supports "{quoted}"')
    return Finding(Grade.UNSURE, unread) if unread else PASSED


async def _support(reader: Reader, claim: str, claims: int) -> Support:
    if reader.question and (word := _YES_OR_NO.fullmatch(claim)):
        return await reader.agrees(yes=bool(word[1]), alone=claims == 1)
    if reader.question and claims == 1 and _is_phrase(claim):
        return await reader.answers(claim)
    # The model reads a short claim well, however long the answer around it.
    is_long = claims > _MOST_CLAIMS_IF_SHORT and len(passage.terms(claim)) > _MOST_TERMS_IF_SHORT
    return await reader.support(claim, lenient=is_long)


def _is_phrase(claim: str) -> bool:
    return bool(_PHRASE.fullmatch(claim)) and len(passage.terms(claim)) <= 3


def _prepare(
    models: Models, question: str, claims: Sequence[str], passages: Sequence[str]
) -> tuple[Reader, list[_Claim]]:
    """Index the passages, and give the claims that aren't quotations, the least like them first."""
    evidence = Evidence(passages)
    parts = (
        _Claim(claim, part)
        for claim in dict.fromkeys(claims)
        for text in [claim if _YES_OR_NO.fullmatch(claim) else _FRAME.sub("", claim)]
        if _YES_OR_NO.fullmatch(text) or not evidence.quotes(text)
        for part in in_parts(text)
    )
    to_read = list(islice(parts, _MOST_CLAIMS))

    def novelty(claim: _Claim) -> float:
        wanted = passage.terms(claim.text)
        return len(evidence.lacks(wanted)) / (len(wanted) + 1)

    asked = passage.question(question) if question.strip() else ""
    said = " ".join(claims[:_MOST_CLAIMS_READ])
    # Alone, a few words such as `Osama bin Laden` can pass for any language.
    foreign = None if said.count(" ") < 4 and said.isascii() else is_foreign(said)
    reader = Reader(models, evidence, asked, foreign)
    return reader, sorted(to_read, key=novelty, reverse=True)


def _looking_back(reader: Reader, earlier: Sequence[str]) -> Reader:
    return reader._replace(evidence=Evidence(["\n\n".join(earlier)[-_MOST_EARLIER_CHARS:]]))
