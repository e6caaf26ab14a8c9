"""Reads the answer and the flags out of a parsed reply."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from auditor.clients.quota import quota_in
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.paths import Finder, compile_path
from auditor.settings.target_base import BaseTarget, FlagSettings
from auditor.settings.template import as_text

ReplyHeaders = Mapping[str, str]

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "1", "hit"), True),
    **dict.fromkeys(("false", "no", "0", "miss"), False),
}
_MOST_TOKENS = 2**31 - 1

_FIRST_CHOICE = compile_path("choices[0]")


class Said(NamedTuple):
    """Holds an answer that was already put together, by a protocol's rules or from a stream."""

    answer: str | None
    cut_short: bool


def parse_json(data: bytes | str, what: str, kind: str = "") -> Any:
    try:
        return json.loads(data)
    except RecursionError:
        raise AskError(Cause.UNREADABLE, f"{what}'s JSON nests too deeply") from None
    except ValueError:
        text = data if isinstance(data, str) else data.decode(errors="replace")
        raise AskError(
            Cause.UNREADABLE, f"{what} is not JSON{kind and f' ({kind})'}", text
        ) from None


def flagged(values: list[Any], document: Any) -> AskError:
    said = f"{', '.join(map(as_text, values)) or 'missing'} in {as_text(document)}"
    return quota_in(document) or AskError(Cause.FLAGGED, "the `error` flag is set", said)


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
        abstained = bool(flags.get("abstained"))
        cut_short = said.cut_short if said else is_cut_short(document)
        matches = [said.answer] if said else self._answer(document)
        if not (matches or abstained or cut_short):
            raise quota_in(document) or AskError(
                Cause.NO_ANSWER,
                f"the path `{self._answer_path}` matches nothing in the reply, which is "
                f"{describe(document)}. Set the target's `answer`",
            )
        versions = self._version(document) if self._version else None
        return Reply(
            self.join(matches),
            abstained,
            flags.get("cache_hit"),
            as_text(versions[0]) if versions and versions[0] not in (None, "") else None,
            _number(self._confidence(document)) if self._confidence else None,
            token_count(self._tokens(document)) if self._tokens else None,
            attempts,
            cut_short,
            absent,
        )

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


def is_cut_short(document: Any) -> bool:
    """Tell whether a language model's server says that the answer hit its token limit."""
    if type(document) is not dict:
        return False
    for part in (document, *(_FIRST_CHOICE(document) if "choices" in document else ())):
        if type(part) is dict and part.get("finish_reason") == "length":
            return True
    return document.get("stop_reason") == "max_tokens" or document.get("done_reason") == "length"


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
