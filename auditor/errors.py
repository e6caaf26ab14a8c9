"""The failures that are reported as a sentence, without a traceback."""

from enum import StrEnum


def with_quote(sentence: str, quote: str) -> str:
    """Join our own sentence and someone else's words, as people are shown them."""
    return f"{sentence} | {quote}" if quote else sentence


class AuditorError(Exception):
    """Something stopped the work. The message names the place, the value and the remedy."""

    exit_code = 1

    def __init__(self, summary: str, quote: str = "") -> None:
        super().__init__(with_quote(summary, quote))
        self.summary = summary
        """The message without its quote, for logs and notices."""
        self.quote = quote
        """The end of the message, which may hold a query or an answer."""


class InputError(AuditorError):
    """An argument, the config or a hold-out is wrong."""

    exit_code = 2

    def at(self, place: object) -> "InputError":
        """Return this error with a place, such as a file and a line, in front."""
        return InputError(f"{place}: {self.summary}", self.quote)


class StoreError(AuditorError):
    """The database can't be read or written."""


class Cause(StrEnum):
    """Why a target or a judge gave no usable reply. The values are stored and exported."""

    TIMEOUT = "timeout"
    STALLED = "stalled"
    UNREACHABLE = "unreachable"
    DISCONNECTED = "disconnected"
    TLS = "tls"
    REDIRECT = "redirect"
    STATUS = "status"
    QUOTA = "quota"
    DAILY_CAP = "daily cap"
    REQUEST = "request"
    TRUNCATED = "truncated"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"
    FLAG = "flag"
    FLAGGED = "flagged"
    NO_ANSWER = "no answer"
    NO_GRADE = "no grade"
    CRASHED = "crashed"
    EXCEPTION = "exception"
    OTHER = "other"

    @property
    def ends_run(self) -> bool:
        """Whether no later request could fare better than one that failed in this way."""
        return self in (Cause.QUOTA, Cause.DAILY_CAP)


class AskError(AuditorError):
    """A target or a judge gave no usable reply. `quote` is what the other side said."""

    def __init__(
        self,
        cause: Cause,
        detail: str,
        quote: str = "",
        *,
        attempts: int = 1,
        http_status: int | None = None,
    ) -> None:
        super().__init__(f"{cause}: {detail}", quote)
        self.cause = cause
        self.attempts = attempts
        self.http_status = http_status
        self.tokens: int | None = None
        """What the other side charged for a reply that was of no use."""


class CapError(AuditorError):
    """The daily cap allows no more requests. Nothing was sent, so the target isn't to blame."""

    cause = Cause.DAILY_CAP

    def __init__(self, detail: str) -> None:
        super().__init__(f"{self.cause}: {detail}")


_TIMER_SLACK_S = 0.5


def timeout_cause(waited_s: float, limit_s: float, cause: Cause = Cause.TIMEOUT) -> Cause:
    """Tell who missed a deadline: if it was noticed late, this process was frozen."""
    return Cause.STALLED if waited_s > limit_s + _TIMER_SLACK_S else cause
