"""Carries a model's messages from one request to the next, over tool rounds and turns."""

from collections.abc import Sequence
from uuid import uuid4

from auditor.clients.chat.base import MESSAGES, ChatTarget
from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.model import Reply, ToolCall
from auditor.settings.template import Values

NO_RESULT = "No result is available."
"""Every protocol refuses a further turn while a call has no result."""


class Dialogue:
    """A target that remembers. Begin each turn, ask until no call is awaited, and end it."""

    def __init__(self, target: ChatTarget) -> None:
        self._target = target
        self._messages: list[Message] = []
        self._latest = target.completion(target.settings)
        self.new_stream = target.new_stream and (lambda: Stream("sse", self._new_completion()))

    @property
    def awaited(self) -> tuple[ToolCall, ...]:
        """The calls of the latest reply that wait for their results. They are its last ones."""
        return self._latest.awaited

    def begin_turn(self, values: Values) -> None:
        prompter = self._target.prompter
        if prompter.places_history:
            self._messages.clear()
        self._messages += prompter.asking(values)

    async def ask(self, values: Values) -> Reply:
        self._new_completion()  # A prompt that a filter refuses gets none of its own.
        return await self._target.ask({**values, MESSAGES: self._messages}, self)

    def give_results(self, calls: Sequence[ToolCall]) -> None:
        """Add the latest reply, and the results of the calls that it awaits."""
        # Mistral takes only ids of nine letters and digits.
        calls = [call._replace(id=call.id or uuid4().hex[:9]) for call in calls]
        calls = [c._replace(result=NO_RESULT) if c.result is None else c for c in calls]
        self._messages += self._latest.with_results(calls)

    def end_turn(self, answer: str) -> None:
        """Add the turn's answer, unless it ended in calls, which `give_results` has added."""
        if not self.awaited:
            self._messages.append({"role": "assistant", "content": answer})

    def read(self, response: Response) -> Reply:
        return self._new_completion().read(response)

    def _new_completion(self) -> Completion:
        self._latest = self._target.completion(self._target.settings)
        return self._latest
