"""Reads a service's log as answers and feedback, in any format that a hold-out may have."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.columns import list_columns
from auditor.holdout.formats import read_rows
from auditor.holdout.json_text import parse_cell
from auditor.holdout.rows import MAX_FILE_MIB, Row, RowError, fold, lines, place_in_text
from auditor.holdout.values import cell_text
from auditor.ingest.json_records import (
    USUAL_NAMES,
    Values,
    answer_of,
    feedback_of,
    is_blank,
    plain_name,
    roles_of,
)
from auditor.ingest.records import Answer, Feedback
from auditor.settings.holdout import FieldSettings, HoldoutSettings
from auditor.settings.paths import compile_path

ROLES = tuple(USUAL_NAMES)
"""What `fields` may name a column for."""

_SURVEYED_ROWS = 1000
_TEXT_ROLES = ("query", "answer")
_ID_ROLES = frozenset(["id", "response_id", "trace_id"])
_JSON_ROLES = ("context", "tool_calls", "tokens", "columns", "error")
# A verdict or a thumb may be filled in later, and the row is still the same answer.
_IDENTITY = ("query", "answer", "time", "session", "trace_id", "latency_s", "latency_ms", "tokens")
_SETTING = re.compile(r"`holdout\.(encoding|sheet|records)`")
_SUGGESTED_RECORDS = re.compile(r'`records: "(.*?)"`')

_Getter = Callable[[Any], Any]
"""Takes a row's cells, and gives a value or None."""


class RefusedRow(NamedTuple):
    """A row that can't be read. The rest of its file is taken."""

    place: str
    problem: str
    """With the remedy. It quotes no query and no answer."""


def read_log(
    path: Path,
    *,
    columns: Collection[str],
    fields: Mapping[str, str],
    encoding: str = "utf-8",
    sheet: str | None = None,
    records: str | None = None,
) -> Iterator[Answer | Feedback | RefusedRow]:
    """Yield a log's records in order, with the `columns` that contracts slice by.

    `fields` gives a role another column or a JSONPath. A fault in the whole file is an
    InputError, which comes before any record unless the fault lies past the first 1,000 rows.
    """
    if unknown := fields.keys() - ROLES:
        raise InputError(f"--field: `{min(unknown)}` is no role. Use one of {', '.join(ROLES)}.")
    settings = _settings(path, fields, encoding, sheet, records)
    names = [name for usual in USUAL_NAMES.values() for name in usual.split()]
    wanted = {*map(fold, [*names, *fields.values(), *columns]), *map(plain_name, names)}
    log = _Log(path, columns, fields)
    try:
        rows = _rows(settings, wanted)
        first = list(islice(rows, _SURVEYED_ROWS))
        log.survey(first)
        for row in chain(first, rows):
            yield from [row] if isinstance(row, RefusedRow) else log.read(row)
    except InputError as error:
        place = f"{place_in_text(path, error.row)}: " if isinstance(error, RowError) else ""
        summary = _SETTING.sub(r"`--\1`", error.summary)
        quote = _SUGGESTED_RECORDS.sub(r"`--records '\1'`", _SETTING.sub(r"`--\1`", error.quote))
        raise InputError(place + summary, quote) from None


def _settings(
    path: Path, fields: Mapping[str, str], encoding: str, sheet: str | None, records: str | None
) -> HoldoutSettings:
    given = {"encoding": encoding, "sheet": sheet, "records": records}
    try:
        settings = HoldoutSettings.model_validate({"path": "log", **given})
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise InputError(f"--{first['loc'][0]}: {problem}.") from None
    query = FieldSettings.model_construct(query=fields.get("query"))
    return settings.model_copy(update={"path": path, "fields": query})


def _rows(settings: HoldoutSettings, wanted: Collection[str]) -> Iterator[Row | RefusedRow]:
    """Read the rows. In JSON Lines a broken line, such as a crash leaves, loses only itself."""
    last_line = 0
    try:
        for row in read_rows(settings, wanted):
            last_line = row.line
            yield row
    except RowError as error:
        is_lines = settings.path.suffix.lower() in (".jsonl", ".ndjson") and not settings.records
        if not (is_lines and error.row.line):
            raise
        text = read_text(settings.path, max_mib=MAX_FILE_MIB, encoding=settings.encoding)
        if not any(line.startswith('{"') for line in islice(lines(text), _SURVEYED_ROWS)):
            raise
        for number, line in islice(enumerate(lines(text), 1), last_line, None):
            if (line := line.removeprefix("\ufeff").strip()) not in ("", "{}"):
                yield _row_on_line(settings.path, number, line)


def _row_on_line(path: Path, number: int, line: str) -> Row | RefusedRow:
    with suppress(ValueError):
        if isinstance(value := parse_cell(line), dict):
            return Row(number, tuple(value), list(value.values()))
    return RefusedRow(f"{path}:{number}", "not a JSON object. Write one whole object on each line.")


