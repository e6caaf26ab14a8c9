"""The JSON that programs read. Fields may be added, and none may be renamed or removed."""

from typing import Any

from auditor.audit.coverage import Coverage
from auditor.audit.probe import Probe
from auditor.contracts.rates import Rate
from auditor.contracts.reviews import Reviewed
from auditor.contracts.standing import ContractStanding, RateStanding, Standing
from auditor.model import RunSummary, Trial
from auditor.printable import timestamp

Json = dict[str, Any]


def standing_data(standing: Standing) -> Json:
    rates = {rate: _rate(each) for rate, each in standing.rates.items()}
    correction = standing.reviewed.correction if standing.reviewed else None
    rates[Rate.FALSIFICATION]["corrected"] = correction and correction.corrected._asdict()
    return {
        "name": standing.name,
        "state": standing.state,
        "reason": standing.reason,
        "rates": rates,
        "contracts": [_contract(each, standing) for each in standing.contracts],
        "last_run": _run(standing.last_run) if standing.last_run else None,
        "incidents": [
            {
                "key": incident.key,
                "kind": incident.kind,
                **incident.scope._asdict(),
                "opened_at": timestamp(incident.opened_at),
            }
            for incident in standing.incidents
        ],
        "paused_until": timestamp(standing.paused_until) if standing.paused_until else None,
        "review": _review(standing.reviewed) if standing.reviewed else None,
    }


def coverage_data(coverage: Coverage) -> Json:
    return standing_data(coverage.standing) | {
        "run": coverage.run_id,
        "seed": coverage.seed,
        "decided_after": coverage.decided_after,
        "tokens": coverage.log.tokens,
        "errors": dict(coverage.log.causes.most_common()),
        "wrong_answers": [_trial(trial) for trial in coverage.log.examples],
    }


def probe_data(probe: Probe) -> Json:
    return {"sent": probe.sent, "received": probe.received} | _trial(probe.trial)


def _rate(standing: RateStanding) -> Json:
    data: Json = {"k": standing.count.k, "n": standing.count.n, "level": standing.level}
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
        "state": standing.state,
        "reason": standing.reason,
        "breach_probability": standing.breach_probability,
        "paging": audit.is_paging(contract.scope),
        "measured": _rate(standing.measured),
    }


def _review(reviewed: Reviewed) -> Json:
    correction = reviewed.correction
    return {
        "judged_wrong": reviewed.judged_wrong._asdict(),
        "judged_not_wrong": reviewed.rest._asdict(),
        "outdated": reviewed.outdated,
        "agreement": correction and correction.agreement._asdict(),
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
        "verdict": trial.verdict,
        "reason": trial.reason,
        "latency_s": trial.latency_s,
    }
