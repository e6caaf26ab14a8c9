"""Judges give an answer its verdict, one file per kind."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Protocol

from auditor.judges import exact, match
from auditor.judges.declining import Refusals
from auditor.judges.verdict import TextJudge
from auditor.model import Judgement, Query
from auditor.targets.base import Surroundings

__all__ = ["JUDGES", "Judge"]


class Judge(Protocol):
    async def judge(self, query: Query, answer: str) -> Judgement:
        """Judge an answer that is not blank and that the target did not flag as abstained.

        Raises AskError if the judge itself fails.
        """
        ...


JUDGES: dict[str, Callable[[Any, Surroundings], AbstractAsyncContextManager[Judge]]] = {
    "exact": lambda *_: nullcontext(TextJudge(exact.matching, Refusals())),
    "match": lambda *_: nullcontext(TextJudge(match.matching, Refusals())),
}
