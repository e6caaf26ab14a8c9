"""Reads answers and feedback from JSON objects, under whichever usual names their fields have."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar
from unicodedata import normalize

from auditor.clients.calls import Calls
from auditor.clients.evidence import passages_in
from auditor.errors import AskError, InputError
from auditor.holdout.values import cell_text, messages_text
from auditor.ingest.bodies import MAX_PARSED_BYTES, parsed_bytes
from auditor.ingest.records import MAX_ID_CHARS, Answer, Feedback, Refused, TooLargeError
from auditor.model import MAX_PASSAGE_CHARS, MAX_PASSAGES, MAX_TOOL_CALLS, ToolCall, Verdict

MAX_RECORDS = 10_000
MAX_TOKENS = 2**31 - 1
MAX_LATENCY_S = 10**9

USUAL_NAMES = {
    "id": "id answer_id request_id message_id",
    "query": "query question input prompt user_query user_question user_input user_message",
    "answer": "answer response output reply completion bot_response assistant_message",
    "time": "time timestamp ts created_at created datetime start_time date",
    "session": "session session_id conversation_id thread_id chat_id",
    "context": "context contexts passages retrieved_contexts retrieval_context documents sources",
    "tool_calls": "tool_calls tool_call tools_called function_calls function_call",
    "cache_hit": "cache_hit cached is_cached is_cache_hit from_cache",
    "version": "version app_version service_version model_version",
    "latency_s": "latency_s latency_sec latency_seconds duration_s duration_seconds latency",
    "latency_ms": "latency_ms duration_ms elapsed_ms response_time_ms",
    "tokens": "tokens total_tokens usage token_usage token_count tokens_used total_token_count",
    "input_tokens": "input_tokens prompt_tokens prompt_token_count",
    "output_tokens": "output_tokens completion_tokens candidates_token_count",
    "error": "error error_message err errors exception is_error",
    "verdict": "verdict is_correct",
    "abstained": "abstained abstain declined",
    "columns": "columns slices",
    "trace_id": "trace_id",
    "response_id": "response_id",
    "thumbs": "thumbs thumb feedback user_feedback vote",
    "comment": "comment comments feedback_comment feedback_text",
}
"""The names that each role goes by. Where a record has several, the first wins."""

Values = dict[str, Any]
"""A record's values by role, without those that are null."""
_Record = TypeVar("_Record", Answer, Feedback)
_Meaning = TypeVar("_Meaning")

