"""Deletes what live audits keep for a limited time, a batch at a time."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from functools import partial

from auditor.ingest.ledger import Ledger
from auditor.settings.config import Config
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.live import feedback, forgetting
from auditor.store.live.counting import read_ledger, read_live_audits
from auditor.store.writing import write


async def expire(
    database: Database, config: Callable[[], Config]
) -> AsyncIterator[tuple[str, str, int]]:
    """Sweep every audit that has had live traffic. Yield its name, what went, and how many."""

    def read() -> dict[str, int]:
        with database.reading() as transaction:
            return read_live_audits(transaction)

    for name, audit_id in (await asyncio.to_thread(read)).items():
        totals = Counter[str]()
        while True:
            began, batch = time.monotonic(), partial(_sweep, config(), name, audit_id)
            if not (dropped := +Counter(await write(database, batch, about=name))):
                break
            totals += dropped
            await asyncio.sleep(time.monotonic() - began)  # Room for other writers.
        for words, total in totals.items():
            yield name, words.format(total), total


def _sweep(config: Config, name: str, audit_id: int, transaction: Transaction) -> dict[str, int]:
    ledger, now = Ledger.from_json(read_ledger(transaction, audit_id)), clock(transaction)
    text_s, answers_s = ledger.keep_text_s, None
    if own := config.settings.live.get(name):
        text_s, answers_s = own.live.keep_text, config.settings.retention_s(name)
    texts = forgetting.expire_texts(transaction, audit_id, now - text_s)
    unmatched = feedback.drop_unmatched(transaction, audit_id, now - min(text_s, feedback.WAITS_S))
    old = answers_s and forgetting.drop_answers(
        transaction, audit_id, now - answers_s, ledger.floor
    )
    return {
        "the text of {:,} answers": texts,
        "{:,} pieces of feedback that found no answer": unmatched,
        "{:,} old answers": int(old or 0),
    }
