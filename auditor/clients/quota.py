"""Tells a spent quota, which no retry cures, from a rate limit, which passes."""

import json
import re
from typing import Any

from auditor.clients.transport import Response, wait_asked_s
from auditor.errors import AskError, Cause
from auditor.settings.template import as_text

_SPENT_CODE = re.compile(
    r"insufficient_(?:quota|balance|credits?|funds)|credit_balance|budget_exceeded"
    r"|(?:spend|usage|billing_hard)_limit|billing_(?:error|not_active)|provider_quota_exceeded"
)
# Anchored, since a 400 may repeat a query that speaks of credit.
_SPENT_MESSAGE = re.compile(
    r"(?:your )?(credit balance is too low)|you have (reached your [a-z ]{0,30}usage limits?)"
)
_SPENT_LIMIT = re.compile(r"(?:spend|spending|monthly|monthly usage) (?:limit|cap)")


def spent_quota(response: Response) -> AskError | None:
    if response.status < 400:
        return None
    try:
        document = json.loads(response.body)
    except (ValueError, RecursionError):
        document = None
    lasting = response.status == 429 and wait_asked_s(response.headers) is None
    sign = _sign(document, lasting=lasting)
    if sign or response.status == 402:
        return _spent(f"HTTP {response.status}, {sign or 'payment required'}", response.text)
    return None


def quota_in(document: Any) -> AskError | None:
    """Return the error for a spent quota that is reported with status 200, or in mid-stream."""
    sign = _sign(document, lasting=False)
    return _spent(sign, as_text(document)) if sign else None


def _spent(sign: str, said: str) -> AskError:
    detail = f"the provider's quota is spent ({sign}). Add credit, or raise the limit there"
    return AskError(Cause.QUOTA, detail, said)


def _sign(document: Any, *, lasting: bool) -> str | None:
    """Find the code or words of a spent quota. `lasting` means a 429 with no time to retry."""
    if not isinstance(document, dict):
        return None
    error = document["error"] if isinstance(document.get("error"), dict) else document
    details = error["details"] if isinstance(error.get("details"), dict) else {}
    for code in (error.get("code"), details.get("error_code"), error.get("type")):
        word = code.lower() if isinstance(code, str) else ""
        if re.fullmatch(r"\w{1,80}", word) and _SPENT_CODE.search(word):
            return word
    message = as_text(error.get("message")).lower()
    if found := _SPENT_MESSAGE.match(message):
        return found[1] or found[2]
    return found[0] if lasting and (found := _SPENT_LIMIT.search(message)) else None
