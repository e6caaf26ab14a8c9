"""Compares exported runs as their database would, for the `compare` command and function."""

import asyncio
import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from functools import reduce
from operator import or_
from pathlib import Path

from auditor.api.blocking import run_blocking
from auditor.api.comparing import Compared, weigh
from auditor.clients.context import ClientContext
from auditor.errors import InputError
from auditor.judges.judging import judge_observation
from auditor.judges.pool import JudgePool
from auditor.model import Place, Trial, Verdict
from auditor.replay.allowance import Allowance
from auditor.replay.audit import Audit, prepare
from auditor.replay.edits import question_of
from auditor.replay.redaction import is_whole, redacted
from auditor.settings.config import Config
from auditor.settings.secrets import Secrets
from auditor.store.spans import PastTrial
from auditor.studies.compare.exported.reading import ExportedRun, read_export
from auditor.studies.compare.sides import Side, is_run_id, settings_of

_JUDGED_AT_ONCE = 32


def files_among(sides: Iterable[object], config: Config | None) -> list[Path]:
    """Return the sides as paths if they are files, and nothing if they name stored trials."""

    def path_of(side: object) -> Path | None:
        if isinstance(side, os.PathLike):
            return Path(side)
        name = (text := str(side)).partition("@")[0]
        if is_run_id(text) or (config and name in config.settings.audits):
            return None
        is_path = "/" in text or text.endswith((".jsonl", ".json")) or os.path.isfile(text)  # noqa: PTH113 (Path's own raises for a long name)
        return Path(text) if is_path else None

    found = [(side, path_of(side)) for side in sides]
    files = [path for _, path in found if path]
    if files and (others := [side for side, path in found if not path]):
        raise InputError(
            f"`{others[0]}` is no file, and files are compared only with files. If it is a stored "
            "run, export it with `auditor export AUDIT --run RUN`."
        )
    if len(files) == 1:
        raise InputError("give two files or more, with the baseline first.")
    return files


def compare_files(
    paths: Sequence[Path],
    config: Config | None,
    rate: str | None,
    level: float,
    margin: float | None,
) -> Compared:
    """Compare exported runs. Those of one audit get one judge, one set of rules and all marks."""
    exports = [*map(read_export, paths)]
    _require_different(exports)
    ids = [each.run.id for each in exports]
    if not all(ids) or len(set(ids)) < len(ids):  # Only within one database is an id one run.
        ids = [-number for number, _ in enumerate(exports, 1)]
    sides, answers = [], dict[Place, Trial]()
    for run_id, export in zip(ids, exports, strict=True):
        run = export.run
        kin = [each for each in exports if each.run.audit == run.audit]
        kin.sort(key=lambda each: each.run.started_at)
        settings, stale = settings_of(config, run.audit), 0
        if other := next((each for each in kin if each.run.judge != run.judge), None):
            if not (config and settings):
                raise InputError(
                    f"{export.path} and {other.path} had different judges, or versions of one. To "
                    f"have one judge see both, name a config that has the audit `{run.audit}`."
                )
            stale = _judge_again(export, prepare(config, run.audit))
        marks = reduce(or_, (each.marks for each in kin))
        trials = {Place(run_id, at): marks.apply(each) for at, each in export.trials.items()}
        answers |= trials
        past = [PastTrial.of(place, trials[place]) for place in sorted(trials, reverse=True)]
        rules = None if settings else kin[-1].rules
        sides.append(
            Side(run.audit, settings, run.fingerprint, past, run, stale=stale, exported_rules=rules)
        )
    return Compared(weigh(sides, rate, level, margin), answers)


def _require_different(exports: Sequence[ExportedRun]) -> None:
    """Refuse a run that comes twice, as it would pass for being no worse than itself."""
    seen: dict[object, ExportedRun] = {}
    for each in exports:
        first = seen.setdefault((each.run.audit, each.run.fingerprint, each.run.started_at), each)
        if first is not each:
            raise InputError(f"{first.path} and {each.path} hold the same run. Name each run once.")


def _judge_again(export: ExportedRun, audit: Audit) -> int:
    """Give its trials the verdicts of today's judge. Return how many keep an earlier one's."""
    if export.run.judge == audit.judge_key:
        return 0
    due = [each for each in export.trials.values() if _depends_on_judge(each)]
    whole = [each for each in due if not each.withheld and is_whole(each.reply.answer or "")]
    said = "%s had another judge, so today's is given its answers."
    logging.getLogger("auditor").warning(said, export.path)
    judged = run_blocking(lambda stop: _judged(whole, audit, stop))
    export.trials.update((each.position, each) for each in judged)
    return len(due) - len(judged)


def _depends_on_judge(trial: Trial) -> bool:
    reply = trial.reply
    is_settled = reply.abstained or reply.cut_short or trial.result.verdict is Verdict.ERROR
    return (reply.answer is not None or trial.withheld) and not is_settled


async def _judged(trials: Sequence[Trial], audit: Audit, stop: asyncio.Event) -> list[Trial]:
    """Judge these trials, and leave out those on which the judge fails."""

    async def judged(trial: Trial) -> Trial:
        # The hold-out has the columns that the judge reads, and the export doesn't.
        own = trial.query
        query = audit.queries.get(own.key) or asked.get(question_of(own), own)
        seen = trial.observation._replace(query=query)
        result = await judge_observation(judge, seen)
        return trial._replace(result=redacted(0, seen, result, secrets).result)

    asked = {question_of(query): query for query in audit.queries.values()}
    secrets, found = Secrets(audit.config.folder), list[Trial]()
    meter = Allowance(audit.settings.daily_cap).meter(audit.judge.paid_endpoint(), "judge_asked_at")
    context = ClientContext(audit.config.folder, secrets, meter=meter)
    async with (
        aclosing(JudgePool()) as judges,
        judges.lend(audit.name, audit.judge, context) as judge,
    ):
        for start in range(0, len(trials), _JUDGED_AT_ONCE):
            batch = await asyncio.gather(*map(judged, trials[start : start + _JUDGED_AT_ONCE]))
            found += (worked := [each for each in batch if not each.result.failure])
            if stop.is_set() or not worked:
                break
    return found
