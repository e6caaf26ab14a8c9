"""Takes out of a trial what may not be kept: secrets, overlong texts, or all the target's words."""

import re
from collections.abc import Collection
from typing import Any

from auditor.model import MAX_NESTING, Failure, Finding, Observation, Reply, Result, ToolCall, Trial
from auditor.settings.secrets import HIDDEN, Secrets, is_surely_secret
from auditor.settings.targets import RecordedSettings, TargetSettings
from auditor.settings.template import as_text

MAX_KEPT_ANSWER_CHARS = 65_536
MAX_KEPT_EVIDENCE_CHARS = 8_192
"""Of one passage, one call's arguments or result, or one kept field."""
_MAX_KEPT_NOTE_CHARS = 400
_NOT_STORED = "the answer was not stored"
_REASON_NOT_STORED = "its reason may quote the answer, so was not stored"
# A key and its value, as JSON or Python writes them. The text may break off within the value.
_PAIR = re.compile(r"""(["'])([\w .-]{1,60})\1\s{0,9}:\s{0,9}""")
_VALUE = re.compile(r""""(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\[[^\]]*\]?|\d+""")


def keep(text: str, secrets: Secrets, most_chars: int = _MAX_KEPT_NOTE_CHARS) -> str:
    """Redact a text, and then cut it: a secret that was cut first would no longer match."""
    text = secrets.redact(text)
    return text if len(text) <= most_chars else text[:most_chars] + " [cut]"


def _keep_evidence(text: str, secrets: Secrets, most_chars: int = MAX_KEPT_EVIDENCE_CHARS) -> str:
    return keep(_without_credentials(text), secrets, most_chars)


def _without_credentials(text: str) -> str:
    """Hide each value whose key calls it a credential, in text that is or quotes JSON."""
    kept, end = [], 0
    for pair in _PAIR.finditer(text) if ":" in text else ():
        is_secret = pair.start() >= end and is_surely_secret(pair[2], "")
        if is_secret and (value := _VALUE.match(text, pair.end())):
            kept += [text[end : pair.end()], HIDDEN]
            end = value.end()
    return "".join([*kept, text[end:]]) if kept else text


def is_whole(answer: str) -> bool:
    """Say whether a stored answer is surely what the target said, with nothing cut or hidden."""
    return len(answer) <= MAX_KEPT_ANSWER_CHARS and HIDDEN not in answer and "${" not in answer


def redacted(
    position: int,
    seen: Observation,
    result: Result,
    secrets: Secrets,
    findings: tuple[Finding, ...] = (),
) -> Trial:
    """Make the trial of an observation, its result and its findings, free of secrets."""
    seen = _redacted_observation(seen, secrets)
    if failure := result.failure:
        failure = _redacted_failure(failure, secrets)
        result = result._replace(reason=str(failure), failure=failure)
    elif (reason := keep(result.reason, secrets)) is not result.reason:
        result = result._replace(reason=reason)
    if findings and any(each.reason for each in findings):
        findings = tuple(
            each._replace(reason=_keep_evidence(each.reason, secrets, _MAX_KEPT_NOTE_CHARS))
            for each in findings
        )
    return Trial(position, seen, result, False, findings)


def _redacted_observation(seen: Observation, secrets: Secrets) -> Observation:
    reply = _redacted_reply(seen.reply, secrets)
    if reply is seen.reply and not (seen.failure or seen.turns):
        return seen
    failure = seen.failure and _redacted_failure(seen.failure, secrets)
    turns = tuple(_redacted_observation(turn, secrets) for turn in seen.turns)
    return seen._replace(reply=reply, failure=failure, turns=turns)


