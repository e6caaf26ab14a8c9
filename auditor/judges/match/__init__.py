"""Looks for a reference among the answer's whole words and numbers, and then in other forms.

The reference's own words count unless the mention is denied, withdrawn, a bound, in a refusal or a
citation, or among rivals. The other forms are dates, units, names, acronyms, lists, spellings and
rewordings, and words that only repeat the query give none of them.

It sees mentions and not meanings, and rejects more right answers than it accepts wrong ones:
- `Some say Oslo` gives `Oslo`, and `Western Sahara` gives `Sahara`.
- It knows no facts, so `John Adams` gives `John Quincy Adams`.
- It knows no synonyms and converts no units, so `3 years` misses `36 months`.
- `Yes` and `No` must be said, so `It is not open on Mondays` misses `No`.
- Half of a two-word phrase is too little, so `an invoice` misses `PDF invoice`.
- Most of the other forms are English, so `dix-huit` misses `18`.
"""

import re
from functools import lru_cache

from auditor.judges.declining import Refusals
from auditor.judges.match.conclusion import concludes_with, figure_as_asked
from auditor.judges.match.mentions import affirms, is_plain
from auditor.judges.match.nearness import may_be_reworded
from auditor.judges.match.readings import Readings
from auditor.judges.match.rivals import only_among_rivals, only_in_range
from auditor.judges.match.withdrawn import CUES, standing
from auditor.judges.normalise import fold, without_markup, words
from auditor.judges.number.asked import sets_form
from auditor.judges.numerals import with_comma_groups, without_trailing_zeros
from auditor.model import Query

_ARTICLES = (" a ", " an ", " the ")
_NEXT_WORD = r"(?:'| (?!(?:is|or|and|because)\b)\w)"
# For a reference that is also a little word of grammar, the uses that don't give it as an answer.
_MERE_GRAMMAR = {
    **{word: re.compile(rf"\b{word.strip()}(?={_NEXT_WORD})") for word in (*_ARTICLES, " i ")},
    " no ": re.compile(r"\bno(?=[ -](?!(?:i|we|you|it|they|there|that|the|not|is|because)\b)\w)"),
    " 1 ": re.compile(r"\b(?:no|the|this|that|which|any)[ -]one\b|\bone (?:of|another)\b"),
}
_MARKUP_IN_REFERENCE = re.compile(r"[\[<【\n]|\B/|\w\.[a-zA-Z]{2}")
_VERSION = re.compile(r"\b(?:versions?|release|firmware|v\d+\.\d+)\b", re.I)
_NAME_AND_NUMBER = re.compile(r"[a-zA-Z](?<!\b[A-Z]{3}) \d+\.\d+$")
_AMOUNT = re.compile(r"( -?\d[\d./]* )(?:[%$€£¥] )?")
_TWO_NUMBERS = re.compile(r"\d \D*+\d")
_ADDRESS = re.compile(r"https?://\S+")
_SIGN = re.compile(r"(?<![<>=-])(?:<=?|>=?|[≤≥]) ?(?=[$€£¥]?-?\d)")
_SIGN_WORDS = {"<": "less than", ">": "more than", "<=": "at most", ">=": "at least"}
_SIGN_WORDS |= {"≤": "at most", "≥": "at least"}
# No number starts with a zero, so this space can only group digits.
_SPACED_THOUSANDS = re.compile(
    r"(?<![\d.,])(?<!\d[ -])[1-9]\d{0,2}(?: \d{3}){0,3} 0\d\d(?: \d{3}){0,3}(?![ -]?\d)"
)
_LONGEST_REWORDED = 50_000
_LONGEST_REFERENCE = 1000
# Every run asks from the same hold-out.
_REFERENCES_REMEMBERED = 16_384
_KOREAN_ENDING = re.compile(
    "(?:은|는|이|가|을|를|의|에|에서|에게|으로|로|와|과|도|만|부터|까지|보다|처럼|랑|나|요|다|야"
    "|입니다|예요|에요|였다|였습니다|었다|었습니다|라고|라는|며|고|지만|께|께서|한테|마다|라도|조차"
    "|로서|로써|죠|임|인|인데|일|였어요|었어요|랍니다|네요|거든요|므로|라서){0,3} (?!아[니닙닌])"
)


def matching(query: Query, answer: str, refusals: Refusals) -> str | None:
    """Say why the answer is right, naming the rule and the reference. Give None if it isn't."""
    bare = without_markup(answer)
    if "://" in bare:
        bare = _ADDRESS.sub(" ", bare)
    plain = _Answer(bare, query)
    for reference in query.references:
        # A reference such as `[1, 2]` or a web address would be dropped along with the markup.
        keep_markup = bare != answer and _MARKUP_IN_REFERENCE.search(reference)
        if (_Answer(answer, query) if keep_markup else plain).gives(reference, refusals):
            return f'matches "{reference[:80]}"'
    for reference in plain.figures:
        said = figure_as_asked(reference, bare, query.text)
        if said and _Answer(bare, query).gives(said, refusals):
            return f'in the form that the query asks for, matches "{reference[:80]}"'
    return plain.reworded(refusals) if plain.near else None


