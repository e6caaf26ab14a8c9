"""Finds the sentences of the passages that bear on a claim."""

import math
from collections import defaultdict
from collections.abc import Sequence

from auditor.checks.grounded.sentences import sentences_in
from auditor.judges.auto.passage import joined, sentences, size, terms
from auditor.judges.normalise import fold, words


class Evidence:
    def __init__(self, passages: Sequence[str]) -> None:
        self.sentences = list(
            dict.fromkeys(p for t in passages for s in sentences_in(t) for p in sentences(s))
        )
        self._whole = {words(fold(s)) for s in self.sentences}
        self.terms = [terms(s) for s in self.sentences]
        self.places: dict[str, list[int]] = defaultdict(list)
        for at, each in enumerate(self.terms):
            for term in each:
                self.places[term].append(at)

    def quotes(self, claim: str) -> bool:
        return words(fold(claim)) in self._whole

    def nearest(self, claim: str, room: int) -> str:
        weights = {
            t: math.log(1 + len(self.terms) / len(self.places[t]))
            for t in sorted(terms(claim))
            if t in self.places
        }
        kept: list[int] = []
        while len(kept) < 4:
            worth: dict[int, float] = defaultdict(float)
            for t, w in weights.items():
                for at in self.places[t]:
                    if at not in kept:
                        worth[at] += w
            if not worth:
                break
            best = max(worth, key=worth.__getitem__)
            room -= size(self.sentences[best])
            if kept and room < 0:
                break
            kept.append(best)
            weights = {t: w for t, w in weights.items() if t not in self.terms[best]}
        return joined([self.sentences[at] for at in sorted(kept)] or self.sentences[:2])
