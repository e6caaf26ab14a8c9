"""The record of what people did, as text and as JSON."""

from collections.abc import Sequence

from auditor.printable import printable, timestamp
from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.store.actions import Action, ActionKind


def action_data(action: Action) -> Json:
    return {
        "id": action.id,
        "audit": action.audit,
        "at": timestamp(action.at),
        "by": action.who,
        "kind": action.kind,
        "what": action.what,
        "subject": action.subject,
        "note": action.note,
        "undone": action.undone,
    }


class ActionPrinter(Printer):
    def actions(self, listed: Sequence[Action]) -> None:
        """Print each action on a line with its audit's name, and any note indented below it."""
        if not listed:
            self.line("Nobody has acknowledged, paused, reset, marked or fixed anything yet.")
        for action in listed:
            # A line feed in a query's id would otherwise pass for another action.
            did = " ".join(f"{action.who} {action.what}".split())
            undone = " (undone)" if action.undone else ""
            when = timestamp(action.at, "seconds")
            self.line(printable(f"{when}  {action.audit}: {did}{undone}"))
            if action.kind is ActionKind.ACKNOWLEDGE:
                self.field("incident", action.subject or "")
            if action.note:
                self.field("note", action.note)