class _Answer:
    """An answer, normalised once for all of a query's references."""

    def __init__(self, text: str, query: Query) -> None:
        self._query = query
        self._written = text
        self._text = _prepared(text, query.text)
        self._words = words(self._text)
        self.near: list[str] = []
        """The references whose words it lacks, but that it may give in another way."""
        self.figures: tuple[str, ...] = ()
        """The figures whose digits it lacks, if the query asks for them scaled or rounded."""

    def gives(self, reference: str, refusals: Refusals) -> bool:
        if not self._holds(reference):
            return False
        if self._written == reference or (rest := self._claims(self._text, refusals)) == self._text:
            return True
        # A reference may itself read as a refusal: a song's title, or `cannot be determined`.
        if self._claims(own := fold(reference), refusals) != own:
            return True
        return _Answer(rest, self._query)._holds(reference)

    def _claims(self, folded: str, refusals: Refusals) -> str:
        """Give the text without its refusals, and without what it takes back."""
        if not CUES.isdisjoint(self._words.split()):
            folded = standing(folded, self._query.text)
        rest = refusals.beside(folded, self._query)
        return folded if rest is None else rest

    def reworded(self, refusals: Refusals) -> str | None:
        if len(self._text) > _LONGEST_REWORDED:
            return None
        claims = self._claims(self._text, refusals)
        if not claims.strip(" ;"):
            return None
        readings = Readings(self._written, claims, self._query.text)
        for reference in (each for each in self.near if len(each) <= _LONGEST_REFERENCE):
            if rule := readings.rule_for(_signs(reference)):
                return f'{rule} "{reference[:80]}"'
        return None

    def _holds(self, reference: str) -> bool:
        said, text, question = self._words, self._text, self._query.text
        wanted = _reference_words(reference, question)
        if wanted.isspace():
            return _holds_symbols(text, fold(reference).strip())
        amount = _AMOUNT.fullmatch(wanted) if wanted[1] <= "9" else None
        if amount and amount[1] not in said and sets_form(question):
            self.figures += (reference,)
        if (
            amount
            and _TWO_NUMBERS.search(said)
            and not ("." in wanted and self._is_version(reference))
        ):
            if (concluded := concludes_with(wanted, text, question)) is not None:
                return concluded and not _in_another_currency(wanted, amount[1], said)
            if amount[1] in said and only_in_range(amount[1], text, self._query):
                return False
        if wanted in _MERE_GRAMMAR:
            said = words(text := _MERE_GRAMMAR[wanted].sub(";", text))
        elif wanted.startswith(_ARTICLES):
            wanted = wanted[wanted.index(" ", 1) :]
        if wanted in said:
            if is_plain(said, question):
                return True
            if only_among_rivals(reference, wanted, self._written, self._query):
                return False
            return affirms(said, wanted, text, question)
        if "." in wanted:
            if self._is_version(reference):
                return False
            wanted, said = without_trailing_zeros(wanted), without_trailing_zeros(said)
            if wanted in said:
                return affirms(said, wanted, text, question)
        elif (
            amount is None and "가" <= wanted[-2] <= "힣" and _holds_with_ending(said, wanted[:-1])
        ):
            return True
        if text is self._text and may_be_reworded(reference, wanted, said):
            self.near.append(reference)
        # A bare `18` answers `$18`: it names no other unit.
        return amount is not None and amount[1] == said

    def _is_version(self, reference: str) -> bool:
        texts = (reference, self._query.text, self._text)
        return bool(_NAME_AND_NUMBER.search(reference)) or any(map(_VERSION.search, texts))


@lru_cache(_REFERENCES_REMEMBERED)
def _reference_words(reference: str, question: str) -> str:
    return words(_prepared(reference, question))


def _prepared(text: str, question: str) -> str:
    if "<" in text or ">" in text or "≤" in text or "≥" in text:
        text = _signs(text)
    if "." in text[:-3]:
        text = with_comma_groups(text, question)
    if " 0" in text:
        text = _SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", ","), text)
    return text.lower() if text.isascii() else fold(text)


def _signs(text: str) -> str:
    return _SIGN.sub(lambda sign: f" {_SIGN_WORDS[sign[0].strip()]} ", text)


def _in_another_currency(wanted: str, number: str, said: str) -> bool:
    named = wanted != number and wanted not in said
    return named and any(f"{number}{unit} " in said for unit in "%$€£¥")


def _holds_symbols(text: str, symbols: str) -> bool:
    parts = [text.strip(), *text.split()]
    return bool(symbols) and any(symbols in (p, p.rstrip(".,!").strip("\"'`()")) for p in parts)


def _holds_with_ending(said: str, stem: str) -> bool:
    start = said.find(stem)
    while start >= 0 and not _KOREAN_ENDING.match(said, start + len(stem)):
        start = said.find(stem, start + 1)
    return start >= 0
