"""Tells a user's thumbs from an evaluator's score, and up from down."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from auditor.ingest.otlp.values import MAX_NOTE_CHARS, clean
from auditor.ingest.records import Feedback

_PEOPLE = {"user", "users", "human", "customer"}
_PRAISE = {"up", "thumbsup", "upvote", "like", "liked", "helpful", "positive"}
_BLAME = {"down", "thumbsdown", "downvote", "dislike", "disliked", "unhelpful", "negative"}
_BLAME |= {"complaint"}
_SCALES = {"rating", "star", "stars", "csat", "satisfaction"}
_SUBJECTS = {"feedback", "userfeedback", "thumb", "thumbs", "vote", "rating", "csat"}
_SUBJECTS |= (_PRAISE | _BLAME) - {"up", "down", "positive", "negative"}
_OF_PEOPLE = {"score", "helpfulness", "satisfied", "reaction"} | _SCALES
_FILLERS = {"is", "was", "not", "or", "end", "explicit", "answer", "response", "message", "chat"}
_VOCABULARY = _PEOPLE | _PRAISE | _BLAME | _SUBJECTS | _OF_PEOPLE | _FILLERS

_IS_COMPLAINT = {
    **dict.fromkeys((*_PRAISE, "good", "satisfied", "👍", "+1"), False),
    **dict.fromkeys((*_BLAME, "bad", "nothelpful", "dissatisfied", "👎", "-1"), True),
    "thumbup": False,
    "thumbdown": True,
}
"""By label, in lower case and without separators."""
_AGREES = {"yes": True, "true": True, "no": False, "false": False}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]")
_SEPARATOR = re.compile(r"[\s_\ufe0f]|(?<=\w)-")


class Score(NamedTuple):
    """An evaluation, with its fields as the client sent them."""

    id: str | None
    name: Any
    value: Any
    label: Any = None
    comment: Any = None
    is_boolean: bool = False


class ScoreError(Exception):
    """A score has the name of feedback, and can't be read as that."""


def feedback_of(score: Score, names: Collection[str]) -> Feedback | None:
    """Return a user's thumbs, or None for any other score. `names` replaces the default names."""
    if not isinstance(score.name, str):
        raise ScoreError("a score needs a name")
    words = {each.lower() for each in _WORD.findall(score.name[:100])}
    if not (score.name in names if names else _speaks_of_feedback(words)):
        return None
    if not score.id:
        raise ScoreError("feedback must name its answer. Send it with the trace's or response's id")
    comment = clean(score.comment, MAX_NOTE_CHARS) if isinstance(score.comment, str) else None
    return Feedback(score.id, _is_complaint(score, words), comment or None)


def _speaks_of_feedback(words: set[str]) -> bool:
    """Any other word, as in `llm_feedback` or `toxicity_rating`, may be an evaluator's."""
    is_about = words & _SUBJECTS or (words & _PEOPLE and words & _OF_PEOPLE)
    return bool(is_about) and words <= _VOCABULARY


def _is_complaint(score: Score, words: set[str]) -> bool:
    # For a name such as `thumbs_down` or `not_helpful`, 1 is the complaint.
    counts_blame = bool(words & _BLAME and not words & _PRAISE) != ("not" in words)
    value = score.value
    for text in (score.label, value):
        label = _SEPARATOR.sub("", text[:40].lower()) if isinstance(text, str) else ""
        if label in _IS_COMPLAINT:
            return _IS_COMPLAINT[label]
        if label in _AGREES:
            return _AGREES[label] == counts_blame
    if value in ("0", "1"):
        value = int(value)
    if score.is_boolean or isinstance(value, bool) or not words & _SCALES:
        if value in (0, 1):
            return bool(value) == counts_blame
        if value == -1 and not counts_blame:
            return True
    raise ScoreError(
        "the scale of this feedback is unknown, so it is neither up nor down. "
        "Send a boolean, or the label thumbs_up or thumbs_down"
    )
