"""Works out which of a test's assertions keep their meaning here, and notes the others."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from auditor.holdout.foreign.assertions import REFERENCES, RUBRICS, Assertion, Demands, typed
from auditor.judges.declining import Refusals
from auditor.judges.verdict import only_declines
from auditor.model import MAX_NESTING
from auditor.onboarding.promptfoo import scripts
from auditor.onboarding.promptfoo.cases import Case
from auditor.onboarding.promptfoo.marks import has_mark, map_texts, texts_in
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.picks import Picks
from auditor.onboarding.promptfoo.scripts import Call
from auditor.onboarding.promptfoo.sources import FILE, Node
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.templates import js_text

GROUNDED = "context-faithfulness"

GraderOf = Callable[[Node], str]
"""Names the check that a provider grades for, or the default one if the node is empty."""

_OWN_CHECK = "Write it as a `python` check, if you need it."
_SCRIPTS = ("javascript", "fn", "eval", "python", "ruby")
_OF_TEXT = re.compile(r"i?contains.*|equals|regex|starts-with|is-json")
_OF_A_CALL = re.compile(r"\Ais-valid-[a-z-]+-call\Z|\Atool-call-f1\Z|output\[0\]\.function")
_REMEDIES = {
    r"cost": "Bound the tokens, with a `tokens` check.",
    r"contains-json": "Ask for JSON alone, and use `is-json`, which takes a schema.",
    r"is-valid-.*-call|trajectory:tool.*|tool-call-f1": "Give the row `expected_tools`.",
    r"levenshtein|rouge-.|bleu|gleu|meteor": "Give the row that text as `expected`, for the judge.",
    r"select-best|max-score": "Compare the audits with `auditor compare`.",
    r"not-is-refusal": "Bound refusals with a contract on i_dont_know_rate.",
    r"moderation|classifier|guardrails|context-.*|.*-relevance": "Word it as a `rubric` check.",
    r"regex|not-regex|is-json|latency": "Correct its value or its threshold, and import again.",
}
_BY_THE_JUDGE = "The judge now says whether the answer agrees with it, and no score is used."
_CHANGES = {
    **dict.fromkeys(REFERENCES, _BY_THE_JUDGE),
    GROUNDED: "It is now a `grounded` check, in which every claim needs support.",
    "answer-relevance": "It is now a rubric, which asks if the answer addresses the question.",
    "contains-json": "It now looks for what starts and ends as a JSON object does.",
    "is-refusal": "The row is now unanswerable, and the judge says whether the answer declines. "
    "One that refuses and then answers all the same may be wrong.",
    "tool-call-f1": "Each tool must now be called just once.",
}
_NO_SCORE = "The grader now says pass or fail, with no score and with a prompt of auditor's own."
_REVIEW = "Look over the first verdicts, with `auditor export`."


@dataclass
class Carried:
    """What a row demands, and what its test demanded beside that."""

    demands: Demands = field(default_factory=Demands)
    criteria: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By the name of their `rubric` check."""
    meant: list[str] = field(default_factory=list)
    """The references of an assertion that goes by meaning."""
    is_grounded: bool = False
    passages: str | list[str] = ""
    """Blank if the reply has them."""
    kept: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    @property
    def should_decline(self) -> bool:
        """Whether its test asks for a refusal, by name or by a reference that only declines."""
        refusing = [only_declines(each, Refusals(())) for each in self.meant]
        return self.demands.expects_refusal or bool(refusing and all(refusing))


