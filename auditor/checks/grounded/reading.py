"""Decides whether the passages support one claim, asking the model as little as will settle it."""

import asyncio
import re
from enum import Enum, auto
from typing import NamedTuple

from auditor.checks.grounded.evidence import Evidence
from auditor.clients.entailment import Pair, Scores, score
from auditor.judges.auto.figures import changed_figure
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.models import Models
from auditor.judges.auto.passage import paragraphs, terms

_UNLIKELY, _POSSIBLE, _LIKELY, _PROBABLE, _CLEAR = 0.02, 0.3, 0.5, 0.7, 0.9
# How much doubt a claim may leave. A long one in a long answer gets more, or most would fail.
_MOST_DOUBT, _MOST_DOUBT_IF_LONG = 0.15, 0.4
_MOST_PARAGRAPHS_TRANSLATED = 12
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<=://)[\w./-]*\w", re.A)
_OWN_THING = re.compile(r"(?<=\b[Yy]our )[a-z]+\b")


class Support(Enum):
    FOUND = auto()
    MISSING = auto()
    DENIED = auto()


class UnreadError(Exception):
    """Says why a claim can't be checked."""


class _Texts(NamedTuple):
    """What the passages have on a claim, as far as words can tell."""

    narrow: str
    wide: str
    foreign: bool
    apart: float
    """The share of the claim's terms that the nearest sentence lacks."""
    novel: float
    """The mean of that share and of the share that all the passages lack."""
    changes_figure: bool
    adds_detail: bool
    """It has a figure or a name that is in neither the passages nor the question."""


