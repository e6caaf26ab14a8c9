"""Renders the Prometheus metrics. An unknown value has no series, never a NaN."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from prometheus_client import PROCESS_COLLECTOR, generate_latest
from prometheus_client.core import Metric
from prometheus_client.utils import floatToGoString

from auditor import __version__
from auditor.contracts.contract import State
from auditor.contracts.must_pass import MUST_PASS
from auditor.contracts.rates import MUST_PASS_RATE, is_graded
from auditor.contracts.standing import RateStanding, Standing, Traffic
from auditor.model import BLINDNESS, MEMORIZATION
from auditor.replay.status import Reading
from auditor.report.metric_definitions import METRICS
from auditor.stats.intervals import Interval
from auditor.store.outbox import Backlog
from auditor.store.totals import Totals


class AuditFigures(NamedTuple):
    """Holds what was read of one audit, in one transaction."""

    reading: Reading
    totals: Totals
    last_run_at: float | None


@dataclass(frozen=True)
class Health:
    """Says how the daemon itself is doing."""

    config_ok: bool
    database_up: bool
    broker_up: bool | None
    internal_errors: int
    backlogs: Mapping[str, Backlog | None]
    notice_failures: Mapping[str, int]


class _Families:
    """Collects one scrape's samples by family, for prometheus-client to render."""

    def __init__(self) -> None:
        self._families: dict[str, Metric] = {}

    def add(self, family: str, value: float | None, suffix: str = "", /, **labels: str) -> None:
        if value is not None:
            if family not in self._families:
                about = METRICS[family]
                self._families[family] = Metric(f"auditor_{family}", about.meaning, about.kind)
            self._families[family].add_sample(f"auditor_{family}{suffix}", labels, float(value))

    def add_interval(self, name: str, interval: Interval, /, **labels: str) -> None:
        self.add(f"{name}_lower_ratio", interval[0], **labels)
        self.add(f"{name}_upper_ratio", interval[1], **labels)

    def collect(self) -> Iterable[Metric]:
        return self._families.values()


def render_metrics(audits: Iterable[AuditFigures], health: Health, now: float) -> bytes:
    """Return the text of one scrape."""
    families = _Families()
    for reading, totals, last_run_at in audits:
        standing = reading.standing(now)
        _add_rates(families, standing)
        _add_learning(families, standing)
        _add_audit(families, reading, standing)
        _add_totals(families, standing.name, totals)
        if standing.traffic:
            _add_traffic(families, standing.name, standing.traffic, totals)
        families.add("last_run_timestamp_seconds", last_run_at, audit=standing.name)
        _add_spending(families, reading, now)
    _add_health(families, health, now)
    return generate_latest(families) + generate_latest(PROCESS_COLLECTOR)


def _add_rates(families: _Families, standing: Standing) -> None:
    for rate, each in standing.rates.items():
        _add_rate(families, each, audit=standing.name, rate=rate)
    for held in standing.contracts:
        contract = held.contract
        labels = {"audit": standing.name, "rate": contract.rate}
        if contract.slice:
            labels["slice"] = contract.slice.value
            _add_rate(families, held.measured, **labels)
        families.add("contract_threshold_ratio", contract.threshold, **labels)
        families.add("contract_breach_probability", held.breach_probability, **labels)
        families.add("contract_paging", standing.is_paging(contract.scope), **labels)
        for state in State:
            families.add("contract_state", held.state is state, **labels, state=state)
    if standing.must_pass:
        paging = standing.is_paging(MUST_PASS)
        families.add("contract_paging", paging, audit=standing.name, rate=MUST_PASS_RATE)
        for state in State:
            rows = sum(row.state is state for row in standing.must_pass)
            families.add("must_pass_rows", rows, audit=standing.name, state=state)
    if agreement := standing.reviewed and standing.reviewed.agreement:
        families.add("judge_agreement_ratio", agreement.rate, audit=standing.name)


def _add_rate(families: _Families, measured: RateStanding, **labels: str) -> None:
    families.add("window_events", measured.count.k, **labels)
    families.add("window_queries", measured.count.n, **labels)
    if is_graded(labels["rate"]):
        families.add("window_unsure", measured.count.unsure, **labels)
    if corrected := measured.corrected:
        families.add("corrected_ratio", corrected.rate, **labels)
        families.add_interval("corrected", corrected.interval, **labels)
    if estimate := measured.estimate:
        families.add("rate_ratio", estimate.rate, **labels)
        families.add_interval("wilson", estimate.wilson, **labels)
        families.add_interval("credible", estimate.credible, **labels)