class Carrier:
    def __init__(
        self, suite: Suite, grader_of: GraderOf, picks: Picks, *, sees_calls: bool
    ) -> None:
        self._suite, self._grader_of, self._picks = suite, grader_of, picks
        self._sees_calls = sees_calls

    def carry(self, case: Case) -> Carried:
        carried, threshold = Carried(), case.field("threshold")
        is_scored = bool(case.field("assertScoringFunction"))
        for node, is_outvoted in self._each(case.assertions, threshold, is_scored):
            name = _name(node)
            carried.lost.append(name)
            with self._suite.left_out.leaving_out(f"The assertion `{name}`", node.place):
                if is_outvoted or node["weight"].value == 0:
                    raise UncarriedError(
                        "a score decides its test, which may pass although it fails",
                        "If it must always pass, remove the `threshold`, the `weight` or the "
                        "scoring function, and import again.",
                    )
                self._add(node, case, carried)
                carried.kept.append(carried.lost.pop())
        return carried

    def _each(
        self, nodes: list[Node], threshold: Node, is_outvoted: bool, depth: int = 0
    ) -> Iterator[tuple[Node, bool]]:
        """Yield each assertion, and whether the others could make up for its failure."""
        if depth > MAX_NESTING:
            raise threshold.error("these assertions hold themselves. Correct the `$ref`")
        nodes = [inner for each in nodes for inner in self._loaded(each)]
        weights = [_number(each["weight"], 1) for each in nodes]
        for node, weight in zip(nodes, weights, strict=True):
            self._suite.sources.count(node, depth)
            is_set = node["type"].value == "assert-set"
            could_fail = is_outvoted
            if threshold.value is not None:
                # At worst, a set fails by one of its many assertions.
                lost = weight / (len(node["assert"].items()) or 1) if is_set else weight
                could_fail |= sum(weights) - lost >= _number(threshold, 0) * sum(weights)
            if is_set:
                yield from self._each(
                    node["assert"].items(), node["threshold"], could_fail, depth + 1
                )
            else:
                yield node, could_fail

    def _loaded(self, node: Node) -> list[Node]:
        if isinstance(node.value, str) and re.fullmatch(rf"{FILE}.*\.(ya?ml|json)", node.value):
            sources = self._suite.sources
            return [
                it for path in sources.paths(node.value, node) for it in sources.data(path).items()
            ]
        return node.items()

    def _add(self, node: Node, case: Case, carried: Carried) -> None:
        assertion = typed(node["type"].text(), None, node["threshold"].value)
        given = ("" if self._picks.answer else case.transform, node["transform"].text())
        transforms = [each for each in given if each and scripts.steps_of(each) != []]
        if assertion.type == GROUNDED and not transforms:
            carried.passages, carried.is_grounded = self._passages(node, case), True
        elif transforms and assertion.kind != "latency":
            self._add_transformed(assertion, transforms, node, case, carried)
        elif assertion.kind in _SCRIPTS:
            script = node["value"].plain()
            is_plain = type(script) is str and not ("{{" in script or assertion.is_negated)
            found = scripts.demands_of(self._public(script), assertion.kind) if is_plain else None
            self._add_all(found, node, carried, "it is a script, which an import never runs")
        elif _OF_TEXT.fullmatch(assertion.kind) and _is_about_a_call(case):
            reason = "it checks a tool call as text, and here a call is no part of the answer"
            raise UncarriedError(reason, "Give the row `expected_tools`.")
        else:
            self._add_plain(assertion._replace(value=self._value(node, case)), node, case, carried)
        if assertion.kind in _CHANGES:
            what = f"The assertion `{assertion.type}`: {_CHANGES[assertion.kind]}"
            self._suite.changed.add(node.place, what, _REVIEW)

    def _add_plain(self, assertion: Assertion, node: Node, case: Case, carried: Carried) -> None:
        demands, grader = carried.demands, ""
        if assertion.kind in RUBRICS:
            grader = self._grader_of(node["provider"] or case.option("provider"))
        if assertion.type in REFERENCES and carried.meant:
            reason = "its test has another reference, and a row passes with any one of its own"
            raise UncarriedError(reason, "Join the references, or give each a test.")
        if assertion.type == "tool-call-f1":
            self._require_calls()
        known = len(demands.references)
        if not demands.add(assertion):
            remedies = (it for kind, it in _REMEDIES.items() if re.fullmatch(kind, assertion.type))
            is_blank = not assertion.value and bool(node["value"])
            reason = "its value is blank" if is_blank else "nothing here checks just the same"
            raise UncarriedError(reason, next(remedies, _OWN_CHECK))
        if assertion.type in REFERENCES:
            carried.meant = demands.references[known:]
        if grader:
            carried.criteria[grader].append(demands.criteria[-1])
            has_prompt = node["rubricPrompt"] or case.option("rubricPrompt")
            is_scored = assertion.threshold is not None or assertion.kind == "g-eval"
            if (has_prompt or is_scored) and assertion.kind not in _CHANGES:
                what = f"The assertion `{assertion.type}`: {_NO_SCORE}"
                self._suite.changed.add(node.place, what, _REVIEW)

    def _add_transformed(
        self, assertion: Assertion, transforms: list[str], node: Node, case: Case, carried: Carried
    ) -> None:
        found: Assertion | Call | None = None
        if transforms == ["JSON.parse(output)"] and assertion.type == "is-json":
            found = assertion._replace(value=self._value(node, case))
        elif len(transforms) == 1 and assertion.type == "equals":
            found = scripts.equality(transforms[0], self._value(node, case))
        reason = "it checks the result of a `transform`, which is a script"
        self._add_all([found] if found else None, node, carried, reason)

    def _add_all(
        self, found: list[Assertion | Call] | None, node: Node, carried: Carried, if_not: str
    ) -> None:
        """Take all that a script demands, or else none of it."""
        demands = deepcopy(carried.demands)
        if not found or not all(
            _add_call(each, demands) if isinstance(each, Call) else demands.add(each)
            for each in found
        ):
            raise UncarriedError(if_not, _OWN_CHECK)
        if any(isinstance(each, Call) for each in found):
            self._require_calls()
            what = "A test of the first tool call is now `expected_tools`, so a second call fails."
            self._suite.changed.add(node.place, what, _REVIEW)
        carried.demands = demands

    def _passages(self, node: Node, case: Case) -> str | list[str]:
        context = case.variables.get("context")
        if node["contextTransform"] and self._picks.context:
            return ""
        if node["contextTransform"] or self._picks.context or not context or has_mark(context):
            remedy = "Point the target's `context` at them, and add a `grounded` check."
            raise UncarriedError("its passages are in no plain field or variable", remedy)
        return [*map(js_text, context)] if isinstance(context, list) else js_text(context)

    def _require_calls(self) -> None:
        if not self._sees_calls:
            remedy = "Set the target's `tool_calls`, and give the row `expected_tools`."
            raise UncarriedError("nothing says where a reply's calls are", remedy)

    def _value(self, node: Node, case: Case) -> Any:
        suite = self._suite

        def filled(each: Any) -> Any:
            if not isinstance(each, str):
                return each
            if each.startswith("package:"):
                suite.sources.paths(each, node)
            if each.startswith(FILE):
                content = suite.sources.loaded(each, node)
                return content.strip() if isinstance(content, str) else content
            return suite.templates.render(each, case.variables)

        given = node["value"].plain()
        value = [*map(filled, given)] if isinstance(given, list) else filled(given)
        if isinstance(given, dict):
            value = map_texts(given, lambda it: filled(it) if it.startswith(FILE) else it)
        return self._public(value)

    def _public(self, value: Any) -> Any:
        known = self._suite.environment.credentials()
        if has_mark(value) or any(key in each for each in texts_in(value) for key in known):
            reason = "its value holds a credential or `{{env.NAME}}`, which no row may"
            raise UncarriedError(reason, "Look for a pattern that fits it, with `regex`.")
        return value


def _name(node: Node) -> str:
    name = node["type"].value
    if not (isinstance(name, str) and re.fullmatch(r"[\w:.-]{1,60}", name)):
        raise node.error("give the assertion a `type`, as in {type: contains, value: Lima}")
    return name


def _number(node: Node, default: float) -> float:
    try:
        return default if node.value is None else float(node.value)
    except (TypeError, ValueError):
        raise node.error("write a number here") from None


def _add_call(call: Call, demands: Demands) -> bool:
    """Take the first call's name, or one of its arguments once the name is known."""
    if call.argument is None:
        demands.tools = demands.tools or [{"name": call.value}]
        return [each["name"] for each in demands.tools] == [call.value]
    if len(demands.tools) != 1 or isinstance(call.value, dict | list):
        return False
    arguments = demands.tools[0].setdefault("arguments", {})
    return bool(arguments.setdefault(call.argument, call.value) == call.value)


def _is_about_a_call(case: Case) -> bool:
    return any(map(_OF_A_CALL.search, texts_in([each.value for each in case.assertions])))
