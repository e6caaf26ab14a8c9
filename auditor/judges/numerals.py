"""Numbers written one way per value. Digits stay text, so none is rounded and none is too long."""

import re
from decimal import Context, Decimal

UNITS = {
    "percent": "%",
    **dict.fromkeys(["dollar", "dollars", "usd"], "$"),
    **dict.fromkeys(["euro", "euros", "eur"], "€"),
    **dict.fromkeys(["pound", "pounds", "gbp"], "£"),
    "yen": "¥",
}

PATTERN = r"""
    (?: (?<![\w%)+-]) (?<!\d\ ) - )?                 # not the dash of a range or a code
    (?: [$€£¥]\ ?-? | v(?=\d+\.\d) )?
    (?: (?<![\d/]) \d{1,2}/\d{1,2} (?!/?\d)          # a fraction
      | \d{1,2} (?::\d\d(?!\d))++                    # a time
      | (?: \d++ | (?<![\w.)])\.\d++ ) (?:[.,]\d++)*+ (?:[e^]-?\d++)?
    )
    (?: \ to (?=\ [$€£¥]?\d) )?                      # so that `2 to 4` equals `2-4`
"""

_PARTS = re.compile(r"(-?)([$€£¥]?) ?(-?)v?(\.?\d\S*)(?: to)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d\d(?=,))*+(?:,\d{3})++(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")
_POINT_GROUPS = re.compile(
    r"(?<![\w.,])([1-9]\d{0,2}(?:\.\d{3}){1,4})(?:,(\d\d?))?(?![.,]?\d)( ?(?:€|eur))?", re.I
)
_POINT_AND_THREE = re.compile(r"\.\d\d\d")
# Words of the languages that group digits with points, and not of English.
_GROUPS_WITH_POINTS = re.compile(
    r"\b(?:ist|sind|und|wie|viele?|kostet|betr[aä]gt|etwa|eine?|nicht|gibt|f[uü]r|welche\w?"
    r"|cu[aá]nt[oa]s?|cu[aá]l|cuesta|tiene|una|unos|por|quant[oaie]s?|sono|custa|s[aã]o"
    r"|hoeveel|het|een|zijn|kost)\b",
    re.I,
)
_TRAILING_ZEROS = re.compile(r"( -?\d++\.\d*[1-9])0++(?= )")

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {
    **{word: value for value, word in enumerate(f"zero {_ONES} {_TEENS}".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
# These scale a number in digits: short forms, and the words of other languages, folded.
OTHER_SCALES = {
    word: power
    for power, listed in {
        3: "tausend tsd mille mila duizend",
        5: "lakh lakhs",
        6: "mn mln mio millions millionen millon millones milione milioni milhao milhoes miljoen",
        7: "crore crores",
        9: "bn mrd billions milliard milliards milliarde milliarden miliardo miliardi miljard",
        12: "billionen billon billones",
    }.items()
    for word in listed.split()
}
WORDS = frozenset([*_SMALL, *_SCALES, *OTHER_SCALES, "minus", "negative"])

_UNDER_100 = "(?:(?:{2})(?:[ -](?:{0})\\b)?|{1}|{0})\\b".format(
    *(names.replace(" ", "|") for names in (_ONES, _TEENS, _TENS))
)
# In `one hundred and two hundred` the `and` joins two numbers.
_REST = rf"(?:\ and)?[ -](?>{_UNDER_100})(?![ -]hundred)"
_UNDER_1000 = rf"(?:(?:(?:{_UNDER_100}|a)[ -])?hundred\b(?:{_REST})?|{_UNDER_100})"
_LARGE = r"(?:thousand|[mb]illion|trillion)\b"
_SPELLED = re.compile(
    rf"""\b (?=[\dzotfsenah]) (?:
        (?<!\d[.,]) (?P<digits> \d{{1,6}} (?:,\d{{3}})? (?:\.\d{{1,9}}|,\d\d?)? )
        \ ? (?P<scale> hundred\b | {_LARGE} | (?:{"|".join(OTHER_SCALES)})\b )
      | (?:{_UNDER_1000}|a) [ -]{_LARGE} (?:\ {_UNDER_1000}\ {_LARGE}){{0,3}}
        (?: (?:\ and)? \ (?>{_UNDER_1000}) (?!\ {_LARGE}) )?
      | {_UNDER_1000}
      | zero\b
    )""",
    re.X,
)
_MINUS = re.compile(r"(?<!\d )(?<!or )\b(?:minus|negative) (?=\d)")
_EXACT = Context(prec=40)

_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth"
_ORDINALS = {
    **{f"{word.replace('y', 'ie')}th": value for word, value in _SMALL.items() if value > 9},
    **{word: value for value, word in enumerate(_FIRSTS.split(), 1)},
    "twelfth": 12,
}
_COMPOUND_ORDINAL = re.compile(
    rf"\b({_TENS.replace(' ', '|')})(?:-|(?! second) )({_FIRSTS.replace(' ', '|')})\b"
)
ORDINAL_WORDS = frozenset(_ORDINALS)
# Not the unit in `a 30 second wait`, a fraction, or the adverb in `First, sign in`.
_ORDINAL = re.compile(
    rf"\b(?<!\d[ -])(?<!\bper )(?<!\bone[ -])(?<!\ba )(?<!\bat )({'|'.join(_ORDINALS)})\b"
    r"(?!,| of all)"
)

# `I`, `V` and `X` are as often a word or a letter.
_ROMAN = "- - ii iii iv - vi vii viii ix - xi xii xiii xiv xv xvi xvii xviii xix xx"
ROMAN_NUMERALS = {word: str(value) for value, word in enumerate(_ROMAN.split()) if word != "-"}

_HAN_DIGITS = {**dict(zip("〇一二三四五六七八九", range(10), strict=True)), "零": 0, "两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
HAN_NUMERALS = frozenset([*_HAN_DIGITS, *_HAN_SCALES])
# A lone numeral is as often part of a word, such as 一般 or 千葉, unless a counter follows.
_HAN_NUMBER = re.compile(
    r"(?<![\d.{0}])(?:[{0}]{{2,16}}+|[{0}](?=[个個天日月年岁歳人元円次回件名]|[小]?[时時]))".format(
        "".join(sorted(HAN_NUMERALS))
    )
)


def by_value(token: str) -> str | None:
    """Rewrite a match of PATTERN, with any currency after the number. None for another token."""
    if token.isdigit():
        return token
    if not (parts := _PARTS.fullmatch(token)):
        return None
    sign, currency, late_sign, digits = parts.groups()
    if "," in digits:
        comma = "" if _GROUPED.fullmatch(digits) else " "
        digits = digits.replace(",", "." if _DECIMAL_COMMA.fullmatch(digits) else comma)
    whole, point, fraction = digits.partition(".")
    if point:
        digits = (whole or "0") + (f".{fraction}" if fraction.strip("0") else "")
    sign = "" if digits == "0" else sign or late_sign
    return f"{sign}{digits} {currency}".rstrip()


def with_comma_groups(text: str, question: str) -> str:
    """Rewrite `2.500` as `2,500` where it is euros, or in a language that groups with points."""
    if not _POINT_AND_THREE.search(text):
        return text
    is_foreign = _GROUPS_WITH_POINTS.search(text) or _GROUPS_WITH_POINTS.search(question)

    def rewrite(found: re.Match[str]) -> str:
        whole, cents, currency = found.groups("")
        if not (is_foreign or cents or currency):
            return found[0]
        return f"{whole.replace('.', ',')}{cents and '.'}{cents}{currency}"

    return _POINT_GROUPS.sub(rewrite, text)


def without_trailing_zeros(words: str) -> str:
    """Turn `2.50` into `2.5`. It is a step of its own because versions must skip it."""
    return _TRAILING_ZEROS.sub(r"\1", words)


def in_digits(folded: str) -> str:
    """Rewrite `twenty-one`, `minus three` and `2.5 million` in digits."""
    if "ty" in folded:
        folded = _COMPOUND_ORDINAL.sub(_compound_ordinal, folded)
    return _MINUS.sub("-", _SPELLED.sub(_digits, folded))


def ordinals_in_digits(folded: str) -> str:
    """Rewrite `third` as `3th`: only the value matters."""
    folded = _COMPOUND_ORDINAL.sub(_compound_ordinal, folded)
    return _ORDINAL.sub(lambda word: f"{_ORDINALS[word[1]]}th", folded)


def han_in_digits(folded: str) -> str:
    """Rewrite `三十五` and `二〇二四` in digits."""
    return folded if folded.isascii() else _HAN_NUMBER.sub(_han_digits, folded)


def _compound_ordinal(found: re.Match[str]) -> str:
    last = _ORDINALS[found[2]]
    return f"{_SMALL[found[1]] + last}{('st', 'nd', 'rd', 'th')[min(last, 4) - 1]}"


def _han_digits(found: re.Match[str]) -> str:
    numeral = found[0]
    if _HAN_SCALES.keys().isdisjoint(numeral):
        # Two digits side by side are a rough range: 三四天 is three or four days.
        return numeral if len(numeral) == 2 else "".join(str(_HAN_DIGITS[c]) for c in numeral)
    if _HAN_SCALES.get(numeral[0], 0) > 1000:
        return numeral
    total = group = digit = 0
    for character in numeral:
        scale = _HAN_SCALES.get(character)
        if scale is None:
            digit = _HAN_DIGITS[character]
        elif scale < 10**4:
            group, digit = group + (digit or 1) * scale, 0
        else:
            total, group, digit = total + (group + digit) * scale, 0, 0
    return str(total + group + digit)


def _digits(spelled: re.Match[str]) -> str:
    if digits := spelled["digits"]:
        digits = digits.replace(",", "." if _DECIMAL_COMMA.fullmatch(digits) else "")
        power = _SCALES.get(spelled["scale"]) or OTHER_SCALES[spelled["scale"]]
        return f"{Decimal(digits).scaleb(power, _EXACT):f}"
    total = group = 0
    for name in spelled[0].replace("-", " ").split():
        if name == "hundred":
            group = (group or 1) * 100
        elif name in _SCALES:
            total, group = total + (group or 1) * 10 ** _SCALES[name], 0
        else:
            group += _SMALL.get(name, 0)
    return str(total + group)
