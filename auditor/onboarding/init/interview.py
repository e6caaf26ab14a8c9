"""Asks the service a query, and the user whatever its reply leaves open."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from auditor.clients.transport import Response
from auditor.errors import AskError, AuditorError, Cause, InputError
from auditor.holdout import Holdout
from auditor.judges.judging import judge_observation
from auditor.model import Failure, Query, Trial, Verdict
from auditor.onboarding.credentials import Credentials
from auditor.onboarding.init import facts
from auditor.onboarding.init.answers import AnswerCandidate, Rank, choose
from auditor.onboarding.init.checks import propose_checks
from auditor.onboarding.init.conversations import enable_conversations
from auditor.onboarding.init.evidence.settings import EvidenceFinder
from auditor.onboarding.init.proposal import Proposal, in_flags
from auditor.onboarding.init.refusal import RequestAmender, missing_keys
from auditor.onboarding.init.request import FirstRequest, header
from auditor.onboarding.init.sampling import Sample, Sampler
from auditor.onboarding.init.shape import shape_of
from auditor.onboarding.init.user import MOST_LISTED, User, pick
from auditor.onboarding.text import Tree, literal
from auditor.onboarding.thresholds import first_contracts
from auditor.printable import one_line
from auditor.replay.audit import Audit
from auditor.replay.check import look_ahead
from auditor.replay.runner import open_runner
from auditor.settings.secrets import Secrets

MOST_REQUESTS = 4
_QUOTED_CHARS = 300
_BY_FIELD = "Name the query's key with --field KEY, or give the whole request with --body."
_BY_HEADER = "Pass the credential with --header 'Authorization: Bearer ${TOKEN}'."
_REMEDIES = {
    400: _BY_FIELD,
    422: _BY_FIELD,
    401: _BY_HEADER,
    403: _BY_HEADER,
    404: "Check the path in --url.",
    405: "Check --url, or try --method. For a GET, end the URL with ?q={{query}}.",
    500: "If it looks for the query under another key, name that with --field KEY.",
    Cause.TIMEOUT: "If it is only slow, raise --timeout.",
}
"""By HTTP status, or by cause."""


_REFUSALS = (400, 403, 404, 409, 410, 422, 500, Cause.FLAGGED)
"""How services refuse a session that they don't know."""
_OWN_SESSION = (
    "It may take only a session of its own making, in {}. With one fixed session each query would "
    "see the earlier ones; to send one all the same, pass it with --field, --header or --url."
)


@dataclass(frozen=True)
class FirstConfig:
    proposal: Proposal
    trial: Trial
    requests: int
    to_export: dict[str, str]
    notes: list[str]
    warnings: list[str]
    unseen: set[str]
    """The settings that go only by the name of a list that was empty."""


