"""Sets a target's `context`, `tool_calls` and `tokens`, from the replies to a few queries."""

from collections.abc import Iterator
from itertools import islice

from auditor.model import MAX_PASSAGES, Grade, Verdict
from auditor.onboarding.init import facts
from auditor.onboarding.init.evidence.calls import find_calls
from auditor.onboarding.init.evidence.nodes import Guess, nodes_in
from auditor.onboarding.init.evidence.passages import empty_lists, find_passages
from auditor.onboarding.init.evidence.tokens import find_tokens
from auditor.onboarding.init.sampling import Sample, Sampler
from auditor.onboarding.init.user import User

_MOST_FOR_PASSAGES = 2
_MOST_FOR_CALLS = 3
_CHECK_THE_PATH = "If the service made them, correct `tool_calls`: `auditor probe` shows the reply."
_DEFINE_THE_TOOLS = "A model calls only the tools that the target's `body` defines under `tools`."


class EvidenceFinder:
    def __init__(self, sampler: Sampler, first: Sample, user: User) -> None:
        self.samples = [first]
        self.unseen: set[str] = set()
        """The settings that go only by the name of a list that was empty."""
        self.warnings: list[str] = []
        self._sampler, self._user = sampler, user
        self._target = sampler.proposal.target
        self._given = set(self._target)

    async def run(self) -> None:
        queries = self._sampler.queries
        calling = [query for query in queries if query.expected_tools]
        others = (q for q in queries[1:] if q.references and not q.expected_tools)
        for query in islice(others, _MOST_FOR_PASSAGES):
            if self._may_have_passages():
                self._user.tell("That reply had no passages. Asking another query.")
                self.samples.append(await self._sampler.ask(query))
        await self._settle(are_calls_expected=bool(calling))
        for query in (q for q in calling[:_MOST_FOR_CALLS] if q != self.samples[0].trial.query):
            if not self.reads_calls:
                self._user.tell("Asking a query that expects a call of a tool.")
                self.samples.append(await self._sampler.ask(query))
                await self._settle(are_calls_expected=True)
        failed = (f for each in self.samples for f in each.trial.findings if f.grade is Grade.FAIL)
        if not self.reads_calls and (finding := next(failed, None)):
            remedy = _CHECK_THE_PATH if self._sampler.is_http else _DEFINE_THE_TOOLS
            self.warnings.append(f"No reply made its row's calls: {finding.reason}. {remedy}")

    @property
    def reads_calls(self) -> bool:
        """Whether a reply was read to have made the calls that its row expects."""
        trials = (each.trial for each in self.samples if each.trial.query.expected_tools)
        return any(each.grade is Grade.PASS for trial in trials for each in trial.findings)

    def _may_have_passages(self) -> bool:
        if "context" in self._given or ((found := self._passages()) and found.is_seen):
            return False
        last = self.samples[-1]
        has_declined = self._sampler.is_http and last.trial.result.verdict is Verdict.ABSTAINED
        return has_declined or bool(empty_lists(nodes_in(last.shapes)))

    def _passages(self) -> Guess | None:
        nodes = nodes_in(shape for each in self.samples for shape in each.shapes)
        asked = {each.trial.query.text.strip() for each in self.samples}
        return find_passages(nodes, {self._target.get("answer", "")}, asked)

    def _guesses(self, are_calls_expected: bool) -> Iterator[tuple[str, Guess | None]]:
        yield "context", self._passages()
        # A model's protocol says where the rest are.
        if self._sampler.is_http:
            shapes = [shape for each in self.samples for shape in each.shapes]
            yield "tool_calls", find_calls(nodes_in(shapes), are_expected=are_calls_expected)
            version = facts.version([leaf for shape in shapes for leaf in shape.leaves])
            yield "version", Guess(version["version"]) if version else None
            yield "tokens", next(filter(None, (find_tokens(nodes_in([s])) for s in shapes)), None)

    async def _settle(self, *, are_calls_expected: bool) -> None:
        self.warnings.clear()
        for key, guess in self._guesses(are_calls_expected):
            if key in self._given or not (guess and self._sampler.is_public(guess.path)):
                continue
            self.unseen = self.unseen - {key} if guess.is_seen else self.unseen | {key}
            self._target[key] = path = guess.path.removeprefix("$.")
            # A setting that breaks a reply would count against the service, as an error.
            again = [await self._again(each) for each in self.samples]
            if any(map(_is_broken, self.samples, again)):
                del self._target[key]
                self.warnings.append(
                    f"`{key}` is not set: {path} looks right, but what it holds can't be read, "
                    f"or is too much. A reply may have {MAX_PASSAGES} passages."
                )
            else:
                self.samples = again

    async def _again(self, sample: Sample) -> Sample:
        if sample.response is None or (sample.trial.reply.tool_calls and not self._sampler.is_http):
            return sample
        return await self._sampler.read(sample.trial.query, sample.response)


def _is_broken(before: Sample, after: Sample) -> bool:
    return bool(after.trial.observation.failure and not before.trial.observation.failure)
