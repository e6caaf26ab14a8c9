"""Reads a model's reply, whichever protocol it came in, whole or as a stream."""

from typing import Any

from auditor.clients.events import Event
from auditor.clients.quota import quota_in
from auditor.clients.reading import Said, describe, token_count
from auditor.clients.stream import Facts, joined
from auditor.clients.transport import Response
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.chat import ChatSettings
from auditor.settings.stream import SENTINEL
from auditor.settings.template import as_text

_FINISHED = frozenset({"", "stop", "end_turn", "stop_sequence", "eos", "eos_token"})
_OUT_OF_TOKENS = frozenset(
    {"length", "max_tokens", "model_length", "model_context_window_exceeded"}
)
_DECLINED = frozenset({"refusal", "content_filter"})
_WANTS_TOOL = frozenset({"tool_calls", "function_call", "tool_use", "pause_turn"})
_FAILED = frozenset({"error", "abort", "insufficient_system_resource"})


def part(document: Any, key: str) -> dict[str, Any]:
    """Return the object under a key, or {}. Compatible servers omit, or null, nearly anything."""
    value = document.get(key) if isinstance(document, dict) else None
    return value if isinstance(value, dict) else {}


class Completion:
    """Collects one reply. A protocol's subclass fills in the fields from each document."""

    def __init__(self, settings: ChatSettings) -> None:
        self.text: list[str] = []
        self.refusal: list[str] = []
        self.stop_reason = ""
        self.model = self.build = ""
        self.has_message = self.calls_tool = self.done = False
        self._usage: dict[str, int] = {}
        self._settings = settings
        self._facts = Facts(settings)
        self._last: Any = None

    def take(self, document: dict[str, Any]) -> None:
        raise NotImplementedError

    def count(self, usage: dict[str, int]) -> int | None:
        """Count all the tokens, in and out."""
        raise NotImplementedError

    def note_usage(self, usage: dict[str, Any]) -> None:
        """Keep the highest of each count. A stream gives running totals, a few at a time."""
        for name, value in usage.items():
            if (count := token_count([value])) is not None:
                self._usage[name] = max(count, self._usage.get(name, 0))

    @property
    def tokens(self) -> int | None:
        path = self._settings.tokens
        return token_count(self._facts.latest_first(path) if path else [self.count(self._usage)])

    def add(self, event: Event, document: Any) -> bool:
        self.done |= event.data.strip() == SENTINEL
        failed = event.name == "error"
        if isinstance(document, dict):
            self._last = document
            self.take(document)
            self._facts.add(document)
            failed |= bool(document.get("error")) or "error" in (
                document.get("type"),
                document.get("object"),
            )
        if failed:
            detail = "the server reported a failure"
            raise quota_in(document) or AskError(
                Cause.FLAGGED, detail, event.data or as_text(document)
            )
        return self.done

    def reply_without_events(self, document: Any, response: Response) -> Reply:
        self._last, self.done = document, True
        try:
            self.add(Event("", ""), document)
            return self.reply(response)
        except AskError as error:
            error.tokens = self.tokens
            raise

    def reply(self, response: Response) -> Reply:
        # A reason for stopping proves the answer whole, though some servers then just hang up.
        if not (self.done or self.stop_reason):
            raise AskError(Cause.TRUNCATED, "the stream ended before the model had finished")
        stop, refusal = self.stop_reason.lower(), "".join(self.refusal)
        answer = joined(self.text) or refusal
        reply = self._facts.reply(Said(answer or None, stop in _OUT_OF_TOKENS), response)
        declined = reply.abstained or bool(refusal.strip()) or stop in _DECLINED
        if not declined:
            self._require_answer(answer, stop)
        version = " ".join(filter(None, (self.model, self.build))) or None
        return reply._replace(
            abstained=declined,
            version=reply.version if self._settings.version else version,
            tokens=self.tokens,
        )

    def _require_answer(self, answer: str, stop: str) -> None:
        """Raise AskError unless the model answered, or itself chose to say nothing."""
        empty = not answer.strip()
        if not self.has_message:
            detail = (
                f"the reply is not in the `{self._settings.type}` protocol, but "
                f"{describe(self._last)}. Check `type` and `url`"
            )
            raise AskError(Cause.NO_ANSWER, detail, as_text(self._last))
        if stop in _OUT_OF_TOKENS:
            if empty:
                detail = "the model ran out of tokens before it answered. Raise `max_tokens`"
                raise AskError(Cause.TRUNCATED, detail)
        elif stop in _WANTS_TOOL or self.calls_tool:
            raise AskError(
                Cause.NO_ANSWER, "the model called a tool, and auditor runs none", answer
            )
        elif stop in _FAILED or (empty and stop not in _FINISHED):
            raise AskError(
                Cause.NO_ANSWER, f"the model stopped for the reason `{stop[:40]}`", answer
            )
