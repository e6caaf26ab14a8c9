"""Tells English from other languages, so that each text goes to a model that can read it."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from auditor.model import Query

_READ_CHARS = 600
# Frequent in English, and no frequent word of another language.
_ENGLISH_WORDS = frozenset(
    """the what which who whom whose when where why how does did are were you your and with from
    this that there they their have would should could about it its not many much yes""".split()  # noqa: SIM905
)
_WORD = regex.compile(r"\p{L}+")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_CODE = re.compile(r"```.*?(?:```|$)|`[^`]*`|\S*[\d_/@=\\]\S*", re.S | re.A)
_FEWEST_WORDS = 3
# How many times likelier than English another language must be.
_ODDS = 5
# A language that fewer queries have is fetched when an answer needs it.
_SHARE_FETCHED_AT_START = 0.05
_QUERIES_SAMPLED = 200

_loading = threading.Lock()


def is_foreign(text: str) -> bool:
    """Say whether a text is clearly not in English. A few names or numbers are in no language."""
    text = text[:_READ_CHARS]
    letters = sum(map(str.isalpha, text))
    if len(_OTHER_SCRIPT.findall(text)) > letters / 4:
        return True
    words = _telling_words(text)
    return _may_be_foreign(words) and _is_identified_as_foreign(" ".join(words))


def languages_needed(queries: Sequence[Query]) -> set[bool]:
    """Give the values of `is_foreign` that a real share of the queries with a reference have."""
    judged = [query for query in queries if query.references]
    sample = judged[:: len(judged) // _QUERIES_SAMPLED + 1]
    if not sample:
        return set()
    few = _SHARE_FETCHED_AT_START * len(sample)
    texts = [f"{query.text[-_READ_CHARS // 2 :]} {query.references[0]}" for query in sample]
    doubted = [
        text
        for text in texts
        if _OTHER_SCRIPT.search(text) or _may_be_foreign(_telling_words(text))
    ]
    foreign = sum(map(is_foreign, doubted)) if len(doubted) > few else 0
    return {kind for kind, count in ((True, foreign), (False, len(texts) - foreign)) if count > few}


def _telling_words(text: str) -> list[str]:
    return _WORD.findall(_CODE.sub(" ", text[:_READ_CHARS]))


def _may_be_foreign(words: list[str]) -> bool:
    """Spare plain English the identifier, which takes most of a second to load."""
    english = sum(word.lower() in _ENGLISH_WORDS for word in words)
    return len(words) >= _FEWEST_WORDS and english < len(words) / 12


def _is_identified_as_foreign(text: str) -> bool:
    with _loading:
        identifier = _identifier()
    likelihood = dict(identifier.rank(text))
    return bool(max(likelihood.values()) > _ODDS * likelihood["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
