"""Asks the service one query, and the user whatever its reply leaves open."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from auditor.clients.transport import Response
from auditor.errors import AskError, AuditorError, Cause, InputError
from auditor.judges import match
from auditor.judges.declining import Refusals
from auditor.judges.judging import judge_observation
from auditor.judges.verdict import TextJudge
from auditor.model import Failure, Trial, Verdict
from auditor.onboarding.credentials import Credentials
from auditor.onboarding.init import facts
from auditor.onboarding.init.answers import AnswerCandidate, Rank, choose
from auditor.onboarding.init.exchange import ReceivedReply, send
from auditor.onboarding.init.proposal import Proposal, in_flags
from auditor.onboarding.init.refusal import RequestAmender, missing_keys
from auditor.onboarding.init.request import header
from auditor.onboarding.init.shape import shape_of
from auditor.onboarding.text import Tree, literal
from auditor.onboarding.thresholds import first_contracts
from auditor.printable import one_line
from auditor.replay.audit import Audit
from auditor.replay.check import look_ahead
from auditor.replay.probe import probe
from auditor.replay.runner import open_runner
from auditor.settings.judges import MatchSettings
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings

MOST_REQUESTS = 4
_MOST_LISTED = 8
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


class User(Protocol):
    def tell(self, text: str) -> None: ...

    def ask(self, question: str, *, secret: bool = False) -> str | None:
        """Ask a question. Return None if there is no answer to be had."""


@dataclass(frozen=True)
class FirstConfig:
    proposal: Proposal
    trial: Trial
    requests: int
    to_export: dict[str, str]
    warnings: list[str]


class Interview:
    def __init__(self, proposal: Proposal, credentials: Credentials, user: User) -> None:
        self._proposal, self._credentials, self._user = proposal, credentials, user
        self._secrets = Secrets(proposal.path.parent)
        self._judge = TextJudge(match.matching, Refusals([]))
        self._requests = 0

    async def run(self, *, references: bool, may_move_query: bool) -> FirstConfig:
        """Complete and save the config, or raise AuditorError having written nothing."""
        proposal = self._proposal
        try:
            proposal.contracts, _ = first_contracts([], references=references)
            with self._credentials.exported():
                self._holdout = proposal.load().holdout
            queries, asked = self._holdout.queries, [query.parts[0] for query in self._holdout]
            self._query = next((query for query in asked if query.references), asked[0])
            proposal.contracts, note = first_contracts(queries, references=references)
            trial = await self._ask(RequestAmender(may_move_query=may_move_query))
            with self._credentials.exported():
                trial = await self._second_look(trial)
                warnings = [*filter(None, [note]), *look_ahead(self._load()).warnings]
        except InputError as error:
            raise InputError(self._secrets.redact(in_flags(str(error)))) from None
        proposal.save()
        return FirstConfig(proposal, trial, self._requests, self._credentials.to_export, warnings)

    async def _second_look(self, trial: Trial) -> Trial:
        """Have the config's own judge read an answer that the rules reject, if it can be had."""
        if trial.result.verdict is Verdict.WRONG and trial.query.references:
            with suppress(InputError):
                async with open_runner(self._proposal.load(self._holdout)) as runner:
                    result = await judge_observation(runner.judge, trial.observation)
                    return trial if result.failure else trial._replace(result=result)
        return trial

    def _load(self) -> Audit:
        """Load the proposal with the rules alone as its judge: they need no download."""
        return replace(self._proposal.load(self._holdout), judge=MatchSettings(type="match"))

    async def _ask(self, amender: RequestAmender) -> Trial:
        target, is_http = self._proposal.target, self._proposal.target["type"] == "http"
        while True:
            self._requests += 1
            for value in self._credentials.values.values():
                self._secrets.keep(value)
            try:
                with self._credentials.exported():
                    trial = await (self._ask_service() if is_http else self._ask_model())
                if trial.result.failure is None:
                    return trial
                failure = trial.result.failure
            except AskError as error:
                failure = Failure.of(error)
            status = failure.http_status if self._requests < MOST_REQUESTS else None
            if status in (401, 403) and "headers" not in target and self._add_credential(status):
                continue
            missing = missing_keys(failure.quote) if status in (400, 422) else []
            if not (is_http and (amended := amender.amend(target, missing))):
                raise self._failure(failure, [str(key) for key in amender.unmet])
            wanted = ", ".join(f"`{key}`" for key in missing)
            said = f"The service refused that (HTTP {status}) and wants {wanted}. Trying again."
            self._user.tell(self._secrets.redact(said))
            target.update(amended)

    def _add_credential(self, status: int) -> bool:
        question = f"HTTP {status}: give a token, or a header as `Name: value` (hidden)"
        if typed := self._user.ask(question, secret=True):
            if not re.match(r"[\w-]+: ", typed):
                typed = f"Authorization: {'' if ' ' in typed else 'Bearer '}{typed}"
            self._proposal.target["headers"] = dict([header(typed, self._credentials)])
        return bool(typed)

    async def _ask_model(self) -> Trial:
        result = await probe(self._load(), self._query)
        head = (result.all("received") or "").partition("\n\n")[0]
        self._proposal.target |= facts.cache_header(dict(re.findall(r"(?m)^([\w-]+): (.*)", head)))
        return result.trial

    async def _ask_service(self) -> Trial:
        response = await send(_http(self._load()), self._query.values, self._secrets)
        response.require_success()
        self._proposal.target |= self._reading(response)
        audit = self._load()
        async with open_runner(audit) as runner:
            replayed = replace(runner, target=ReceivedReply(_http(audit), response))
            return await replayed.trial(0, self._query)

    def _reading(self, response: Response) -> Tree:
        """Work out the settings that read this reply."""
        shape = shape_of(response, self._query.text)
        candidates = [
            each for each in shape.candidates if self._is_public((each.path, each.stream))
        ]
        path = self._proposal.target.pop("answer", None)
        given = _with_path(path, candidates) if path else None
        has_answer = any(c.text and (c.rank <= Rank.REPLY or c is given) for c in candidates)
        if not shape.stream and facts.reports_failure(shape.documents[0], has_answer=has_answer):
            detail = f"the reply has status {response.status}, but reports a failure"
            raise AskError(Cause.FLAGGED, detail, response.text)
        chosen = given or self._found(candidates, response)
        stream = {"stream": shape.stream | (chosen.stream or {})} if shape.stream else {}
        found = facts.facts(shape.leaves, response.headers)
        public = {key: value for key, value in found.items() if self._is_public(value)}
        return stream | {"answer": chosen.path} | public

    def _is_public(self, setting: object) -> bool:
        """Say whether a setting holds no secret. A reply may use one as a key, and so in a path."""
        return self._secrets.redact(str(setting)) == str(setting)

    def _found(self, candidates: list[AnswerCandidate], response: Response) -> AnswerCandidate:
        if chosen := choose(candidates, self._is_right):
            return chosen
        listed = sorted(candidates, key=lambda each: each.rank)[:_MOST_LISTED]
        if not listed:
            raise AskError(Cause.NO_ANSWER, "the reply holds no text", response.text)
        lines = [
            f"  {number}. {one_line(each.path, 200)}: {self._quote(each.text, 60) or '(empty)'}"
            for number, each in enumerate(listed, 1)
        ]
        self._user.tell("\n".join(["Which of these is the answer?", *lines]))
        numbered = {str(number): each for number, each in enumerate(listed, 1)}
        while typed := self._user.ask("Its number, or its path"):
            if not typed.isdigit() or typed in numbered:
                return numbered.get(typed) or _with_path(literal(typed), candidates)
        paths = ", ".join(one_line(each.path, 200) for each in listed)
        raise InputError(f"can't tell where the answer is. Pass --answer with one of: {paths}")

    def _is_right(self, text: str) -> bool:
        return self._judge.decide(self._query, text).verdict is Verdict.CORRECT

    def _quote(self, text: str, most_chars: int) -> str:
        return one_line(self._secrets.redact(text), most_chars)

    def _failure(self, failure: Failure, unmet: list[str]) -> AuditorError:
        problem, quote = failure.summary, failure.quote
        remedy = _REMEDIES.get(failure.http_status or failure.cause, "")
        if self._proposal.target["type"] != "http" and remedy == _BY_FIELD:
            remedy = "Check --model, or pass --type http if it is no language model's endpoint."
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


def _http(audit: Audit) -> HttpSettings:
    assert isinstance(audit.settings.target, HttpSettings)
    return audit.settings.target
