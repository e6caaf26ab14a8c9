"""Puts an answer and its references to the model, and turns the scores into a verdict."""

from collections.abc import Awaitable, Callable, Sequence

from auditor.clients.entailment import Pair, Scores
from auditor.model import Query, Result, Verdict

Scorer = Callable[[Sequence[Pair]], Awaitable[list[Scores | None]]]


async def read(score: Scorer, query: Query, answer: str) -> Result:
    asked = query.text[-300:]
    pairs = [Pair(f"{asked} {answer[:1000]}", f"{asked} {each}") for each in query.references]
    verdict = Result(Verdict.WRONG, "says what no reference says")
    for reference, scores in zip(query.references, await score(pairs), strict=True):
        if scores and scores.entailment > 0.5:
            return Result(Verdict.CORRECT, f'says the same as "{reference[:80]}"')
        if not scores or (len(reference.split()) >= 5 and scores.contradiction < 0.9):
            verdict = Result(Verdict.UNSURE, f'neither says nor denies "{reference[:80]}"')
    return verdict
