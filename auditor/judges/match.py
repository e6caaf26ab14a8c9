"""Looks for a reference among the answer's whole words and numbers."""

import re

from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, without_markup, words
from auditor.judges.numerals import without_trailing_zeros
from auditor.model import Query

_ARTICLES = (" a ", " an ", " the ")
_NEXT_WORD = r"(?:'| (?!(?:is|or|and|because)\b)\w)"
# For a reference that is also a little word of grammar, the uses that don't give it as an answer.
_MERE_GRAMMAR = {
    **{word: re.compile(rf"\b{word.strip()}(?={_NEXT_WORD})") for word in (*_ARTICLES, " i ")},
    " no ": re.compile(r"\bno(?=[ -](?!(?:i|we|you|it|they|there|that|the|not|is|because)\b)\w)"),
    " 1 ": re.compile(r"\b(?:no|the|this|that|which|any)[ -]one\b|\bone (?:of|another)\b"),
}
_MARKUP_IN_REFERENCE = re.compile(r"[\[<【\n]|://|\w\.[a-zA-Z]{2}")
_VERSION = re.compile(r"\b(?:versions?|release|firmware|v\d+\.\d+)\b", re.I)
_NAME_AND_NUMBER = re.compile(r"[a-zA-Z](?<!\b[A-Z]{3}) \d+\.\d+$")
_NUMBER_AND_UNIT = re.compile(r"( \S+ )[%$€£¥] ")
_KOREAN_ENDING = re.compile(
    "(?:은|는|이|가|을|를|의|에|에서|에게|으로|로|와|과|도|만|부터|까지|보다|처럼|랑|나|요|다|야"
    "|입니다|예요|에요|였다|였습니다|었다|었습니다|라고|라는|며|고|지만){0,3} "
)


def matching(query: Query, answer: str, refusals: Refusals) -> str | None:
    bare = without_markup(answer)
    plain = _Answer(bare)
    for reference in query.references:
        # A reference such as `[1, 2]` or a web address would be dropped along with the markup.
        keep_markup = bare != answer and _MARKUP_IN_REFERENCE.search(reference)
        if (_Answer(answer) if keep_markup else plain).gives(reference, query, refusals):
            return f'matches "{reference[:80]}"'
    return None


class _Answer:
    """An answer, normalised once for all of a query's references."""

    def __init__(self, text: str) -> None:
        self._text = fold(text)
        self._words = words(self._text)

    def gives(self, reference: str, query: Query, refusals: Refusals) -> bool:
        if not self._holds(reference, query):
            return False
        rest = refusals.beside(self._text)
        # A reference may itself read as a refusal: a song's title, or `cannot be determined`.
        if rest is None or refusals.beside(fold(reference)) is not None:
            return True
        return _Answer(rest)._holds(reference, query)

    def _holds(self, reference: str, query: Query) -> bool:
        wanted, said = words(fold(reference)), self._words
        if wanted.isspace():
            return _holds_symbols(self._text, fold(reference).strip())
        if wanted in _MERE_GRAMMAR:
            said = words(_MERE_GRAMMAR[wanted].sub(";", self._text))
        elif wanted.startswith(_ARTICLES):
            wanted = wanted[wanted.index(" ", 1) :]
        if wanted in said:
            return True
        if "." in wanted and not self._is_version(reference, query):
            wanted, said = without_trailing_zeros(wanted), without_trailing_zeros(said)
            if wanted in said:
                return True
        if "가" <= wanted[-2] <= "힣":
            return _holds_with_ending(said, wanted[:-1])
        # A bare `18` answers `$18`: it names no other unit.
        amount = _NUMBER_AND_UNIT.fullmatch(wanted)
        return amount is not None and amount[1] == said

    def _is_version(self, reference: str, query: Query) -> bool:
        texts = (reference, query.text, self._text)
        return bool(_NAME_AND_NUMBER.search(reference)) or any(map(_VERSION.search, texts))


def _holds_symbols(text: str, symbols: str) -> bool:
    parts = [text.strip(), *text.split()]
    return bool(symbols) and any(symbols in (p, p.rstrip(".,!").strip("\"'`()")) for p in parts)


def _holds_with_ending(said: str, stem: str) -> bool:
    start = said.find(stem)
    while start >= 0 and not _KOREAN_ENDING.match(said, start + len(stem)):
        start = said.find(stem, start + 1)
    return start >= 0
