"""Writes fixes into a JSON document, or JSON Lines."""

from auditor.holdout.also_accepted import json_text
from auditor.holdout.cells import with_line_feeds
from auditor.holdout.editing.edits import Edits
from auditor.holdout.editing.json_text import JsonText
from auditor.holdout.json_rows import parse_file, rows_in
from auditor.holdout.rows import fold


def edited_json(original: str, edits: Edits) -> str:
    settings = edits.settings
    parsed = [*parse_file(with_line_feeds(original.removeprefix("\ufeff")), settings)]
    text, last = JsonText(original, [value for _, value in parsed]), {}
    for row, layout, more in edits.of_rows(rows_in(iter(parsed), settings)):
        last = row.source
        turns = layout.roles["turns"](row.cells) if "turns" in layout.roles else None
        if more is None:
            text.remove(last)
        elif more and isinstance(turns, list) and turns:
            edits.accept_in_turns(text, turns, more)
        elif more and isinstance(turns, str) and turns.strip(" []"):
            for key in (each for each in last if fold(each) == fold(layout.names["turns"] or "")):
                text.put(last, key, json_text(edits.turns_cell(turns, more), settings.encoding))
        elif more:
            edits.accept_in(text, last, more[0])
    for number, row in enumerate(edits.added, 1):
        record = dict(zip(row.columns, row.cells, strict=True))
        name = row.cells[0] if isinstance(row.cells[0], str) else f"added-{number}"  # Its id.
        text.add_beside(last, name, json_text(record, settings.encoding))
    return str(text)
