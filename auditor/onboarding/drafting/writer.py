"""Asks the model, counts the cost, and keeps each reply so that it is paid for only once."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import json_repair

from auditor.clients.chat import protocol_of
from auditor.clients.chat.forms import Forms
from auditor.clients.context import ClientContext, Target
from auditor.errors import AskError, AuditorError, Cause
from auditor.judges.auto.passage import size
from auditor.judges.verdict import without_reasoning
from auditor.model import Reply
from auditor.onboarding.drafting.articles import digest
from auditor.onboarding.drafting.cost import BYTES_PER_TOKEN, Cost
from auditor.onboarding.drafting.journal import Journal
from auditor.onboarding.drafting.prompts import Call, object_of
from auditor.printable import one_line
from auditor.replay.allowance import Allowance
from auditor.settings.chat import ChatSettings
from auditor.settings.secrets import Secrets
from auditor.settings.target_base import KeptSettings

T = TypeVar("T")
Fields = dict[str, Any]

_REJECTS_ONE_CALL = frozenset({400, 413, 422})
_REMEDIES: dict[int | Cause, str] = {
    **dict.fromkeys((401, 403), "Check the key, and give it as --api-key '${NAME}'."),
    **dict.fromkeys((400, 404), "Check --url, --type and --model."),
    429: "Wait a while, or slow down with --rate-limit.",
    Cause.UNREACHABLE: "Check --url, and that the server is running.",
    Cause.TIMEOUT: "Raise --timeout, or lower --concurrency.",
    Cause.TLS: "For a private authority's certificate, give --ca-file.",
}
_MOST_FAILURES_IN_A_ROW = 5
_LONGEST_REPLY = 20_000
_TYPES: dict[str, type | tuple[type, ...]] = {"string": (str, int, float), "array": list}


class Writer:
    """The model that drafts. Once `stop` is set, calls under way finish and no other starts."""

    def __init__(
        self,
        settings: ChatSettings,
        forms: Sequence[Target],
        context: ClientContext,
        journal: Journal,
        stop: asyncio.Event,
    ) -> None:
        self.model, self.journal = settings.model, journal
        self.spent, self.reused = Cost(), 0
        self.is_counted = True
        """Whether every reply has said how many tokens it used."""
        self.failures: Counter[str] = Counter()
        """Why calls were given up."""
        self.on_call: Callable[[], None] = lambda: None
        self._forms = Forms(forms)
        self._meter, self._secrets = context.meter, context.secrets
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._stop, self._why_stopped = stop, "interrupted."
        self._failures_in_a_row = 0

    async def ask(self, call: Call) -> Fields | None:
        """Give the reply's fields, or None if this call is given up.

        Raises AuditorError if the draft can't go on.
        """
        key = digest(self.model, call.system, call.text)
        if kept := self.journal.get(key):
            self.reused += 1
            return dict(kept[0])
        async with self._slots:
            self.require_running()
            try:
                reply = await self._forms.ask(lambda form: self._ask(form, call))
                fields = self._fields_in(reply, call)
            except AskError as error:
                self._give_up(key, error)
                return None
            finally:
                self.on_call()
        self._failures_in_a_row = 0
        self.journal.add(key, fields)
        return fields

    def require_running(self) -> None:
        if self._stop.is_set():
            raise AuditorError(self._why_stopped)

    def _give_up(self, key: str, error: AskError) -> None:
        """Go on without a call if the fault lies in it alone, and otherwise stop the draft."""
        said = one_line(self._secrets.redact(str(error)), 400)
        is_new = not self.journal.get(mark := f"failed {key}")
        # Only a second try tells an outage from a text that the server can't cope with.
        may_be_outage = error.http_status == 500 or error.cause is Cause.TIMEOUT
        is_own = error.cause is Cause.NO_ANSWER or error.http_status in _REJECTS_ONE_CALL
        if is_new and (is_own or may_be_outage):
            self.journal.add(mark, True)
            self._failures_in_a_row += 1
        goes_on = (is_own or (may_be_outage and not is_new)) and not error.cause.ends_run
        if goes_on and self._failures_in_a_row < _MOST_FAILURES_IN_A_ROW:
            self.failures[said] += 1
            return
        if not self._stop.is_set():
            self._why_stopped = f"the model's endpoint failed. {said}{_remedy(error)}"
            self._stop.set()
        self.require_running()

    async def _ask(self, form: Target, call: Call) -> Reply:
        if self._meter:
            await self._meter.admit()
            self.require_running()
        values = {"task": call.system, "query": call.text, "schema": object_of(call.fields)}
        try:
            reply = await form.ask(values)
        except AskError as error:
            if error.tokens:
                self._charge(call, Reply(None, tokens=error.tokens))
            raise
        self._charge(call, reply)
        return reply

    def _charge(self, call: Call, reply: Reply) -> None:
        sent = reply.kept.get("sent")
        sent = sent if isinstance(sent, int) else Cost.usual(call).input_tokens
        total = reply.tokens or sent + size(reply.answer or "") // BYTES_PER_TOKEN
        self.is_counted &= bool(reply.tokens or reply.abstained)
        self.spent = self.spent.plus(Cost(1, min(sent, total), max(total - sent, 0)))

    def _fields_in(self, reply: Reply, call: Call) -> Fields:
        """Read the reply's JSON object, which may be fenced, introduced or a little broken."""
        text = self._secrets.redact(without_reasoning(reply.answer or ""))
        if reply.cut_short:
            raise AskError(Cause.NO_ANSWER, "the model ran out of tokens. Raise --max-tokens")
        if reply.abstained:
            raise AskError(Cause.NO_ANSWER, "the model or a content filter declined", text)
        try:
            found = json_repair.loads(text[max(text.find("{"), 0) :][:_LONGEST_REPLY])
        except (ValueError, RecursionError):
            found = None
        for each in found if isinstance(found, list) else [found]:
            if isinstance(each, dict) and all(
                isinstance(each.get(name), _TYPES[form["type"]])
                for name, form in call.fields.items()
            ):
                return {name: each[name] for name in call.fields}
        detail = "the reply is not the JSON that was asked for. Try a stronger model"
        raise AskError(Cause.NO_ANSWER, detail, text)


def _remedy(error: AskError) -> str:
    if error.cause.ends_run:
        return ""
    remedy = _REMEDIES.get(error.http_status or error.cause)
    return f"\n{remedy}" if remedy else ""


async def together(steps: Iterable[Awaitable[T]]) -> list[T]:
    """Run steps at once. If one fails the others still end, as their calls are being paid for."""
    results = await asyncio.gather(*steps, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return cast(list[T], results)


@asynccontextmanager
async def open_writer(
    settings: ChatSettings, journal: Journal, stop: asyncio.Event
) -> AsyncIterator[Writer]:
    meter = Allowance(None).meter(settings, "judge_asked_at")
    context = ClientContext(Path(), Secrets(Path()), meter=meter)
    protocol = protocol_of(settings, context.secrets)
    sent = KeptSettings(path=f"usage.{protocol.completion.counted[0]}")
    plain = settings.model_copy(update={"system": "{{task}}", "keep": {"sent": sent}})
    schema: Any = "{{schema}}"
    held = plain.model_copy(update={"body": protocol.structured("draft", schema) | plain.body})
    async with AsyncExitStack() as stack:
        forms = [await stack.enter_async_context(protocol(each, context)) for each in (held, plain)]
        yield Writer(settings, forms, context, journal, stop)
