"""Judges give an answer its verdict, one file per kind."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from importlib import import_module
from typing import Any, Protocol

from auditor.clients.context import ClientContext
from auditor.judges import exact, match
from auditor.judges.declining import Refusals
from auditor.judges.verdict import Matching, TextJudge
from auditor.model import Query, Result
from auditor.settings.judges import BaseJudge, JudgeSettings

__all__ = ["JUDGES", "Judge", "unusable_reference"]


class Judge(Protocol):
    async def screen(self, query: Query, answer: str) -> Result | None:
        """Give the result that `judge` would, if that takes no model and no user's function."""
        ...

    async def judge(self, query: Query, answer: str) -> Result:
        """Judge an answer that is not blank and that the target did not flag as abstained.

        Raises AskError if the judge itself fails.
        """
        ...


_OpenJudge = Callable[[Any, ClientContext], AbstractAsyncContextManager[Judge]]


def _comparing(matching: Matching, settings: BaseJudge) -> AbstractAsyncContextManager[Judge]:
    return nullcontext(TextJudge(matching, Refusals(settings.decline_phrases)))


def _lazily(module: str, function: str) -> Callable[..., Any]:
    """A run doesn't pay to compile the patterns of judges that it doesn't use."""
    return lambda *arguments: getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


def _configured(module: str) -> _OpenJudge:
    matching = _lazily(module, "matching")
    return lambda settings, _: _comparing(partial(matching, settings), settings)


JUDGES: dict[str, _OpenJudge] = {
    "auto": _lazily("auto", "open_auto"),
    "choice": _configured("choice"),
    "exact": lambda settings, _: _comparing(exact.matching, settings),
    "llm": _lazily("llm", "open_llm"),
    "match": lambda settings, _: _comparing(match.matching, settings),
    "number": _configured("number"),
    "python": _lazily("python", "open_python"),
    "regex": lambda settings, _: nullcontext(_lazily("pattern", "RegexJudge")(settings)),
}

_REFERENCE_CHECKS: dict[str, Callable[[Any, Query, str], str | None]] = {
    "choice": _lazily("choice", "reference_problem"),
    "number": _lazily("number", "reference_problem"),
    "regex": _lazily("pattern", "reference_problem"),
}


def unusable_reference(settings: JudgeSettings, query: Query) -> str | None:
    """Why this judge can't use one of the query's references, and the remedy. It quotes none."""
    if check := _REFERENCE_CHECKS.get(settings.type):
        for reference in query.references:
            if problem := check(settings, query, reference):
                return problem
    return None
