"""The failures that are reported as a sentence, without a traceback."""


class AuditorError(Exception):
    """Something stopped the command. The message names the place, the value and the remedy."""

    exit_code = 1


class InputError(AuditorError):
    """The command line, the config or a hold-out is wrong."""

    exit_code = 2


class StoreError(AuditorError):
    """The database can't be read or written."""


QUOTE_MARK = " | "
"""In a message, what follows it may hold a query or an answer: notices and logs leave it out."""


def without_quote(message: str) -> str:
    return message.partition(QUOTE_MARK)[0]


class AskError(Exception):
    """There was no usable reply. From a target, it becomes a trial with the verdict `error`.

    `cause` is one of a few fixed words, so that errors can be counted by it. `quote` is what the
    other side said.
    """

    def __init__(self, cause: str, detail: str, quote: str = "", *, attempts: int = 1) -> None:
        super().__init__(f"{cause}: {detail}" + (QUOTE_MARK + quote if quote else ""))
        self.cause = cause
        self.attempts = attempts
        self.tokens: int | None = None
        """What the other side charged for a reply that was of no use."""


class CapError(Exception):
    """The daily cap allows no more requests. Nothing was sent, so the target isn't to blame."""


QUOTA = "quota"
"""The cause when the provider's quota is spent."""
CAP = "daily cap"
JUDGE = "judge "
"""Stands before the cause of a judge's failure."""
STALLED = "stalled"
_TIMER_SLACK_S = 0.5


def timeout_cause(waited_s: float, limit_s: float, cause: str = "timeout") -> str:
    """A deadline that is noticed late means that this process was frozen, not the other side."""
    return STALLED if waited_s > limit_s + _TIMER_SLACK_S else cause


def cause_of(reason: str) -> str:
    """Of a failure, be it the target's or the judge's."""
    return reason.partition(":")[0].removeprefix(JUDGE)


def ends_run(reason: str) -> bool:
    """Whether no later request could fare better than the one that failed for this reason."""
    return cause_of(reason) in (QUOTA, CAP)
