from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditor.cli import options
from auditor.errors import InputError
from auditor.printable import one_line, printable, timestamp

if TYPE_CHECKING:
    from auditor.review.fixes import ListedFix
    from auditor.store.database import Database

_MOST_CHARS = 200


@click.command()
@click.argument("name", metavar="AUDIT")
@click.option(
    "--undo",
    cls=options.QuietRange,
    type=click.IntRange(1, 2**31 - 1),
    metavar="ID",
    help="Undo the fix with this id.",
)
@click.option(
    "--export",
    "out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the hold-out with its fixes to this new file, in the hold-out's format.",
)
@options.by_option
@options.config_option
@options.json_option
@options.database_option
def fixes(
    name: str,
    undo: int | None,
    out: Path | None,
    by: str,
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """List, undo or export the fixes that were made to a hold-out.

    People make fixes on the daemon's pages. They are kept in the database and laid over the
    hold-out, whose file is never changed.
    """
    from auditor.replay.audit import prepare
    from auditor.review.fixes import export_fixed, list_fixes

    config = options.read_config(config_path)
    if name in config.settings.live:
        raise InputError(f"`{name}` takes live traffic. Name an audit that has a hold-out.")
    audit, listed, did = prepare(config, config.select([name])[0]), [], []
    own = audit.settings.holdout.path
    if out and out.suffix.lower() != own.suffix.lower():
        raise InputError(f"--export: it takes the hold-out's format. End its name in {own.suffix}.")
    with options.existing_database(config, database) as store:
        if not store and (undo or out):
            raise InputError(f"`{name}` has no fixes. If its database is elsewhere, name that.")
        if store and undo:
            did.append(_undo(store, name, undo, by))
        if store:
            with store.reading() as transaction:
                listed = list_fixes(transaction, audit)
                if out:
                    _write_new(out, export_fixed(transaction, audit)[1])
                    did.append(f"Wrote {out}. It can take the place of {own}.")
    if as_json:
        found = {"audit": name, "holdout": str(own), "exported": out and str(out)}
        options.print_json(found | {"fixes": [*map(_data, listed)]})
    else:
        lines = did or [*map(_text, listed)] or [f"{name} has no fixes."]
        click.echo(printable("\n".join(lines)))


def _undo(store: Database, name: str, fix_id: int, by: str) -> str:
    from auditor.store.actions import ActionKind, Actor, find_action, record_undoing
    from auditor.store.audits import read_audit
    from auditor.store.dialect import clock

    with store.writing(name) as transaction:
        actor, audit_id = Actor.of(by, clock(transaction)), read_audit(transaction, name).id
        action = find_action(transaction, id=fix_id, audit_id=audit_id, kind=ActionKind.FIX)
        if not action:
            raise InputError(f"--undo: `{name}` has no fix {fix_id}. Without it, they are listed.")
        if action.undone:
            return f"Fix {fix_id} was undone already."
        record_undoing(transaction, action, actor)
    return f"Undid fix {fix_id}: {action.who} {action.what}. The hold-out's file is as it was."


def _write_new(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        raise InputError(f"--export: {path} exists already. Name a new file.") from None


def _data(fix: ListedFix) -> dict[str, Any]:
    action = fix.action
    return {
        "id": action.id,
        "kind": fix.kind,
        "state": fix.state,
        "row": fix.row_id,
        "query": fix.query or None,
        "reference": fix.reference,
        "turn": fix.turn,
        "by": action.who,
        "at": timestamp(action.at),
        "note": action.note,
    }


def _text(fix: ListedFix) -> str:
    action = fix.action
    fields = {"query": fix.query or "(forgotten)", "reference": fix.reference, "note": action.note}
    lines = [f"{action.id}  {timestamp(action.at, 'seconds')}  {action.who} {action.what}"]
    lines[0] += f" ({fix.state})"
    lines += [f"    {k:<10} {one_line(v, _MOST_CHARS)}" for k, v in fields.items() if v]
    return "\n".join(lines)