class Interview:
    def __init__(
        self,
        proposal: Proposal,
        request: FirstRequest,
        paths: Tree,
        credentials: Credentials,
        user: User,
    ) -> None:
        """The `paths` are those into the reply that the user has given."""
        self._proposal, self._credentials, self._user = proposal, credentials, user
        self._request, self._paths, self._renewed = request, paths, request.renewed
        self._secrets = Secrets(proposal.path.parent)
        proposal.target = request.target | paths

    async def run(self, *, references: bool) -> FirstConfig:
        """Complete and save the config, or raise AuditorError having written nothing."""
        try:
            with self._credentials.exported():
                holdout, note = self._read_holdout(references=references)
            self._sampler = Sampler(self._proposal, holdout, self._secrets)
            first = await self._ask(self._sampler.queries[0])
            with self._credentials.exported():
                made = await self._complete(first, note)
        except InputError as error:
            raise InputError(self._secrets.redact(in_flags(str(error)))) from None
        self._proposal.save()
        return made

    def _read_holdout(self, *, references: bool) -> tuple[Holdout, str | None]:
        """Read the hold-out, and set the contracts that suit it."""
        proposal = self._proposal
        proposal.contracts, _ = first_contracts([], references=False)
        holdout = proposal.read_holdout()
        parts = [part for query in holdout for part in query.parts]
        has_references = any(part.references for part in parts)
        if not has_references and any(p.checks or p.expected_tools is not None for p in parts):
            references = False
        proposal.contracts, note = first_contracts(holdout.queries, references=references)
        # Under these contracts, a file that lacks its references is refused.
        return (proposal.read_holdout() if references and not has_references else holdout), note

    async def _complete(self, first: Sample, note: str | None) -> FirstConfig:
        """Add to a config that reads the answer all else that the replies and the hold-out show."""
        proposal, sampler, request = self._proposal, self._sampler, self._request
        evidence = EvidenceFinder(sampler, first, self._user)
        await evidence.run()
        conversing = await enable_conversations(sampler, first, self._user)
        trials = [each.trial for each in evidence.samples]
        bare = proposal.load()
        proposal.checks = propose_checks(
            bare, trials, sampler.slowest_s, reads_calls=evidence.reads_calls
        )
        audit = proposal.load(bare.holdout)
        notes = [*request.notes, conversing]
        warnings = [note, *request.warnings, *evidence.warnings, *look_ahead(audit).warnings]
        return FirstConfig(
            proposal,
            await _second_look(audit, next(filter(_is_answered, trials), trials[0])),
            sampler.requests,
            {k: v for k, v in self._credentials.to_export.items() if f"${{{k}}}" in proposal.text},
            [self._secrets.redact(each) for each in notes if each],
            [self._secrets.redact(each) for each in warnings if each],
            evidence.unseen,
        )

    async def _ask(self, query: Query) -> Sample:
        """Ask until the service answers, and change the request as each refusal suggests."""
        proposal, sampler = self._proposal, self._sampler
        amender = RequestAmender(may_move_query=self._request.may_move_query)
        while True:
            for value in self._credentials.values.values():
                self._secrets.keep(value)
            try:
                with self._credentials.exported():
                    sample = await (self._ask_service if sampler.is_http else self._ask_model)(
                        query
                    )
                if (failure := sample.trial.result.failure) is None:
                    return sample
            except AskError as error:
                failure = Failure.of(error)
            status = failure.http_status or failure.cause
            if sampler.requests >= MOST_REQUESTS:
                raise self._failure(failure, [])
            if status in (401, 403) and self._add_credential(failure):
                continue
            missing = missing_keys(failure.quote) if status in (400, 422) else []
            fallback = self._request.fallback
            if sampler.is_http and (amended := amender.amend(proposal.target, missing)):
                wanted = ", ".join(f"`{key}`" for key in missing)
                said = f"The service refused that (HTTP {status}) and wants {wanted}. Trying again."
                proposal.target = amended
            elif status in _REFUSALS and fallback and fallback.target != self._request.target:
                said = "The service refused that. Trying again without a session that init made up."
                self._request, proposal.target = fallback, fallback.target | self._paths
            else:
                raise self._failure(failure, [str(key) for key in amender.unmet])
            self._user.tell(self._secrets.redact(said))

    def _add_credential(self, failure: Failure) -> bool:
        if "${" in str(self._proposal.target.get("headers")):
            return False
        question = (
            f"HTTP {failure.http_status}: give a token, or a header as `Name: value` (hidden)"
        )
        if typed := self._user.ask(question, secret=True):
            if not re.match(r"[\w-]+: ", typed):
                typed = f"Authorization: {'' if ' ' in typed else 'Bearer '}{typed}"
            added, fallback = dict([header(typed, self._credentials)]), self._request.fallback
            for target in (self._proposal.target, fallback.target if fallback else {}):
                target["headers"] = target.get("headers", {}) | added
        return bool(typed)

    async def _ask_model(self, query: Query) -> Sample:
        sample = await self._sampler.ask(query)
        self._proposal.target |= facts.cache_header(
            sample.response.headers if sample.response else {}
        )
        return sample

    async def _ask_service(self, query: Query) -> Sample:
        response = await self._sampler.send(query)
        self._proposal.target |= self._reading(query, response)
        return await self._sampler.read(query, response)

    def _reading(self, query: Query, response: Response) -> Tree:
        """Work out the settings that read this reply."""
        shape, is_public = shape_of(response, query.text), self._sampler.is_public
        candidates = [each for each in shape.candidates if is_public((each.path, each.stream))]
        given = _with_path(self._paths["answer"], candidates) if "answer" in self._paths else None
        has_answer = any(c.text and (c.rank <= Rank.REPLY or c is given) for c in candidates)
        whole = [] if shape.stream and has_answer else shape.documents[:1]
        if any(facts.reports_failure(each, has_answer=has_answer) for each in whole):
            detail = f"the reply has status {response.status}, but reports a failure"
            raise AskError(Cause.FLAGGED, detail, response.text)
        chosen = given or self._found(query, candidates, response)
        stream = {"stream": shape.stream | (chosen.stream or {})} if shape.stream else {}
        found = facts.facts(shape.leaves, response.headers)
        return stream | {"answer": chosen.path} | {k: v for k, v in found.items() if is_public(v)}

    def _found(
        self, query: Query, candidates: list[AnswerCandidate], response: Response
    ) -> AnswerCandidate:
        if chosen := choose(candidates, lambda text: self._sampler.is_right(query, text)):
            return chosen
        listed = sorted(candidates, key=lambda each: each.rank)[:MOST_LISTED]
        if not listed:
            raise AskError(Cause.NO_ANSWER, "the reply holds no text", response.text)
        lines = [f"{one_line(c.path, 200)}: {self._quote(c.text, 60) or '(empty)'}" for c in listed]
        picked = pick(self._user, "Which of these is the answer?", lines, "Its number, or its path")
        if picked is not None:
            return (
                listed[picked]
                if isinstance(picked, int)
                else _with_path(literal(picked), candidates)
            )
        paths = ", ".join(one_line(each.path, 200) for each in listed)
        raise InputError(f"can't tell where the answer is. Pass --answer with one of: {paths}")

    def _quote(self, text: str, most_chars: int) -> str:
        return one_line(self._secrets.redact(text), most_chars)

    def _failure(self, failure: Failure, unmet: list[str]) -> AuditorError:
        problem, quote = failure.summary, failure.quote
        remedy = _REMEDIES.get(failure.http_status or failure.cause, "")
        if self._proposal.target["type"] != "http" and remedy == _BY_FIELD:
            remedy = "Check --model, or pass --type http if it is no language model's endpoint."
        elif self._renewed and (failure.http_status or failure.cause) in _REFUSALS and not unmet:
            other = remedy if failure.http_status in (403, 404) else ""
            remedy = f"{other} {_OWN_SESSION.format(' and '.join(self._renewed))}".strip()
        elif unmet:
            flags = " ".join(f"--field {key}=VALUE" for key in unmet)
            remedy = f"It wants more than the query: pass {flags}, or the whole request in --body."
        message = f"the query failed, so nothing was written: {in_flags(problem)}. {remedy}".strip()
        said = quote and f"It said: {self._quote(quote, _QUOTED_CHARS)}"
        return AuditorError(self._secrets.redact(message), said)


def _with_path(path: str, candidates: list[AnswerCandidate]) -> AnswerCandidate:
    """Return the candidate at a path, which knows a stream's events, or else make one."""
    same = [each for each in candidates if each.path == path.removeprefix("$.")]
    return min(same, key=lambda each: each.rank, default=AnswerCandidate(path, "", Rank.UNKNOWN))


def _is_answered(trial: Trial) -> bool:
    return bool(trial.reply.answer) and trial.result.verdict is not Verdict.ABSTAINED


async def _second_look(audit: Audit, trial: Trial) -> Trial:
    """Have the config's own judge read an answer that the rules reject, if it can be had."""
    if trial.result.verdict is Verdict.WRONG and trial.query.references:
        with suppress(InputError):
            async with open_runner(replace(audit, checks=[])) as runner:
                result = await judge_observation(runner.judge, trial.observation)
                return trial if result.failure else trial._replace(result=result)
    return trial
