"""English word stems, by the Snowball stemmer."""

from functools import lru_cache

from Stemmer import Stemmer


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Give the stem that `ship`, `ships` and `shipping` share."""
    # A stemmer isn't thread-safe, and making one takes under a microsecond.
    return str(Stemmer("english", 0).stemWord(word))