class _Layout:
    """Where the roles and the slices are, in rows that have one set of columns."""

    def __init__(
        self,
        names: tuple[str, ...],
        levels: tuple[int, ...],
        slices: Collection[str],
        fields: Mapping[str, str],
    ) -> None:
        self._names = names
        level_of = dict(zip(names, levels or [0] * len(names), strict=True))
        taken = set(map(fold, fields.values()))
        usual = roles_of(name for name in names if fold(name) not in taken)
        chosen: dict[str, str] = {}
        # In nested JSON the nearest name wins, and an ancestor's id is not the answer's.
        for name, role in sorted(usual, key=lambda pair: -level_of[pair[0]]):
            if role in fields or (level_of[name] and role in _ID_ROLES):
                continue
            other = chosen.get(role, name)
            if role in _TEXT_ROLES and other != name and level_of[other] == level_of[name]:
                raise InputError(
                    f"`{name}` and `{other}` could each be the {role}. "
                    f"Choose one with `--field {role}=COLUMN`."
                )
            chosen[role] = name
        chosen |= fields
        private = {fold(chosen[role]) for role in (*_TEXT_ROLES, "comment") if role in chosen}
        if leaking := [name for name in slices if fold(name) in private]:
            raise InputError(
                f"`by: {leaking[0]}` would put users' text into metric labels and pages. "
                "Slice by another column, such as a category."
            )
        self.roles = {role: get for role, name in chosen.items() if (get := self._getter(name))}
        self.slices = {name: self._getter(name) for name in slices}

    def _getter(self, name: str) -> _Getter | None:
        names = self._names
        found = [i for i, each in enumerate(names) if each == name] or [
            i for i, each in enumerate(names) if fold(each) == fold(name)
        ]
        if len(found) > 1:
            raise InputError(f"two columns are called `{name}`. Rename one of them.")
        if found:
            return itemgetter(found[0])
        if not re.search(r"[$.\[]", name):
            return None
        try:
            find = compile_path(name)
        except ValueError as error:
            raise InputError(f"no column `{name}`. {error}.") from None

        def get(cells: Any) -> Any:
            matches = find(dict(zip(names, cells, strict=True))) or find(
                dict(zip(names, map(_from_cell, cells), strict=True))
            )
            return matches[0] if len(matches) == 1 else matches or None

        return get


class _Log:
    """Turns one file's rows into records."""

    def __init__(self, path: Path, slices: Collection[str], fields: Mapping[str, str]) -> None:
        self._path, self._fields = path, fields
        self._layout = lru_cache(256)(lambda names, levels: _Layout(names, levels, slices, fields))
        self._seen: Counter[bytes] = Counter()

    def survey(self, first: list[Row | RefusedRow]) -> None:
        """Raise RowError if the first rows show that the file is ambiguous, or lacks a column."""
        rows = [row for row in first if isinstance(row, Row)]
        found: set[str] = set()
        for row in rows:
            try:
                roles = self._layout(row.columns, row.levels).roles
            except InputError as error:
                raise RowError(0, error.summary) from None
            found.update(
                role
                for role, get in roles.items()
                if type(get) is itemgetter or get(row.cells) is not None
            )
        is_feedback = "thumbs" in found and found & _ID_ROLES and found.isdisjoint(_TEXT_ROLES)
        for role in (*self._fields, *(() if is_feedback else _TEXT_ROLES)):
            if rows and role not in found:
                looked_for = self._fields.get(role) or ", ".join(USUAL_NAMES[role].split()[:4])
                raise RowError(
                    0,
                    f"no {role} column ({looked_for}). Name it with `--field {role}=COLUMN`, "
                    "which also takes a JSONPath.",
                    list_columns(dict.fromkeys(name for row in rows for name in row.columns)),
                )

    def read(self, row: Row) -> Iterator[Answer | Feedback | RefusedRow]:
        """Yield a row's answer and its feedback. An answer counts even if its thumb is refused."""
        try:
            layout = self._layout(row.columns, row.levels)
            values = self._values(row, layout)
            has_thumb = not is_blank(values.get("thumbs"))
            if any(values.get(role, "") != "" for role in _TEXT_ROLES):
                if is_blank(values.get("id")) and is_blank(values.get("response_id")):
                    values["id"] = self._stable_id(values)
                yield answer_of(values)
            elif not has_thumb and ("thumbs" not in layout.roles or "query" in layout.roles):
                raise InputError("no query, answer or thumbs. Fill in the row, or remove it.")
            if has_thumb:
                yield feedback_of(values)
        except InputError as error:
            yield RefusedRow(place_in_text(self._path, row), error.summary)

    def _values(self, row: Row, layout: _Layout) -> Values:
        cells = row.cells
        values = {role: v for role, get in layout.roles.items() if (v := get(cells)) is not None}
        for role in _JSON_ROLES:
            if role in values:
                values[role] = _from_cell(values[role])
        # An object that was asked for by name is a structured answer, and no wrapper around one.
        if "answer" in self._fields and isinstance(answer := values.get("answer"), dict):
            values["answer"] = answer if "role" in answer else cell_text(answer)
        own = values.pop("columns", None)
        if layout.slices:
            own = {fold(name): v for name, v in own.items()} if isinstance(own, dict) else {}
            found = {
                name: own.get(fold(name), get(cells) if get else None)
                for name, get in layout.slices.items()
            }
            values["columns"] = {name: cell for name, cell in found.items() if cell != ""}
        return values

    def _stable_id(self, values: Values) -> str:
        """Name a row by what it says, and by how many like it came before."""
        said = [cell_text(values.get(role)) for role in _IDENTITY]
        digest = blake2b(ascii(said).encode(), digest_size=12).digest()
        self._seen[digest] += 1
        return f"log-{digest.hex()}-{self._seen[digest]}"


def _from_cell(cell: Any) -> Any:
    """Parse a cell that holds a JSON list or object. Return any other as it is."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError):
            return parse_cell(cell)
    return cell
