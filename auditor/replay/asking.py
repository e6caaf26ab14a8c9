"""Makes one trial. This is the one place where failures become verdicts and secrets are removed."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from auditor.clients.context import ClientContext, Meter, Target
from auditor.errors import JUDGE, AskError, CapError, Cause
from auditor.holdout.canary import SECRET
from auditor.judges import JUDGES, Judge
from auditor.model import Query, Reply, Result, Screened, Trial, Verdict
from auditor.replay.allowance import Allowance
from auditor.replay.audit import Audit
from auditor.settings.secrets import Secrets
from auditor.targets import TARGETS

MAX_KEPT_ANSWER_CHARS = 65_536
_MAX_KEPT_NOTE_CHARS = 400

_FLAGGED = Result(Verdict.ABSTAINED, "the target flagged that it declined")
_TRUNCATED = "truncated: the model ran out of tokens before it answered. Raise `max_tokens`"
_EMPTY = Result(Verdict.ABSTAINED, "the answer is empty")


@dataclass(frozen=True)
class Asker:
    target: Target
    judge: Judge
    secrets: Secrets
    allowance: Allowance
    meter: Meter | None

    async def ask(self, position: int, query: Query, *, again: bool = False) -> Trial:
        """Raises CapError, and makes no trial, if the target may not be asked."""
        if self.meter:
            await self.meter.admit()
        asked_at, started = time.time(), time.perf_counter()
        try:
            reply = await self.target.ask(query.values)
        except AskError as error:
            if self.meter:
                self.meter.charge(error.tokens or 0)
            if error.cause == Cause.STALLED and not again:
                return await self.ask(position, query, again=True)
            latency_s = time.perf_counter() - started
            reason = self._describe(error)
            reply = Reply(None, tokens=error.tokens, attempts=error.attempts)
            return Trial(position, query, reply, Verdict.ERROR, reason, asked_at, latency_s)
        latency_s = time.perf_counter() - started
        if self.meter:
            self.meter.charge(reply.tokens)

        answer, version = reply.answer, reply.version
        verdict, reason = found = await self._judge(query, reply)
        # The right answer may have been in the part that was cut off.
        missed = verdict is Verdict.ABSTAINED or (verdict is Verdict.WRONG and query.answerable)
        if reply.cut_short and missed and not reply.abstained:
            verdict, reason = Verdict.ERROR, _TRUNCATED
        kept_answer = answer and self.keep(answer, MAX_KEPT_ANSWER_CHARS)
        kept_version = version and self.keep(version, _MAX_KEPT_NOTE_CHARS)
        if kept_answer is not answer or kept_version is not version:
            reply = reply._replace(answer=kept_answer, version=kept_version)
        screened = isinstance(found, Screened)
        return Trial(position, query, reply, verdict, reason, asked_at, latency_s, screened)

    async def _judge(self, query: Query, reply: Reply) -> Result:
        if reply.abstained:
            return _FLAGGED
        if not reply.answer or reply.answer.isspace():
            return _EMPTY
        try:
            found = await self.judge.judge(query, reply.answer)
        except (AskError, CapError) as error:
            return Result(Verdict.UNJUDGED, JUDGE + self._describe(error))
        reason = self.keep(found.reason, _MAX_KEPT_NOTE_CHARS)
        return found if reason is found.reason else found._replace(reason=reason)

    def _describe(self, error: Exception) -> str:
        return " ".join(self.keep(str(error), _MAX_KEPT_NOTE_CHARS).split())

    def keep(self, text: str, most_chars: int) -> str:
        # In this order, or the cut could leave the start of a secret that no longer matches.
        text = self.secrets.redact(text)
        return text if len(text) <= most_chars else text[:most_chars] + " [cut]"


@asynccontextmanager
async def open_asker(
    audit: Audit, trace: Callable[[str, str], None] | None = None
) -> AsyncIterator[Asker]:
    """Reads the target's secrets afresh, and sends nothing yet."""
    settings, secrets = audit.settings, Secrets(audit.config.folder)
    # A leaky target may offer a canary's code in any answer.
    planted = " ".join(each for canary in audit.holdout.canaries for each in canary.references)
    secrets.keep_codes(SECRET.findall(planted.lower()))
    allowance = Allowance(settings.daily_cap)
    meter = allowance.meter(settings.target, "target_asked_at")
    judge_meter = allowance.meter(settings.judge.paid_endpoint(), "judge_asked_at")
    for_target = ClientContext(audit.config.folder, secrets, trace, meter)
    for_judge = ClientContext(audit.config.folder, secrets, meter=judge_meter)
    async with AsyncExitStack() as stack:
        with audit.config.document.blame("audits", audit.name, "target"):
            opening = TARGETS[settings.target.type](settings.target, for_target)
            target = await stack.enter_async_context(opening)
        with audit.config.document.blame("audits", audit.name, "judge"):
            judging = JUDGES[settings.judge.type](audit.judge, for_judge)
            judge = await stack.enter_async_context(judging)
        yield Asker(target, judge, secrets, allowance, meter)
