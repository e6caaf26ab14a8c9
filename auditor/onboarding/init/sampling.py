"""Asks a config in the making a few queries, and keeps the replies so as to read them again."""

import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from auditor.clients.endpoint import Endpoint
from auditor.clients.transport import Response
from auditor.errors import AskError
from auditor.holdout import Holdout
from auditor.judges import match
from auditor.judges.declining import Refusals
from auditor.judges.verdict import TextJudge
from auditor.model import Query, Trial, Verdict
from auditor.onboarding.init.exchange import ReceivedReply, send
from auditor.onboarding.init.proposal import Proposal
from auditor.onboarding.init.shape import Shape, shape_of
from auditor.replay.audit import Audit
from auditor.replay.runner import open_runner
from auditor.settings.judges import MatchSettings
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings


class Sample(NamedTuple):
    trial: Trial
    response: Response | None
    """The last one, if a model took several rounds."""

    @property
    def shapes(self) -> list[Shape]:
        """Its reply taken apart, unless none came that can be."""
        with suppress(AskError):
            if self.response:
                return [shape_of(self.response, self.trial.query.text)]
        return []


class Sampler:
    def __init__(self, proposal: Proposal, holdout: Holdout, secrets: Secrets) -> None:
        self.proposal, self.holdout, self.secrets = proposal, holdout, secrets
        self.requests, self.slowest_s = 0, 0.0
        self._judge = TextJudge(match.matching, Refusals([]))

    @property
    def is_http(self) -> bool:
        return bool(self.proposal.target["type"] == "http")

    @cached_property
    def queries(self) -> list[Query]:
        """List what can be asked alone. Those with a reference and no call to make come first."""
        alone = (q.parts[0]._replace(checks={}, must_pass=False) for q in self.holdout)
        return sorted(alone, key=lambda query: (bool(query.expected_tools), not query.references))

    def is_right(self, query: Query, text: str) -> bool:
        return self._judge.decide(query, text).verdict is Verdict.CORRECT

    def is_public(self, setting: object) -> bool:
        """Say whether a setting holds no secret. A reply may use one as a key, and so in a path."""
        return self.secrets.redact(str(setting)) == str(setting)

    def settings(self, query: Query) -> HttpSettings:
        target = self._load(query).settings.target
        assert isinstance(target, HttpSettings)
        return target

    async def send(self, query: Query) -> Response:
        """Ask a service whose replies can't be read yet. Raises AskError unless it succeeds."""
        settings = self.settings(query)
        self.requests += 1
        started = time.monotonic()
        response = await send(settings, query.values, self.secrets)
        self.slowest_s = max(self.slowest_s, time.monotonic() - started)
        response.require_success()
        return response

    async def ask(self, query: Query) -> Sample:
        steps: list[tuple[str, str]] = []
        async with open_runner(self._load(query), trace=lambda *step: steps.append(step)) as runner:
            trial = await runner.trial(0, query)
        self.slowest_s = max(self.slowest_s, trial.observation.latency_s)
        self.requests += sum(step == "sent" for step, _ in steps)
        head, _, body = dict(steps).get("received", "").partition("\n\n")
        headers = {name.title(): value for name, value in re.findall(r"(?m)^([\w-]+): (.*)", head)}
        response = Response(200, headers, f"{body}\n\n".encode(), 1)
        return Sample(trial, response if head.startswith("HTTP 2") else None)

    async def read(self, query: Query, response: Response) -> Sample:
        """Judge and check a reply that has come already, by the config as it now stands."""
        audit = self._load(query)
        async with open_runner(audit) as runner:
            assert isinstance(runner.target, Endpoint)
            replayed = replace(runner, target=ReceivedReply(runner.target, response))
            return Sample(await replayed.trial(0, query), response)

    def _load(self, query: Query) -> Audit:
        """Load the config for one query, with no retries. The rules judge, needing no download."""
        once = replace(self.proposal, target=self.proposal.target | {"retries": 0})
        audit = once.load(replace(self.holdout, queries=[query], must_pass=()))
        return replace(audit, judge=MatchSettings(type="match"))
