"""Makes a copy of a hold-out's file with its fixes written in, and all else as it was."""

import codecs
import sys
from collections.abc import Collection

from auditor.files import reading
from auditor.holdout.collection import Holdout
from auditor.holdout.columns import Needs, wanted_names
from auditor.holdout.editing.delimited import edited_delimited
from auditor.holdout.editing.edits import Edits
from auditor.holdout.editing.json_file import edited_json
from auditor.holdout.formats import is_workbook, read_rows
from auditor.holdout.rows import MAX_FILE_MIB
from auditor.settings.holdout import HoldoutSettings


def edited_file(
    holdout: Holdout, settings: HoldoutSettings, needs: Needs, shared: Collection[str] = ()
) -> bytes:
    """Write the fixes that a hold-out has. `shared` are the columns that other audits read."""
    with reading(settings.path, MAX_FILE_MIB):
        data = settings.path.read_bytes()
    if not (edits := Edits(holdout, settings, needs)):
        return data
    if not holdout.first_row.number:
        return _encoded(edited_json(data.decode(settings.encoding), edits), data, settings.encoding)
    wanted = wanted_names(settings.fields, needs)
    table = edits.of_table(read_rows(settings, wanted))
    if is_workbook(settings.path):
        from auditor.holdout.editing.workbook import edited_workbook  # openpyxl is slow to import.

        return edited_workbook(data, table, settings, wanted, shared)
    text = edited_delimited(data.decode(settings.encoding), table, wanted)
    return _encoded(text, data, settings.encoding)


def _encoded(text: str, original: bytes, encoding: str) -> bytes:
    """Encode a text with the original's byte-order mark, where the encoding would write its own."""
    name, mark = codecs.lookup(encoding).name, "".encode(encoding)
    if name in ("utf-16", "utf-32") and original.startswith(mark[::-1]):
        return f"\ufeff{text}".encode(f"{name}-{'be' if sys.byteorder == 'little' else 'le'}")
    data = text.encode(encoding)
    return data if original.startswith(mark) else data.removeprefix(mark)
