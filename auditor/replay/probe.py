"""Asks one query, and keeps everything that was sent and received."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from auditor.errors import InputError
from auditor.holdout.reserve import text_key
from auditor.model import Query, Trial
from auditor.replay.audit import Audit
from auditor.replay.pool import Pool
from auditor.replay.redaction import MAX_KEPT_ANSWER_CHARS, keep
from auditor.replay.runner import open_runner
from auditor.settings.template import HISTORY


@dataclass(frozen=True)
class Probe:
    trial: Trial
    exchange: Sequence[tuple[str, str]]
    """Each text that was `sent` or `received`, in order."""

    def all(self, step: str) -> str | None:
        texts = [text for each, text in self.exchange if each == step]
        return "\n\n".join(texts) if texts else None


def choose_query(audit: Audit, pool: Pool, query_id: str | None, text: str | None) -> Query:
    """Find the query with this id or text, or make one of the text. Never give a reserved one."""
    asked = chain(pool.exposed, audit.holdout.must_pass)
    found = (q for q in asked if query_id in (None, q.id) and text in (None, q.text))
    if query := next(found, None):
        return query
    key = text and text_key(text)
    if any(
        query.id == query_id if query_id else audit.holdout.text_keys[query.key] == key
        for query in pool.reserved
    ):
        raise InputError(
            "that query is in the reserve, which only `auditor memorization` sends. Choose another."
        )
    if text is None or query_id is not None:
        raise InputError(f"{audit.settings.holdout.path} has no such query. Check --id.")
    if audit.settings.target.columns() - {HISTORY} != {"query"}:
        raise InputError(
            "the target takes other columns beside the query, so --query must be the text of "
            f"one in {audit.settings.holdout.path}."
        )
    return Query(0, None, text, (), True, {"query": text})


async def probe(audit: Audit, query: Query) -> Probe:
    once = audit.settings.target.model_copy(update={"retries": 0})
    audit = replace(audit, settings=audit.settings.model_copy(update={"target": once}))
    seen: list[tuple[str, str]] = []
    async with open_runner(audit, trace=lambda *step: seen.append(step)) as runner:
        trial = await runner.trial(0, query)
    return Probe(
        trial, [(s, keep(text, runner.secrets, MAX_KEPT_ANSWER_CHARS)) for s, text in seen]
    )
