"""Decides which sections are asked about, in what order, and what that is likely to cost."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from auditor.onboarding.drafting import prompts
from auditor.onboarding.drafting.articles import Section, digest
from auditor.onboarding.drafting.cost import Cost
from auditor.onboarding.drafting.search import (
    CONTROLS,
    NEAREST_SECTIONS,
    QUESTIONS_A_CALL,
    pages_of,
)
from auditor.onboarding.drafting.topics import TITLES_A_CALL, Topics, own_topics

MOST_SEARCHES = 3
"""How many times new unanswerable questions are read against all the articles."""
SPARE_UNANSWERABLE = 1.25
"""How many go into such a search for each that is wanted. Another search would cost more."""
_MOST_ASKS_A_SECTION = 6
_MOST_CALLS_A_ROW, _USUAL_CALLS_A_ROW = 4, 1.3
_FEWEST_CALLS_ALLOWED = 20
_A_QUESTION = "How long does it take until the money is back on my card?"


@dataclass(frozen=True)
class Plan:
    sections: Sequence[Section]
    rows: int
    share_unanswerable: float

    @property
    def answerable(self) -> int:
        return max(1, self.rows - round(self.rows * self.share_unanswerable))

    def unanswerable(self, answerable: int) -> int:
        """Say how many unanswerable rows go with so many answerable ones."""
        share = self.share_unanswerable
        if answerable == self.answerable:
            return self.rows - answerable
        return min(self.rows - self.answerable, round(answerable * share / (1 - share)))

    @cached_property
    def topics(self) -> Topics | None:
        return own_topics(self.sections)

    def passes(self, purpose: str, wanted: int) -> list[list[Section]]:
        """List the sections to ask about, a pass at a time, up to the limit on calls.

        Every article has a turn before any has another. The order within a turn is by hash, so it
        is a fair sample, and an edit to one article leaves the others' places alone.
        """
        turns: Counter[str] = Counter()

        def turn(section: Section) -> int:
            turns[section.file] += 1
            return turns[section.file]

        shuffled = sorted(self.sections, key=lambda each: digest(purpose, each.file, each.headings))
        order, left = (
            sorted(shuffled, key=turn),
            max(wanted * _MOST_CALLS_A_ROW, _FEWEST_CALLS_ALLOWED),
        )
        passes = []
        for done in range(_MOST_ASKS_A_SECTION):
            # One more ask than it has sentences, as some replies are dropped.
            passes.append([each for each in order if len(each.sentences) >= done][:left])
            left -= len(passes[-1])
        return passes

    def estimate(self) -> tuple[int, Cost]:
        """Give the rows to expect and their usual cost, were nothing kept from an earlier draft."""
        asks = [each for some in self.passes("answerable", self.answerable) for each in some]
        rows = min(self.answerable, sum(len(each.sentences) for each in self.sections))
        asks = asks[: math.ceil(rows * _USUAL_CALLS_A_ROW)]
        cost = Cost().plus(*(Cost.usual(prompts.answerable(each, [])) for each in asks))
        if more := self.unanswerable(rows):
            searched = math.ceil(more * SPARE_UNANSWERABLE)
            nearest = Cost.usual(prompts.search([_A_QUESTION], asks[:NEAREST_SECTIONS]))
            one = Cost.usual(prompts.unanswerable(asks[0], [])).plus(nearest)
            batch = [_A_QUESTION] * min(searched, QUESTIONS_A_CALL)
            pages = (Cost.usual(prompts.search(batch, each)) for each in pages_of(self.sections))
            search = Cost().plus(*pages).times(math.ceil(searched / QUESTIONS_A_CALL))
            cost = cost.plus(
                one.times(searched * _USUAL_CALLS_A_ROW), nearest.times(CONTROLS), search
            )
        if self.topics is None:
            sorting = Cost.usual(prompts.sort([_A_QUESTION] * TITLES_A_CALL, []))
            cost = cost.plus(sorting.times(1 + math.ceil(rows / TITLES_A_CALL)))
        return rows + more, cost
