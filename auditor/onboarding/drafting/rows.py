"""A drafted row, and the causes for which one is dropped."""

from enum import StrEnum
from typing import NamedTuple

from auditor.onboarding.drafting.articles import Section


class Drafted(NamedTuple):
    section: Section
    """What the model was shown."""
    question: str
    reference: str | None = None
    """None if the articles can't answer the question."""
    passage: str = ""
    """The article's own sentences that support the reference."""


class Drop(StrEnum):
    """The names, in lower case, are fields of the JSON."""

    NO_QUOTE = "quoted words that aren't in the article"
    CHANGED_FIGURE = "had a figure or a unit that the passage doesn't give"
    UNSUPPORTED = "had a reference that the passage doesn't support"
    LONG_REFERENCE = "had a reference that is too long to be minimal"
    COPIED = "copied a heading, or the example that the model is shown"
    NEEDS_ARTICLE = "made no sense without the article"
    GIVES_ANSWER = "gave away the answer"
    FORMULA = "had a question that a spreadsheet could run as a formula"
    DUPLICATE = "nearly repeated another row"
    AMBIGUOUS = "asked the same as another row, and had another answer"
    ANSWERED = "were meant to be unanswerable, but an article may answer them"
    UNCHECKED = "were meant to be unanswerable, but couldn't be checked against every article"
