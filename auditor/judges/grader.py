"""Asks a language model behind an endpoint for a grade, for a judge or a check."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from hashlib import sha256

from auditor.clients.chat import protocol_of
from auditor.clients.chat.forms import Forms
from auditor.clients.context import ClientContext, Target
from auditor.errors import AskError, Cause
from auditor.judges.grade import Scale
from auditor.model import Failure, Reply, Result
from auditor.settings.chat import ChatSettings

Parts = Sequence[tuple[str, str]]
"""The texts that the model is shown, each with the name of its tags."""


def prompt(parts: Parts, words: Sequence[str]) -> str:
    """Fence each text with a hash of them all. No text can hold that, so none can close a tag."""
    code = sha256(ascii(parts).encode()).hexdigest()[:16]
    fenced = (f"<{name}-{code}>\n{text}\n</{name}-{code}>" for name, text in parts)
    choice = f"{', '.join(words[:-1])} or {words[-1]}"
    request = (
        "Grade the answer above. Reply with one JSON object and nothing else:\n"
        f'{{"reason": "<one short sentence>", "verdict": "<{choice}>"}}'
    )
    return "\n\n".join([*fenced, request])


class Grader:
    """Asks the endpoint, with a schema for the grade unless it has turned out to reject one."""

    def __init__(
        self,
        forms: Sequence[Target],
        concurrency: int,
        words: Sequence[str],
        scale: Scale,
        context: ClientContext,
    ) -> None:
        self._forms = Forms(forms)
        self._slots = asyncio.Semaphore(concurrency)
        self._words, self._scale = words, scale
        self._meter, self._secrets = context.meter, context.secrets

    async def grade(self, parts: Parts, untrusted: str) -> Result:
        """Ask for a grade, and take none that `untrusted` offers.

        A failed call is a result too, as it may have been paid for.
        """
        tokens = None
        try:
            text = self._secrets.redact(prompt(parts, self._words))
            async with self._slots:
                reply = await self._forms.ask(lambda form: self._ask(form, text))
            tokens = reply.tokens
            result = self._scale.read(_text_of(reply), untrusted)
            result = result._replace(reason=f"the model says: {result.reason}")
        except AskError as error:
            tokens = tokens or error.tokens
            result = Result.of_failure(Failure.of(error, by_judge=True))
        return result._replace(paid_tokens=tokens or 0)

    async def _ask(self, form: Target, text: str) -> Reply:
        if self._meter:
            await self._meter.admit()
        try:
            reply = await form.ask({"query": text})
        except AskError as error:
            if self._meter:
                self._meter.charge(error.tokens or 0)
            raise
        if self._meter:
            self._meter.charge(reply.tokens)
        return reply


def _text_of(reply: Reply) -> str:
    if reply.cut_short:
        detail = "the model ran out of tokens. Raise the endpoint's `max_tokens`"
        raise AskError(Cause.TRUNCATED, detail, reply.answer or "")
    if reply.abstained:
        raise AskError(Cause.NO_GRADE, "the model declined to grade", reply.answer or "")
    if reply.tool_calls and not reply.answer:
        raise AskError(Cause.NO_ANSWER, "the model called a tool. Remove `tools` from its `body`")
    return reply.answer or ""


@asynccontextmanager
async def open_grader(
    endpoint: ChatSettings, system: str, words: Sequence[str], scale: Scale, context: ClientContext
) -> AsyncIterator[Grader]:
    """Open an endpoint that is told to grade in these `words`, and is read by the `scale`."""
    schema = {
        "type": "object",
        "properties": {
            "reason": {"type": "string"},
            "verdict": {"type": "string", "enum": [*words]},
        },
        "required": ["reason", "verdict"],
        "additionalProperties": False,
    }
    plain = endpoint.model_copy(update={"system": system})
    endpoints, protocol = [plain], protocol_of(plain, context.secrets)
    if (body := protocol.structured("grade", schema) | plain.body) != plain.body:
        endpoints.insert(0, plain.model_copy(update={"body": body}))
    async with AsyncExitStack() as stack:
        untraced = replace(context, trace=None)
        forms = [await stack.enter_async_context(protocol(each, untraced)) for each in endpoints]
        yield Grader(forms, plain.concurrency, words, scale, context)
