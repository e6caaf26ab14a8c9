"""The `latency` and `tokens` checks: a reply may take no more than a `max`."""

from collections.abc import Sequence

from auditor.checks.base import PASSED, failed
from auditor.model import Finding, Grade, Observation
from auditor.settings.checks import LatencySettings, TokensSettings


async def check_latency(
    terms: LatencySettings, seen: Observation, _: Sequence[Observation]
) -> Finding:
    assert terms.max
    if not seen.latency_s:
        return Finding(Grade.UNSURE, "the answer doesn't say how long it took")
    if seen.latency_s <= terms.max:
        return PASSED
    return failed(f"took {seen.latency_s:.3f} s, against a max of {terms.max:g} s")


async def check_tokens(
    terms: TokensSettings, seen: Observation, _: Sequence[Observation]
) -> Finding:
    assert terms.max
    if (tokens := seen.reply.tokens) is None:
        return Finding(Grade.UNSURE, "the reply doesn't say how many tokens it used")
    if tokens <= terms.max:
        return PASSED
    return failed(f"used {tokens:,} tokens, against a max of {terms.max:,}")
