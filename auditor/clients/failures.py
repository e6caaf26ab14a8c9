"""Sorts the failures that a provider reports: a spent quota, a content filter, or a passing one."""

import json
import re
from typing import Any

from auditor.clients.stopping import Stop, part, stop_named
from auditor.clients.transport import PassingError, Response, wait_asked_s
from auditor.errors import AskError, Cause
from auditor.settings.paths import compile_path
from auditor.settings.template import as_text

_PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 529)
# How the same failures are named once the status has been sent, as in a stream.
_PASSING_CODES = {
    *map(str, _PASSING_STATUSES),
    *("overloaded_error", "api_error", "timeout_error", "rate_limit_error"),
    *("server_error", "server_is_overloaded", "rate_limit_exceeded"),
}
_SPENT_CODE = re.compile(
    r"insufficient_(?:quota|balance|credits?|funds)|credit_balance|budget_exceeded"
    r"|(?:spend|usage|billing_hard)_limit|billing_(?:error|not_active)|provider_quota_exceeded"
    r"|perday"
)
# Anchored, since a 400 may repeat a query that speaks of credit.
_SPENT_MESSAGE = re.compile(
    r"(?:your )?(credit balance is too low|prepayment credits are depleted)"
    r"|you have (reached your [a-z ]{0,30}usage limits?)"
)
_SPENT_LIMIT = re.compile(r"(?:spend|spending|monthly|monthly usage) (?:limit|cap)")

_GOOGLE_QUOTAS = compile_path("details[*].violations[*].quotaId")
_GOOGLE_WAITS = compile_path("details[*].retryDelay")


class FilteredError(AskError):
    """A content filter stopped the query or its answer, which is a way of declining."""


def check_status(response: Response) -> None:
    """Raise the right kind of AskError unless the response's status is a success."""
    try:
        response.require_success()
    except AskError as failure:
        try:
            error = _error_in(json.loads(response.text))
        except (ValueError, RecursionError):
            error = {}
        status, wait_s = response.status, wait_asked_s(response.headers)
        sign = _spent_sign(error, lasting=status == 429 and wait_s is None)
        if sign or status == 402:
            raise _spent(f"HTTP {status}, {sign or 'payment required'}", response.text) from None
        if status in _PASSING_STATUSES:
            raise PassingError.of(failure, wait_s or _google_wait_s(error)) from None
        raise (_filtered(error) or failure) from None


def reported(document: Any, failure: AskError) -> AskError:
    """Refine a failure by the document that reports it, with status 200 or in mid-stream."""
    error = _error_in(document)
    if sign := _spent_sign(error, lasting=False):
        return _spent(sign, as_text(document))
    if not _PASSING_CODES.isdisjoint(_codes(error)):
        return PassingError.of(failure)
    return _filtered(error) or failure


def holds_error(document: Any) -> bool:
    """Tell whether a reply or an event has an `error` key that holds something."""
    return bool(_holder(document).get("error"))


def _holder(document: Any) -> dict[str, Any]:
    """Unwrap the object that would hold an error. Gemini lists it, and Responses events nest it."""
    document = document[-1] if isinstance(document, list) and document else document
    if not isinstance(document, dict):
        return {}
    return part(document, "response") if document.get("type") == "response.failed" else document


def _error_in(document: Any) -> dict[str, Any]:
    holder = _holder(document)
    return part(holder, "error") or holder


def _codes(error: dict[str, Any]) -> list[str]:
    codes = (error.get("code"), part(error, "details").get("error_code"), error.get("type"))
    words = (str(code).lower() for code in (*codes, *_GOOGLE_QUOTAS(error)) if code)
    return [word for word in words if re.fullmatch(r"[\w-]{1,80}", word)]


def _filtered(error: dict[str, Any]) -> AskError | None:
    if Stop.DECLINED in map(stop_named, _codes(error)):
        return FilteredError(Cause.FLAGGED, "a content filter stopped it", as_text(error))
    return None


def _spent(sign: str, said: str) -> AskError:
    detail = f"the provider's quota is spent ({sign}). Add credit, or raise the limit there"
    return AskError(Cause.QUOTA, detail, said)


def _spent_sign(error: dict[str, Any], *, lasting: bool) -> str | None:
    """Find the code or words of a spent quota. `lasting` means a 429 with no time to retry."""
    if code := next(filter(_SPENT_CODE.search, _codes(error)), None):
        return code
    message = as_text(error.get("message")).lower()
    if found := _SPENT_MESSAGE.match(message):
        return found[1] or found[2]
    return found[0] if lasting and (found := _SPENT_LIMIT.search(message)) else None


def _google_wait_s(error: dict[str, Any]) -> float | None:
    delays = (re.fullmatch(r"(\d+(?:\.\d+)?)s", str(each)) for each in _GOOGLE_WAITS(error))
    return next((float(delay[1]) for delay in delays if delay), None)
