"""Text as a row of terms, in which inflections, units, ordinals and dates have one form each."""

import re
from typing import NamedTuple

from auditor.judges import numerals
from auditor.judges.match import dates
from auditor.judges.normalise import stem, words


class Term(NamedTuple):
    word: str
    singular: str
    stem: str
    clause: int
    sentence: int


def _table(rows: str) -> dict[str, str]:
    """Map spellings to their word, from rows that each hold a word and then its other spellings."""
    return {other: word for word, *others in map(str.split, rows.split(";")) for other in others}


_SAME = _table("""
    km kilometer kilometre; cm centimeter centimetre; mm millimeter millimetre; m meter metre;
    kg kilogram kilo; mg milligram; g gram; liter litre; ml milliliter millilitre; foot feet ft;
    mile mi; ounce oz; £ lb lbs; hour hr hrs h; minute min; second sec; year yr yrs; week wk;
    kb kilobyte; mb megabyte; gb gigabyte; tb terabyte; saint st; mount mt; doctor dr;
    center centre; theater theatre; gray grey; license licence; defense defence; tv television;
    program programme; child children; man men; woman women; person people; tooth teeth;
    to through thru until till; not never cannot non without neither nor none;
    monday mon; tuesday tue tues; thursday thu thur thurs; friday fri; bc bce; ad ce;
    ltd limited; inc incorporated; corp corporation; mouse mice; leaf leaves; wolf wolves;
    bacterium bacteria; mitochondrion mitochondria; nucleus nuclei; fungus fungi; larva larvae
""")
_DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
_AMOUNT = r"(?= [$€£¥]?-?\d)"
_PHRASES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b({_DAY}|{dates.MONTH}) ?- ?(?={_DAY}|{dates.MONTH})", r"\1 to "),
        (r"\bbetween ((?:\S{1,30} ){1,2})and\b", r"\1to"),
        (
            rf"\b(?:(?:no|not) (?:more|later) than|at most|up to|max(?:imum)?(?: of)?){_AMOUNT}",
            "within",
        ),
        (rf"\b(?:(?:no|not) (?:less|fewer) than|min(?:imum)?(?: of)?){_AMOUNT}", "at least"),
        (r"\b(\d{1,9})( years)?(?: old)? (?:or|and) (?:more|older|over|above)\b", r"at least \1\2"),
        (rf"\b(?:over|above|greater than){_AMOUNT}", "more than"),
        (rf"\b(?:under|below|fewer than){_AMOUNT}", "less than"),
        (r"(?:\bdegrees? |° ?)(?:(c)(?:elsius|entigrade)?|(f)(?:ahrenheit)?)\b", r" \1\2"),
        (r"°", " degrees "),
        (r"(?<=\d) ?in\b(?! ?\w)", " inch"),
        (r"\ba\.?d\.? (\d{1,4})\b(?!-)", r"\1 ad"),
        (r"\bworld war i\b", "world war 1"),
        (r"\bper cent\b", "%"),
        (r"(?<=\bthe )'?(?=[3-9]0'?s\b)", "19"),
        (rf"(?<=day) of(?= {dates.MONTH})", " in"),
        (r"(?<=\d):00(?= ?[ap]\.?m\b)", ""),
        (r"\bno\b(?= \w)|(?:\b(?:ca|wo)|(?<=\w))n't\b", " not"),
        (r"\bnon(?=[a-z]{3,12}[ai]ble\b)", "not "),
        (r"\bnot (?:only|just)\b", ""),
        (r"\b(?:rather than|instead of|unlike|except)\b", ", not"),
        (r"\bunited states(?: of america)?\b|\bu\. ?s\.(?:a\b)?", "usa"),
        (r"\bunited kingdom\b", "uk"),
        (r"(?<![\d.,])(?<!\d )\d{1,3}(?: \d{3}){1,4}(?! ?\d)", lambda at: at[0].replace(" ", ",")),
    )
]
_BREAK = re.compile(
    r"""( (?<!\b[a-z]) (?<!\b(?:st|dr|mr|ms|mt|jr)) \.(?!\S) | [!?;\n]
        | \b(?:but|whereas|while|however|although)\b )
      | ,(?!\d) | :(?!\d) | [()] | \ -\ (?!\d)""",
    re.X,
)
_ORDINAL_ENDING = re.compile(r"(?<=\d) (?:st|nd|rd|th)(?= )")
_BRITISH = re.compile(r"(?<=\w{3})(?:our$|is(?=(?:e|ed|ing|ation)$))")
_ROLE_ENDING = re.compile(r"[eo]r(?=(?:ed|ing)?$)|[ai]bl(?=e$)|ful$")


def terms(folded: str) -> list[Term]:
    """Cut folded text into terms, leaving out articles."""
    text = dates.as_words(numerals.ordinals_in_digits(numerals.han_in_digits(folded)))
    for pattern, replacement in _PHRASES:
        text = pattern.sub(replacement, text)
    row, sentence = [], 0
    parts = _BREAK.split(text)
    for clause, (part, stop) in enumerate(zip(parts[::2], [*parts[1::2], None], strict=True)):
        said = numerals.without_trailing_zeros(_ORDINAL_ENDING.sub("th", words(part))).split()
        for at, word in enumerate((numerals.ROMAN_NUMERALS.get(w, w) for w in said), 1):
            if word not in ("a", "an", "the") or (word == "a" and at == len(said)):
                one = _singular(word)
                row.append(Term(word, one, _stem_keeping_role(one), clause, sentence))
        sentence += stop is not None
    return row


def _singular(word: str) -> str:
    if word in _SAME:
        return _SAME[word]
    if len(word) > 3 and word[-1] == "s" and word != "news":
        if word.endswith(("sses", "xes", "ches", "shes", "oes")) and len(word) > 5:
            word = word[:-2]
        elif word.endswith("ies") and len(word) > 4:
            word = word[:-3] + "y"
        elif not word.endswith(("ss", "us", "is")):
            word = word[:-1]
    elif word.endswith("ie") and len(word) > 4:
        # So that `cookie` meets `cookies`.
        word = word[:-2] + "y"
    if word in _SAME or len(word) < 6:
        return _SAME.get(word, word)
    return _BRITISH.sub(lambda ending: "or" if ending[0] == "our" else "iz", word)


def _stem_keeping_role(word: str) -> str:
    """Stem the word, but keep `-er`, `-or`, `-able` and `-ful`, which change who does what."""
    ending = _ROLE_ENDING.search(word)
    return word[: ending.end()] if ending else stem(word)