_PUNCTUATION = re.compile(r"[\W_]+")
_ORNAMENT = re.compile("['’\ufe0f\U0001f3fb-\U0001f3ff]|[.!]$")
_NUMBER = re.compile(r"\+?(\d[\d,.' ]{0,30}?(?:e[+-]?\d{1,3})?|\.\d{1,20}) ?(ms|s|)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_YEAR_2000, _YEAR_2200 = 946_684_800, 7_258_118_400


def plain_name(name: str) -> str:
    """Reduce a name so that `cache_hit`, `cacheHit` and `Cache hit` are alike."""
    return _PUNCTUATION.sub("", name.lower())


def _meanings(words: Mapping[_Meaning, str]) -> dict[str, _Meaning]:
    return {word: meaning for meaning, each in words.items() for word in each.split()}


_ROLES = {
    plain_name(name): (rank, role)
    for role, names in USUAL_NAMES.items()
    for rank, name in enumerate(names.split())
}
_YES, _NO = "true yes y t 1 1.0", "false no n f 0 0.0"
_FLAGS = _meanings({True: _YES, False: _NO})
_CACHE_HITS = _FLAGS | {"hit": True, "miss": False}
_VERDICTS = _meanings(
    {
        Verdict.CORRECT: f"correct right pass passed ok good accurate {_YES}",
        Verdict.WRONG: f"wrong incorrect fail failed bad inaccurate falsified {_NO}",
        Verdict.ABSTAINED: "abstained abstain declined refused refusal idk i_dont_know no_answer",
        None: "unjudged unsure unknown pending",
    }
)
# A zero is left out: beside an answer, it is a thumb down in some services, and none in others.
_COMPLAINTS = _meanings(
    {
        True: "down thumbs_down thumbsdown 👎 -1 -1.0 negative dislike downvote bad false no",
        False: "up thumbs_up thumbsup 👍 +1 1 1.0 positive like upvote good true yes",
    }
)
_BLANKS = frozenset(["", "null", "NULL", "None", "none", "nan", "NaN", "N/A", "n/a", "-", "\\N"])


def read_answers(data: Any, columns: Collection[str] = ()) -> tuple[list[Answer], list[Refused]]:
    """Read a batch of answers from parsed JSON. A bad record is refused, and the rest are read.

    The `columns` that contracts slice by may stand beside a record's other fields.
    """
    spare_bytes = MAX_PARSED_BYTES

    def read(values: Values, record: Values) -> Answer:
        nonlocal spare_bytes
        # Arguments come as JSON inside a string, which the limits on a body don't look into.
        if calls := values.get("tool_calls"):
            spare_bytes -= parsed_bytes(repr(calls).encode())
            if spare_bytes < 0:
                raise TooLargeError("the tool calls hold too many values. Send smaller batches.")
        answer = answer_of(values)
        if beside := {n: record[n] for n in columns if n in record and n not in answer.columns}:
            found = _read({"columns": beside}, _ANSWER_READERS).get("columns", {})
            answer = answer._replace(columns={**answer.columns, **found})
        if not is_blank(values.get("thumbs")):
            answer = answer._replace(feedback=feedback_of(values))
        return answer

    return _read_batch(data, read, '{"id": "1", "query": "...", "answer": "..."}')


def read_feedback(data: Any) -> tuple[list[Feedback], list[Refused]]:
    """Read a batch of feedback from parsed JSON. A bad record is refused, and the rest are read."""

    def read(values: Values, _: Values) -> Feedback:
        # Nobody sends feedback to say that there is none, so here a zero is a thumb down.
        return feedback_of(
            {**values, "thumbs": "down"} if values.get("thumbs") in (0, "0") else values
        )

    return _read_batch(data, read, '{"id": "1", "thumbs": "down"}')


def _read_batch(
    data: Any, read: Callable[[Values, Values], _Record], example: str
) -> tuple[list[_Record], list[Refused]]:
    if isinstance(data, dict):
        lists = [data[key] for key in ("answers", "feedback") if isinstance(data.get(key), list)]
        data = lists[0] if len(data) == len(lists) == 1 else [data]
    if not isinstance(data, list):
        raise InputError(f"the body is no list. Send one like [{example}].")
    if len(data) > MAX_RECORDS:
        raise TooLargeError(f"past the limit of {MAX_RECORDS:,} records. Send smaller batches.")
    taken, refused = [], []
    shapes: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    for at, record in enumerate(data):
        if not isinstance(record, dict):
            refused.append(Refused(at, f"not an object. Write each record like {example}."))
            continue
        if (roles := shapes.get(keys := tuple(record))) is None:
            roles = shapes[keys] = roles_of(keys)
        try:
            values = {role: v for key, role in roles if (v := record[key]) is not None}
            taken.append(read(values, record))
        except TooLargeError:
            raise
        except InputError as error:
            refused.append(Refused(at, error.summary))
    return taken, refused


def roles_of(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pair each usual name with its role. A role's best name comes last."""
    known = [(found, name) for name in names if (found := _ROLES.get(plain_name(name)))]
    return [(name, role) for (_, role), name in sorted(known, reverse=True)]


def answer_of(values: Values) -> Answer:
    """Read one answer, or raise InputError, which names the field and quotes nothing."""
    fields = _read(values, _ANSWER_READERS)
    id_ = _id_in(fields)
    query, answer = values.get("query"), values.get("answer")
    if query is None:
        raise InputError("`query` is missing. Give what the user asked, as text.")
    get = fields.get
    if answer is None and not (get("error") or get("tool_calls")):
        raise InputError(
            '`answer` is missing. Give its text, which may be "", or else `error` or `tool_calls`.'
        )
    aliases: tuple[str, ...] = ()
    if "trace_id" in fields or "response_id" in fields:
        others = dict.fromkeys((get("trace_id"), get("response_id")))
        aliases = tuple([other for other in others if other and other != id_])
    return Answer(
        id_,
        query if type(query) is str else _message(query, "query"),
        answer if answer is None or type(answer) is str else _message(answer, "answer"),
        get("time"),
        get("session"),
        get("context", ()),
        get("tool_calls", ()),
        get("cache_hit"),
        get("version"),
        get("latency_s", get("latency_ms")),
        _total_tokens(fields),
        get("error"),
        get("verdict"),
        get("columns") or _NO_COLUMNS,
        aliases,
        get("abstained", False),
    )


def feedback_of(values: Values) -> Feedback:
    """Read one piece of feedback, or raise InputError, which names the field and quotes nothing."""
    fields = _read(values, _FEEDBACK_READERS)
    if "thumbs" not in fields:
        raise InputError('`thumbs` is missing. Give "up" or "down".')
    return Feedback(_id_in(fields), fields["thumbs"], fields.get("comment"))


def is_blank(value: Any) -> bool:
    """Tell whether a value is one of the ways in which programs write that there is none."""
    return value is None or (type(value) is str and value.strip() in _BLANKS)


class _Reader(NamedTuple):
    read: Callable[[Any], Any]
    """It raises ValueError for what it can't read."""
    takes: str


def _read(values: Values, readers: Mapping[str, _Reader]) -> Values:
    fields = {}
    for role, value in values.items():
        if (reader := readers.get(role)) and not is_blank(value):
            try:
                fields[role] = reader.read(value)
            except (ValueError, AskError):
                raise InputError(f"`{role}` can't be read. Give {reader.takes}.") from None
    return fields


def _id_in(fields: Values) -> str:
    id_: str | None = fields.get("id") or fields.get("response_id") or fields.get("trace_id")
    if id_ is None:
        raise InputError("`id` is missing. Give each answer an id of its own.")
    return id_


def _message(value: Any, role: str) -> str:
    """Read a query or an answer that is a number or chat messages."""
    if isinstance(value, str | int | float):
        return cell_text(value)
    messages = value if isinstance(value, list) else [value]
    if not (text := messages_text(messages)):
        raise InputError(f"`{role}` is a list or an object. Give its text.")
    return text.removeprefix("assistant: ") if len(messages) == 1 else text


def _name(value: Any) -> str:
    if type(value) is str:
        name = value.strip()
    elif isinstance(value, float) and math.isfinite(value) and value % 1:
        name = cell_text(value)
    elif type(value) is int or (isinstance(value, float) and abs(value) <= 2**53):
        name = str(int(value))  # pandas writes 7 as 7.0 in a column that has blanks.
    else:
        raise ValueError
    if len(name) > MAX_ID_CHARS:
        raise ValueError
    return name


def _version(value: Any) -> str:
    return _name(cell_text(value) if isinstance(value, float) else value)


def _one_of(meanings: Mapping[str, _Meaning]) -> Callable[[Any], _Meaning]:
    def read(value: Any) -> _Meaning:
        word = str(value).strip().lower()
        if word not in meanings:
            word = _ORNAMENT.sub("", normalize("NFKC", word)).replace(" ", "_").replace("-", "_")
            if word not in meanings:
                raise ValueError
        return meanings[word]

    return read


def _time(value: Any) -> float | None:
    """Read ISO 8601, in UTC unless it says, or a count of s, ms, µs or ns since 1970."""
    if isinstance(value, str):
        text = value.strip().upper().removesuffix("UTC").rstrip().replace("/", "-")
        try:
            moment = datetime.fromisoformat(text)
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
            return seconds if 0 <= seconds < _YEAR_2200 else None
        except ValueError:
            try:
                value = float(text)
            except ValueError:
                return None
    if isinstance(value, int | float):
        for per_second in (1, 10**3, 10**6, 10**9):
            if _YEAR_2000 * per_second <= value < _YEAR_2200 * per_second:
                return value / per_second
    return None


def _amount(text: str, *, is_whole: bool) -> tuple[float, str]:
    """Read a number as it is written in any country, and its unit of time if it has one."""
    text = normalize("NFKC", text).strip().lower().replace("’", "'")
    if not (found := _NUMBER.fullmatch(text)):
        raise ValueError
    digits, unit = found.groups()
    if grouped := _GROUPED.fullmatch(digits):
        is_one_mark = grouped[1] in ",." and len(digits) <= len("123,456") and digits[-4] in ",."
        if is_whole or not is_one_mark:
            digits = digits.replace(grouped[1], "")
        elif grouped[1] == ",":  # 1,234 is a thousand or so in London, and one or so in Paris.
            raise ValueError
    return float(digits.replace(",", ".")), unit


def _latency(per_second: int) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        scale = per_second
        if isinstance(value, str):
            value, unit = _amount(value, is_whole=False)
            scale = {"s": 1, "ms": 1000}.get(unit, scale)
        if not (_is_number(value) and 0 <= value <= MAX_LATENCY_S * scale):
            raise ValueError
        return float(value / scale)

    return read


def _is_number(value: Any) -> bool:
    return type(value) is int or isinstance(value, float)


def _count(value: Any) -> int:
    unit = ""
    if isinstance(value, str):
        value, unit = _amount(value, is_whole=True)
    if unit or not (_is_number(value) and 0 <= value <= MAX_TOKENS) or value % 1:
        raise ValueError
    return int(value)


def _tokens(value: Any) -> int | None:
    if not isinstance(value, dict):
        return _count(value)
    counts = {
        role: _count(count)
        for name, count in value.items()
        if count is not None and (role := _USAGE_ROLES.get(plain_name(name)))
    }
    if not counts and any(value.values()):
        raise ValueError
    return _total_tokens(counts)


def _total_tokens(fields: Values) -> int | None:
    total: int | None = fields.get("tokens")
    if total is None and ("input_tokens" in fields or "output_tokens" in fields):
        total = fields.get("input_tokens", 0) + fields.get("output_tokens", 0)
        if total > MAX_TOKENS:
            raise InputError(f"`tokens` can't be read. Give {_A_COUNT}.")
    return total


def _context(value: Any) -> tuple[str, ...]:
    passages, spare_chars = [], MAX_PASSAGE_CHARS
    for passage in passages_in(value)[:MAX_PASSAGES]:
        if spare_chars > 0:
            passages.append(passage[:spare_chars])
            spare_chars -= len(passage)
    return tuple(passages)


def _tool_calls(value: Any) -> tuple[ToolCall, ...]:
    listed = value[:MAX_TOOL_CALLS] if isinstance(value, list) else [value]
    sources = [{"name": each} if _is_tool_name(each) else each for each in listed if each]
    if not all(isinstance(each, dict) for each in sources):
        raise ValueError
    calls = Calls()
    calls.add(sources, whole=True)
    results = (source.get("result", source.get("output")) for source in sources)
    return tuple(
        call if result is None else call._replace(result=cell_text(result))
        for call, result in zip(calls.whole(), results, strict=True)
    )


def _is_tool_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[\w.:/-]+", value))


def _error(value: Any) -> str | None:
    if not value:
        return None
    if isinstance(value, dict) and isinstance(message := value.get("message"), str):
        return message.strip() or cell_text(value)
    text = cell_text(value).strip()
    if (is_error := _FLAGS.get(text.lower())) is None:
        return text
    return "the service reported an error" if is_error else None


def _columns(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        if value == []:  # PHP and Lua write an empty object so.
            return {}
        raise ValueError
    return {name: cell_text(cell) for name, cell in value.items() if cell is not None}


_NO_COLUMNS: Mapping[str, str] = Answer._field_defaults["columns"]
_USAGE_ROLES = {name: role for name, (_, role) in _ROLES.items() if role.endswith("tokens")} | {
    "total": "tokens",
    **dict.fromkeys(("input", "prompt"), "input_tokens"),
    **dict.fromkeys(("output", "completion"), "output_tokens"),
}
_A_NAME = f"text or a number, of up to {MAX_ID_CHARS} characters"
_A_COUNT = f"a whole number from 0 to {MAX_TOKENS:,}"
_ID_READERS = dict.fromkeys(("id", "trace_id", "response_id"), _Reader(_name, _A_NAME))
_ANSWER_READERS = _ID_READERS | {
    "time": _Reader(_time, "ISO 8601"),
    "session": _Reader(_name, _A_NAME),
    "context": _Reader(_context, "a list of passages"),
    "tool_calls": _Reader(_tool_calls, "a list like [{name, arguments}]"),
    "cache_hit": _Reader(_one_of(_CACHE_HITS), "true or false"),
    "version": _Reader(_version, _A_NAME),
    "latency_s": _Reader(_latency(1), "seconds, from 0, written like 1234.5"),
    "latency_ms": _Reader(_latency(1000), "milliseconds, from 0, written like 1234.5"),
    "tokens": _Reader(_tokens, f"{_A_COUNT}, or an object with `total_tokens`"),
    "input_tokens": _Reader(_count, _A_COUNT),
    "output_tokens": _Reader(_count, _A_COUNT),
    "error": _Reader(_error, "text"),
    "verdict": _Reader(_one_of(_VERDICTS), '"correct", "wrong" or "abstained"'),
    "abstained": _Reader(_one_of(_FLAGS), "true or false"),
    "columns": _Reader(_columns, 'an object like {"topic": "returns"}'),
}
_FEEDBACK_READERS = _ID_READERS | {
    "thumbs": _Reader(_one_of(_COMPLAINTS), '"up" or "down"'),
    "comment": _Reader(cell_text, "text"),
}
