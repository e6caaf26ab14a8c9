"""Judges give an answer its verdict, one file per kind."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import Any, Protocol

from auditor.judges import choice, exact, llm, match, number, pattern, python
from auditor.judges.declining import Refusals
from auditor.judges.verdict import Matching, TextJudge
from auditor.model import Judgement, Query
from auditor.settings.judges import BaseJudge, JudgeSettings
from auditor.targets.base import Surroundings

__all__ = ["JUDGES", "Judge", "unusable_reference"]


class Judge(Protocol):
    async def judge(self, query: Query, answer: str) -> Judgement:
        """Judge an answer that is not blank and that the target did not flag as abstained.

        Raises AskError if the judge itself fails.
        """
        ...


def _comparing(matching: Matching, settings: BaseJudge) -> AbstractAsyncContextManager[Judge]:
    return nullcontext(TextJudge(matching, Refusals(settings.decline_phrases)))


JUDGES: dict[str, Callable[[Any, Surroundings], AbstractAsyncContextManager[Judge]]] = {
    "choice": lambda settings, _: _comparing(partial(choice.matching, settings), settings),
    "exact": lambda settings, _: _comparing(exact.matching, settings),
    "llm": llm.open_llm,
    "match": lambda settings, _: _comparing(match.matching, settings),
    "number": lambda settings, _: _comparing(partial(number.matching, settings), settings),
    "python": python.open_python,
    "regex": lambda settings, _: nullcontext(pattern.RegexJudge(settings)),
}

_REFERENCE_CHECKS: dict[str, Callable[[Any, Query, str], str | None]] = {
    "choice": choice.reference_problem,
    "number": number.reference_problem,
    "regex": pattern.reference_problem,
}


def unusable_reference(settings: JudgeSettings, query: Query) -> str | None:
    """Why this judge can't use one of the query's references, and the remedy. It quotes none."""
    if check := _REFERENCE_CHECKS.get(settings.type):
        for reference in query.references:
            if problem := check(settings, query, reference):
                return problem
    return None
