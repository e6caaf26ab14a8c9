"""Writes the drafted rows as a hold-out that loads with no settings."""

import csv
import io
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from auditor.errors import InputError
from auditor.holdout.also_accepted import accepted_text
from auditor.holdout.dates import may_be_unsettled
from auditor.holdout.names import ALSO_ACCEPTED
from auditor.holdout.promoted import escaped
from auditor.onboarding.drafting.articles import digest
from auditor.onboarding.drafting.rows import Drafted
from auditor.onboarding.drafting.topics import Topics

_SUFFIXES = (".csv", ".jsonl")


def require_new(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: end the name in --out with {' or '.join(_SUFFIXES)}.")
    if os.path.lexists(path):
        raise InputError(
            f"{path} exists already, and is never overwritten. Name a new file with --out."
        )
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder. Make it, or change --out.")


def is_listed(reference: str | None, path: Path) -> bool:
    """Say whether a reference goes in `also_accepted`, where it is neither a formula nor a date."""
    if not reference:
        return False
    is_formula = _is_table(path) and escaped(reference) != reference
    return is_formula or may_be_unsettled(reference) or reference.startswith("[")


def write_holdout(path: Path, rows: Sequence[Drafted], topics: Topics, model: str) -> None:
    in_order = sorted(rows, key=lambda row: (topics[row.section], row.section.file))
    records = [_record(row, topics[row.section], model, path) for row in in_order]
    if not any(record[ALSO_ACCEPTED] for record in records):
        records = [{k: v for k, v in each.items() if k != ALSO_ACCEPTED} for each in records]
    data = _as_table(records) if _is_table(path) else _as_lines(records)
    require_new(path)
    with path.open("xb") as file:
        try:
            file.write(data)
            file.flush()
        except OSError:
            path.unlink()  # Half a file would pass for a hold-out, and block the next try.
            raise


def _is_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _record(row: Drafted, topic: str, model: str, path: Path) -> dict[str, Any]:
    listed = is_listed(row.reference, path)
    return {
        "id": f"draft-{digest(row.question)[:8]}",
        "query": row.question,
        "expected": "" if listed else row.reference or "",
        ALSO_ACCEPTED: [row.reference] * listed,
        "answerable": row.reference is not None,
        "topic": topic,
        "source": row.section.file * (row.reference is not None),
        "source_passage": row.passage,
        "origin": f"model-written by {model}",
    }


def _as_table(records: list[dict[str, Any]]) -> bytes:
    def cell(value: Any) -> str:
        if isinstance(value, list):
            return accepted_text(value, "utf-8") if value else ""
        return str(value).lower() if isinstance(value, bool) else escaped(value)

    text = io.StringIO()
    csv.writer(text).writerows([records[0], *(map(cell, each.values()) for each in records)])
    # With the byte-order mark, Excel knows that it is UTF-8.
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_lines(records: list[dict[str, Any]]) -> bytes:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return "".join(lines).encode(errors="replace")
