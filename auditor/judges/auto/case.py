"""Prepares all that the model may be asked about an answer. It is text work, with no model."""

from typing import NamedTuple

from auditor.judges.auto.comparison import Comparison, compare
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.orders import without_orders
from auditor.judges.auto.passage import question, sentences, terms
from auditor.judges.declining import Refusals
from auditor.judges.verdict import part_to_judge
from auditor.model import Query

_MOST_REFERENCES = 5
_REFERENCE_CHARS = 2000
_READ_AT_EACH_END = 20_000


class Case(NamedTuple):
    question: str
    answer: list[str]
    """Its sentences."""
    comparisons: list[Comparison]
    """One for each reference worth reading, the nearest first."""
    foreign: bool | None


def prepare(query: Query, answer: str, refusals: Refusals) -> Case:
    """Prepare an answer that the rules rejected."""
    answer = part_to_judge(answer, _READ_AT_EACH_END)
    asked = question(query.text[-_READ_AT_EACH_END:])
    parts = sentences(without_orders(query, answer))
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
