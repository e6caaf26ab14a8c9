"""Reads the answer and the flags out of a parsed reply."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from auditor.clients.evidence import Evidence
from auditor.clients.failures import holds_error, reported
from auditor.clients.stopping import Stop, stop_in
from auditor.clients.transport import Response
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.paths import Finder, compile_path
from auditor.settings.target_base import BaseTarget, FlagSettings
from auditor.settings.template import as_text

ReplyHeaders = Mapping[str, str]

CALLS_CUT_OFF = "the model ran out of tokens while it called a tool. Raise its token limit"

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "1", "hit"), True),
    **dict.fromkeys(("false", "no", "0", "miss"), False),
}
_MOST_TOKENS = 2**31 - 1
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)\b", re.I)


class Said(NamedTuple):
    """Holds an answer that was already put together, by a protocol's rules or from a stream."""

    answer: str | None
    stop: Stop | None
    evidence: Evidence | None = None


def parse_json(text: str, what: str, remedy: str = "") -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise AskError(Cause.UNREADABLE, f"{what}'s JSON nests too deeply") from None
    except ValueError:
        raise AskError(Cause.UNREADABLE, f"{what} is not JSON{remedy}", text) from None


def document_of(response: Response, *, may_be_text: bool = False) -> Any:
    """Parse a reply's JSON. With `may_be_text`, a reply of plain text is itself the document."""
    charset, kind = response.charset or "utf-8", response.headers.get("Content-Type", "no type")
    try:
        text = response.body.decode(charset).removeprefix("\ufeff")
    except (LookupError, ValueError):
        detail = f"the reply is not text in {charset[:40]}. Have the server declare its charset"
        raise AskError(Cause.UNREADABLE, detail, response.text) from None
    # A whole page is a sign-in form or an error, though some frameworks call any text HTML.
    if re.search("json|event-stream", kind, re.I) or _WEB_PAGE.match(text):
        return parse_json(text, "the reply", f" ({kind})")
    try:
        document = parse_json(
            text, "the reply", f" ({kind}). To read an `http` target's plain text, set `answer: $`"
        )
    except AskError:
        if not may_be_text:
            raise
        return text
    # As a number, `3.10` would lose its zero.
    return text if may_be_text and isinstance(document, int | float) else document


def flagged(values: list[Any], document: Any) -> AskError:
    said = f"{', '.join(map(as_text, values)) or 'missing'} in {as_text(document)}"
    return reported(document, AskError(Cause.FLAGGED, "the `error` flag is set", said))


def _word(value: Any) -> str:
    return as_text(value).strip().casefold()


class FlagReader:
    def __init__(self, name: str, settings: FlagSettings, finder: Callable[[str], Finder]) -> None:
        self._name = name
        self._header = settings.header or ""
        self._find = finder(settings.path) if settings.path else None
        self._missing = settings.missing
        self._among = None if settings.among is None else set(map(_word, settings.among))
        self._not = None if settings.not_among is None else set(map(_word, settings.not_among))

    def values(self, document: Any, headers: ReplyHeaders) -> list[Any]:
        if self._find:
            return self._find(document)
        return [headers[self._header]] if self._header in headers else []

    def meaning(self, values: list[Any]) -> bool | None:
        """Return whether any of the values sets the flag, or None if the reply doesn't say."""
        flag = None
        for value in values:
            meaning = self._read(value)
            if meaning is not None:
                flag = flag or meaning
        return self._missing if flag is None else flag

    def _read(self, value: Any) -> bool | None:
        if self._among is not None or self._not is not None:
            word = _word(value)
            if self._not and word in self._not:
                return False
            if self._among and word in self._among:
                return True
            return None if value in (None, "") else self._among is None
        if value is True or value is False:
            return bool(value)
        if value in (None, ""):
            return None
        if (meaning := _BOOLEANS.get(_word(value))) is None:
            raise AskError(
                Cause.FLAG,
                f"`{self._name}` is neither true nor false, so list its values under `in` or `not`",
                as_text(value),
            )
        return meaning


