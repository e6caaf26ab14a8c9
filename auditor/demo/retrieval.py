"""Keyword retrieval for the demo service: BM25 over stemmed, spell-repaired terms."""

import difflib
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

Stems = tuple[str, ...]

# "How", "when" and "where" are kept: they are often all that tells a price from a deadline or a
# place.
_STOP_TEXT = """
    a about after again all already also am an and any anything are as at be been being but by can
    cant could d did didnt do does doesnt doing dont for from get gets getting give go goes got had
    has have having hello hey hi i id if im in into is isnt it its ive just know let like ll m me
    mine my need of on once one or our please possible re really s should so some someone something
    still t tell than thanks that the their them then there these they this those to u us ve very
    want was way we were what whats which who why will with wont would you your yours
"""
_STOP_WORDS = frozenset(_STOP_TEXT.split())

# Everyday variants are folded together so that each article need not list them all.
_SYNONYMS = {
    "bicycle": "bike",
    "bicycles": "bike",
    "color": "colour",
    "colors": "colour",
    "deliver": "delivery",
    "delivered": "delivery",
    "guarantee": "warranty",
    "guaranteed": "warranty",
    "package": "parcel",
    "packages": "parcel",
    "paid": "pay",
    "tire": "tyre",
    "tires": "tyre",
}

# A word in the title or keywords says what an article is about; one in the answer may be chance.
_ANSWER_WEIGHT = 0.4

# BM25's term saturation and length normalisation.
_K1 = 0.8
_B = 0.5

# A close runner-up means that the question is ambiguous, so it counts against the best article.
_RUNNER_UP_PENALTY = 0.5

# The runner-up is retrieved too if it has this share of the best article's score.
_CLOSE_SECOND = 0.75

# Short words are too often one letter away from a different word to be repaired safely.
_SHORTEST_REPAIRED = 5
_REPAIR_SIMILARITY = 0.82


@dataclass(frozen=True)
class Article:
    """One FAQ entry, in the wording of one edition."""

    id: str
    title: str
    keywords: tuple[str, ...]
    answer: str


@dataclass(frozen=True)
class Retrieved:
    """The best articles for a query, and a score in [0, 1] for how clearly the first matches."""

    articles: tuple[Article, ...]
    score: float


def load_articles(*, stale: bool = False) -> list[Article]:
    """Read the bundled articles, in last year's wording if `stale`."""
    text = resources.files("auditor.demo").joinpath("documents.json").read_text(encoding="utf-8")
    return [
        Article(
            id=entry["id"],
            title=entry["title"],
            keywords=tuple(entry["keywords"]),
            answer=entry.get("previous_answer", entry["answer"]) if stale else entry["answer"],
        )
        for entry in json.loads(text)
    ]


def _words(text: str) -> list[str]:
    text = re.sub(r"['\u2019]", "", text.casefold())
    text = re.sub(r"\be-(?=bike|mail)", "e", text)
    return [word for word in re.findall(r"\w+", text) if word not in _STOP_WORDS]


def _stem(word: str) -> str:
    """Strip common endings. The demo's threshold and published counts rest on these rules."""
    word = _SYNONYMS.get(word, word)
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    for suffix in ("ing", "ed", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    # "shipping" has become "shipp", which must meet "ship".
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


class Index:
    """A search index that never changes once built, so the order of asking cannot matter."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self._articles = tuple(articles)
        spellings: set[str] = set(_SYNONYMS)
        counts: list[dict[str, float]] = []
        for article in articles:
            count: dict[str, float] = defaultdict(float)
            for text, weight in (
                (article.title, 1.0),
                (" ".join(article.keywords), 1.0),
                (article.answer, _ANSWER_WEIGHT),
            ):
                words = _words(text)
                spellings.update(words)
                for term in sorted({_stem(word) for word in words}):
                    count[term] += weight
            counts.append(count)

        frequency = Counter(term for count in counts for term in count)
        self._idf = {term: math.log(1 + len(counts) / n) for term, n in frequency.items()}
        # A word that no article uses counts as the rarest kind: it is the best sign that the
        # question is about something else, and it lowers every score.
        self._unknown_idf = math.log(1 + len(counts))

        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        mean_length = sum(sum(count.values()) for count in counts) / len(counts)
        for position, count in enumerate(counts):
            damping = _K1 * (1 - _B + _B * sum(count.values()) / mean_length)
            for term, n in count.items():
                self._postings[term].append((position, self._idf[term] * n / (n + damping)))

        # Typos seldom touch the first letter, and looking no further keeps repair quick.
        self._spellings: dict[str, list[str]] = {}
        for word in sorted(spellings):
            self._spellings.setdefault(word[0], []).append(word)

    def terms(self, question: str) -> Stems:
        """Normalise a question to its sorted set of search terms."""
        return tuple(sorted({self._term(word) for word in _words(question)}))

    def search(self, terms: Stems, said: str = "") -> Retrieved:
        """Find the closest articles (the earlier on a tie), but for one that has been `said`."""
        scores: dict[int, float] = defaultdict(float)
        for term in terms:
            for position, weight in self._postings.get(term, ()):
                if self._articles[position].answer != said:
                    scores[position] += weight
        if not scores:
            return Retrieved((), 0.0)
        top = sorted(scores, key=lambda position: (-scores[position], position))[:2]
        lead = scores[top[0]] - _RUNNER_UP_PENALTY * sum(scores[each] for each in top[1:])
        close = [each for each in top if scores[each] >= _CLOSE_SECOND * scores[top[0]]]
        # Dividing by the most these terms could score lets one threshold serve every question.
        ceiling = sum(self._idf.get(term, self._unknown_idf) for term in terms)
        return Retrieved(tuple(self._articles[each] for each in close), lead / ceiling)

    def _term(self, word: str) -> str:
        term = _stem(word)
        if term in self._idf or len(word) < _SHORTEST_REPAIRED:
            return term
        candidates = self._spellings.get(word[0], [])
        close = difflib.get_close_matches(word, candidates, n=1, cutoff=_REPAIR_SIMILARITY)
        return _stem(close[0]) if close else term
