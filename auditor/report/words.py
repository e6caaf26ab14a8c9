"""Figures and sentences that read the same in every report."""

from collections.abc import Iterator

from auditor.contracts.contract import DEFAULT_LEVEL, Contract
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import CACHE_HIT_RATE, RATES
from auditor.contracts.marking import Reviewed
from auditor.contracts.standing import ContractStanding, RateStanding, Standing
from auditor.judges.verdict import without_reasoning
from auditor.model import Query, RunStatus
from auditor.printable import one_line
from auditor.replay.coverage import Coverage
from auditor.stats.intervals import Interval
from auditor.stats.percent import percent, setting_percent

EXAMPLE_CHARS = 200


def worst_first(standing: ContractStanding) -> tuple[int, float]:
    return standing.state.rank, -(standing.breach_probability or 0)


def share_and_interval(
    rate: float, interval: Interval, level: float, beside: float | None = None
) -> tuple[str, str]:
    share, low, high = (percent(value, beside=beside) for value in (rate, *interval))
    unusual = f" ({setting_percent(level)})" if level != DEFAULT_LEVEL else ""
    return share, f"{low} to {high}{unusual}"


def figures(measured: RateStanding, threshold: float | None) -> tuple[str, str, str]:
    counted, estimate = f"{measured.count.k:,} of {measured.count.n:,}", measured.estimate
    if estimate is None:
        return counted, "-", "no data"
    return counted, *share_and_interval(estimate.rate, estimate.credible, measured.level, threshold)


def describe_reviews(reviewed: Reviewed) -> str:
    wrong, rest = reviewed.judged_wrong, reviewed.rest
    said = []
    if wrong.n or rest.n:
        said.append(
            f"Reviews: people marked wrong {wrong.k:,} of {wrong.n:,} answers judged wrong, and "
            f"{rest.k:,} of {rest.n:,} others."
        )
        if reviewed.correction:
            share, interval = share_and_interval(*reviewed.correction.agreement)
            said.append(
                f"The judge's agreement with them, over the window, is {share} ({interval}). "
                "Contracts use the raw rate."
            )
        else:
            said.append("A corrected rate needs marks on both sides: run `auditor review`.")
    if reviewed.outdated:
        said.append(
            f"{reviewed.outdated:,} reviews are set aside, as the raw rate has moved since they "
            "were drawn. `auditor review` draws new ones."
        )
    return " ".join(said)


def first_and_latest(asks: FirstAsks, rate: str) -> tuple[str, str]:
    first, latest = (
        percent(k / n) if n else "-" for k, n, _ in (asks.first(rate), asks.latest(rate))
    )
    return first, latest


def notes(standing: Standing) -> Iterator[str]:
    """What qualifies the rates."""
    asks, code, reserve = standing.first_asks, standing.confidence, standing.reserve
    if inflated := [rate for rate in RATES if asks.is_inflated(rate)]:
        moves = ("{} from {} to {}".format(r, *first_and_latest(asks, r)) for r in inflated)
        said = f"Replays read better than first asks: {'; '.join(moves)}."
        if CACHE_HIT_RATE in inflated:
            said += " The audit's own queries fill the cache; `count: first_ask` leaves that out."
        if inflated != [CACHE_HIT_RATE]:
            said += " The target has improved, or has learned these queries"
            said += (
                "." if reserve and reserve.last_check else ": `auditor memorization` tells which."
            )
        yield said
    if code.is_known:
        yield (
            f"Confidence: {code.bits_per_verdict:.2f} bits per verdict over {code.verdicts:,} "
            f"answers, against {code.constant_bits_per_verdict:.2f} for a constant one. "
            "Fewer is better."
        )
    if reserve:
        yield reserve.note


def contract_name(contract: Contract) -> str:
    return f"{contract}={contract.slice.value}" if contract.slice else str(contract)


def describe_run(coverage: Coverage) -> str:
    log, run = coverage.log, coverage.summary
    asked = "1 query" if log.trials == 1 else f"{log.trials:,} queries"
    if run.status is not RunStatus.FINISHED:
        asked = f"{run.status} after {log.trials:,} of {coverage.log.planned:,} queries"
    said = f"{asked} in {run.ended_at - coverage.started_at:.1f} s"
    if log.tokens:
        said += f"; {log.tokens:,} tokens; {log.latency_s / log.trials:.2f} s a reply"
    return said


def query_fields(query: Query) -> dict[str, str]:
    label = f"[{one_line(query.id, 40)}] " if query.id else ""
    lacking = "(no reference)" if query.answerable else "(unanswerable: it should decline)"
    return {
        "query": label + one_line(query.text, EXAMPLE_CHARS),
        "expected": one_line(" | ".join(query.references), EXAMPLE_CHARS) or lacking,
    }


def wrong_answer_fields(coverage: Coverage) -> list[dict[str, str]]:
    return [
        query_fields(trial.query)
        | {
            "answer": one_line(without_reasoning(trial.reply.answer or ""), EXAMPLE_CHARS),
            "reason": one_line(trial.result.reason, EXAMPLE_CHARS),
        }
        for trial in coverage.log.examples
    ]
