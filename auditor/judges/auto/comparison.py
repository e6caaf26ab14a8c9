"""Sets an answer beside one reference: what their words show, and what the model may be asked."""

import re
from typing import NamedTuple

from auditor.clients.entailment import Pair
from auditor.judges import match
from auditor.judges.auto.figures import (
    Change,
    changed_figure,
    in_the_references_figures,
    is_figure,
)
from auditor.judges.auto.passage import (
    YES_OR_NO,
    excerpt,
    joined,
    main_clause,
    paragraphs,
    sentences,
    size,
    terms,
)
from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, words
from auditor.model import Query

_MOST_PARTS = 4
_BRIEF_SIZE = 150
# Further back there may be a passage, whose figures and units are not the question's.
_QUERY_CHARS = 600
_ANSWERS_ANYTHING = re.compile(r"\b(?:yes|not?|nothing|none|never|nobody|nowhere)\b|n't|\d", re.I)
_DIGIT = re.compile(r"\d")


class Comparison(NamedTuple):
    reference: str
    opening: str
    """As much of the reference as is read at once."""
    parts: list[Pair]
    """The answer against each part of the reference, its opening first."""
    main: Pair | None
    """The answer against the reference's main clause, if there is more to its opening."""
    reverse: Pair
    """The reference's opening against the answer, or against a long answer's main sentence."""
    is_brief: bool
    """`reverse` holds the whole answer."""
    is_sentence: bool
    """The reference is a statement, which may be put in many ways, and not a name or a figure."""
    gives_figure: bool | None
    """Whether the answer's figure rounds to a reference that is only a figure. None otherwise."""
    change: Change | None
    is_mentioned: bool
    """The answer has the reference's very words, so the rules had a reason to reject it."""
    has_the_point: bool
    """It has enough of the main clause's new words, or is brief and has its yes or no."""
    off_topic: bool


def compare(
    query: Query, question: str, answer: list[str], reference: str, refusals: Refusals
) -> Comparison:
    """Compare an answer's sentences with a reference. `question` is what is read of the query."""

    def pair(premise: str, hypothesis: str) -> Pair:
        return Pair(f"{question} {premise}", f"{question} {hypothesis}")

    context = query.text[-_QUERY_CHARS:]
    wanted = words(fold(reference))
    is_yes_or_no = wanted in (" yes ", " no ")
    is_sentence = is_yes_or_no or (len(wanted.split()) >= 5 and size(reference) >= 20)
    is_mentioned = not (is_yes_or_no or wanted.isspace()) and wanted in words(fold(joined(answer)))
    answer = in_the_references_figures(answer, reference, context)
    text = joined(answer)
    gives_figure = None
    if is_figure(reference) and _DIGIT.search(text) and not is_mentioned:
        found = match.matching(query._replace(references=(reference,)), text, refusals)
        gives_figure = isinstance(found, str)

    expected = sentences(reference) or [reference]
    parts = paragraphs(expected)[:_MOST_PARTS]
    excerpts = [excerpt(answer, question, part) for part in parts]
    opening, is_brief = parts[0], size(text) <= _BRIEF_SIZE
    main = main_clause(expected, question) or opening
    asked, said = terms(question), terms(text)
    point = terms(main) - asked
    nearest = max(excerpts[0], key=lambda each: len(terms(each) & point))
    return Comparison(
        reference,
        opening,
        parts=[pair(joined(each), part) for each, part in zip(excerpts, parts, strict=True)],
        main=pair(joined(excerpts[0]), main) if main != opening else None,
        reverse=pair(opening, text if is_brief else joined([nearest])),
        is_brief=is_brief,
        is_sentence=is_sentence,
        gives_figure=gives_figure,
        change=changed_figure(answer, expected, context),
        is_mentioned=is_mentioned,
        has_the_point=_covers(said, point, is_sentence=is_sentence)
        or (is_brief and _same_yes_or_no(text, opening)),
        off_topic=_is_off_topic(text, said, terms(reference) | asked),
    )


def _covers(said: set[str], point: set[str], *, is_sentence: bool) -> bool:
    """Say whether the answer has the figures, and half a name's words or most of a statement's."""
    had, lacking = len(point & said), point - said
    enough = had > len(lacking) if is_sentence else had >= max(len(lacking), 1)
    return enough and not any(map(_DIGIT.search, lacking))


def _same_yes_or_no(one: str, other: str) -> bool:
    first, second = YES_OR_NO.match(one), YES_OR_NO.match(other)
    return bool(first and second and first[0].lower() == second[0].lower())


def _is_off_topic(answer: str, said: set[str], topic: set[str]) -> bool:
    """Say whether the answer shares under a sixth of its words, and of the topic's."""
    if len(said) < 4 and _ANSWERS_ANYTHING.search(words(fold(answer))):
        return False
    return len(said & topic) < min(len(said), len(topic)) / 6
