"""The steps of a draft: answerable rows, then unanswerable ones, then their topics."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable
from typing import Any

from auditor.judges.auto.models import Models
from auditor.onboarding.drafting import prompts
from auditor.onboarding.drafting.articles import Section
from auditor.onboarding.drafting.plan import MOST_SEARCHES, SPARE_UNANSWERABLE, Plan
from auditor.onboarding.drafting.repeats import DistinctRows
from auditor.onboarding.drafting.rows import Drafted, Drop
from auditor.onboarding.drafting.search import Search
from auditor.onboarding.drafting.support import passage_for, support_fault
from auditor.onboarding.drafting.topics import Topics, model_topics
from auditor.onboarding.drafting.wording import wording_fault
from auditor.onboarding.drafting.writer import Fields, Writer, together
from auditor.printable import printable

_Ask = Callable[[Section, list[str]], prompts.Call]
_Check = Callable[[Section, Fields], Awaitable[Drafted | Drop]]


class _Questions:
    """Holds, for one kind of question, the sections still to ask about and what was asked."""

    def __init__(self, ask: _Ask, check: _Check, passes: list[list[Section]]) -> None:
        self.ask, self.check = ask, check
        self.passes = deque(filter(None, passes))
        self.asked: dict[Section, list[str]] = defaultdict(list)
        self.exhausted: set[Section] = set()

    def take(self, most: int) -> list[Section]:
        """Take the next sections, all from one pass, as a later one is told what was asked."""
        taken, rest = self.passes[0][:most], self.passes.popleft()[most:]
        if rest:
            self.passes.appendleft(rest)
        return [each for each in taken if each not in self.exhausted]


class Drafting:
    """Given the same replies it takes the same steps, so a second run finds them in the journal."""

    def __init__(self, plan: Plan, writer: Writer, reader: Models) -> None:
        self.plan, self.writer, self._reader = plan, writer, reader
        self.dropped: Counter[Drop] = Counter()
        self.answerable: list[Drafted] = []
        self.unanswerable: list[Drafted] = []
        self.topics: Topics = {}
        self.can_check = True
        """Whether the model finds answers that are there, so that finding none means something."""
        self.step = ""
        self.done = self.wanted = 0
        """Rows, of the step's."""

    @property
    def rows(self) -> list[Drafted]:
        return [*self.answerable, *self.unanswerable]

    async def run(self) -> None:
        plan, distinct = self.plan, DistinctRows(self.dropped)
        passes = plan.passes("answerable", plan.answerable)
        self.step = "Writing questions"
        await self._fill(
            distinct, plan.answerable, _Questions(prompts.answerable, self._supported, passes)
        )
        self.answerable = [*distinct.rows]
        if wanted := plan.unanswerable(len(self.answerable)):
            await self._add_unanswerable(distinct, wanted)
        if self.rows:
            self.step = "Sorting into topics"
            sections = [row.section for row in self.rows]
            self.topics = plan.topics or await model_topics(sections, self.writer)

    async def _add_unanswerable(self, distinct: DistinctRows, wanted: int) -> None:
        self.step, search = "Trying the model as a checker", Search(self.plan.sections, self.writer)
        self.can_check = await search.finds_answers(self.answerable)
        if not self.can_check:
            return

        async def unanswered(section: Section, reply: Fields) -> Drafted | Drop:
            row = Drafted(section, _line(reply["question"]))
            return wording_fault(row) or await search.read_nearest(row.question) or row

        passes = self.plan.passes("unanswerable", wanted)
        questions = _Questions(prompts.unanswerable, unanswered, passes)
        for _ in range(MOST_SEARCHES):
            start, lacking = len(distinct.rows), wanted - len(self.unanswerable)
            if lacking <= wanted // 10:  # A few more rows aren't worth reading everything again.
                break
            self.step = "Writing unanswerable questions"
            await self._fill(distinct, math.ceil(lacking * SPARE_UNANSWERABLE), questions)
            self.step, new = "Checking them against every article", distinct.rows[start:]
            faults = await search.read_all([row.question for row in new])
            self.dropped.update(filter(None, faults))
            self.unanswerable += [row for row, fault in zip(new, faults, strict=True) if not fault]
        del self.unanswerable[wanted:]

    async def _fill(self, distinct: DistinctRows, more: int, questions: _Questions) -> None:
        """Ask until so many more rows are kept, never with more calls under way than rows lack."""
        start, self.wanted = len(distinct.rows), more
        while questions.passes and (kept := len(distinct.rows) - start) < more:
            self.done, sections = kept, questions.take(more - kept)
            for found in await together(self._one(each, questions) for each in sections):
                if isinstance(found, Drafted):
                    distinct.add(found)
                elif found:
                    self.dropped[found] += 1

    async def _one(self, section: Section, questions: _Questions) -> Drafted | Drop | None:
        asked = questions.asked[section]
        reply = await self.writer.ask(questions.ask(section, asked))
        if not (reply and (question := _line(reply["question"]))):
            questions.exhausted.add(section)
            return None
        if question in asked:  # The next call would be told no more than this one was.
            questions.exhausted.add(section)
            return Drop.DUPLICATE
        asked.append(question)
        found = await questions.check(section, reply)
        self.done += isinstance(found, Drafted)
        return found

    async def _supported(self, section: Section, reply: Fields) -> Drafted | Drop:
        passage = passage_for(_line(reply["quote"]), section)
        row = Drafted(section, _line(reply["question"]), _line(reply["answer"]), passage)
        return wording_fault(row) or await support_fault(row, self._reader) or row


def _line(said: Any) -> str:
    return printable(" ".join(str(said).split()))
