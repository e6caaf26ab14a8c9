"""Finds the sentences of the passages that bear on a claim."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from auditor.checks.grounded.sentences import sentences_in
from auditor.judges.auto.passage import joined, sentences, size, terms
from auditor.judges.normalise import fold, words

# In bytes. The model's time grows with them.
_LONGEST_SENTENCE, _NARROW, _WIDE = 500, 340, 700
_MOST_RANKED = 1_000
_ARTICLE = re.compile(r" (?:the|an?)(?= )")
_REFERS_BACK = re.compile(r"(?:Its?|They|Their|He|His|She|Her|This|These)\b")
_SIGN = re.compile(r"[<>≤≥≠]")


class Evidence:
    """An index of the passages' sentences, by the stems of their words."""

    def __init__(self, passages: Sequence[str]) -> None:
        texts = [list(sentences_in(text)) for text in dict.fromkeys(passages)]
        self._literal = "\n".join(passages).lower()
        self._quotable = {
            _wording(each) for text in texts for each in text if not each.endswith(("?", "？"))
        }
        readable = list(map(_readable, texts))
        self.sentences = [each for text in readable for each in text]
        self._passage_of = [at for at, text in enumerate(readable) for _ in text]
        self._terms = list(map(terms, self.sentences))
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, each in enumerate(self._terms):
            for term in each:
                self._places[term].append(at)

    def quotes(self, claim: str) -> bool:
        """Say whether a claim is a sentence of the passages, word for word."""
        return _wording(claim) in self._quotable

    def spells(self, literal: str) -> bool:
        return literal.lower() in self._literal

    def lacks(self, wanted: set[str]) -> set[str]:
        return {term for term in wanted if term not in self._places}

    def nearest(self, wanted: set[str]) -> str:
        return next((self.sentences[at] for at in self._ranked(wanted, 1)), "")

    def holding(self, needed: set[str], wanted: set[str]) -> str | None:
        """Of the sentences that have all the needed terms, give the one with most wanted ones."""
        places = (at for at in self._ranked(needed, _MOST_RANKED) if needed <= self._terms[at])
        best = max(places, key=lambda at: len(wanted & self._terms[at]), default=None)
        return None if best is None else self.sentences[best]

    def narrow(self, wanted: set[str]) -> str:
        """Give the nearest sentence, and those that have two or more of the terms that it lacks."""
        first, *rest = self._cover(wanted) or [(0, 0)]
        return self._text([first[0], *(at for at, gain in rest if gain > 1)], _NARROW)

    def wide(self, wanted: set[str]) -> str:
        """Give the nearest sentences with their neighbours, or the first ones if none is near.

        Unrelated sentences are left out, as they lead the model to accept what is merely plausible.
        """
        cover, ranked = [at for at, _ in self._cover(wanted)], self._ranked(wanted, 4)
        around = [
            each
            for at in ranked
            for each in (at, max(at - 1, 0), min(at + 1, len(self.sentences) - 1))
            if self._passage_of[each] == self._passage_of[at]
        ]
        return self._text([*around[:3], *cover[:3], *around, *cover] or range(12), _WIDE)

    def _cover(self, wanted: set[str]) -> list[tuple[int, int]]:
        """Pick sentences until they hold all the terms, and count the terms that each one adds."""
        picked: list[tuple[int, int]] = []
        while len(picked) < 4 and (best := self._ranked(wanted, 1)):
            picked.append((best[0], len(wanted & self._terms[best[0]])))
            wanted = wanted - self._terms[best[0]]
        return picked

    def _ranked(self, wanted: set[str], most: int) -> list[int]:
        """Rank sentences by the terms that they share, a rare one counting for more."""
        worth: dict[int, float] = defaultdict(float)
        for term in sorted(wanted):
            if places := self._places.get(term):
                weight = math.log(2 + len(self._terms) / len(places))
                for at in places:
                    worth[at] += weight
        return heapq.nlargest(most, worth, key=lambda at: (worth[at], -len(self._terms[at])))

    def _text(self, places: Iterable[int], room: int) -> str:
        kept: list[int] = []
        for at in dict.fromkeys(places):
            if 0 <= at < len(self.sentences) and (not kept or size(self.sentences[at]) <= room):
                kept.append(at)
                room -= size(self.sentences[at])
        return joined([self.sentences[at] for at in sorted(kept)])


def in_parts(sentence: str) -> list[str]:
    """Cut up a sentence that is too long for the model to read well."""
    return (size(sentence) > _LONGEST_SENTENCE and sentences(sentence)) or [sentence]


def _readable(text: list[str]) -> list[str]:
    """Keep a sentence such as `It costs $5.` with the one before, which says what it is about."""
    found: list[str] = []
    for part in (part for sentence in text for part in in_parts(sentence)):
        if found and _REFERS_BACK.match(part) and size(found[-1] + part) <= _LONGEST_SENTENCE / 2:
            found[-1] = joined([found[-1], part])
        else:
            found.append(part)
    return found


def _wording(text: str) -> str:
    return _ARTICLE.sub("", words(fold(text))) + "".join(_SIGN.findall(text))
