"""Reads a file that holds one exported run, or refuses it: a part must not pass for the whole."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.rows import lines
from auditor.model import Trial
from auditor.store.spans import PastRun
from auditor.studies.compare.exported.line import Line
from auditor.studies.compare.exported.marks import ExportedMarks
from auditor.studies.compare.rules import Rules

MAX_EXPORT_MIB = 1024
_MAKE_ONE = "`auditor coverage --export FILE` or `auditor export AUDIT --run RUN` writes one."
_AS_UTF_8 = "Save it as UTF-8. PowerShell's `>` may write UTF-16: use `| Out-File -Encoding utf8`."


@dataclass(frozen=True)
class ExportedRun:
    path: Path
    run: PastRun
    rules: Rules
    trials: dict[int, Trial] = field(default_factory=dict)
    """By their positions, and without marks."""
    marks: ExportedMarks = field(default_factory=ExportedMarks)


def read_export(path: Path) -> ExportedRun:
    text, found = read_text(path, max_mib=MAX_EXPORT_MIB, if_undecodable=_AS_UTF_8), None
    for number, each in enumerate(lines(text), 1):
        if each.isspace():
            continue
        try:
            line, trial = _parse(each, is_first=found is None)
            found = found or ExportedRun(path, line.past_run(), line.for_compare.run.rules)
            _require_fit(line, found)
        except InputError as error:
            raise error.at(f"{path}:{number}") from None
        found.trials[trial.position] = trial
        found.marks.add(trial, line.marked, line.marked_checks)
    if found is None:
        raise InputError(
            f"{path}: it is empty, so the run was cut off or asked nothing. Run it again."
        )
    if found.run.is_whole and len(found.trials) != found.run.trials:
        raise InputError(
            f"{path}: it holds {len(found.trials):,} of the run's {found.run.trials or 0:,} "
            "trials, so it was cut short or filtered. Export the run again."
        )
    return found


def _parse(text: str, *, is_first: bool) -> tuple[Line, Trial]:
    try:
        row = json.loads(text)
    except (ValueError, RecursionError):
        row = None
    if not (isinstance(row, dict) and "run_kind" in row):
        if is_first and not text.startswith('{"audit"'):
            raise InputError(f"this is not an exported run, with a trial on each line. {_MAKE_ONE}")
        raise InputError("this line is no trial: it was cut short or edited. Export the run again.")
    if row["run_kind"] == "live":
        raise InputError("live answers have no pairs. `auditor explain` compares two times.")
    if "for_compare" not in row:
        raise InputError("it lacks `for_compare`, as an older export does. Export the run again.")
    try:
        line = Line.model_validate(row)
        return line, line.trial()
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        name = "for_compare"
    raise InputError(f"`{name}` is not as it was exported. Export the run again.")


def _require_fit(line: Line, found: ExportedRun) -> None:
    if line.past_run() != found.run:
        raise InputError(
            "a second run starts here, and a side is one run. Export each by itself, with "
            "`auditor export AUDIT --run RUN`."
        )
    if line.position in found.trials:
        raise InputError("this trial is in the file twice. Export the run again, to a new file.")
    if line.run_dropped:
        raise InputError(
            f"run {line.run} has lost {line.run_dropped:,} of its trials to `retention`, and the "
            "rest are no fair sample. Export a later run."
        )
