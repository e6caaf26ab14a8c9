"""Looks in every article for an answer to the questions that are meant to have none."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from auditor.judges.auto.passage import terms
from auditor.onboarding.drafting import prompts
from auditor.onboarding.drafting.articles import Section, digest, packed
from auditor.onboarding.drafting.rows import Drafted, Drop
from auditor.onboarding.drafting.wording import gist
from auditor.onboarding.drafting.writer import Writer, together

QUESTIONS_A_CALL = 20
NEAREST_SECTIONS = 4
CONTROLS = 4
_SHARE_OF_CONTROLS_FOUND = 0.75
_PAGE_BYTES = 6000  # With the questions, a page fits a context of 4,096 tokens.


def pages_of(sections: Sequence[Section]) -> list[list[Section]]:
    return [*packed(((each, each.text) for each in sections), _PAGE_BYTES)]


class Search:
    """The journal has what each question was read against, so only new text is read again."""

    def __init__(self, sections: Sequence[Section], writer: Writer) -> None:
        self._sections, self._writer = sections, writer
        self._keys = {section.key for section in sections}
        self._headings = {gist(heading) for each in sections for heading in each.headings}
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, section in enumerate(sections):
            for term in terms(section.text):
                self._places[term].append(at)

    async def read_nearest(self, question: str) -> Drop | None:
        """Read one question closely, against the sections that share its rarest words."""
        if gist(question) in self._headings:
            return Drop.ANSWERED
        worth: dict[int, float] = defaultdict(float)
        for term in sorted(terms(question) & self._places.keys()):
            for at in self._places[term]:
                worth[at] += math.log(1 + len(self._sections) / len(self._places[term]))
        nearest = heapq.nlargest(NEAREST_SECTIONS, worth, key=worth.__getitem__)
        if not nearest:
            return None
        return await self._read_one(question, [self._sections[at] for at in nearest])

    async def finds_answers(self, known: Sequence[Drafted]) -> bool:
        """Try the model on questions that do have an answer. A blind one would pass any other."""
        others = self._sections[: NEAREST_SECTIONS - 1]
        controls = known[:CONTROLS]
        found = await together(
            self._read_one(row.question, [*dict.fromkeys([*others, row.section])])
            for row in controls
        )
        return found.count(Drop.ANSWERED) >= _SHARE_OF_CONTROLS_FOUND * len(controls)

    async def _read_one(self, question: str, sections: Sequence[Section]) -> Drop | None:
        if (reply := await self._writer.ask(prompts.search([question], sections))) is None:
            return Drop.UNCHECKED
        return Drop.ANSWERED if _answered(reply["answered"], 1) else None

    async def read_all(self, questions: Sequence[str]) -> list[Drop | None]:
        """Read the questions against every section, as an answer may share no word with them."""
        waiting: dict[frozenset[str], list[str]] = defaultdict(list)
        for question in questions:
            unread, is_answered = self._standing(question)
            if not is_answered:
                waiting[unread].append(question)
        await together(
            self._read(asked[start : start + QUESTIONS_A_CALL], page)
            for unread, asked in waiting.items()
            for page in pages_of([each for each in self._sections if each.key in unread])
            for start in range(0, len(asked), QUESTIONS_A_CALL)
        )
        return [
            Drop.ANSWERED if is_answered else Drop.UNCHECKED if unread else None
            for unread, is_answered in map(self._standing, questions)
        ]

    async def _read(self, questions: Sequence[str], page: Sequence[Section]) -> None:
        if reply := await self._writer.ask(prompts.search(questions, page)):
            answered = _answered(reply["answered"], len(questions))
            for number, question in enumerate(questions, 1):
                reading = [[each.key for each in page], number in answered]
                self._writer.journal.add(self._key(question), reading)

    def _standing(self, question: str) -> tuple[frozenset[str], bool]:
        """Give the sections that are yet to be read for a question, and whether one answers it."""
        unread = set(self._keys)
        for keys, is_answered in self._writer.journal.get(self._key(question)):
            if not is_answered:
                unread.difference_update(keys)
            elif self._keys.issuperset(keys):
                return frozenset(), True
        return frozenset(unread), False

    def _key(self, question: str) -> str:
        return f"read {digest(self._writer.model, question)}"


def _answered(items: list[Any], questions: int) -> set[int]:
    """Give the numbers of the answered questions. An item that names none casts doubt on all.

    A claim counts whatever it quotes, since models reword. A question that is dropped in error
    costs one call, but one that is kept in error makes a right bot look wrong.
    """
    numbers = {str(number): number for number in range(1, questions + 1)}
    named = {str(each.get("number") if isinstance(each, dict) else each) for each in items}
    return {numbers[each] for each in named} if named <= numbers.keys() else {*numbers.values()}
