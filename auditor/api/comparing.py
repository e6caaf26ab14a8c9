"""Compares sides, for the `compare` command and function."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.errors import InputError
from auditor.model import Place
from auditor.report.data import Json
from auditor.settings.config import Config
from auditor.store.database import Database
from auditor.store.history import read_trials_at
from auditor.studies.compare.choice import Choice
from auditor.studies.compare.choice_report import ChoicePrinter, choice_data
from auditor.studies.compare.comparison import Comparison
from auditor.studies.compare.flips import Answers, flipped_places
from auditor.studies.compare.report import comparison_data
from auditor.studies.compare.sides import Side, read_sides


@dataclass(frozen=True)
class Compared:
    """A comparison of two sides or a choice among more, with the answers that it shows."""

    found: Comparison | Choice
    answers: Answers

    def data(self) -> Json:
        if isinstance(self.found, Choice):
            return choice_data(self.found, self.answers)
        return comparison_data(self.found, self.answers)

    def print(self, printer: ChoicePrinter) -> None:
        if isinstance(self.found, Choice):
            printer.choice(self.found)
        else:
            printer.comparison(self.found)


def weigh(
    sides: Sequence[Side], rate: str | None, level: float, margin: float | None
) -> Comparison | Choice:
    a, *others = sides
    if len(others) == 1:
        return Comparison(a, others[0], rate, level, margin)
    return Choice(a, others, rate, level)


def compare_stored(
    database: Database | None,
    config: Config,
    sides: Sequence[str],
    rate: str | None,
    level: float,
    margin: float | None,
) -> Compared:
    if database is None:
        raise InputError("there are no runs to compare. `auditor coverage` makes one.")
    with database.reading() as transaction:
        read = read_sides(transaction, config, sides, rate or FALSIFICATION_RATE, time.time())
        found = weigh(read, rate, level, margin)
        return Compared(found, dict(read_trials_at(transaction, _shown(found))))


def _shown(found: Comparison | Choice) -> list[Place]:
    if isinstance(found, Comparison):
        return flipped_places(found.rates[found.decision[1]])
    return flipped_places(found.pick.difference) if found.pick else []
