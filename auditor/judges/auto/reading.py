"""Compares an answer with one reference, asking the model as little as will settle it."""

import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from auditor.clients.entailment import Pair, Scores
from auditor.judges.auto.figures import Change, changed_figure, in_the_references_figures
from auditor.judges.auto.passage import (
    excerpt,
    joined,
    main_clause,
    paragraphs,
    sentences,
    size,
    terms,
)
from auditor.judges.normalise import fold, words
from auditor.model import Result, Verdict

Scorer = Callable[[Pair], Awaitable[Scores]]

_POSSIBLE, LIKELY, _CERTAIN = 0.1, 0.5, 0.99
_MOST_PARTS = 4
_BRIEF_SIZE = 150
_YES_OR_NO = re.compile(r"(?:yes|no)(?=[.,!:;]|$)", re.I)
_NUMBER = re.compile(r"\d")


class Comparison(NamedTuple):
    """An answer and a reference, cut into what the model may be asked."""

    reference: str
    opening: str
    parts: list[Pair]
    """The answer against each part of the reference, its opening first."""
    main: Pair | None
    """The answer against the reference's main clause, if there is more to its opening."""
    reverse: Pair
    """The reference's opening against the answer's main sentence."""
    change: Change | None
    coverage: float
    """The share of the main clause's words, beyond the question's, that the answer has."""
    has_the_point: bool
    """It has the reference's yes or no, or half the words and all the figures of that clause."""
    off_topic: bool
    is_sentence: bool
    """The reference is a statement, which may be put in many ways, and not a name or a figure."""
    is_brief: bool
    """`reverse` holds the whole answer."""


def compare(question: str, answer: list[str], reference: str, query: str) -> Comparison:
    """Prepare a comparison. `question` is the part of the `query` that the model reads."""

    def pair(premise: str, hypothesis: str) -> Pair:
        return Pair(f"{question} {premise}", f"{question} {hypothesis}")

    expected = sentences(reference) or [reference]
    answer = in_the_references_figures(answer, reference, query)
    parts = paragraphs(expected)[:_MOST_PARTS]
    excerpts = [excerpt(answer, question, part) for part in parts]
    opening, read, main = parts[0], joined(excerpts[0]), main_clause(expected)
    asked, said = terms(question), terms(" ".join(answer))
    point, topic = terms(main) - asked, terms(reference) | asked
    nearest = max(excerpts[0], key=lambda each: len(terms(each) & point), default="")
    coverage = len(point & said) / len(point) if point else 0
    is_brief = size(read) <= _BRIEF_SIZE
    polarity = [_YES_OR_NO.match(text) for text in (opening, read)]
    return Comparison(
        reference,
        opening,
        parts=[pair(joined(each), part) for each, part in zip(excerpts, parts, strict=True)],
        main=pair(read, main) if main != opening else None,
        reverse=pair(opening, read if is_brief else joined([nearest])),
        change=changed_figure(answer, expected, query),
        coverage=coverage,
        has_the_point=(all(polarity) and opening[0].lower() == read[0].lower())
        or (coverage >= 0.5 and not any(map(_NUMBER.search, point - said))),
        off_topic=len(said) >= 4 and len(said & topic) < 0.25 * min(len(said), len(topic)),
        is_sentence=len(words(fold(reference)).split()) >= 5 and size(reference) >= 20,
        is_brief=is_brief,
    )


async def decide(score: Scorer, comparison: Comparison) -> Result:
    """Give the verdict against one reference."""
    quoted = f'"{comparison.reference[:80]}"'
    change = comparison.change
    if change and change.swapped:
        return Result(Verdict.WRONG, f"gives {change.given} where {quoted} has {change.expected}")
    verdict, relation = await _relation(score, comparison)
    if verdict is Verdict.CORRECT:
        if change:
            verdict, relation = Verdict.UNSURE, f"has other figures than {change.expected} of"
        for part in comparison.parts[1:]:
            if (await score(part)).contradiction > LIKELY:
                return Result(Verdict.UNSURE, f"may contradict a later part of {quoted}")
    return Result(verdict, f"{relation} {quoted}")


async def _relation(score: Scorer, comparison: Comparison) -> tuple[Verdict, str]:
    """Say how the answer stands to the reference's opening.

    The model seldom finds an entailment that isn't there, but often a contradiction, so that must
    hold both ways, or be certain where the two texts are too unlike to be read the other way.
    """
    whole = await score(comparison.parts[0])
    if whole.entailment > LIKELY:
        return Verdict.CORRECT, "says the same as"
    if whole.contradiction > _CERTAIN and not (comparison.is_sentence and comparison.is_brief):
        return Verdict.WRONG, "contradicts"
    is_near = comparison.has_the_point or whole.entailment > _POSSIBLE
    if not (comparison.is_sentence or is_near):
        return Verdict.WRONG, "doesn't give"
    denied = whole.contradiction > LIKELY
    if not denied and comparison.main and (await score(comparison.main)).entailment > LIKELY:
        return Verdict.CORRECT, "gives the main point of"
    reverse = await score(comparison.reverse)
    if denied and reverse.contradiction > LIKELY:
        return Verdict.WRONG, "contradicts"
    if reverse.entailment > LIKELY:
        if comparison.has_the_point and not denied:
            return Verdict.CORRECT, "says in short"
        return Verdict.UNSURE, "says only a part of"
    if comparison.off_topic and not is_near:
        return Verdict.WRONG, "is about something other than"
    return Verdict.UNSURE, "may contradict" if denied else "neither says nor denies"
