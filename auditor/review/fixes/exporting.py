"""Writes a hold-out's file anew with its fixes, and makes sure that it loads as they do.

A workbook is saved anew, so the formulas that an audit reads become their results, and charts and
pictures may be lost. An added row that is later deleted from the file comes back, unless its fix is
undone.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from auditor.errors import InputError
from auditor.holdout import Holdout, load_holdout
from auditor.holdout.columns import wanted_names
from auditor.holdout.editing import edited_file
from auditor.replay.audit import Audit, needs_of, with_holdout
from auditor.replay.fixing import as_fixed
from auditor.store.database import Transaction

_BY_HAND = "Make the edits that `auditor fixes` lists by hand, or undo the fix that is at fault."


def export_fixed(transaction: Transaction, audit: Audit) -> tuple[str, bytes]:
    """Return a name for the file, and its bytes. It has the reserve and the canaries too."""
    settings, needs = audit.settings.holdout, needs_of(audit.settings)
    # The file is read again, as it may have changed since the audit was.
    holdout = as_fixed(transaction, with_holdout(audit, load_holdout(settings, needs))).holdout
    peers = map(audit.config.replayed, audit.peers)
    shared = {name for each in peers for name in wanted_names(each.holdout.fields, needs_of(each))}
    data, path = edited_file(holdout, settings, needs, shared), settings.path
    with TemporaryDirectory() as folder:
        (draft := Path(folder, path.name)).write_bytes(data)
        try:
            loaded = load_holdout(settings.model_copy(update={"path": draft}), needs)
        except InputError as error:
            why = error.summary.replace(str(draft), "the copy")
            raise InputError(
                f"{path}: with the fixes it wouldn't load ({why}) {_BY_HAND}"
            ) from None
    if _rows(loaded) != _rows(holdout):
        raise InputError(f"{path}: the fixes can't be written so that they load. {_BY_HAND}")
    return f"{path.stem}-fixed{path.suffix}", data


def _rows(holdout: Holdout) -> list[object]:
    rows = *holdout, *holdout.canaries, *holdout.held_back
    return [(each.key, each.text, each.slices) for each in rows]
