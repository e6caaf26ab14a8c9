"""Takes a log's records into a live audit, and assesses them with no daemon."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from auditor.ingest.assessing import assess
from auditor.ingest.audit import LiveAudit
from auditor.ingest.expiry import expire
from auditor.ingest.intake import Intake
from auditor.ingest.log_files import RefusedRow
from auditor.ingest.records import Answer, Feedback
from auditor.ingest.sampling import check_sample, waiting_jobs
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.writing import write

_ROWS_AT_ONCE = 1_000
_IDS_REMEMBERED = 200_000
_PATIENCE_S = 30


@dataclass
class Imported:
    stored: int = 0
    duplicates: int = 0
    clashes: int = 0
    """The duplicates that say something else than an earlier row with the same id."""
    feedback: int = 0
    old: int = 0
    """The answers that the log dates before the window."""
    refused: list[RefusedRow] = field(default_factory=list)


async def import_log(
    audit: LiveAudit,
    database: Database,
    rows: Iterator[Answer | Feedback | RefusedRow],
    on_rows: Callable[[int], None],
) -> Imported:
    """Store the rows, and make runs until all count. A daemon sends the pages that those open."""
    intake, done, seen = Intake(audit, database), Imported(), dict[int, int]()
    since = time.time() - audit.settings.window
    while batch := [*islice(rows, _ROWS_AT_ONCE)]:
        answers = [each for each in batch if isinstance(each, Answer)]
        feedback = [each for each in batch if isinstance(each, Feedback)]
        refused = [each for each in batch if isinstance(each, RefusedRow)]
        new = await intake.take_answers(answers, refused=len(refused))
        await intake.take_feedback(feedback)
        for each in answers:
            said = hash((each.query, each.answer))
            done.clashes += seen.get(hash(each.id), said) != said
            if len(seen) < _IDS_REMEMBERED:
                seen.setdefault(hash(each.id), said)
        done.stored += new
        done.duplicates += len(answers) - new
        done.feedback += len(feedback)
        done.old += sum((each.time or since) < since for each in answers) if new else 0
        done.refused += refused
        on_rows(len(batch))

    def run(transaction: Transaction) -> bool:
        own_url = f"http://{audit.config.settings.listen}"
        made = assess(transaction, audit, clock(transaction), own_url, at_once=True)
        return bool(made and made.is_behind)

    while await write(database, run, _PATIENCE_S, about=audit.name):
        pass
    if await waiting_jobs(intake):
        await check_sample(intake, asyncio.Event())
        await write(database, run, _PATIENCE_S, about=audit.name)
    async for _ in expire(database, lambda: audit.config):
        pass
    return done
