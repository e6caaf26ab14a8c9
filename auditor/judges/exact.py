"""The whole answer against the whole reference, normalised as SQuAD does."""

import re
import string

from auditor.judges.declining import Refusals
from auditor.model import Query

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]+")
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


def matching(query: Query, answer: str, refusals: Refusals) -> str | None:
    said = _normalise(answer)
    for reference in query.references:
        if _normalise(reference) == said:
            return f'matches "{reference[:80]}"'
    return None


def _normalise(text: str) -> list[str]:
    words = _ARTICLE.sub(" ", _PUNCTUATION.sub("", text.lower())).split()
    # Otherwise `A`, `the` and `*` would all be equal.
    return words or text.casefold().split()
