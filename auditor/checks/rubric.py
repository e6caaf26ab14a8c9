"""The `rubric` check: a language model holds the answer to criteria in plain words."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from auditor.checks.base import EXEMPT, NO_TEXT, Check, is_rightly_silent, text_of
from auditor.checks.grading import open_pass_or_fail, pass_or_fail
from auditor.clients.context import ClientContext
from auditor.model import Finding, Observation, Query
from auditor.settings.checks import RubricSettings

_TASK = """\
You grade one answer of an assistant against criteria. The verdict is one of two words.
pass: the answer meets all of the criteria.
fail: it breaks any of them.
Grade by the criteria alone, and not by whether you think the answer true or helpful. Earlier \
turns, passages and tool calls are there to help you understand it."""


@asynccontextmanager
async def open_check(
    settings: RubricSettings, context: ClientContext, _: Sequence[Query]
) -> AsyncIterator[Check]:
    async def check(
        terms: RubricSettings, seen: Observation, earlier: Sequence[Observation]
    ) -> Finding:
        if not ((answer := text_of(seen)) or seen.reply.tool_calls):
            return EXEMPT if is_rightly_silent(seen) else NO_TEXT
        parts = [("criteria", terms.criteria or "")]
        for turn in earlier:
            parts += [
                ("earlier-question", turn.query.text),
                ("earlier-answer", text_of(turn)),
            ]
        parts.append(("question", seen.query.text))
        parts += [("passage", passage) for passage in seen.reply.context]
        for call in seen.reply.tool_calls:
            parts.append(("tool-call", f"{call} gave {call.result}" if call.result else str(call)))
        return await pass_or_fail(grader, [*parts, ("answer", answer)])

    async with open_pass_or_fail(settings.endpoint, _TASK, context) as grader:
        yield check
