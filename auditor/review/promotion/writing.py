"""Writes promoted rows in a hold-out's own format: as a new file, or after the rows that it has."""

import csv
import io
import json
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout import Holdout, load_holdout
from auditor.holdout.columns import wanted_names
from auditor.holdout.delimited import find_header
from auditor.holdout.rows import MAX_FILE_MIB
from auditor.holdout.shape import Shape
from auditor.replay.audit import Audit, needs_of
from auditor.review.promotion.choosing import Chosen, row_id
from auditor.review.promotion.shape import values_of

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_BY_HAND = "Leave out --append, and copy the rows over."


def suffix_for(shape: Shape) -> str:
    suffix = shape.settings.path.suffix.lower()
    return ".xlsx" if suffix == ".xlsm" else suffix


def why_not_appendable(shape: Shape) -> str | None:
    if suffix_for(shape) == ".xlsx":
        return "saving a workbook again could lose its formulas' results, charts or macros"
    if shape.settings.records:
        return "its rows are nested, and would inherit the fields of wherever they were put"
    if shape.is_wrapped:
        return "its rows have another tool's form, and that tool couldn't read the new ones"
    return None


def write_new(path: Path, shape: Shape, chosen: Sequence[Chosen], source: str) -> None:
    if not shape.is_table:
        text = _json_rows(shape, chosen, source)
        if suffix_for(shape) == ".json":
            text = "[\n" + ",\n".join(text.split("\n")[:-1]) + "\n]\n"
        data = text.encode(shape.settings.encoding)
    elif suffix_for(shape) == ".xlsx":
        data = _workbook([shape.header, *_table_rows(shape, chosen, source)])
    else:
        rows = [shape.header, *_table_rows(shape, chosen, source)]
        # With the byte-order mark, Excel knows that it is UTF-8.
        encoding = "utf-8-sig" if _is_utf8(shape) else shape.settings.encoding
        data = _delimited(rows, _find_header(shape)[1], "\r\n").encode(encoding)
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        raise InputError(f"{path}: exists already. Name a new file with --out.") from None


def append(audit: Audit, shape: Shape, chosen: Sequence[Chosen], source: str) -> None:
    """Replace the hold-out in one step, once every audit on it reads its old rows as before."""
    path, encoding = shape.settings.path.resolve(), shape.settings.encoding
    before = path.read_bytes()
    text = before.decode(encoding)
    if text.encode(encoding) != before:
        raise InputError(f"{path}: saving it as {encoding} would change its bytes. {_BY_HAND}")
    if not os.access(path, os.W_OK):
        raise InputError(f"{path}: is read-only. {_BY_HAND}")
    extend = _table_with if shape.is_table else _json_with
    suffix = shape.settings.path.suffix
    with NamedTemporaryFile(
        dir=path.parent, prefix=".auditor-", suffix=suffix, delete=False
    ) as file:
        draft = Path(file.name)
    try:
        with draft.open("wb") as out:
            out.write(extend(text, shape, chosen, source).encode(encoding))
            out.flush()
            os.fsync(out.fileno())
        for name in (audit.name, *audit.peers):
            _require_same(audit, name, draft, chosen)
        shutil.copymode(path, draft)
        with suppress(PermissionError):
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        if path.read_bytes() != before:
            raise InputError(f"{path}: changed just now, so nothing was added. Run this again.")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _require_same(audit: Audit, name: str, draft: Path, chosen: Sequence[Chosen]) -> None:
    settings = audit.config.replayed(name)

    def load(path: Path) -> Holdout:
        return load_holdout(settings.holdout.model_copy(update={"path": path}), needs_of(settings))

    old = audit.holdout.as_filed if name == audit.name else load(settings.holdout.path)
    with suppress(InputError):
        new = load(draft)
        added = [row_id(each.text) for each in new.held_back[len(old.held_back) :]]
        if [*new] == [*old] and added == [each.id for each in chosen]:
            return
    raise InputError(
        f"{settings.holdout.path}: with the rows added, `{name}` wouldn't read it as it should, so "
        f"it was left as it is. {_BY_HAND}"
    )


def _table_with(text: str, shape: Shape, chosen: Sequence[Chosen], source: str) -> str:
    """Add the rows, and the columns that the header lacks. The other lines stay as they are."""
    skipped, delimiter = _find_header(shape)
    parts = _LINE_END.split(text, skipped + 1)
    header, line_end = parts[2 * skipped : 2 * skipped + 2]
    if shape.added:
        added = _delimited([shape.added], delimiter, "")
        parts[2 * skipped] = header.rstrip(delimiter + " ") + delimiter + added
    rows = _delimited(_table_rows(shape, chosen, source), delimiter, line_end)
    return "".join(parts) + line_end * (not text.endswith(("\r", "\n"))) + rows


def _json_with(text: str, shape: Shape, chosen: Sequence[Chosen], source: str) -> str:
    rows, body = _json_rows(shape, chosen, source), text.rstrip()
    if body.endswith("]"):
        items = "".join(f",\n  {each}" for each in rows.split("\n")[:-1])
        text, rows = body[:-1].rstrip(), f"{items}\n]\n"
    elif not text.endswith("\n"):
        rows = "\n" + rows
    return text + (rows.replace("\n", "\r\n") if "\r\n" in text else rows)


def _find_header(shape: Shape) -> tuple[int, str]:
    text = read_text(shape.settings.path, max_mib=MAX_FILE_MIB, encoding=shape.settings.encoding)
    return find_header(text, wanted_names(shape.settings.fields, shape.needs))


def _delimited(rows: Iterable[Sequence[str]], delimiter: str, line_end: str) -> str:
    def line(cells: Sequence[str]) -> str:
        csv.writer(out := io.StringIO(), delimiter=delimiter).writerow(cells)
        return out.getvalue().removesuffix("\r\n") + line_end

    return "".join(map(line, rows))


def _table_rows(shape: Shape, chosen: Sequence[Chosen], source: str) -> list[list[str]]:
    return [shape.cells(values_of(shape, each, source)) for each in chosen]


def _json_rows(shape: Shape, chosen: Sequence[Chosen], source: str) -> str:
    records = (shape.record(values_of(shape, each, source)) for each in chosen)
    return "".join(json.dumps(each, ensure_ascii=not _is_utf8(shape)) + "\n" for each in records)


def _is_utf8(shape: Shape) -> bool:
    return "é".encode(shape.settings.encoding).endswith("é".encode())


def _workbook(rows: Iterable[Sequence[str]]) -> bytes:
    from openpyxl import Workbook  # It is slow to import.

    book, out = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append([*row])
    for cell in (each for cells in sheet.iter_rows() for each in cells):
        cell.data_type, cell.number_format = "s", "@"  # Or `#N/A` would be an error.
    book.save(out)
    return out.getvalue()
