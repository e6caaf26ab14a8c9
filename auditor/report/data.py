"""The JSON that programs read. Fields may be added, and none may be renamed or removed."""

from typing import Any

from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.marking import Reviewed
from auditor.contracts.rates import is_graded
from auditor.contracts.standing import ContractStanding, RateStanding, Standing, Traffic, measure
from auditor.ingest.audit import LiveAudit
from auditor.model import Grade, Observation, RunSummary, Trial
from auditor.printable import timestamp
from auditor.replay.coverage import Coverage
from auditor.replay.probe import Probe
from auditor.replay.run_log import WRONG_ANSWERS_SHOWN
from auditor.settings.units import DAY_S

Json = dict[str, Any]


def standing_data(standing: Standing) -> Json:
    rates = {
        rate: rate_data(each) | _first_asks(standing, rate) for rate, each in standing.rates.items()
    }
    reserve = standing.reserve
    for rate in filter(is_graded, rates):
        corrected = standing.rates[rate].corrected
        rates[rate]["corrected"] = corrected and corrected._asdict()
    return {
        "name": standing.name,
        "state": standing.state,
        "reason": standing.reason,
        "rates": rates,
        "contracts": [_contract(each, standing) for each in standing.contracts],
        "must_pass": [
            {"id": row.name, "state": row.state, "reason": row.reason} for row in standing.must_pass
        ],
        "last_run": _run(standing.last_run) if standing.last_run else None,
        "incidents": [
            {
                "key": incident.key,
                **incident.topic.fields(),
                "opened_at": timestamp(incident.opened_at),
                "acknowledged_by": incident.acknowledged_by,
                "acknowledged_at": incident.acknowledged_at and timestamp(incident.acknowledged_at),
            }
            for incident in standing.incidents
        ],
        "paused_until": timestamp(standing.paused_until) if standing.paused_until else None,
        "review": _review(standing.reviewed) if standing.reviewed else None,
        "judged_earlier": standing.stale,
        "confidence": _confidence(standing.confidence) if standing.confidence.is_known else None,
        "reserve": reserve and {"remaining": reserve.remaining, "last_check": reserve.last_check},
        "live": _traffic(standing.traffic) if standing.traffic else None,
    }


def _traffic(traffic: Traffic) -> Json:
    at = traffic.last_answer_at
    return traffic._asdict() | {"last_answer_at": at and timestamp(at), "notes": [*traffic.notes]}


def live_outlook(audit: LiveAudit) -> Json:
    """Return what `auditor check` reports of a live audit."""
    settings = audit.settings
    return {
        "name": audit.name,
        "live": True,
        "service": settings.live.service,
        "schedule": settings.schedule,
        "sample": settings.sample,
        "costly_checks": [each.name for each in audit.costly_checks],
        "mask": settings.live.mask,
        "keep_text_days": settings.live.keep_text / DAY_S,
        "warnings": [],
    }


def coverage_data(coverage: Coverage) -> Json:
    return standing_data(coverage.standing) | {
        "run": coverage.run_id,
        "seed": coverage.seed,
        "decided_after": coverage.decided_after,
        "tokens": coverage.log.tokens,
        "judge": {"calls": coverage.log.judge_calls, "tokens": coverage.log.judge_tokens},
        "errors": dict(coverage.log.causes.most_common()),
        "wrong_answers": [_trial(trial) for trial in coverage.log.examples],
        "failed_checks": {
            check: [_trial(trial) for trial in trials[:WRONG_ANSWERS_SHOWN]]
            for (check, grade), trials in coverage.log.flagged.items()
            if grade is Grade.FAIL
        },
    }


def probe_data(probe: Probe) -> Json:
    return {step: probe.all(step) for step in ("sent", "received")} | _trial(probe.trial)


def trial_record(trial: Trial) -> Json:
    """Return a trial's own fields, as `export` and the Python API give them."""
    position, (query, reply, asked_at, latency_s, *_), result, withheld, *_ = trial
    return {
        "position": position,
        "asked_at": timestamp(asked_at),
        "id": query.id,
        "query": query.text,
        "sent": dict(query.values),
        "expected": list(query.references),
        "answerable": query.answerable,
        "answer": reply.answer,
        "verdict": result.verdict.exported,
        "reason": result.reason,
        "cause": result.cause,
        "cache_hit": reply.cache_hit,
        "confidence": reply.confidence,
        "version": reply.version,
        "tokens": reply.tokens,
        "attempts": reply.attempts,
        "latency_s": latency_s,
        "answer_stored": not withheld,
        **evidence_data(trial),
    }


