"""Text reduced to a form in which two ways to write one thing are equal."""

import re
import unicodedata
from functools import lru_cache

import regex
from Stemmer import Stemmer

from auditor.judges import numerals

_MARKUP = re.compile(
    r"""
      \[ (?:\^|(?:doc(?:ument)?|source|id|ref|cit(?:e|ation))[:_]?\ ?)? \d{1,3}
         (?:[,–-]\ ?(?:id:\ ?)?\d{1,3}){0,20} (?:\^|†[^\[\]]{0,80})? \]
    | [\[(] sources?: [^\[\]()\n]{1,200} [\])]
    | 【 \d [^【】]{0,80} 】
    | \#\# \d{1,3} \$\$
    | \( https?://[^\s()]{1,2000} (?:\([^\s()]{0,200}\))? \)
    | <sup> [^<]{0,40} </sup>
    | </? (?:a|b|i|u|p|br|em|strong|li|ol|ul|div|span) (?:\ [^<>]{0,2000})? /?>
    """,
    re.I | re.X,
)
_SOURCE_LIST = re.compile(
    r"\n[#*_ ]{0,8}(?:sources?|references?|citations?)(?:[*_]{0,2}:|[*_ ]{0,3}\r?\n)"
    r"|\n\[\^?\d{1,3}\]:? https?://",
    re.I,
)
_LIST_NUMBER = re.compile(r"^\d{1,2}[.)] ", re.M)

_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f]+")
# Unicode normalisation sorts each run of combining marks in quadratic time.
_PILE_OF_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{8})[\p{M}\uff9e\uff9f]+")
_SUPERSCRIPT = regex.compile(
    r"(?:(?<=(?<![\d.,])(?:\d|10))(?P<power>)|(?<=(?<!\p{L})\p{Latin}{1,2})(?P<unit>))?"
    r"[⁻⁰¹²³⁴-⁹]+"
)
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}(?!\d))")
_FRACTION = re.compile(r"(?:(?<!-)|(?<=\d-))[¼-¾⅐-⅞]")
# In other scripts a mark makes another letter, not a variant of the same one.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{M}+")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
_PLAIN = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("−‐‒–", "-"),
    **{"—": " - ", "。": ". ", "⁄": "/", "♯": "#"},
    **{"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"},
}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")

_SEPARATOR = regex.compile(r"[^\x00-\x7f\p{L}\p{M}\p{N}€£¥]+")
# Where spaces don't mark words, each character counts as one. Katakana runs are whole loanwords.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*|[\p{Katakana}ー]+|\p{Hangul}+"
)
_LETTER = r"[^\x00-\x60\x7b-\x7f€£¥]"
_TOKEN = re.compile(
    rf"""
      ( (?: [a-z]++ (?: ,?\ | (?<=\w\w)\.(?:\ |\Z) | \Z) )++ )  # plain words at once, for speed
    | ( [a-z] (?: (?:\.[a-z]\b)++ | (?:\.\ [a-z](?=\.))++ )     # u.s.a, j. k.
      | [a-z]{{1,2}} - (?![\w-])                                # a blood group or a grade
      | {numerals.PATTERN}
      | {_LETTER}++ (?:\d{_LETTER}*+)*+ (?: 't\b | [+\#]++(?![a-z]) )?
      | [%&$€£¥]
      ) (?: '(?:s|m|d|re|ll|ve)\b )?
    """,
    re.X,
)
_SIMPLE = re.compile(r"(?:[a-z]++(?:,? |\Z|(?<=\w\w)\.\Z)|\d++(?:,? (?!to )|\.?\Z))++")
_SYNONYMS = {"&": "and", **numerals.UNITS}
_REWRITTEN = numerals.WORDS.union(_SYNONYMS)


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def without_markup(text: str) -> str:
    """Drop citation marks, a closing list of sources, links, common tags and a list's numbers."""
    if "\n" in text and (sources := _SOURCE_LIST.search(text)):
        body = text[: sources.start()].rstrip()
        # After a colon, the sources are what was asked for.
        text = body if body and body[-1] != ":" else text
    if "[" in text or "<" in text or "【" in text or "$$" in text or "ource" in text:
        text = _MARKUP.sub(" ", text)
    if "\n" in text and ("\n2. " in text or "\n2) " in text):
        text = _LIST_NUMBER.sub("", text)
    return text


def fold(text: str) -> str:
    """Remove case, accents and typographic variants. Punctuation stays."""
    if text.isascii() or (text := _plain_characters(text)).isascii():
        return text.lower()
    text = _PILE_OF_MARKS.sub(r"\1", _INVISIBLE.sub("", text))
    # NFKD would glue each of these to its neighbour: `Oslo¹` to `oslo1`, `2½` to `21/2`.
    text = _SUPERSCRIPT.sub(_superscript, text).replace("™", " ")
    text = _FRACTION.sub(r" \g<0>", _THOUSANDS_SPACE.sub(",", text))
    text = unicodedata.normalize("NFKD", text).casefold()
    text = unicodedata.normalize("NFC", _ACCENT.sub("", text))
    text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return _plain_characters(text)


def _plain_characters(text: str) -> str:
    return _FANCY.sub(lambda character: _PLAIN[character[0]], text)


def _superscript(found: regex.Match[str]) -> str:
    if found["power"] is not None:
        return "^" + found[0]
    return found[0] if found["unit"] is not None else " "


def words(folded: str) -> str:
    """Reduce folded text to its words and numbers, with one space before and after each."""
    if folded.isascii() and (bare := folded.removesuffix(".")).replace(" ", "").isalpha():
        # Most short answers are plain words. A last lone letter may be an initial.
        if _REWRITTEN.isdisjoint(tokens := bare.split()) and tokens[-1][1:]:
            return f" {' '.join(tokens)} "
    elif not folded.isascii():
        folded = _UNSPACED.sub(r" \g<0> ", _SEPARATOR.sub(" ", folded.replace("°", "")))
    tokens = _tokens(folded)
    if not _REWRITTEN.isdisjoint(tokens):
        if not numerals.WORDS.isdisjoint(tokens):
            tokens = _tokens(numerals.in_digits(folded))
        tokens = [_SYNONYMS.get(token, token) for token in tokens]
    return f" {' '.join(tokens)} "


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Give an English word's Snowball stem, which `ship`, `ships` and `shipping` share."""
    # A stemmer isn't thread-safe, and making one takes under a microsecond.
    return str(Stemmer("english", 0).stemWord(word))


def _tokens(folded: str) -> list[str]:
    if folded.isalpha() or folded.isdigit():
        return [folded]
    if _SIMPLE.fullmatch(folded):
        return folded.replace(",", "").rstrip(".").split()
    tokens: list[str] = []
    for plain, other in _TOKEN.findall(folded):
        if plain:
            tokens += plain.replace(",", "").replace(".", "").split()
        elif number := numerals.by_value(other):
            tokens += number.split()
        else:
            tokens.append(other.replace(".", "").replace(" ", ""))
    return tokens
