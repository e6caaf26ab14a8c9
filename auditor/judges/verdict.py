"""The order of verdicts, which every judge that compares text shares."""

import asyncio
import re
from collections.abc import Callable

from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, without_markup
from auditor.model import Judgement, Query, Verdict

_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)(?:\s[^<>]{0,200})?>", re.I)


Matching = Callable[[Query, str, Refusals], str | None]
"""Says why an answer, free of its reasoning, is right; None if it isn't."""

# Time spent judging on the event loop would count toward the timeouts of other queries.
_LONGEST_JUDGED_INLINE = 20_000


class TextJudge:
    def __init__(self, matching: Matching, refusals: Refusals) -> None:
        self._matching = matching
        self._refusals = refusals

    async def judge(self, query: Query, answer: str) -> Judgement:
        if len(answer) > _LONGEST_JUDGED_INLINE:
            return await asyncio.to_thread(self.decide, query, answer)
        return self.decide(query, answer)

    def decide(self, query: Query, answer: str) -> Judgement:
        answer = without_reasoning(answer)
        if not answer or answer.isspace():
            return Judgement(Verdict.ABSTAINED, "reasoning but no answer")
        if query.references and (reason := self._matching(query, answer, self._refusals)):
            return Judgement(Verdict.CORRECT, reason)
        if self._refusals.declines(fold(without_markup(answer))):
            return Judgement(Verdict.ABSTAINED, "declined in words")
        if not query.answerable:
            return Judgement(Verdict.WRONG, "answered an unanswerable query")
        if not query.references:
            return Judgement(Verdict.UNJUDGED, "no reference")
        return Judgement(Verdict.WRONG, "matches no reference")


def without_reasoning(answer: str) -> str:
    if "<" not in answer:
        return answer
    kept: list[str] = []
    start, inside = 0, False
    for tag in _REASONING_TAG.finditer(answer):
        closing = bool(tag[1])
        if closing and not inside:
            # Some chat templates put the opening tag in the prompt, so only the end is seen.
            kept.clear()
        elif not inside:
            kept.append(answer[start : tag.start()])
        start, inside = tag.end(), not closing
    if not inside:
        kept.append(answer[start:])
    return " ".join(kept)
