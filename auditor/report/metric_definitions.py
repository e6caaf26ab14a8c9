"""Defines the Prometheus metrics, for scrapes and for docs/reference/metrics.md."""

from typing import Literal, NamedTuple


class Definition(NamedTuple):
    name: str
    """The family's name, without `auditor_` or a counter's `_total`."""
    kind: Literal["gauge", "counter", "histogram"]
    labels: tuple[str, ...]
    meaning: str
    absent: str = ""
    """When it has no series."""

    @property
    def exposed(self) -> str:
        """The name by which a query asks for it."""
        return f"auditor_{self.name}{'_total' if self.kind == 'counter' else ''}"


_OF_AN_AUDIT = ("audit",)
_OF_A_RATE = ("audit", "rate", "slice")

GROUPS = {
    "Rates": [
        Definition("rate_ratio", "gauge", _OF_A_RATE, "k/n over the window.", "n is 0."),
        Definition(
            "wilson_lower_ratio",
            "gauge",
            _OF_A_RATE,
            "The lower end of the Wilson interval.",
            "n is 0.",
        ),
        Definition(
            "wilson_upper_ratio",
            "gauge",
            _OF_A_RATE,
            "The upper end of the Wilson interval.",
            "n is 0.",
        ),
        Definition(
            "credible_lower_ratio",
            "gauge",
            _OF_A_RATE,
            "The lower end of the credible interval.",
            "n is 0.",
        ),
        Definition(
            "credible_upper_ratio",
            "gauge",
            _OF_A_RATE,
            "The upper end of the credible interval.",
            "n is 0.",
        ),
        Definition(
            "window_events",
            "gauge",
            _OF_A_RATE,
            "k: the queries in the window on which the event happened.",
        ),
        Definition(
            "window_queries",
            "gauge",
            _OF_A_RATE,
            "n: the queries in the window that count toward the rate.",
        ),
        Definition(
            "window_unsure",
            "gauge",
            _OF_A_RATE,
            "The queries among those n whose answer the judge or check is unsure of.",
            "No judge or check grades the rate.",
        ),
        Definition(
            "corrected_ratio",
            "gauge",
            _OF_A_RATE,
            "The rate, corrected by people's marks.",
            "No drawn mark measures the rate.",
        ),
        Definition(
            "corrected_lower_ratio",
            "gauge",
            _OF_A_RATE,
            "The lower end of the corrected rate's interval.",
            "No drawn mark measures the rate.",
        ),
        Definition(
            "corrected_upper_ratio",
            "gauge",
            _OF_A_RATE,
            "The upper end of the corrected rate's interval.",
            "No drawn mark measures the rate.",
        ),
        Definition(
            "judge_agreement_ratio",
            "gauge",
            _OF_AN_AUDIT,
            "The share of the window on which people would agree with the judge.",
            "No drawn mark measures the judge.",
        ),
    ],
    "States and incidents": [
        Definition(
            "contract_threshold_ratio",
            "gauge",
            _OF_A_RATE,
            "The contract's max or min.",
            "The rate has no contract.",
        ),
        Definition(
            "contract_breach_probability",
            "gauge",
            _OF_A_RATE,
            "The posterior probability that the rate is past the threshold.",
            "The rate has no contract, or n is 0.",
        ),
        Definition(
            "contract_state",
            "gauge",
            (*_OF_A_RATE, "state"),
            "1 for the contract's state, and 0 for the others.",
            "The rate has no contract.",
        ),
        Definition(
            "contract_paging",
            "gauge",
            _OF_A_RATE,
            "1 while an incident is open for a breach of the contract.",
            "The rate has no contract.",
        ),
        Definition(
            "must_pass_rows",
            "gauge",
            ("audit", "state"),
            "The must-pass rows in each state.",
            "The hold-out has none.",
        ),
        Definition(
            "audit_state",
            "gauge",
            ("audit", "state"),
            "1 for the audit's state, and 0 for the others.",
        ),
        Definition(
            "audit_blind_paging",
            "gauge",
            _OF_AN_AUDIT,
            "1 while an incident is open because the audit is blind.",
        ),
        Definition(
            "paging_again",
            "gauge",
            (*_OF_A_RATE, "kind", "repeat"),
            "1 for each open incident that tells of a worsening of another.",
            "None is open.",
        ),
        Definition(
            "audit_overdue",
            "gauge",
            _OF_AN_AUDIT,
            "1 if no scheduled run has ended for three periods.",
        ),
        Definition("audit_paused", "gauge", _OF_AN_AUDIT, "1 while the audit is paused."),
        Definition(
            "audit_info",
            "gauge",
            ("audit", "runbook", "label_NAME"),
            "Always 1. Carries the audit's runbook and labels.",
        ),
        Definition(
            "last_run_timestamp_seconds",
            "gauge",
            _OF_AN_AUDIT,
            "When the last run ended: a scheduled one, once there is any.",
            "No run has ended.",
        ),
    ],
    "Trials and spending": [
        Definition(
            "trials",
            "counter",
            ("audit", "verdict"),
            "Stored trials or live answers, by their verdict at the time.",
        ),
        Definition(
            "trial_latency_seconds",
            "histogram",
            _OF_AN_AUDIT,
            "The time that the stored trials took, with their retries.",
        ),
        Definition(
            "tokens",
            "counter",
            _OF_AN_AUDIT,
            "Tokens that the target reported for the stored trials.",
        ),
        Definition(
            "judge_calls",
            "counter",
            _OF_AN_AUDIT,
            "Calls that an llm judge and checks made for the stored trials.",
        ),
        Definition(
            "judge_tokens",
            "counter",
            _OF_AN_AUDIT,
            "Tokens that their endpoints reported for those calls.",
        ),
        Definition(
            "daily_cap_limit",
            "gauge",
            ("audit", "unit"),
            "The most requests or tokens that the audit may use in a day.",
            "The unit has no cap.",
        ),
        Definition(
            "daily_cap_used",
            "gauge",
            ("audit", "unit"),
            "The requests or tokens that it has used today, its judge's included.",
            "The audit has no cap.",
        ),
    ],
    "First asks and the reserve": [
        Definition(
            "first_ask_ratio",
            "gauge",
            ("audit", "rate"),
            "The rate on each query's first ask.",
            "No first ask counts toward the rate.",
        ),
        Definition(
            "replays_inflated",
            "gauge",
            ("audit", "rate"),
            "1 if the latest answers read clearly better than the first asks.",
            "No first ask counts toward the rate.",
        ),
        Definition(
            "reserve_queries",
            "gauge",
            _OF_AN_AUDIT,
            "Reserved queries that are left for checks for memorization.",
            "There is no reserve.",
        ),
        Definition(
            "memorization_gap_ratio",
            "gauge",
            _OF_AN_AUDIT,
            "correct_rate on exposed less reserved queries, at the last check.",
            "No check has measured it.",
        ),
        Definition(
            "audit_memorization_paging",
            "gauge",
            ("audit", "kind"),
            "1 while an incident is open because the target has memorized.",
            "There is no reserve.",
        ),
    ],
    "Live traffic": [
        Definition(
            "live_window_answers",
            "gauge",
            _OF_AN_AUDIT,
            "All the live answers in the window, several of one session too.",
            "The audit is not live.",
        ),
        Definition(
            "live_last_answer_timestamp_seconds",
            "gauge",
            _OF_AN_AUDIT,
            "When the last live answer that was assessed came in.",
            "There has been none.",
        ),
        Definition(
            "live_feedback",
            "counter",
            ("audit", "thumbs"),
            "Feedback that has found its answer. What is sent twice counts twice.",
            "The audit is not live.",
        ),
        Definition(
            "live_refused_records",
            "counter",
            _OF_AN_AUDIT,
            "Answers and feedback that could not be read.",
            "The audit is not live.",
        ),
        Definition(
            "live_textless_traces",
            "counter",
            _OF_AN_AUDIT,
            "Traces of a model's call that had no text, and so are no answers.",
            "The audit is not live.",
        ),
    ],
    "Notices": [
        Definition(
            "notices_pending",
            "gauge",
            ("notifier",),
            "Notices that the notifier has not accepted yet.",
        ),
        Definition(
            "oldest_pending_notice_age_seconds",
            "gauge",
            ("notifier",),
            "How long the oldest of them has waited; 0 with none.",
        ),
    ],
    "One process": [
        Definition(
            "notice_failures",
            "counter",
            ("notifier",),
            "Attempts by this process to deliver a notice that failed.",
        ),
        Definition(
            "internal_errors",
            "counter",
            (),
            "Faults in auditor itself that this process has logged.",
        ),
        Definition(
            "config_last_reload_successful",
            "gauge",
            (),
            "0 while the config or a hold-out on disk can't be used.",
        ),
        Definition("database_up", "gauge", (), "0 while the database can't be read or written."),
        Definition(
            "broker_up",
            "gauge",
            (),
            "0 from a failed offer of batches until the broker answers again.",
            "There is no broker.",
        ),
        Definition("build_info", "gauge", ("version",), "Always 1. Carries auditor's version."),
    ],
}
METRICS = {each.name: each for group in GROUPS.values() for each in group}
