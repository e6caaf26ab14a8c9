"""Turns what was typed for a side of a comparison into its stored trials."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from auditor.contracts.rates import Tally
from auditor.errors import InputError
from auditor.model import Place, RunStatus, Scope
from auditor.replay.audit import prepare
from auditor.replay.fixing import as_fixed
from auditor.replay.window import read_window
from auditor.settings.audits import AuditSettings
from auditor.settings.config import Config
from auditor.store.database import Transaction
from auditor.store.retention import read_dropped
from auditor.store.runs import MEMORIZATION, SCHEDULED
from auditor.store.spans import (
    PastRun,
    PastTrial,
    read_backwards,
    read_costs_at,
    read_run,
    read_runs,
)
from auditor.studies.compare.rules import Rules

_FORMS = (
    "Write a run's id, AUDIT, AUDIT@last, AUDIT@previous, AUDIT@previous-setup, or the path of an "
    "exported run."
)
_MOST_ID_DIGITS = 18


@dataclass(frozen=True)
class Side:
    audit: str
    settings: AuditSettings | None
    """None for an audit that has left the config."""
    fingerprint: str
    trials: Sequence[PastTrial]
    run: PastRun | None = None
    """None for a window. Its id is 0 if it is not stored."""
    note: str | None = None
    judge: str | None = None
    """The key of the judge whose verdicts it has."""
    stale: int = 0
    """How many of its answers that judge could not be shown."""
    exported_rules: Rules | None = None
    """Those that its file gives, for want of `settings`."""

    @property
    def run_id(self) -> int | None:
        return self.run.id or None if self.run else None

    @cached_property
    def sampled(self) -> list[PastTrial]:
        """The trials that count toward rates: all but those of must-pass rows."""
        return [seen for seen in self.trials if not seen.query.must_pass]

    @cached_property
    def tally(self) -> Tally:
        return Counter(seen.outcome for seen in self.sampled)

    def standards(self, check: str) -> set[str]:
        """Name the settings under which a check graded its trials."""
        return {graded.standard for each in self.tally if (graded := each.graded_by(check))}

    @cached_property
    def rules(self) -> Rules:
        return self.exported_rules or Rules.of(self.settings)


def unstored_run(**known: Any) -> PastRun:
    """Describe a run that was not read from a database, by as many of its fields as are known."""
    blank = dict.fromkeys(PastRun._fields) | {"audit_id": 0, "setup_id": 0, "lease_until": 0}
    return PastRun._make(known.get(name, default) for name, default in blank.items())


def settings_of(config: Config | None, audit: str) -> AuditSettings | None:
    return config.replayed(audit) if config and audit in config.settings.audits else None


def read_sides(
    transaction: Transaction, config: Config, texts: Sequence[str], rate: str, now: float
) -> list[Side]:
    """Read each side. A window starts at the last change point of `rate`.

    An audit's name alone stands for two sides, its last two runs.
    """
    first = texts[0]
    if len(texts) == 1 and (
        first in config.settings.audits or not ("@" in first or is_run_id(first))
    ):
        texts = f"{first}@previous", f"{first}@last"
    if len(texts) == 1:
        raise InputError("give two sides or more, or one audit's name.")
    sides = [_side(transaction, config, text, rate, now) for text in texts]
    typed: dict[object, str] = {}
    for text, side in zip(texts, sides, strict=True):
        if (trials := (side.audit, side.fingerprint, side.run)) in typed:
            remedy = "Name two." if len(sides) == 2 else "Name each once."
            raise InputError(f"`{typed[trials]}` and `{text}` are the same trials. {remedy}")
        typed[trials] = text
    return sides


def _side(transaction: Transaction, config: Config, text: str, rate: str, now: float) -> Side:
    name, at, which = text.partition("@")
    if not at and (name in config.settings.audits or not is_run_id(name)):
        return _window(transaction, config, name, rate, now)
    if not at or is_run_id(which):
        run = read_run(transaction, int(which or name))
        if run is None or (at and run.audit != name):
            raise InputError(f"there is no run {text}. `auditor export AUDIT` gives the runs' ids.")
        return _run(transaction, config, run)
    if not (runs := read_runs(transaction, name)):
        config.select([name])
    if which == "previous-setup":
        return _window(transaction, config, name, rate, now, runs)
    if which not in ("last", "previous"):
        raise InputError(f"`{text}` names nothing. {_FORMS}")
    return _run(transaction, config, *latest_run(runs, name, which))


def latest_run(runs: Sequence[PastRun], name: str, which: str) -> tuple[PastRun, str | None]:
    """Pick an audit's `last` or `previous` run, with a note if others were passed over."""
    # A memorization run asks its own mix of queries, and is not the test of a build.
    runs = [run for run in runs if run.kind != MEMORIZATION]
    # A daemon's runs are of production, whichever build the `coverage` runs asked.
    named = [run for run in runs if run.kind != SCHEDULED] or runs
    note = None
    if len(named) < len(runs):
        note = "@last and @previous name `coverage` runs: the scheduled ones were passed over."
    # However the last run ended, it is never passed over: an older build would pass in its place.
    if which == "previous":
        named = [run for run in named[:-1] if run.status == RunStatus.FINISHED]
    if not named:
        raise InputError(
            f"`{name}` has no {which} run yet. `auditor coverage` makes one. {note or ''}".strip()
        )
    return named[-1], note


def is_run_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= _MOST_ID_DIGITS


def _run(transaction: Transaction, config: Config, run: PastRun, note: str | None = None) -> Side:
    if dropped := read_dropped(transaction, id=run.id).get(run.id):
        raise InputError(
            f"run {run.id} has lost {dropped:,} of its trials to `retention`, and the rest are no "
            "fair sample. Name a later run, or a window, which loses none: AUDIT or "
            "AUDIT@previous-setup."
        )
    trials = list(read_backwards(transaction, run.setup, run.start, Place(run.id + 1, 0)))
    return Side(
        run.audit, settings_of(config, run.audit), run.fingerprint, trials, run, note, run.judge
    )


def _window(
    transaction: Transaction,
    config: Config,
    name: str,
    rate: str,
    now: float,
    earlier: Sequence[PastRun] | None = None,
) -> Side:
    """Under the current setup, or under the last other one among the `earlier` runs."""
    if name not in config.settings.audits:
        raise InputError(f"{config.lacks(name)} {_FORMS}")
    audit = as_fixed(transaction, prepare(config, name))
    fingerprint = None
    if earlier is not None:
        other = [run for run in earlier if not run.is_under(audit.fingerprints)]
        # What the daemon asked last is what was in production, whatever CI has tried since.
        other = [run for run in other if run.kind == SCHEDULED] or other
        if not other:
            raise InputError(f"`{name}` has no run under another setup than its current one.")
        fingerprint = other[-1].asking or other[-1].fingerprint
    trials = []
    if window := read_window(transaction, audit, now, fingerprint):
        entries = [*window.entries(window.cut(Scope(rate))), *window.must_pass.values()]
        costs = read_costs_at(transaction, (each.place for each in entries))
        trials = [
            PastTrial(
                each.place,
                audit.queries[each.key],
                each.outcome,
                0,
                None,
                *costs.get(each.place, ()),
            )
            for each in entries
        ]
    return Side(
        name, audit.settings, fingerprint or audit.fingerprint, trials, judge=audit.judge_key
    )
