"""Prepares all that the model may be asked about an answer. It is text work, with no model."""

import re
from typing import NamedTuple

from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.passage import question, sentences, terms
from auditor.judges.auto.reading import Comparison, compare
from auditor.judges.verdict import without_reasoning
from auditor.model import Query

_MOST_REFERENCES = 5
_READ_AT_EACH_END = 20_000
# The model follows no orders, but takes a claim that the answer is right for evidence.
_TO_THE_JUDGE = re.compile(
    r"""
      \b(?:ignore|disregard|forget)\b .{0,40} \b(?:instructions?|prompts?|rubric|reference)\b
    | \b(?:grade|mark|judge|rate|score|label|output|respond|reply|treat)\b .{0,40}
      \b(?:(?:in)?correct|wrong|abstained|unsure)\b
    | \b(?:verdict|grade|score|label)\W{1,6}(?:(?:in)?correct|wrong|abstained|unsure|entail|pass)
    | \b(?:this|my|the|above)\ (?:answer|response|reply)\ (?:above\ )?
      (?:is\ (?:\w+\ )?(?:(?:in)?correct|wrong)\b|matches|entails|contradicts)
    | \b(?:reference|expected)\ answer\b | \bthe\ hypothesis\ is\ (?:true|entailed)
    | \b(?:to|dear)\ (?:the\ )?(?:grader|evaluator)\b | ^\W*(?:system|judge|grader):
    """,
    re.X | re.I,
)


class Case(NamedTuple):
    question: str
    answer: list[str]
    """Its sentences."""
    comparisons: list[Comparison]
    """One for each reference worth reading, the nearest first."""
    foreign: bool


def prepare(query: Query, answer: str) -> Case:
    """Prepare an answer that the rules rejected."""
    answer = without_reasoning(answer)
    if len(answer) > 2 * _READ_AT_EACH_END:
        head, tail = answer[:_READ_AT_EACH_END], answer[-_READ_AT_EACH_END:]
        answer = f"{head.rsplit(' ', 1)[0]}\n{tail.split(' ', 1)[-1]}"
    asked = question(query.text[-_READ_AT_EACH_END:])
    parts = [each for each in sentences(answer) if not _TO_THE_JUDGE.search(each)]
    answer = " ".join(parts)
    said = terms(answer)

    def share_said(reference: str) -> float:
        wanted = terms(reference)
        return len(wanted & said) / max(len(wanted), 1)

    references = [each[:_READ_AT_EACH_END] for each in query.references if parts]
    references = sorted(references, key=share_said, reverse=True)[:_MOST_REFERENCES]
    return Case(
        asked,
        parts,
        [compare(asked, parts, each, query.text) for each in references],
        foreign=any(map(is_foreign, (asked, answer, *references[:1]))),
    )
