"""Tells English from other languages, so that each text goes to a model that can read it."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from auditor.errors import AskError, Cause
from auditor.model import Query

_READ_CHARS = 600
# Frequent in English, and in no other language.
_ENGLISH_WORD = re.compile(
    "the|what|which|who|whom|whose|when|where|why|how|does|did|were|you|your|and|with|from|this"
    "|that|there|they|their|would|should|could|about|it|its|not|many|much|yes"
    "|after|only|any|each|every|before|between|into"
)
_WORD = regex.compile(r"\p{L}+")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_CODE = re.compile(r"```.*?(?:```|$)|`[^`]*`|\S*[\d_/@=\\]\S*", re.S | re.A)
_FEWEST_WORDS_ALONE, _FEWEST_WORDS_IN_ALL = 4, 2
# How many times likelier than English another language must be.
_ODDS = 10
# A language that fewer queries have is fetched when an answer needs it.
_SHARE_FETCHED_AT_START = 0.05
_QUERIES_SAMPLED = 200

_loading = threading.Lock()


class Languages(NamedTuple):
    """What a hold-out is written in. True stands for any language but English."""

    needed: frozenset[bool]
    usual: bool
    """What a text that is too short to tell is taken for."""


def is_foreign(*texts: str) -> bool | None:
    """Say whether any of the texts, or all of them read as one, is clearly not in English.

    Give None if nothing shows the language: names and figures have none.
    """
    texts = tuple(text[:_READ_CHARS] for text in texts)
    if any(map(_is_in_another_script, texts)) or any(map(_is_identified, _doubted(texts))):
        return True
    return False if _is_plain_english(_words(texts)) else None


def languages_of(queries: Sequence[Query]) -> Languages:
    """Find the languages that a real share of the queries with a reference are in."""
    judged = [query for query in queries if query.references]
    sample = [
        (query.text[-_READ_CHARS:], query.references[0][:_READ_CHARS])
        for query in judged[:: len(judged) // _QUERIES_SAMPLED + 1]
    ]
    few = _SHARE_FETCHED_AT_START * len(sample)
    if sum(not _is_plain_english(_words(each)) and _may_be_foreign(each) for each in sample) <= few:
        return Languages(frozenset([False] if sample else []), usual=False)
    found = [is_foreign(*each) for each in sample]
    # Terse English is often too short to tell, and now and then taken for another language.
    usual = found.count(True) > found.count(False) + found.count(None) / 2
    found = [usual if each is None else each for each in found]
    return Languages(frozenset(each for each in (False, True) if found.count(each) > few), usual)


def _may_be_foreign(texts: Sequence[str]) -> bool:
    return any(map(_is_in_another_script, texts)) or bool(_doubted(texts))


def _is_in_another_script(text: str) -> bool:
    if text.isascii():
        return False
    return len(_OTHER_SCRIPT.findall(text)) > max(1, sum(map(str.isalpha, text)) / 4)


def _doubted(texts: Sequence[str]) -> list[str]:
    """Give the texts that aren't plainly English. Only these need the identifier to be loaded."""
    candidates = [(_words([text]), _FEWEST_WORDS_ALONE) for text in texts]
    candidates.append((_words(texts), _FEWEST_WORDS_IN_ALL))
    return [
        " ".join(words)
        for words, fewest in candidates
        if sum(word.islower() and len(word) > 1 for word in words) >= fewest
        and not _is_plain_english(words)
    ]


def _words(texts: Sequence[str]) -> list[str]:
    """Give the words outside code. Those with a capital, but for the first, may be names."""
    text = " ".join(each.lower() if each.isupper() else each for each in texts)
    words = _WORD.findall(_CODE.sub(" ", text))
    return [first.lower() for first in words[:1]] + words[1:]


def _is_plain_english(words: list[str]) -> bool:
    return sum(bool(_ENGLISH_WORD.fullmatch(word)) for word in words) > len(words) / 12


def _is_identified(text: str) -> bool:
    with _loading:
        identifier = _identifier()
    likelihood = dict(identifier.rank(text))
    return bool(max(likelihood.values()) > _ODDS * likelihood["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:
        detail = "the language identifier can't unpack itself. Set TMPDIR to a folder with room"
        raise AskError(Cause.CRASHED, detail, str(error)) from None
