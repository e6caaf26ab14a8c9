"""Writes a run's trials as the lines of an export. Fields may be added, and none renamed."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from auditor.model import Trial
from auditor.replay.verdicts import Marks
from auditor.report.data import Json, trial_record
from auditor.store.findings import details_text, further_text, grades_text
from auditor.store.spans import PastRun
from auditor.studies.compare.rules import Rules


def export_lines(
    run: PastRun, rules: Rules, trials: Iterable[Trial], marks: Marks, dropped: int = 0
) -> Iterator[str]:
    """Yield a line for each trial. Each describes its run too, so a file cut short shows it."""
    about = {
        "audit": run.audit,
        "run": run.id or None,
        "run_kind": run.kind,
        "run_status": run.status,
        "run_trials": run.trials,
        "run_dropped": dropped,
        "setup": run.fingerprint,
    }
    of_run = {
        "started_at": run.started_at,
        "judge": run.judge,
        "judge_down": run.judge_down,
        "failure": run.failure and run.failure[:4],
        "rules": asdict(rules),
    }
    for trial in trials:
        rest = {"for_compare": {"run": of_run, **_rest_of(trial)}}
        yield json.dumps(about | trial_record(trial) | _marks_on(trial, marks) | rest) + "\n"


def _marks_on(trial: Trial, marks: Marks) -> Json:
    marked = marks.apply(trial, note=False)
    return {
        "marked": marked.result.verdict if marked.result.judged else None,
        "marked_checks": {each.check: each.grade for each in marked.findings if each.judged},
    }


def _rest_of(trial: Trial) -> Json:
    """Give what the other fields leave out, as a database holds it."""
    return {
        "key": str(trial.query.key),  # As a number, jq would round it.
        "abstained": trial.reply.abstained,
        "cut_short": trial.reply.cut_short,
        "grades": grades_text(trial.findings),
        "further": further_text(trial.query),
        "details": details_text(trial),
    }
