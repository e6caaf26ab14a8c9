"""Reads a model's reply, whichever protocol it came in, whole or as a stream."""

from collections.abc import Sequence
from typing import Any, ClassVar

from auditor.clients.calls import Calls, joined, limit_calls
from auditor.clients.chat.messages import Message
from auditor.clients.events import Event
from auditor.clients.failures import holds_error, reported
from auditor.clients.reading import CALLS_CUT_OFF, describe, document_of, token_count
from auditor.clients.stopping import Stop, stop_named
from auditor.clients.stream import Facts
from auditor.clients.transport import Response
from auditor.errors import AskError, Cause
from auditor.model import Reply, ToolCall
from auditor.settings.chat import ChatSettings
from auditor.settings.stream import SENTINEL
from auditor.settings.template import as_text


class Completion:
    """Collects one reply. A protocol's subclass fills in the fields from each document."""

    counted: ClassVar[tuple[str, ...]]
    """The keys of `usage` that add up to all the tokens, in and out."""

    def __init__(self, settings: ChatSettings) -> None:
        self.text: list[str] = []
        self.refusal: list[str] = []
        self.stop_reason = ""
        self.model = self.build = ""
        self.has_message = self.done = False
        self.wants_tool = False
        """It stopped at a tool that is no function, such as a computer's screen."""
        self.awaited: tuple[ToolCall, ...] = ()
        """The calls that wait for their results, once the reply has been read."""
        self._usage: dict[str, int] = {}
        self._settings = settings
        self._facts = Facts(settings, streamed=settings.stream)
        self._last: Any = None

    def take(self, document: dict[str, Any]) -> None:
        raise NotImplementedError

    def calls(self) -> Calls:
        """Return the calls that are for the client to run."""
        raise NotImplementedError

    def with_results(self, calls: Sequence[ToolCall]) -> list[Message]:
        """Return this reply as messages to send back, and then the results of its calls."""
        raise NotImplementedError

    def note_usage(self, usage: dict[str, Any]) -> None:
        """Keep the highest of each count. A stream gives running totals, a few at a time."""
        for name, value in usage.items():
            if (count := token_count([value])) is not None:
                self._usage[name] = max(count, self._usage.get(name, 0))

    @property
    def tokens(self) -> int | None:
        if path := self._settings.tokens:
            return token_count(self._facts.latest_first(path))
        # Some servers count reasoning only in the total, and some give no total.
        parts = token_count([self._usage.get(name) for name in self.counted])
        return max(
            (n for n in (parts, self._usage.get("total_tokens")) if n is not None), default=None
        )

    def add(self, event: Event, document: Any) -> bool:
        self.done |= event.data.strip() == SENTINEL
        failed = event.name == "error" or holds_error(document)
        if isinstance(document, dict):
            self._last = document
            self.take(document)
            self._facts.add(document)
            failed |= "error" in (document.get("type"), document.get("object"))
        if failed:
            said = event.data or as_text(document)
            raise reported(document, AskError(Cause.FLAGGED, "the server reported a failure", said))
        return self.done

    def read(self, response: Response) -> Reply:
        return self.reply_without_events(document_of(response), response)

    def reply_without_events(self, document: Any, response: Response) -> Reply:
        self._last, self.done = document, True
        try:
            self.add(Event("", ""), document)
            return self.reply(response)
        except AskError as error:
            error.tokens = self.tokens
            raise

    def reply(self, response: Response) -> Reply:
        stop = stop_named(self.stop_reason or "stop")
        # A reason for stopping proves the answer whole, though some servers then just hang up.
        if stop is Stop.UNFINISHED or not (self.done or self.stop_reason):
            raise AskError(Cause.TRUNCATED, "the reply ended before the model had finished")
        refusal = "".join(self.refusal)
        answer = joined(self.text) or refusal
        reply = self._facts.reply(answer or None, None, response)
        declined = reply.abstained or bool(refusal.strip()) or stop is Stop.DECLINED
        calls = self.calls()
        if not declined:
            self._require_answer(answer, stop, has_calls=bool(calls))
        if calls:
            own = calls.whole()
            # A `tool_calls` path may find these very calls, beside those that the server ran.
            reply = reply._replace(
                tool_calls=(*(c for c in reply.tool_calls if c not in own), *own)
            )
            limit_calls(len(reply.tool_calls))
            if not declined:
                self.awaited, reply = own, reply._replace(answer=None)
        version = " ".join(filter(None, (self.model, self.build))) or None
        return reply._replace(
            abstained=declined,
            cut_short=stop is Stop.CUT_OFF,
            version=reply.version if self._settings.version else version,
            tokens=self.tokens,
        )

    def _require_answer(self, answer: str, stop: Stop, *, has_calls: bool) -> None:
        """Raise AskError unless the model answered, called a tool, or chose to say nothing."""
        empty = not answer.strip()
        if not self.has_message:
            detail = (
                f"the reply is not in the `{self._settings.type}` protocol, but "
                f"{describe(self._last)}. Check `type` and `url`"
            )
            raise AskError(Cause.NO_ANSWER, detail, as_text(self._last))
        if stop is Stop.CUT_OFF:
            if has_calls:
                raise AskError(Cause.TRUNCATED, CALLS_CUT_OFF, answer)
            if empty:
                detail = "the model ran out of tokens before it answered. Raise `max_tokens`"
                raise AskError(Cause.TRUNCATED, detail)
        elif (stop is Stop.WANTS_TOOL or self.wants_tool) and not has_calls:
            detail = "the model called a tool, but the reply holds no function's call to read"
            raise AskError(Cause.NO_ANSWER, detail, answer)
        elif stop is Stop.FAILED or (empty and not has_calls and stop is not Stop.FINISHED):
            detail = f"the model stopped for the reason `{self.stop_reason.lower()[:40]}`"
            raise AskError(Cause.NO_ANSWER, detail, answer)