class Reader(NamedTuple):
    models: Models
    evidence: Evidence
    question: str
    foreign: bool | None
    """Whether the answer is in another language than English, if it shows."""

    async def support(self, claim: str, *, lenient: bool) -> Support:
        """Read a claim against its nearest sentences, and against more before failing it."""
        claim = _OWN_THING.sub(self._generalised, claim)
        texts = await asyncio.to_thread(self._texts, claim)
        if texts.changes_figure:
            return Support.DENIED
        # To the model, one address is much like another.
        if not all(map(self.evidence.spells, _ADDRESS.findall(claim))):
            return Support.MISSING
        if self.foreign is not None and self.foreign != texts.foreign:
            return await self._across_languages(claim, texts)
        first = await self._score(texts.narrow, claim, texts)
        found = _weigh(first, first, texts, lenient=lenient)
        if found is Support.FOUND or texts.wide == texts.narrow:
            return found
        return _weigh(first, await self._score(texts.wide, claim, texts), texts, lenient=lenient)

    async def restates(self, claim: str) -> bool:
        """Say whether a claim is near one sentence of the passages, and clearly follows."""
        texts = await asyncio.to_thread(self._texts, claim)
        if texts.changes_figure or texts.apart > 0.5:
            return False
        return (await self._score(texts.narrow, claim, texts)).entailment > _CLEAR

    async def answers(self, phrase: str) -> Support:
        """Read a few words, such as `30 days`, as the answer to the question."""
        texts = await asyncio.to_thread(self._texts, said := f"{self.question} {phrase}")
        asked = terms(self.question)
        if not (holder := self.evidence.holding(terms(phrase), asked)):
            scores = await self._score(texts.narrow, said, texts)
            holds = scores.entailment > (_CLEAR if texts.adds_detail else _POSSIBLE)
            return Support.FOUND if holds and not texts.changes_figure else Support.MISSING
        rival = self.evidence.nearest(asked)
        if len(asked & terms(holder)) >= _PROBABLE * len(asked & terms(rival)):
            return Support.FOUND
        holds = (await self._score(holder, said, texts)).entailment > _POSSIBLE
        return Support.FOUND if holds else Support.MISSING

    async def agrees(self, *, yes: bool, alone: bool) -> Support:
        """Read a yes or a no. The model finds neither entailed, but denies the wrong one more.

        Beside other claims, which carry the answer, it fails only if it is clearly denied.
        """
        texts = await asyncio.to_thread(self._texts, self.question)
        given, other = [
            await self._score(texts.narrow, f"{self.question} {'Yes' if each else 'No'}.", texts)
            for each in (yes, not yes)
        ]
        lead = given.contradiction - other.contradiction
        fails = (lead >= 0 or texts.apart > 2 / 3) if alone else lead > _CLEAR and texts.apart < 0.5
        return Support.MISSING if fails else Support.FOUND

    def _generalised(self, thing: re.Match[str]) -> str:
        """Read `your jacket` as `your item`, if the user named it and the passages say `item`."""
        named = terms(thing[0])
        is_users = named and named <= self.evidence.lacks(terms(self.question))
        return "item" if is_users and not self.evidence.lacks({"item"}) else thing[0]

    async def _across_languages(self, claim: str, texts: _Texts) -> Support:
        """Read the passages in turn, as words can't find the right one in another language."""
        figures = (re.findall(r"\d+", each) for each in self.evidence.lacks(terms(claim)))
        if not all(self.evidence.spells(digits) for each in figures for digits in each):
            return Support.MISSING
        opening = paragraphs(self.evidence.sentences[: 50 * _MOST_PARAGRAPHS_TRANSLATED])
        for premise in dict.fromkeys([texts.narrow, *opening[:_MOST_PARAGRAPHS_TRANSLATED]]):
            if (await self._score(premise, claim, texts)).entailment > _LIKELY:
                return Support.FOUND
        if len(opening) > _MOST_PARAGRAPHS_TRANSLATED:
            raise UnreadError("the passages are in another language, and too long to read whole")
        return Support.MISSING

    async def _score(self, premise: str, claim: str, texts: _Texts) -> Scores:
        if not premise:
            return Scores(entailment=0, neutral=1, contradiction=0)
        folder = await self.models.folder(foreign=texts.foreign or bool(self.foreign))
        if (scores := await score(folder, Pair(premise, claim))) is None:
            raise UnreadError("the text is too dense for the model to read")
        return scores

    def _texts(self, claim: str) -> _Texts:
        wanted = terms(claim)
        nearest, wide = self.evidence.nearest(wanted), self.evidence.wide(wanted)
        apart, absent = wanted - terms(nearest), self.evidence.lacks(wanted)
        change = changed_figure([claim], [nearest], f"{self.question} {wide}")
        # A label before a colon has capitals, and so do German nouns.
        names = set() if self.foreign else terms(" ".join(_NAME.findall(claim.split(": ")[-1])))
        foreign = is_foreign(wide)
        return _Texts(
            self.evidence.narrow(wanted),
            wide,
            bool(self.foreign if foreign is None else foreign),
            len(apart) / max(len(wanted), 1),
            (len(apart) + len(absent)) / 2 / (len(wanted) + 1),
            bool(change and change.swapped),
            any(term in names or term[0].isdigit() for term in absent - terms(self.question)),
        )


def _weigh(first: Scores, second: Scores, texts: _Texts, *, lenient: bool) -> Support:
    """Weigh two readings against the words: the model often misses what only sums up a passage."""
    # Among more sentences, the model more often joins words that don't belong together.
    overrules = first.contradiction < _LIKELY or second.entailment > _CLEAR
    entailment = max(first.entailment, second.entailment * overrules)
    if entailment > (_CLEAR if texts.adds_detail else _LIKELY):
        return Support.FOUND
    if first.contradiction > _PROBABLE and second.contradiction > _LIKELY and texts.apart <= 0.5:
        return Support.DENIED
    # Outside English, the terms include words of grammar, so sharing them shows little.
    if texts.adds_detail or texts.foreign or (entailment < _UNLIKELY and not lenient):
        return Support.MISSING
    doubt = (1 - entailment) * texts.novel
    most = _MOST_DOUBT_IF_LONG if lenient else _MOST_DOUBT
    return Support.MISSING if doubt > most else Support.FOUND
