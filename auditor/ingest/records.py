"""What a service reports of its traffic, however that came in."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from auditor.errors import InputError
from auditor.model import ToolCall, Verdict

MAX_ID_CHARS = 256


class Feedback(NamedTuple):
    id: str
    """An answer's id, or one of its aliases."""
    is_complaint: bool
    comment: str | None = None


class Answer(NamedTuple):
    """One answer that a user got. None means that the service didn't say."""

    id: str
    query: str
    answer: str | None
    time: float | None = None
    """By the sender's clock. It is shown, and decides nothing."""
    session: str | None = None
    context: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    cache_hit: bool | None = None
    version: str | None = None
    latency_s: float | None = None
    tokens: int | None = None
    error: str | None = None
    verdict: Verdict | None = None
    """The service's own: correct, wrong or abstained."""
    columns: Mapping[str, str] = MappingProxyType({})
    aliases: tuple[str, ...] = ()
    """The other ids by which feedback may name it: its trace's and its response's."""
    abstained: bool = False
    """The service or the model flagged that it declined."""
    feedback: Feedback | None = None
    """If that came together with it."""


class Refused(NamedTuple):
    """A record that can't be read. The rest of its batch is taken."""

    at: int
    """Its index in the batch, from 0."""
    problem: str
    """With the remedy. It quotes no query and no answer."""


class TooLargeError(InputError):
    """A request is past a limit on size, for which HTTP has 413."""
