"""Exports stored trials and live answers, or a run that was not stored, as JSON Lines."""

import json
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from auditor.errors import InputError
from auditor.model import RunStatus, Trial
from auditor.replay.audit import Audit
from auditor.replay.coverage import Coverage
from auditor.replay.redaction import withheld
from auditor.replay.verdicts import Marks
from auditor.report.data import answer_record
from auditor.settings.config import Config
from auditor.store.audits import read_audit
from auditor.store.database import Database, Transaction
from auditor.store.history import read_trials
from auditor.store.live.said import read_all
from auditor.store.retention import read_dropped
from auditor.store.reviews import read_marks
from auditor.store.runs import COVERAGE
from auditor.store.spans import PastRun, read_runs
from auditor.studies.compare.exported.writing import export_lines
from auditor.studies.compare.rules import Rules
from auditor.studies.compare.sides import latest_run, unstored_run


def run_of(audit: Audit, found: Coverage) -> PastRun:
    """Describe a `coverage` run as a database would."""
    return unstored_run(
        id=found.run_id or 0,
        audit=audit.name,
        fingerprint=audit.fingerprint,
        kind=COVERAGE,
        started_at=found.started_at,
        judge=audit.judge_key,
        **found.summary._asdict(),
    )


def export_coverage(
    path: Path, audit: Audit, found: Coverage, database: Database | None, made: Sequence[Trial]
) -> None:
    """Write a run that has just ended: from its database, or with none, from the trials `made`."""
    settings = audit.settings
    with path.open("w", encoding="utf-8") as file:
        if database is None:
            trials = sorted(made, key=lambda each: each.position)
            if not settings.store_answers:
                measured = [each.name for each in audit.checks if each.settings.is_measurement]
                trials = [withheld(each, settings.target, measured) for each in trials]
            file.writelines(export_lines(run_of(audit, found), Rules.of(settings), trials, Marks()))
        elif not found.store_error:
            with database.reading() as transaction:
                runs = pick_runs(transaction, audit.name, str(found.run_id))
                file.writelines(stored_lines(transaction, audit.config, audit.name, runs))


def pick_runs(transaction: Transaction | None, name: str, which: str | None) -> list[PastRun]:
    """Read all of an audit's runs, or the one that an id, `last` or `previous` names."""
    runs = read_runs(transaction, name) if transaction else []
    if which is None:
        return runs
    if which in ("last", "previous"):
        picked = [latest_run(runs, name, which)[0]]
    elif not (picked := [run for run in runs if str(run.id) == which]):
        newest = f" Its newest is {runs[-1].id}." if runs else ""
        raise InputError(f"`{name}` has no run `{which}`. Give an id, last or previous.{newest}")
    if picked[0].first_answer is not None:
        raise InputError(f"`{name}` takes live traffic, which is exported whole. Leave out --run.")
    return picked


def stored_lines(
    transaction: Transaction, config: Config, name: str, runs: Sequence[PastRun]
) -> Iterator[str]:
    """Yield a line for each trial of these runs."""
    audit_id = read_audit(transaction, name).id
    dropped = read_dropped(transaction, audit_id=audit_id)
    marks = Marks(audit_id, read_marks(transaction, audit_id))
    rules = Rules.of(config.settings.replayed.get(name))
    for run in (each for each in runs if each.first_answer is None):
        if run.status == RunStatus.RUNNING and run.lease_until < time.time():
            run = run._replace(status=RunStatus.INTERRUPTED)
        trials = read_trials(transaction, run.id)
        yield from export_lines(run, rules, trials, marks, dropped.get(run.id, 0))


def live_lines(transaction: Transaction, name: str, runs: Sequence[PastRun]) -> Iterator[str]:
    """Yield a line for each live answer, with the one of these runs that took it, if any."""
    live = [run for run in runs if run.first_answer and run.trials]
    for trial, facts in read_all(transaction, read_audit(transaction, name).id):
        at = bisect_right(live, trial.position, key=lambda run: run.first_answer or 0) - 1
        took = live[at].id if at >= 0 and trial.position in live[at].answers else None
        about = {"run": took, "run_kind": "live", "run_status": "finished" if took else None}
        about |= {"run_dropped": 0, "setup": "live"}
        yield json.dumps({"audit": name} | about | answer_record(trial, facts)) + "\n"
