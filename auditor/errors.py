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
    """No whole reply came within `timeout`."""
    STALLED = "stalled"
    """auditor itself was frozen past the timeout, twice running."""
    UNREACHABLE = "unreachable"
    """No connection could be made."""
    DISCONNECTED = "disconnected"
    """The connection closed before a reply."""
    TLS = "tls"
    """A certificate was refused, or the handshake failed."""
    REDIRECT = "redirect"
    """The server redirected, and redirects are not followed."""
    STATUS = "status"
    """The HTTP status was no success."""
    QUOTA = "quota"
    """The provider's balance or quota is spent, by status 402 or by its error's code or text."""
    DAILY_CAP = "daily cap"
    """The audit's `daily_cap` was spent before the judge could be asked."""
    REQUEST = "request"
    """The request can't be sent, as with a line break in a header or `..` in a path."""
    TRUNCATED = "truncated"
    """The reply broke off, or reached the token limit without a right answer."""
    TOO_LARGE = "too large"
    """The reply passed a limit, such as `max_reply_size`."""
    UNREADABLE = "unreadable"
    """The reply is not the JSON, the text or the calls that were expected."""
    FLAG = "flag"
    """A flag's value is neither true nor false."""
    FLAGGED = "flagged"
    """The reply reports a failure, by the `error` flag or by its own `error` key."""
    NO_ANSWER = "no answer"
    """`answer` finds no text, or the model called a tool where an answer was due."""
    NO_GRADE = "no grade"
    """A judge's or a check's model or function gave no grade that could be read."""
    CRASHED = "crashed"
    """A command exited with a failure, or a function's process or a local model died."""
    EXCEPTION = "exception"
    """A Python function raised an exception."""
    OTHER = "other"
    """The cause was not recorded, as by an early release."""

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
