"""Figures and sentences that read the same in every report."""

from collections.abc import Iterator

from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.contract import DEFAULT_LEVEL, Contract, State
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import CACHE_HIT_RATE, FALSIFICATION_RATE, check_of, rate_named
from auditor.contracts.reviews import ENOUGH_ON_A_SIDE
from auditor.contracts.standing import ContractStanding, RateStanding, Standing
from auditor.model import RunStatus
from auditor.replay.coverage import Coverage
from auditor.stats.intervals import Interval
from auditor.stats.percent import percent, setting_percent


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


def rate_rows(standing: Standing) -> Iterator[tuple[str, str, str, str, str]]:
    """Yield a table's rows: each rate, its unsure answers and what marks make of it."""
    thresholds = {each.contract.rate: each.contract.threshold for each in standing.contracts}
    for rate, each in standing.shown_rates.items():
        yield rate_named(rate).word, rate, *figures(each, thresholds.get(rate))
        if each.corrected:
            yield "", "  corrected", "", *share_and_interval(*each.corrected, thresholds.get(rate))
        _, n, _, unsure, _ = each.count
        if unsure and rate == FALSIFICATION_RATE:
            yield "unsure", "  wrong or right", f"{unsure:,} of {n:,}", percent(unsure / n), ""
        elif unsure and check_of(rate):
            yield "unsure", "  fail or pass", f"{unsure:,} of {n:,}", percent(unsure / n), ""


def contract_figures(held: ContractStanding) -> tuple[str, str, str]:
    """Give a contract's count, and the rate and the interval that decide it."""
    contract, estimate = held.contract, held.deciding
    counted, share, interval = figures(held.measured, contract.threshold)
    if estimate:
        found = estimate.rate, estimate.credible, contract.level, contract.threshold
        share, interval = share_and_interval(*found)
    return counted, share, interval + " (corrected)" * held.is_corrected


def describe_reviews(standing: Standing) -> str:
    if not (reviewed := standing.reviewed):
        return ""
    sides = zip(
        ("judged wrong", "judged unsure", "judged right or declined"), reviewed[:3], strict=True
    )
    marks = "; ".join(f"{k:,} of {n:,} {side}" for side, (k, n) in sides if n)
    said = [
        f"Answers that people marked wrong: {marks}. "
        f"{reviewed.standing:,} of the verdicts counted here are marks."
    ]
    if reviewed.agreement:
        share, interval = share_and_interval(*reviewed.agreement)
        said.append(f"Where the judge decides, it agrees with them on {share} ({interval}).")
    correction = standing.rates[FALSIFICATION_RATE].count.corrected
    if not (correction and correction.in_force):
        said.append(
            "Contracts follow the corrected rate once the wrong, the unsure and the other answers "
            f"each have {ENOUGH_ON_A_SIDE} marks, or are all marked: run `auditor review`."
        )
    return " ".join(said)


def first_and_latest(asks: FirstAsks, rate: str) -> tuple[str, str]:
    first, latest = (
        percent(k / n) if n else "-" for k, n, *_ in (asks.first(rate), asks.latest(rate))
    )
    return first, latest


def notes(standing: Standing) -> Iterator[str]:
    """Yield the sentences that qualify the rates."""
    asks, reserve = standing.first_asks, standing.reserve
    if inflated := [rate for rate in standing.rates if asks.is_inflated(rate)]:
        moves = ("{} from {} to {}".format(r, *first_and_latest(asks, r)) for r in inflated)
        said = f"Replays read better than first asks: {'; '.join(moves)}."
        if CACHE_HIT_RATE in inflated:
            said += " The audit's own queries fill the cache, so its hits count on first asks."
        if inflated != [CACHE_HIT_RATE]:
            said += " The target has improved, or has learned these queries"
            said += (
                "." if reserve and reserve.last_check else ": `auditor memorization` tells which."
            )
        yield said
    if standing.stale:
        yield (
            f"{standing.stale:,} answers in the window still have an earlier judge's verdict, "
            "until this judge has seen them or their queries are asked again."
        )
    if reserve:
        yield reserve.note
    if standing.traffic:
        yield from standing.traffic.notes


def describe_confidence(code: ConfidenceCode) -> str:
    """Say how well the target's confidence predicts its verdicts."""
    return (
        f"Confidence: {code.bits_per_verdict:.2f} bits per verdict over {code.verdicts:,} "
        f"answers, against {code.constant_bits_per_verdict:.2f} for a constant one. "
        "Fewer is better."
    )


def describe_rows(standing: Standing) -> str:
    """Sum up the must-pass rows."""
    passing = sum(row.state is State.HOLDING for row in standing.must_pass)
    return f"{passing:,} of {len(standing.must_pass):,} must-pass rows pass"


def contract_name(contract: Contract) -> str:
    return f"{contract}={contract.slice.value}" if contract.slice else str(contract)


def describe_run(coverage: Coverage) -> str:
    log, run = coverage.log, coverage.summary
    asked = "1 query" if log.trials == 1 else f"{log.trials:,} queries"
    if run.status is not RunStatus.FINISHED:
        asked = f"{run.status} after {log.trials:,} of {coverage.log.planned:,} queries"
    if log.must_pass:
        asked += f", {len(log.must_pass):,} of them must-pass,"
    said = f"{asked} in {run.ended_at - coverage.started_at:.1f} s"
    if log.tokens:
        said += f"; {log.tokens:,} tokens; {log.latency_s / log.trials:.2f} s a reply"
    if log.judge_calls:
        calls = "1 judge call" if log.judge_calls == 1 else f"{log.judge_calls:,} judge calls"
        said += f"; {calls}, {log.judge_tokens:,} tokens"
    return said