def _redacted_reply(reply: Reply, secrets: Secrets) -> Reply:
    answer = reply.answer and keep(reply.answer, secrets, MAX_KEPT_ANSWER_CHARS)
    version = reply.version and keep(reply.version, secrets)
    if answer is not reply.answer or version is not reply.version:
        reply = reply._replace(answer=answer, version=version)
    if not (reply.context or reply.tool_calls or reply.kept):
        return reply
    return reply._replace(
        context=tuple([_keep_evidence(each, secrets) for each in reply.context]),
        tool_calls=tuple([redacted_call(each, secrets) for each in reply.tool_calls]),
        kept={name: _kept_value(each, secrets) for name, each in reply.kept.items()},
    )


def redacted_call(call: ToolCall, secrets: Secrets) -> ToolCall:
    result = call.result and _keep_evidence(call.result, secrets)
    return ToolCall(keep(call.name, secrets), _kept_value(call.arguments, secrets), result)


def _kept_value(value: Any, secrets: Secrets) -> Any:
    """Redact a JSON value. One that is too large is kept as the start of its text."""
    value = _redacted_value(value, secrets, MAX_NESTING)
    if len(value if isinstance(value, str) else repr(value)) <= MAX_KEPT_EVIDENCE_CHARS:
        return value
    return keep(as_text(value), secrets, MAX_KEPT_EVIDENCE_CHARS)


def _redacted_value(value: Any, secrets: Secrets, depth: int) -> Any:
    """Hide the secrets that we know, and whatever an object's key calls a credential."""
    if isinstance(value, str):
        return secrets.redact(_without_credentials(value))
    if not isinstance(value, dict | list):
        # JSON has no NaN, and a number may be a secret too.
        text = secrets.redact(str(value))
        return value if text == str(value) and text not in ("nan", "inf", "-inf") else text
    if not depth:
        return "[cut]"
    if isinstance(value, list):
        return [_redacted_value(each, secrets, depth - 1) for each in value]
    return {
        secrets.redact(key): HIDDEN
        if _is_credential(key, each)
        else _redacted_value(each, secrets, depth - 1)
        for key, each in value.items()
    }


def _is_credential(key: str, value: Any) -> bool:
    return not isinstance(value, bool | None) and is_surely_secret(key, "")


def _redacted_failure(failure: Failure, secrets: Secrets) -> Failure:
    """Redact a failure, and cut it to one line. Its summary and its quote share one limit."""
    most_chars = _MAX_KEPT_NOTE_CHARS + len("judge ") * failure.by_judge
    summary = keep(failure.summary, secrets, most_chars)
    room = most_chars - len(summary) - len(" | ")
    quote = keep(failure.quote, secrets, room) if room > 0 else ""
    return failure._replace(summary=" ".join(summary.split()), quote=" ".join(quote.split()))


def withheld(trial: Trial, target: TargetSettings, measured: Collection[str] = ()) -> Trial:
    """Return a trial as `store_answers: false` stores it, with none of the target's words.

    The `measured` checks give reasons that hold only figures.
    """
    seen, result = trial.observation, trial.result
    if isinstance(target, RecordedSettings):  # Its words are among the values that it is sent.
        theirs = target.answer, target.context, target.tool_calls
        values = {name: each for name, each in seen.query.values.items() if name not in theirs}
        seen = seen._replace(query=seen.query._replace(values=values))
    said = seen.reply.answer or seen.reply.context or seen.reply.tool_calls
    if not (said or (result.failure and result.failure.quote) or trial.first_try):
        return trial._replace(observation=seen)
    # A reason may quote the answer anywhere.
    failure = result.failure and result.failure._replace(quote=_NOT_STORED)
    findings = tuple(
        each if each.check in measured else each._replace(reason=each.reason and _REASON_NOT_STORED)
        for each in trial.findings
    )
    result = result._replace(reason=str(failure or _NOT_STORED), failure=failure)
    first_try = trial.first_try and _NOT_STORED
    return Trial(trial.position, _wordless(seen), result, True, findings, first_try)


def _wordless(seen: Observation) -> Observation:
    return seen._replace(
        reply=seen.reply._replace(answer=None, context=(), tool_calls=()),
        failure=seen.failure and seen.failure._replace(quote=_NOT_STORED),
        turns=tuple(map(_wordless, seen.turns)),
    )
