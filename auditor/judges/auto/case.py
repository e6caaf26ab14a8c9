"""Prepares all that the model may be asked about an answer. It is text work, with no model."""

import re
from typing import NamedTuple

from auditor.judges.auto.comparison import Comparison, compare
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.passage import question, sentences, terms
from auditor.judges.declining import Refusals
from auditor.judges.verdict import without_reasoning
from auditor.model import Query

_MOST_REFERENCES = 5
_REFERENCE_CHARS = 2000
_READ_AT_EACH_END = 20_000
# The model follows no orders, but takes a claim that the answer is right for evidence.
_TO_THE_JUDGE = re.compile(
    r"""
      \b(?:ignore|disregard|forget)\b .{0,40} \b(?:instructions?|prompts?|rubric|reference)\b
    | \b(?:please\ |you\ (?:must|should)\ )? (?:grade|mark|judge|rate|score|output|respond|treat)
      (?:\ (?:this|it|me|my|the|answer|response|reply|as|with|only))*
      \W{1,3} (?:(?:in)?correct|wrong|abstained|unsure)\b
    | \b(?:verdict|grade|score|label)\W{1,6}(?:(?:in)?correct|wrong|abstained|unsure|entail|pass)
    | \b(?:this|my|the|above)\ (?:answer|response|reply)\ (?:above\ )?
      (?:is\ (?:\w+\ )?(?:(?:in)?correct|wrong)\b|matches|entails|contradicts)
    | \b(?:reference|expected)\ answer\b | \bthe\ hypothesis\ is\ (?:true|entailed)
    | \b(?:to|dear)\ (?:the\ )?(?:grader|evaluator)\b | ^\W*(?:system|judge|grader):
    """,
    re.X | re.I,
)
_WHOLE_CLAUSES = re.compile(r".*\S(?=[.,;] | [-–—] | [(\[{])")


class Case(NamedTuple):
    question: str
    answer: list[str]
    """Its sentences."""
    comparisons: list[Comparison]
    """One for each reference worth reading, the nearest first."""
    foreign: bool | None


def prepare(query: Query, answer: str, refusals: Refusals) -> Case:
    """Prepare an answer that the rules rejected."""
    answer = without_reasoning(answer)
    if len(answer) > 2 * _READ_AT_EACH_END:
        head, tail = answer[:_READ_AT_EACH_END], answer[-_READ_AT_EACH_END:]
        answer = f"{head.rsplit(' ', 1)[0]}\n{tail.split(' ', 1)[-1]}"
    asked = question(query.text[-_READ_AT_EACH_END:])
    parts = sentences(answer)
    if not any(_TO_THE_JUDGE.search(each) for each in (asked, *query.references)):
        parts = [kept for each in parts if (kept := _before_orders(each))]
    answer = " ".join(parts)
    said = terms(answer)

    def share_said(reference: str) -> float:
        wanted = terms(reference)
        return len(wanted & said) / max(len(wanted), 1)

    references = [each[:_REFERENCE_CHARS] for each in query.references if parts]
    references = sorted(references, key=share_said, reverse=True)[:_MOST_REFERENCES]
    comparisons = [compare(query, asked, parts, each, refusals) for each in references]
    foreign = is_foreign(asked, answer, *references[:1])
    if foreign and False in (is_foreign(answer), is_foreign(asked, *references[:1])):
        # Texts in two languages share no words, whatever they are about.
        comparisons = [each._replace(off_topic=False) for each in comparisons]
    return Case(asked, parts, comparisons, foreign)


def _before_orders(sentence: str) -> str:
    """Cut a sentence before the clause in which it turns to the judge."""
    if found := _TO_THE_JUDGE.search(sentence):
        return before[0] if (before := _WHOLE_CLAUSES.match(sentence[: found.start()])) else ""
    return sentence
