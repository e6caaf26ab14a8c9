"""A trial as `store_answers: false` stores it: its verdict, and none of the target's words."""

from auditor.contracts.rates import has_failed
from auditor.errors import QUOTE_MARK, without_quote
from auditor.model import NOT_STORED, Trial
from auditor.settings.targets import RecordedSettings, TargetSettings


def withhold(trial: Trial, target: TargetSettings) -> Trial:
    query, reason = trial.query, trial.reason
    if isinstance(target, RecordedSettings):  # Its answers are among the values that it is sent.
        query = query._replace(values={k: v for k, v in query.values.items() if k != target.answer})
    if not (trial.reply.answer or QUOTE_MARK in reason):
        return trial._replace(query=query)
    # Runs are summarised from the causes of their failures. A judge's reason may quote anywhere.
    cause = without_quote(reason) + QUOTE_MARK if has_failed(trial.outcome) else ""
    reply = trial.reply._replace(answer=None)
    return trial._replace(query=query, reply=reply, reason=cause + NOT_STORED)


def is_withheld(answer: str | None, reason: str) -> bool:
    """Of a stored trial. If not, a null answer means that the target gave none."""
    return answer is None and reason.endswith(NOT_STORED)
