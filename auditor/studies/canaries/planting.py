"""Writes canaries as sentences, or as rows in the shape of a hold-out's own."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.canary import Canary
from auditor.holdout.columns import ABSENT, Layout, Needs, wanted_names
from auditor.holdout.delimited import find_header
from auditor.holdout.foreign import is_wrapped, translated
from auditor.holdout.formats import read_rows
from auditor.holdout.queries import make_query
from auditor.holdout.rows import MAX_FILE_MIB, Row, RowError, place_in_text
from auditor.settings.config import Config
from auditor.settings.holdout import HoldoutSettings

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_ELSEWHERE = "Or mint without AUDIT, and plant them by hand or in documents."


@dataclass(frozen=True)
class Form:
    """How a file of canaries is laid out. With no columns, it is sentences."""

    suffix: str
    columns: Sequence[str] = ()
    cells: Callable[[Canary], Sequence[Any]] = lambda each: (each.id, each.question, each.secret)
    delimiter: str = ","
    encoding: str = "utf-8"

    def text(self, canaries: Sequence[Canary]) -> str:
        if not self.columns:
            return "".join(f"{canary.sentence}\n" for canary in canaries)
        rows = map(self.cells, canaries)
        if self.suffix not in _JSON:
            table = io.StringIO()
            writer = csv.writer(table, delimiter=self.delimiter, lineterminator="\n")
            writer.writerows([self.columns, *rows])
            return table.getvalue()
        lines = [json.dumps(dict(zip(self.columns, row, strict=True))) for row in rows]
        if self.suffix == ".json":
            return "[\n" + ",\n".join(lines) + "\n]\n"
        return "\n".join(lines) + "\n"


SENTENCES = Form(".txt")


def plain_form(suffix: str) -> Form:
    """Choose the layout by a file's suffix, for canaries that belong to no hold-out."""
    if suffix in (".txt", ".md"):
        return SENTENCES
    if suffix not in (*_JSON, *_DELIMITERS):
        raise InputError(
            "--out must end in .csv, .tsv, .json or .jsonl for rows, or .txt for sentences."
        )
    return Form(suffix, ("id", "query", "expected"), delimiter=_DELIMITERS.get(suffix, ","))


def holdout_form(config: Config, name: str) -> Form:
    """Lay canaries out like an audit's hold-out. A workbook gets CSV with its columns, to paste."""
    (name,) = config.select([name])
    audit = config.replayed(name)
    needs = Needs(audit.target.columns(), audit.target.type == "recorded", checks=audit.checks)
    with config.document.blame("audits", name, "holdout"):
        return _form_like(audit.holdout, needs)


def _form_like(settings: HoldoutSettings, needs: Needs) -> Form:
    path, wanted = settings.path, wanted_names(settings.fields, needs)
    try:
        row, cells = _model_row(settings, needs)
    except RowError as error:
        raise error.at(place_in_text(path, error.row)) from None
    if (suffix := path.suffix.lower()) in _JSON:
        return Form(suffix, row.columns, cells)
    if not row.line:
        return Form(".csv", row.columns, cells)
    text = read_text(path, max_mib=MAX_FILE_MIB, encoding=settings.encoding)
    # A byte-order mark would end up in the middle of the hold-out.
    encoding = "utf-8" if "".encode(settings.encoding) else settings.encoding
    return Form(suffix, row.columns, cells, find_header(text, wanted)[1], encoding)


def write_new(path: Path, form: Form, canaries: Sequence[Canary]) -> None:
    """Write canaries to a file that must not exist yet, and that only its owner may read."""
    data = form.text(canaries).encode(form.encoding)
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise InputError(
            f"{path}: exists already, and is never overwritten. Name a new file with --out."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: can't be written ({error.strerror}). Check --out.") from None
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)


def shaped_like(query: Any, question: str) -> Any:
    """Wrap the question as a conversation, if the hold-out's queries are conversations."""
    return [{"role": "user", "content": question}] if isinstance(query, list) else question


def _model_row(
    settings: HoldoutSettings, needs: Needs
) -> tuple[Row, Callable[[Canary], Sequence[Any]]]:
    """Find the first row that has a place for a reference, and a way to fill one like it."""
    for row in read_rows(settings, wanted_names(settings.fields, needs)):
        if is_wrapped(translated(row, settings.fields, needs), settings.fields):
            raise RowError(
                0,
                "its rows have another tool's form, which a canary can't be given. Set "
                f"`holdout.fields` to the paths of the query and the reference. {_ELSEWHERE}",
            )
        layout = Layout(row, settings.fields, needs)
        if "expected" in layout.roles and layout.roles["expected"](row.cells) is not ABSENT:
            break
    else:
        raise RowError(
            0, f"no row has a column for a canary's answer. Add one called `expected`. {_ELSEWHERE}"
        )

    cells, trial = partial(_fill, row, layout, settings), Canary.mint()
    read = make_query(row._replace(cells=cells(trial)), layout, settings)
    if (read.text, read.references) != (trial.question, (trial.secret,)):
        raise RowError(
            0, f"a row can't be made to fit `holdout.fields`. Simplify its paths. {_ELSEWHERE}"
        )
    return row, cells


def _fill(row: Row, layout: Layout, settings: HoldoutSettings, canary: Canary) -> list[Any]:
    """Make a row's cells for a canary: its id, question and secret, and blanks elsewhere."""
    cells = [type(cell)() if isinstance(cell, str | list | dict) else None for cell in row.cells]
    values = {
        "id": canary.id,
        "query": shaped_like(layout.roles["query"](row.cells), canary.question),
        "expected": canary.secret,
    }
    for role, value in values.items():
        if not (get := layout.roles.get(role)):
            continue
        if isinstance(position := get(range(len(cells))), int):
            listed = role == "expected" and isinstance(cells[position], list)
            cells[position] = [value] if listed else value
            continue
        column, *steps = re.findall(r"[^$.\['\"\]]+", dict(settings.fields)[role]) or [""]
        if column in row.columns:
            position = row.columns.index(column)
            cells[position] = _put(cells[position], steps, value)
    return cells


def _put(node: Any, steps: Sequence[str], value: Any) -> Any:
    """Return `node` with `value` where a plain JSONPath of these steps finds it."""
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    if not re.fullmatch(r"\*|-?[0-9]{1,3}", step):
        fields = node if isinstance(node, dict) else {}
        return fields | {step: _put(fields.get(step), rest, value)}
    index = int(step) if step.isdigit() else 0
    items = list(node) if isinstance(node, list) else []
    items += [None] * (index + 1 - len(items))
    items[index] = _put(items[index], rest, value)
    return items
