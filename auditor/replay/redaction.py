"""Takes out of a trial what may not be kept: secrets, overlong texts, or all the target's words."""

from auditor.model import Failure, Observation, Result, Trial
from auditor.settings.secrets import HIDDEN, Secrets
from auditor.settings.targets import RecordedSettings, TargetSettings

MAX_KEPT_ANSWER_CHARS = 65_536
_MAX_KEPT_NOTE_CHARS = 400
_NOT_STORED = "the answer was not stored"


def keep(text: str, secrets: Secrets, most_chars: int = _MAX_KEPT_NOTE_CHARS) -> str:
    """Redact a text, and then cut it: a secret that was cut first would no longer match."""
    text = secrets.redact(text)
    return text if len(text) <= most_chars else text[:most_chars] + " [cut]"


def is_whole(answer: str) -> bool:
    """Say whether a stored answer is surely what the target said, with nothing cut or hidden."""
    return len(answer) <= MAX_KEPT_ANSWER_CHARS and HIDDEN not in answer and "${" not in answer


def redacted(position: int, seen: Observation, result: Result, secrets: Secrets) -> Trial:
    """Make the trial of an observation and its result, free of secrets."""
    reply = seen.reply
    answer = reply.answer and keep(reply.answer, secrets, MAX_KEPT_ANSWER_CHARS)
    version = reply.version and keep(reply.version, secrets)
    if answer is not reply.answer or version is not reply.version:
        seen = seen._replace(reply=reply._replace(answer=answer, version=version))
    if failure := result.failure:
        return _failed(position, seen, result, _redacted_failure(failure, secrets))
    if (reason := keep(result.reason, secrets)) is not result.reason:
        result = result._replace(reason=reason)
    return Trial(position, seen, result)


def withheld(trial: Trial, target: TargetSettings) -> Trial:
    """Return a trial as `store_answers: false` stores it, with none of the target's words."""
    position, seen, result, _ = trial
    if isinstance(target, RecordedSettings):  # Its answers are among the values that it is sent.
        values = {name: each for name, each in seen.query.values.items() if name != target.answer}
        seen = seen._replace(query=seen.query._replace(values=values))
    if not (seen.reply.answer or (result.failure and result.failure.quote)):
        return Trial(position, seen, result)
    seen = seen._replace(reply=seen.reply._replace(answer=None))
    if result.failure:
        return _failed(
            position, seen, result, result.failure._replace(quote=_NOT_STORED), withheld=True
        )
    # A judge's reason may quote the answer anywhere.
    return Trial(position, seen, result._replace(reason=_NOT_STORED), withheld=True)


def _redacted_failure(failure: Failure, secrets: Secrets) -> Failure:
    """Redact a failure, and cut it to one line. Its summary and its quote share one limit."""
    most_chars = _MAX_KEPT_NOTE_CHARS + len("judge ") * failure.by_judge
    summary = keep(failure.summary, secrets, most_chars)
    room = most_chars - len(summary) - len(" | ")
    quote = keep(failure.quote, secrets, room) if room > 0 else ""
    return failure._replace(summary=" ".join(summary.split()), quote=" ".join(quote.split()))


def _failed(
    position: int, seen: Observation, result: Result, failure: Failure, *, withheld: bool = False
) -> Trial:
    seen = seen._replace(failure=seen.failure and failure)
    return Trial(position, seen, result._replace(reason=str(failure), failure=failure), withheld)
