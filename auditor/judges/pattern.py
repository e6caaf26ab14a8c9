"""The `regex` judge: the reference is a pattern, or a configured one picks out the answer."""

import asyncio
from collections import deque

import regex

from auditor.errors import AskError, Cause
from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, words
from auditor.judges.verdict import TextJudge, only_declines, wrong
from auditor.model import Query, Result
from auditor.settings.judges import RegexSettings
from auditor.settings.patterns import compile_pattern


class RegexJudge:
    def __init__(self, settings: RegexSettings) -> None:
        self._settings = settings
        self._order = TextJudge(self._matching, Refusals(settings.decline_phrases))
        # The search's timeout counts the whole process's CPU time, so they take turns.
        self._turn = asyncio.Lock()

    async def judge(self, query: Query, answer: str) -> Result:
        try:
            async with self._turn:
                return await asyncio.to_thread(self._order.decide, query, answer)
        except (TimeoutError, MemoryError):
            detail = f"the pattern needs over {self._settings.timeout:g} s. Simplify it"
            raise AskError(Cause.TIMEOUT, detail) from None

    screen = judge

    def _matching(self, query: Query, answer: str, refusals: Refusals) -> str | Result | None:
        configured = self._settings.pattern
        for pattern in [configured] if configured else query.references:
            if not (found := self._search(pattern, answer.strip())):
                continue
            if only_declines(answer, refusals) and not only_declines(found[0], refusals):
                return None
            if not (configured and found.re.groups):
                return f'the pattern finds "{found[0][:80]}"'
            said = next((group for group in found.groups() if group is not None), "")
            if any(_plain(said) == _plain(reference) for reference in query.references):
                return f'extracted "{said[:80]}"'
            return wrong(f'extracted "{said[:80]}", which is no reference')
        return wrong("the pattern is not found")

    def _search(self, pattern: str, answer: str) -> regex.Match[str] | None:
        """Find the first match, or for a pattern that extracts, the last: the final answer."""
        compiled = compile_pattern(pattern, ignore_case=self._settings.ignore_case)
        timeout_s = self._settings.timeout
        if self._settings.pattern and compiled.groups:
            last = deque(compiled.finditer(answer, concurrent=True, timeout=timeout_s), maxlen=1)
            return last[0] if last else None
        return compiled.search(answer, concurrent=True, timeout=timeout_s)


def reference_problem(settings: RegexSettings, query: Query, reference: str) -> str | None:
    try:
        if not settings.pattern:
            compile_pattern(reference)
    except ValueError as error:
        return f"the `regex` judge takes the reference as a pattern, but {error}"
    return None


def _plain(text: str) -> str:
    return words(fold(text)).strip() or text.strip()