def answer_record(trial: Trial, facts: Json) -> Json:
    """Return a live answer's fields: those of a trial, and what only it has."""
    thumbs, result = trial.feedback, trial.result
    return trial_record(trial) | {
        "query": None if trial.withheld else trial.query.text,
        "sent": {},
        "verdict": (result.judged or result.verdict).exported,
        "marked": result.verdict if result.judged else None,
        "latency_s": facts["latency_s"],
        "time": facts["time"] and timestamp(facts["time"]),
        "session": trial.reply.kept.get("session"),
        "counted": facts["counted"],
        "columns": dict(trial.query.for_judge),
        "thumbs": thumbs and str(thumbs),
        "comment": thumbs and thumbs.comment,
    }


def evidence_data(trial: Trial) -> Json:
    """Return what a trial has beside its answer: passages, calls, checks and turns."""
    findings = {
        each.check: {"outcome": each.grade.exported, "reason": each.why}
        | ({"turn": each.turn} if each.turn else {})
        for each in trial.findings
    }
    turns = [
        {"query": seen.query.text, "expected": list(seen.query.references)}
        | {"answer": seen.reply.answer, "latency_s": seen.latency_s, "tokens": seen.reply.tokens}
        | _evidence(seen)
        for seen in trial.observation.turns
    ]
    return _evidence(trial.observation) | {
        "checks": findings,
        "turns": turns,
        "failed_turn": trial.failed_turn,
        "must_pass": trial.query.must_pass,
        "first_try": trial.first_try,
    }


def _evidence(seen: Observation) -> Json:
    replies, expected = [each.reply for each in seen.parts], seen.query.expected_tools
    return {
        "context": [*dict.fromkeys(passage for each in replies for passage in each.context)],
        "tool_calls": [call.fields() for each in replies for call in each.tool_calls],
        "expected_tools": None if expected is None else [call.fields() for call in expected],
        "kept": dict(seen.reply.kept),
    }


def _first_asks(standing: Standing, rate: str) -> Json:
    asks = standing.first_asks
    return {
        "first_ask": rate_data(measure(asks.first(rate), None)),
        "latest": rate_data(measure(asks.latest(rate), None)),
        "inflated": asks.is_inflated(rate),
    }


def _confidence(code: ConfidenceCode) -> Json:
    return {
        "verdicts": code.verdicts,
        "bits_per_verdict": code.bits_per_verdict,
        "constant_bits_per_verdict": code.constant_bits_per_verdict,
    }


def rate_data(standing: RateStanding) -> Json:
    data: Json = {
        "k": standing.count.k,
        "n": standing.count.n,
        "unsure": standing.count.unsure,
        "level": standing.level,
    }
    if (estimate := standing.estimate) is None:
        return data | {"rate": None, "wilson": None, "posterior": None}
    posterior = estimate.posterior
    return data | {
        "rate": estimate.rate,
        "wilson": estimate.wilson,
        "posterior": posterior._asdict() | {"mean": posterior.mean, "interval": estimate.credible},
    }


def _contract(standing: ContractStanding, audit: Standing) -> Json:
    contract = standing.contract
    return {
        **contract.scope._asdict(),
        contract.bound: contract.threshold,
        "count": "first_ask" if contract.first_ask else "latest",
        "state": standing.state,
        "reason": standing.reason,
        "breach_probability": standing.breach_probability,
        "corrected": standing.is_corrected,
        "interval": standing.deciding and standing.deciding.credible,
        "marks_to_settle": standing.marks_wanted or None,
        "paging": audit.is_paging(contract.scope),
        "measured": rate_data(standing.measured),
    }


def _review(reviewed: Reviewed) -> Json:
    return {
        "judged_wrong": reviewed.judged_wrong._asdict(),
        "judged_not_wrong": reviewed.rest._asdict(),
        "judged_unsure": reviewed.judged_unsure._asdict(),
        "verdicts": reviewed.standing,
        "outdated": 0,  # Marks are never set aside, but programs may read this.
        "agreement": reviewed.agreement and reviewed.agreement._asdict(),
    }


def _run(run: RunSummary) -> Json:
    return {
        "status": run.status,
        "ended_at": timestamp(run.ended_at),
        "trials": run.trials,
        "failed": run.failed,
        "version": run.version,
    }


def _trial(trial: Trial) -> Json:
    query = trial.query
    return {
        "id": query.id,
        "query": query.text,
        "expected": query.references,
        "answerable": query.answerable,
        **trial.reply._asdict(),
        "verdict": trial.result.verdict.exported,
        "cause": trial.result.cause,
        "reason": trial.result.reason,
        "latency_s": trial.observation.latency_s,
        **evidence_data(trial),
    }
