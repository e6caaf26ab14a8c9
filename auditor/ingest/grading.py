"""Makes a live answer ready to store: judged, graded by the cheap checks, and then masked."""

import asyncio
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

from auditor.checks import PLAIN
from auditor.checks.checking import check_observation
from auditor.holdout.slices import BLANK, MAX_SLICE_CHARS
from auditor.ingest.audit import LiveAudit
from auditor.ingest.masking import mask, mask_value
from auditor.ingest.records import Answer
from auditor.judges import match
from auditor.judges.declining import Refusals
from auditor.judges.judging import judge_observation
from auditor.judges.verdict import TextJudge
from auditor.model import Finding, Grade, Observation, Query, Reply, Result, Slice, ToolCall, Trial
from auditor.printable import printable
from auditor.replay.redaction import MAX_KEPT_ANSWER_CHARS, keep, redacted, redacted_call
from auditor.settings.secrets import Secrets
from auditor.store.live.arrivals import Arrival, key_of
from auditor.store.live.said import SERVICE_FAILED
from auditor.store.text import storable

Pairs = tuple[tuple[str, str], ...]

_MOST_COLUMNS, _MOST_VERSION_CHARS, _MOST_CACHED_CHARS = 32, 200, 500
_MOST_MASKED_CHARS = MAX_KEPT_ANSWER_CHARS + 1_000
_LONGEST_INLINE_CHARS = 20_000
_OF_TEXT = ("text", "json")
_MASKED = "it is about text that was masked"


class Grader:
    """Grades one audit's answers. It asks no model, so it keeps up with all of them."""

    def __init__(self, audit: LiveAudit) -> None:
        self._settings, self._kinds = audit.settings, audit.settings.live.mask
        self._judge = TextJudge(match.matching, Refusals(audit.settings.live.decline_phrases))
        cheap = (each for each in audit.checks if each not in audit.costly_checks)
        self._checks = [(each, PLAIN[each.settings.type]) for each in cheap]
        self._text_checks = [each for each in self._checks if each[0].settings.type in _OF_TEXT]
        self._secrets = Secrets(audit.config.folder)
        self._usual_columns = lru_cache(maxsize=1024)(self._columns)

    def clean(self, text: str) -> str:
        """Return text as it may be stored."""
        if len(text) > _MOST_MASKED_CHARS:  # The rest would be cut later, and may be slow to mask.
            text = text[:_MOST_MASKED_CHARS].rstrip("0123456789 -").rsplit(" ", 1)[0] + " [cut]"
        return storable(mask(text, self._kinds))

    def comment(self, text: str | None) -> str | None:
        if not (text and self._settings.store_answers):
            return None
        return keep(self.clean(text), self._secrets, MAX_KEPT_ANSWER_CHARS)

    async def grades_before_masking(self, answer: str | None, masked: str | None) -> dict[str, str]:
        """Grade an answer as the user got it, if that differs: a check may look for a leak."""
        if answer == masked or not self._text_checks:
            return {}
        seen = Observation(Query(0, None, "", (), True, {}), Reply(answer), 0, 0)
        return {f.check: f.grade for f in await check_observation(self._text_checks, seen)}

    async def arrival(self, answer: Answer, unmasked: Mapping[str, str] | None = None) -> Arrival:
        """Grade and mask an answer. One that is masked already brings its `unmasked` grades."""
        chars = len(answer.query) + len(answer.answer or "") + sum(map(len, answer.context))
        if chars > _LONGEST_INLINE_CHARS:
            seen = await asyncio.to_thread(self._masked, answer)
        else:
            seen = self._masked(answer)
        if answer.verdict and not seen.failure:
            result = Result(answer.verdict, "the service's own verdict")
        else:
            result = await judge_observation(self._judge, seen)
        findings: tuple[Finding, ...] = ()
        if self._checks:
            findings = await check_observation(self._checks, seen)
            own = unmasked or await self.grades_before_masking(answer.answer, seen.reply.answer)
            if own and not seen.failure:
                findings = tuple(_regraded(each, own.get(each.check)) for each in findings)
        trial = Trial(0, seen, result, False, findings)
        has_more = seen.failure or answer.tool_calls or answer.context
        if has_more or chars > MAX_KEPT_ANSWER_CHARS or any(each.reason for each in findings):
            trial = redacted(0, seen, result, self._secrets, findings)
        if not self._settings.store_answers:
            trial = trial._replace(withheld=True)
        session = key_of(answer.session) if answer.session else None
        return Arrival(trial, session, [*map(key_of, answer.aliases)])

    def _masked(self, answer: Answer) -> Observation:
        clean, secrets = self.clean, self._secrets
        given = tuple(answer.columns.items())
        is_short = sum(len(name) + len(value) for name, value in given) < _MOST_CACHED_CHARS
        columns, slices = (self._usual_columns if is_short else self._columns)(given)
        query = Query(
            key_of(answer.id),
            self.name(answer.id),
            keep(clean(answer.query), secrets, MAX_KEPT_ANSWER_CHARS),
            (),
            True,
            {},
            slices,
            columns,
            is_judged=answer.verdict is not None,
        )
        reply = Reply(
            answer.answer and clean(answer.answer),
            answer.abstained,
            answer.cache_hit,
            answer.version and self.name(answer.version)[:_MOST_VERSION_CHARS],
            tokens=answer.tokens,
            context=tuple(map(clean, answer.context)),
            tool_calls=tuple(map(self._call, answer.tool_calls)),
            kept={"session": self.name(answer.session)} if answer.session else {},
        )
        failure = None
        if answer.error is not None:
            failure = SERVICE_FAILED._replace(quote=clean(answer.error))
        # 0 stands for a latency that is unknown.
        latency_s = 0 if answer.latency_s is None else max(answer.latency_s, 1e-9)
        return Observation(query, reply, answer.time or 0, latency_s, failure)

    def _columns(self, given: Pairs) -> tuple[Mapping[str, str], tuple[Slice, ...]]:
        """Mask an answer's columns, and name its slices."""
        by = self._settings.sliced_by
        kept = sorted(given, key=lambda each: each[0] not in by)[:_MOST_COLUMNS]
        masked = [keep(self.clean(text), self._secrets) for pair in kept for text in pair]
        columns = dict(zip(masked[::2], masked[1::2], strict=True))
        return columns, tuple(Slice(each, slice_value(columns.get(each, ""))) for each in by)

    def name(self, name: str) -> str:
        """Mask only an address in an id, a session or a version. Their digits are no phone's."""
        return storable(mask(name, ["email"]) if "@" in name and "email" in self._kinds else name)

    def redacted(self, call: ToolCall) -> ToolCall:
        """Hide the credentials in a call."""
        return redacted_call(call, self._secrets)

    def _call(self, call: ToolCall) -> ToolCall:
        result = call.result and self.clean(call.result)
        return ToolCall(storable(call.name), mask_value(call.arguments, self.clean), result)


def slice_value(text: str) -> str:
    """Turn a column's text into a slice's name, which becomes a metric's label."""
    return printable(" ".join(normalize("NFC", text).split()))[:MAX_SLICE_CHARS] or BLANK


def _regraded(masked: Finding, grade: str | None) -> Finding:
    """Give a finding the grade that the answer got unmasked. That one's reason may quote it."""
    if grade is None or grade == masked.grade:
        return masked
    return masked._replace(grade=Grade(grade), reason=_MASKED if Grade(grade).is_flagged else "")