def _add_learning(families: _Families, standing: Standing) -> None:
    audit, asks = standing.name, standing.first_asks
    for rate in standing.rates:
        k, n, *_ = asks.first(rate)
        if n:
            families.add("first_ask_ratio", k / n, audit=audit, rate=rate)
            families.add("replays_inflated", asks.is_inflated(rate), audit=audit, rate=rate)
    if reserve := standing.reserve:
        families.add("reserve_queries", reserve.remaining, audit=audit)
        # The label keeps it apart from blindness in a rule that drops the names.
        paging = standing.is_paging(MEMORIZATION)
        families.add("audit_memorization_paging", paging, audit=audit, kind="memorization")
        if reserve.last_check:
            families.add("memorization_gap_ratio", reserve.last_check["difference"], audit=audit)


def _add_audit(families: _Families, reading: Reading, standing: Standing) -> None:
    audit, settings = standing.name, reading.audit.settings
    for state in State:
        families.add("audit_state", standing.state is state, audit=audit, state=state)
    families.add("audit_blind_paging", standing.is_paging(BLINDNESS), audit=audit)
    for topic, incidents in Counter(each.topic for each in standing.incidents).items():
        about = {name: value for name, value in topic.fields().items() if value and name != "by"}
        for repeat in range(1, incidents):
            families.add("paging_again", 1, audit=audit, **about, repeat=str(repeat))
    families.add("audit_overdue", standing.overdue, audit=audit)
    families.add("audit_paused", standing.paused_until is not None, audit=audit)
    own = {f"label_{name}": value for name, value in settings.labels.items()}
    families.add("audit_info", 1, audit=audit, runbook=settings.runbook or "", **own)


def _add_spending(families: _Families, reading: Reading, now: float) -> None:
    spent = reading.overview.spent.on_day_of(now)
    for unit, most in reading.audit.settings.daily_cap or ():
        families.add("daily_cap_limit", most, audit=reading.audit.name, unit=unit)
        families.add("daily_cap_used", getattr(spent, unit), audit=reading.audit.name, unit=unit)


def _add_totals(families: _Families, audit: str, totals: Totals) -> None:
    for verdict, trials in totals.trials.items():
        families.add("trials", trials, "_total", audit=audit, verdict=verdict)
    families.add("tokens", totals.tokens, "_total", audit=audit)
    families.add("judge_calls", totals.judge_calls, "_total", audit=audit)
    families.add("judge_tokens", totals.judge_tokens, "_total", audit=audit)
    for bound, trials in totals.within_latency:
        le = floatToGoString(bound)  # type: ignore[no-untyped-call]
        families.add("trial_latency_seconds", trials, "_bucket", audit=audit, le=le)
    families.add("trial_latency_seconds", totals.within_latency[-1][1], "_count", audit=audit)
    families.add("trial_latency_seconds", totals.latency_s, "_sum", audit=audit)


def _add_traffic(families: _Families, audit: str, traffic: Traffic, totals: Totals) -> None:
    families.add("live_window_answers", traffic.answers, audit=audit)
    families.add("live_last_answer_timestamp_seconds", traffic.last_answer_at, audit=audit)
    for thumbs, times in (("up", totals.thumbs_up), ("down", totals.thumbs_down)):
        families.add("live_feedback", times, "_total", audit=audit, thumbs=thumbs)
    families.add("live_refused_records", totals.refused, "_total", audit=audit)
    families.add("live_textless_traces", totals.textless, "_total", audit=audit)


def _add_health(families: _Families, health: Health, now: float) -> None:
    families.add("build_info", 1, version=__version__)
    families.add("config_last_reload_successful", health.config_ok)
    families.add("database_up", health.database_up)
    families.add("broker_up", health.broker_up)
    families.add("internal_errors", health.internal_errors, "_total")
    for notifier, backlog in health.backlogs.items():
        waited_s = max(0, now - backlog.oldest_at) if backlog else 0
        failures = health.notice_failures.get(notifier, 0)
        families.add("notices_pending", backlog.notices if backlog else 0, notifier=notifier)
        families.add("oldest_pending_notice_age_seconds", waited_s, notifier=notifier)
        families.add("notice_failures", failures, "_total", notifier=notifier)
