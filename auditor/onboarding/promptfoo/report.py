"""Shows what an import wrote, what it left out or changed, and what to do next."""

from typing import Any

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.onboarding.promptfoo.importing import Imported, Written
from auditor.onboarding.promptfoo.notes import Note
from auditor.printable import how_many, one_line, printable
from auditor.report.printer import Printer

_STATES = {
    "whole": "with all their assertions",
    "partly_checked": "with only some of their assertions",
    "unchecked": "UNCHECKED, as none of their assertions is left",
    "without_assertions": "that had no assertion",
    "left_out": "left out",
}
_PLACES_SHOWN = 3


class ImportPrinter(Printer):
    def show(self, imported: Imported, command: str) -> None:
        self.line(f"Wrote {printable(str(imported.config))}", "bold")
        for each in imported.holdouts:
            for name, target in each.targets.items():
                self.field("audit", f"{name}, of type {target['type']}")
            self.field("hold-out", f"{each.path}, with {how_many(len(each.rows.rows), 'row')}")
            self.field("contracts", ", ".join(each.contracts.by_rate) or "none")
        counts = ((imported.tests[state], state) for state in _STATES if imported.tests[state])
        for number, (count, state) in enumerate(counts):
            style = "" if state in ("whole", "without_assertions") else "yellow"
            self.field("" if number else "tests", f"{count:,} {_STATES[state]}", style)
        carried = imported.carried.total()
        self.field("assertions", f"{carried:,} of {carried + imported.lost.total():,} carried over")

        self._notes("Not carried over", imported.left_out)
        self._notes("Carried over, with a difference", imported.changed)
        if found := advice(imported):
            self.line("\nBefore you rely on it", "bold")
        for sentence in found:
            self.wrapped(sentence, "  - ")
        self.line("\nNext", "bold")
        for name, where in imported.to_export.items():
            self.line(f"    export {name}=...    # {one_line(where, 100)}")
        self.line(f"    {printable(command)}")

    def _notes(self, heading: str, notes: list[Note]) -> None:
        if notes:
            self.line(f"\n{heading}", "bold")
        for what, remedy, places in notes:
            self.wrapped(f"{what} {remedy}", "  - ")
            for place in places[:_PLACES_SHOWN]:
                self.line(f"      {printable(place)}", "dim")
            if more := len(places[_PLACES_SHOWN:]):
                self.line(f"      and {more:,} more, which --json lists", "dim")


def advice(imported: Imported) -> list[str]:
    found = []
    if not imported.carried:
        found.append(
            "No row has a reference or a check, so a run can't tell a right answer from a wrong "
            "one. Give the rows `expected`, and add a contract on falsification_rate."
        )
    if imported.lost:
        found.append(
            "A row that lost an assertion can fail, but is otherwise unsure and never passes. "
            "Delete its `not_imported`, and if that matters, write a check in its place. If that "
            "leaves `assertions` with nothing to check, delete it too."
        )
    for each in imported.holdouts:
        found += _about(each)
    return [*dict.fromkeys(found)]


def _about(holdout: Written) -> list[str]:
    found = []
    if small := holdout.contracts.too_small:
        rate, (rows, needed) = min(small.items(), key=lambda each: each[1][0] - each[1][1])
        found.append(
            f"{rate} has {how_many(rows, 'row')}, and needs {needed:,} to hold. Until then it can "
            "breach, but is otherwise undecided. Add rows, or import with --must-pass, so that "
            "one failed test fails the run, as in promptfoo."
        )
    if lowered := holdout.contracts.lowered:
        sizes = ", ".join(f"{rows} for {rate}" for rate, rows in lowered.items())
        found.append(
            f"`min_queries` is lowered from {DEFAULT_MIN_QUERIES} to the number of rows, so that a "
            f"small suite can breach: {sizes}. Remove it once you have more rows."
        )
    is_sliced = any(isinstance(each, list) for each in holdout.contracts.by_rate.values())
    if (columns := holdout.rows.slices) and not is_sliced:
        found.append(
            f"The metadata gives the columns {', '.join(columns)}. Once each slice has enough "
            f"rows, add `by: {columns[0]}` to a contract."
        )
    return found


def imported_data(imported: Imported, command: str) -> dict[str, Any]:
    return {
        "config": str(imported.config),
        "audits": [
            {
                "name": name,
                "type": target["type"],
                "holdout": str(each.path),
                "rows": len(each.rows.rows),
                "contracts": each.contracts.by_rate,
                "slices": each.rows.slices,
            }
            for each in imported.holdouts
            for name, target in each.targets.items()
        ],
        "tests": {state: imported.tests[state] for state in _STATES},
        "assertions": {"carried": imported.carried, "left_out": imported.lost},
        "left_out": [each._asdict() for each in imported.left_out],
        "changed": [each._asdict() for each in imported.changed],
        "advice": advice(imported),
        "export": imported.to_export,
        "next": command,
    }
