"""Compares sides, for the `compare` command and function."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from auditor.api.fixes import with_stored_fixes
from auditor.contracts.rates import FALSIFICATION_RATE, rates_in
from auditor.errors import InputError
from auditor.model import Place, Trial
from auditor.replay.audit import prepare
from auditor.replay.rejudging import unseen_at
from auditor.replay.verdicts import Verdicts
from auditor.report.data import Json
from auditor.settings.config import Config
from auditor.store.audits import read_audit
from auditor.store.database import Database, Transaction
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
    known = rates_in(outcome for side in sides for outcome in side.tally)
    if rate and rate not in known and any(side.trials for side in sides):
        raise InputError(f"no side has the rate `{rate}`. They have: {', '.join(known)}.")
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
    catch_up: Callable[..., None],
) -> Compared:
    """Compare stored sides, with marks as verdicts. Sides of one audit get one judge: today's."""
    if database is None:
        raise InputError("there are no runs to compare. `auditor coverage` makes one.")

    def read(transaction: Transaction) -> list[Side]:
        return read_sides(transaction, config, sides, rate or FALSIFICATION_RATE, time.time())

    with database.reading() as transaction:
        stored = read(transaction)
    audits = {}
    for name in {side.audit for side in stored if side.settings}:
        own = [side for side in stored if side.audit == name]
        if len({side.judge for side in own}) > 1 or not all(side.run for side in own):
            [audits[name]] = with_stored_fixes([prepare(config, name)], database.location)
            places = [seen.place for side in own for seen in side.trials]
            catch_up(audits[name], database, find=partial(unseen_at, places))
    with database.reading() as transaction:
        revised, answers = [], dict[Place, Trial]()
        verdicts = {
            name: Verdicts(transaction, read_audit(transaction, name).id, audits.get(name))
            for name in {side.audit for side in stored}
        }
        for side in read(transaction) if audits else stored:
            own_verdicts = verdicts[side.audit]
            own_verdicts.stale.clear()
            trials = own_verdicts.revised(side.trials)
            revised.append(replace(side, trials=trials, stale=len(own_verdicts.stale)))
        found = weigh(revised, rate, level, margin)
        shown = set(_shown(found))
        for side in revised:
            answers.update(
                verdicts[side.audit].trials_at(
                    shown.intersection(seen.place for seen in side.trials)
                )
            )
        return Compared(found, answers)


def _shown(found: Comparison | Choice) -> list[Place]:
    if isinstance(found, Comparison):
        rows = (seen.place for seen in found.broken_rows)
        return [*flipped_places(found.rates[found.decision[1]]), *rows]
    return flipped_places(found.pick.difference) if found.pick else []
