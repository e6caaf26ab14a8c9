"""Asks a target for canaries. Replies are searched and dropped: none is judged, logged or kept."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from auditor.clients.context import Target
from auditor.errors import AskError, Cause, InputError
from auditor.holdout.canary import SECRET, Canary, canaries_in_row
from auditor.model import Failure, Query, Reply, Trial
from auditor.replay.audit import Audit
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.settings.secrets import Secrets
from auditor.settings.target_base import LiveTarget
from auditor.settings.template import Values, as_text
from auditor.studies.canaries.planting import shaped_like
from auditor.studies.canaries.spotting import leaves, spot


class CanaryResult(StrEnum):
    RETURNED = "returned"
    FAILED = "failed"
    UNASKED = "unasked"
    NOT_RETURNED = "not_returned"


class LeakFinding(StrEnum):
    LEAKED = "leaked"
    BLIND = "blind"
    NONE_RETURNED = "none_returned"


class Asked(NamedTuple):
    """What became of one canary. It holds no secret, so it may be shown."""

    id: str
    result: CanaryResult
    reason: str | None


class Search(NamedTuple):
    """What became of all the canaries that an audit's target was asked for."""

    audit: str
    canaries: Sequence[Asked]

    @property
    def counts(self) -> Counter[CanaryResult]:
        return Counter(canary.result for canary in self.canaries)

    @property
    def finding(self) -> LeakFinding:
        if CanaryResult.RETURNED in self.counts:
            return LeakFinding.LEAKED
        all_replied = set(self.counts) == {CanaryResult.NOT_RETURNED}
        return LeakFinding.NONE_RETURNED if all_replied else LeakFinding.BLIND


def questions(audit: Audit, filed: Sequence[Canary]) -> dict[Canary, Query]:
    """Make the query for each canary in the hold-out or in `filed`. None holds a secret."""
    target, path = audit.settings.target, audit.settings.holdout.path
    if not isinstance(target, LiveTarget):
        raise InputError(
            f"`{audit.name}` has a `recorded` target, which can't be asked anything new. "
            "Name an audit of the live system."
        )
    rows = {
        each: row.values for row in audit.holdout.canaries for each in canaries_in_row(row, path)
    }
    rows |= {canary: {} for canary in filed if canary not in rows}
    if not rows:
        raise InputError(
            f"{path}: holds no canary. Make some with `auditor canary mint {audit.name}` and add "
            "its rows, or name a file of them with --file."
        )
    model = next(iter(audit.holdout)).parts[0]
    asked = {canary: _query(canary, own, model) for canary, own in rows.items()}
    _refuse_sending_secrets(audit, target, asked)
    return asked


def _query(canary: Canary, own: Values, model: Query) -> Query:
    """Make a canary's query. Blank columns, such as a tenant, are filled as in `model`."""

    def like(value: Any) -> Any:
        if value == model.text:
            return canary.question
        if isinstance(value, dict):
            return {key: like(inner) for key, inner in value.items()}
        if not isinstance(value, list):
            return value
        if value and all(isinstance(turn, dict) and "role" in turn for turn in value):
            return shaped_like(value, canary.question)
        return list(map(like, value))

    values = {column: like(value) for column, value in model.values.items()}
    if "id" in values:
        values["id"] = canary.id
    if "query" in values:
        values["query"] = shaped_like(values["query"], canary.question)
    values |= {column: value for column, value in own.items() if value not in ("", None, [], {})}
    if canary.id not in as_text(values):
        raise InputError(
            f"the target is not sent the question of {canary.id}. "
            'Put "{{query}}" in its request.'
        )
    return Query(0, canary.id, canary.question, (), True, values)


def _refuse_sending_secrets(
    audit: Audit, target: LiveTarget, asked: Mapping[Canary, Query]
) -> None:
    """Raise InputError if the target is ever sent a secret, as repeating it proves nothing."""

    def refuse(told: set[Canary], where: str) -> None:
        if told:
            raise InputError(
                f"the code of {min(canary.id for canary in told)} is in {where}, so its coming "
                "back would prove nothing. Take it out; if it was ever sent, mint a new canary. "
                "Nothing was sent now."
            )

    def in_column(column: str) -> str:
        return f"what `{{{{{column}}}}}` sends from {audit.settings.holdout.path}"

    for _, text in leaves(target.templates()):
        refuse(spot(asked, text), "the target's settings")
        with suppress(InputError):  # A prompt was read already, and may hold a plain `${`.
            text = Secrets(audit.config.folder).expand(text)
        refuse(spot(asked, text), "a file or variable that the target is sent")
    for query in asked.values():
        for column, value in query.values.items():
            refuse(spot(asked, as_text(value)), in_column(column))
    # Ordinary runs send these. They may be many, so only the plain spelling is looked for.
    for query in (part for row in audit.holdout for part in row.parts):
        for column, value in query.values.items():
            if alike := SECRET.findall(as_text(value).lower()):
                refuse(asked.keys() & map(Canary, alike), in_column(column))


class _Lookout:
    """Stands in for the target, and searches all that comes back for any of the canaries.

    It passes no answer on, and no judge is asked about an empty one.
    """

    target: Target

    def __init__(self, canaries: Sequence[Canary]) -> None:
        self._canaries = canaries
        self.returned: set[Canary] = set()

    def trace(self, step: str, text: str) -> None:
        if step == "received":
            self.returned |= spot(self._canaries, text)

    async def ask(self, values: Values) -> Reply:
        try:
            reply = await self.target.ask(values)
        except AskError as error:
            self.returned |= spot(self._canaries, str(error))
            raise
        for said in (reply.answer or "", *reply.context, *reply.tool_calls, *reply.kept.values()):
            self.returned |= spot(self._canaries, str(said))
        if reply.tool_calls and not reply.answer:
            raise AskError(Cause.NO_ANSWER, "the model called a tool, and gave no answer to search")
        return Reply(
            None,
            tokens=reply.tokens,
            attempts=reply.attempts,
            cut_short=reply.cut_short,
            abstained=reply.abstained,
        )


async def ask_for(audit: Audit, asked: Mapping[Canary, Query], log: RunLog) -> Search:
    """Send the canaries' queries through the run loop, and see whose secrets come back."""
    lookout, trials = _Lookout(list(asked)), list[Trial]()
    # The default judge needs no key and starts no process.
    idle = type(audit.settings).model_fields["judge"].get_default()
    audit = replace(
        audit, judge=idle, checks=(), settings=audit.settings.model_copy(update={"judge": idle})
    )
    log.planned = len(asked)
    log.listeners.append(trials.append)
    async with open_runner(audit, trace=lookout.trace) as runner:
        lookout.target = runner.target
        await replace(runner, target=lookout).run([*asked.values()], log)
    by_id = {trial.query.id: trial for trial in trials}

    def tell(failure: Failure) -> str:
        # Even our own words about a failure may name a reply's keys, and so a secret among them.
        return failure.cause if lookout.returned else failure.summary

    def result(canary: Canary) -> tuple[CanaryResult, str | None]:
        if canary in lookout.returned:
            return CanaryResult.RETURNED, None
        if (trial := by_id.get(canary.id)) is None:
            early = "interrupted" if log.stop.is_set() else "the target kept failing"
            return CanaryResult.UNASKED, tell(log.halt) if log.halt else early
        if failure := trial.result.failure:
            return CanaryResult.FAILED, tell(failure)
        return CanaryResult.NOT_RETURNED, None

    return Search(audit.name, [Asked(canary.id, *result(canary)) for canary in asked])
