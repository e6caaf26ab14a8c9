"""Sets a share of a hold-out aside, by a hash of each query's words.

So every process makes the same choice with or without a database, and adding, moving or
renumbering rows, or correcting a reference, changes nothing for the rest.
"""

import re
from dataclasses import replace
from hashlib import blake2b
from unicodedata import normalize

from auditor.holdout.collection import Holdout
from auditor.holdout.rows import RowError

_WORD = re.compile(r"\w+")


def text_key(text: str) -> int:
    """Hash a query's words, ignoring case and punctuation. It is stored, so must never change."""
    words = " ".join(_WORD.findall(normalize("NFKC", text).casefold())) or text
    digest = blake2b(words.encode(errors="backslashreplace"), digest_size=8, person=b"reserve")
    return int.from_bytes(digest.digest()) >> 1


def set_aside(holdout: Holdout, share: float) -> Holdout:
    keys = {query.key: text_key(query.text) for query in holdout.queries}
    below = share * 2**63
    exposed = [query for query in holdout.queries if keys[query.key] >= below]
    if keys and not exposed:
        raise RowError(
            0, "`holdout.reserve` would set every query aside. Add different ones, or lower it."
        )
    reserve = [query for query in holdout.queries if keys[query.key] < below]
    return replace(holdout, queries=exposed, reserve=reserve, text_keys=keys)