class ReplyReader:
    def __init__(
        self, settings: BaseTarget, finder: Callable[[str], Finder] = compile_path
    ) -> None:
        self._answer_path = settings.answer
        self._new_evidence = (
            (lambda: Evidence(settings, finder)) if settings.reads_evidence else None
        )
        self._answer = finder(settings.answer)
        self._version, self._confidence, self._tokens = (
            finder(path) if path else None
            for path in (settings.version, settings.confidence, settings.tokens)
        )
        self._flags = {
            name: FlagReader(name, flag, finder)
            for name in ("error", "abstained", "cache_hit")
            if (flag := getattr(settings, name))
        }

    def read(
        self, document: Any, headers: ReplyHeaders, attempts: int = 1, said: Said | None = None
    ) -> Reply:
        flags: dict[str, bool | None] = {}
        absent: tuple[str, ...] = ()
        for name, flag in self._flags.items():
            values = flag.values(document, headers)
            flags[name] = flag.meaning(values)
            if flags.get("error"):
                raise flagged(values, document)
            if flags[name] is None and not values:
                absent += (name,)
        stop = said.stop if said else stop_in(document)
        abstained = bool(flags.get("abstained")) or stop is Stop.DECLINED
        matches = [said.answer] if said else self._answer(document)
        answer = self.join(matches)
        evidence = said.evidence if said else None
        if self._new_evidence and not said:
            (evidence := self._new_evidence()).add(document)
        if not abstained and (stop is Stop.FAILED or not answer or answer.isspace()):
            has_calls = bool(evidence and evidence.has_calls)
            self._require_choice(document, stop, has_match=bool(matches), has_calls=has_calls)
            answer = None if has_calls else answer
        versions = self._version(document) if self._version else None
        reply = Reply(
            answer,
            abstained,
            flags.get("cache_hit"),
            as_text(versions[0]) if versions and versions[0] not in (None, "") else None,
            _number(self._confidence(document)) if self._confidence else None,
            token_count(self._tokens(document)) if self._tokens else None,
            attempts,
            stop is Stop.CUT_OFF,
            absent,
        )
        return evidence.added_to(reply, headers) if evidence else reply

    def _require_choice(
        self, document: Any, stop: Stop | None, *, has_match: bool, has_calls: bool
    ) -> None:
        """Raise AskError if the answer is missing because something failed, and not by choice."""
        if stop is Stop.FAILED or ("error" not in self._flags and holds_error(document)):
            failure = AskError(Cause.FLAGGED, "the reply reports a failure", as_text(document))
        elif has_calls and stop is Stop.CUT_OFF:
            failure = AskError(Cause.TRUNCATED, CALLS_CUT_OFF)
        elif stop is Stop.WANTS_TOOL and not has_calls:
            detail = "the model called a tool. To read its calls, set the target's `tool_calls`"
            failure = AskError(Cause.NO_ANSWER, detail)
        elif has_match or has_calls or stop is Stop.CUT_OFF:
            return
        else:
            failure = AskError(
                Cause.NO_ANSWER,
                f"the path `{self._answer_path}` matches nothing in the reply, which is "
                f"{describe(document)}. Set the target's `answer`",
            )
        raise reported(document, failure)

    def join(self, matches: list[Any], between: str = "\n") -> str | None:
        if len(matches) == 1 and type(matches[0]) is str:
            return matches[0]
        parts = [part for m in matches for part in (m if isinstance(m, list) else [m])]
        for part in parts:
            if isinstance(part, dict | list):
                raise AskError(
                    Cause.NO_ANSWER,
                    f"`{self._answer_path}` is not text but {describe(part)}. "
                    "Point `answer` at the text inside it",
                )
        texts = [as_text(part) for part in parts if part is not None]
        return between.join(texts) if texts else None


def token_count(matches: list[Any]) -> int | None:
    """Add up token counts, since some servers count the prompt and the answer apart."""
    counts = [number for match in matches if (number := _number([match])) is not None]
    return int(sum(counts)) if counts and min(counts) >= 0 and sum(counts) <= _MOST_TOKENS else None


def _number(matches: list[Any]) -> float | None:
    try:
        number = float(matches[0])
    except (IndexError, TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def describe(value: Any) -> str:
    if isinstance(value, dict):
        keys = (
            f"{key} ({', '.join(inner)})" if isinstance(inner, dict) else key
            for key, inner in value.items()
        )
        return f"an object with the keys {', '.join(keys)}" if value else "an empty object"
    if isinstance(value, list):
        first = value[0] if value else None
        inside = f", the first being {describe(first)}" if isinstance(first, dict) else ""
        return f"a list of {len(value)} items{inside}"
    return "a single value, whose path is `$`"
