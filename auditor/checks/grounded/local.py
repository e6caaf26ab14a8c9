"""Checks claims against passages with the local entailment model."""

import asyncio
from collections.abc import Sequence

from auditor.checks.grounded.evidence import Evidence
from auditor.clients.entailment import Pair, score
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.models import Models
from auditor.model import Finding, Grade


async def check_locally(
    models: Models,
    question: str,
    claims: Sequence[str],
    passages: Sequence[str],
    earlier: Sequence[str] = (),
) -> Finding:
    """Say whether the passages support every claim, and name one that they don't."""
    evidence = await asyncio.to_thread(Evidence, [*passages, *earlier])
    for claim in claims:
        if evidence.quotes(claim):
            continue
        premise = evidence.nearest(claim, 500)
        folder = await models.folder(foreign=bool(is_foreign(claim, premise)))
        if (scores := await score(folder, Pair(premise, claim))) is None:
            return Finding(Grade.UNSURE, "the text is too dense for the model to read")
        if scores.entailment < 0.3:
            return Finding(Grade.FAIL, f'no passage supports "{claim[:200]}"')
    return Finding(Grade.PASS)
