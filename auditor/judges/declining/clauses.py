"""Cuts a folded reply into clauses."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from auditor.judges.declining.language import Language

_ABBREVIATIONS = (
    "dr mr ms mrs st jr sr vs co inc ltd corp prof etc sra bzw jan feb aug sept oct nov dec"
)
_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in ("[a-z]", *_ABBREVIATIONS.split()))
_GERMAN_DATE = r"(?<=\d\.) (?:januar|februar|marz|mai|juni|juli|oktober|dezember|jahrhundert)\b"
SENTENCE_END = re.compile(rf"[!?\n]|\.(?![a-z0-9]){_NO_ABBREVIATION}(?!{_GERMAN_DATE})")
_QUOTED = re.compile(
    r"""["„][^"\n]{1,300}"|(?<!\w)'[^'\n]{1,300}'(?!\w)"""
    r"""|«[^«»\n]{1,300}»|[「『《][^「『《\n]{1,300}?[」』》]"""
)
_OPENS_QUOTE = re.compile(r"'(?<!\w')")
_ECHO = re.compile(r"\A\W{0,4}question\W{0,2}:[^\n]{1,300}(?=\n)")
_MARKS = re.compile(r"(?P<colon>:(?![/\d]))|(?P<turn>;| - )|[()]|\.(?= )")
_BULLET = re.compile(r"\s*(?:[-*•・·+]|\d{1,2}[.)、])")
_EDGES = "\"'_`>#-+•・·….,、¿¡«»「」 \0"


class Break(IntEnum):
    """What comes between two clauses, the weakest first."""

    PAUSE = 0
    COLON = 1
    TURN = 2
    SENTENCE = 3
    LINE = 4
    PARAGRAPH = 5


class Clause(NamedTuple):
    text: str
    """The clause as the reply has it."""
    gist: str
    """The clause without quotations, decoration or opening filler. It may be empty."""
    before: Break
    contrasts: bool
    """Whether a word such as `but` comes before it in its sentence."""
    bulleted: bool
    announces: bool
    """Whether a colon follows."""


def clauses(text: str, language: Language) -> Iterator[Clause]:
    plain = without_quotations(text.translate(language.spelling))
    start, before = 0, Break.PARAGRAPH
    for line in plain.split("\n"):
        bullet = _BULLET.match(line)
        at, contrasts = bullet.end() if bullet else 0, False
        for left, right, kind in _breaks(line, at, language):
            if tidy := " ".join(line[at:left].replace("*", "").split()).strip(_EDGES):
                gist, said = _gist(tidy, language), text[start + at : start + left]
                yield Clause(said, gist, before, contrasts, bool(bullet), kind is Break.COLON)
                before = Break.PAUSE
            at, before = max(at, right), max(before, kind)
            contrasts = kind is Break.TURN or (contrasts and kind < Break.SENTENCE)
        start += len(line) + 1
        before = max(before, Break.LINE if line.strip() else Break.PARAGRAPH)


def _gist(clause: str, language: Language) -> str:
    filler = language.filler.match(clause)
    return clause[filler.end() :].lstrip(_EDGES) if filler else clause


def is_quoted_question(clause: Clause) -> bool:
    return not clause.gist.strip("~") and "?" in clause.text


def without_quotations(text: str) -> str:
    """Blank out titles and repeated questions, keeping every position."""
    if text.isascii() and not ('"' in text or _OPENS_QUOTE.search(text) or "\n" in text):
        return text
    if _QUOTED.fullmatch(text.strip(". \n")):
        return text
    return _QUOTED.sub(_blank, _ECHO.sub(lambda echo: " " * len(echo[0]), text))


def _blank(quoted: re.Match[str]) -> str:
    if quoted.string.endswith(("answer is ", "answer: ", "answer is: "), 0, quoted.start()):
        return f" {quoted[0][1:-1]} "
    # The mark that ends a quotation may end the sentence around it too.
    ending = {".": ".", ",": ",", "?": ",", "!": ","}.get(quoted[0][-2], "~")
    return "~" * (len(quoted[0]) - 1) + ending


def _breaks(line: str, start: int, language: Language) -> list[tuple[int, int, Break]]:
    patterns = {
        Break.SENTENCE: SENTENCE_END,
        Break.TURN: language.turn,
        Break.PAUSE: language.pause,
    }
    found = [
        (*match.span(), kind)
        for kind, pattern in patterns.items()
        for match in pattern.finditer(line, start)
    ]
    for mark in _MARKS.finditer(line, start):
        found.append((*mark.span(), Break[(mark.lastgroup or "pause").upper()]))
    return [*sorted(found), (len(line), len(line), Break.LINE)]
