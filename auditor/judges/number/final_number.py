"""Finds the number that an answer ends on. The reference plays no part in choosing it."""

import re
from collections.abc import Set
from fractions import Fraction
from itertools import islice

from auditor.judges.number.amounts import Amount, amounts
from auditor.judges.numerals import in_digits

Amounts = Set[Fraction | None]

_MARKER = re.compile(
    r"""
      (?P<box> \\(?:boxed|fbox)\ ?\{ )
    | \#\#\#\# (?!\#) (?=\ ?\S{1,40}(?<![.):])(?:\ [a-z]+)?\ *$ | \ ?\S{1,40}\s*\Z)
    | \b(?:answer|respuesta|reponse|antwort) (?:\ to\ (?:the|this|your)\ \w{1,20})? \** \ ?
      (?: (?:is|would\ be|should\ be|es|est|ist|lautet)\b \**:? | [:=] | (?=\n) )
    | "(?:final_)?answer": | <answer> | \bfinal\ result(?:\ is|:)
    | (?:答案|答え|정답) \ ?[是为は은:]
    """,
    re.X | re.M,
)
_LEAD_IN = re.compile(
    r"(?:[\s*$:\"'`({~≈]|about|approximately|roughly|around|exactly|therefore|[a-z] ?=){0,12}"
)
_ARITHMETIC = re.compile(r"(?: ?[a-z]{1,20}){0,2}?\)? ?(?:[-+*/×÷]|x\b) ?[($]{0,2}\.?\d| ?=")
_CLAUSE = re.compile(r"(?: [a-z]+){3}")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bmr\.)(?<!\bmrs\.)(?<!\bdr\.)\s+|(?<=[.!]\*\*)\s+|\n+")
_EQUALS = re.compile(r"[=≈]")
_BOLD = re.compile(r"(?<![\d)])\*\*(?!\s)([^*\n]{1,300})\*\*(?!:)")
_HEADING = re.compile(r"\W*(?:(?:step|part|case|method|option) \d|\d\d?[.)] )|.*:$")
_NO_QUANTITY = re.compile(r"\b(?:step|page|section) [\d.]*\d|\d{1,3}% (?:sure|certain|confident)")
_AFTERTHOUGHT = re.compile(
    r"^\W{0,6}(?:(?:to |let's |let me |we can |double-)(?:check|verify)|verification|check\W{0,2}:"
    r"|(?:please )?note\b\W{0,2}(?::|that)|sources?:|references?:|confidence:"
    r"|let me know|feel free|if you (?:have|need|want))"
)
_CONCLUSION = re.compile(r"\b(?:so|therefore|thus|hence|total|altogether|actually|finally)\b")
_ASIDE = re.compile(r"\([^()]{0,200}\)|(?<=\S),? (?:because|since|given that|assuming)\b[^;]*")
_RESTATEMENT = re.compile(r"\b(?:so|therefore|thus|which|round\w*|leav\w+|total|meaning)\b")
_OPENING = re.compile(r"[\s*]*(?:about |it(?:'s| is) )?")
_CLOSES_OPENING = re.compile(r"(?: [a-z]{1,20})?\**(?:[.!](?:\s|$)|\n|$)")
_CIRCUMSTANCE = re.compile(
    r"(?:\b(?:in(?! all \**$)|for|after|over|per|during|within|at|on|from|(?<!left )(?<!up )with"
    r"|by|across|among|every|each|(?<!in )all"
    r"|than|if|when|out of|not|instead of)(?: (?:the|all|those|these|a|her|his|their))?"
    r"(?: (?:first|next|last|same|other|whole|entire|remaining))?"
    r"|\bof (?:the|those|these|his|her|their)(?: original| initial)?) \**$"
)
_OR = re.compile(r"\**(?: ?- ?| to |,? or (?:maybe |perhaps |possibly )?)\**")
_PRONOUN = re.compile(
    r"\b(?:no|the|this|that|which|any|each|every|good|tricky)[ -]one\b|\bone (?:of|another)\b"
)
_MOST_SENTENCES = 200


def final_number(text: str, given: Amounts) -> Amount | None:
    """Find the number that plain `text` ends on. `given` holds the question's numbers."""
    if marked := marked_number(text):
        return marked
    sentences = _sentences(text)
    results = {result.value for result in map(_result, sentences) if result}
    repeated = given - results
    stressed, fallback = None, None
    for index in reversed(range(len(sentences))):
        if stressed := _stressed(sentences[index], repeated, opening=index == 0):
            if not _works_on(" ".join(sentences[index + 1 :])):
                return stressed
            break
    for sentence in reversed(sentences):
        found, is_sure = _closing(sentence, repeated, results)
        if is_sure:
            return found
        fallback = fallback or found
    return stressed or fallback


def marked_number(text: str) -> Amount | None:
    """Find the last number that the text itself calls its answer."""
    for marker in reversed(list(_MARKER.finditer(text))[-_MOST_SENTENCES:]):
        rest = _spelled_out(text[marker.end() : marker.end() + 500])
        rest = _SENTENCE_END.split(rest.lstrip(" \n*:$"), maxsplit=1)[0]
        if marker["box"]:
            rest = rest.partition("}")[0]
        if not (first := next(amounts(rest), None)):
            continue
        if marker["box"]:
            return _boxed(_EQUALS.split(rest)[-1].strip())
        if _LEAD_IN.fullmatch(rest, 0, first.start):
            result = _result(rest) if _ARITHMETIC.match(rest, first.end) else None
            # `Answer:` may also head a worked solution, of which this is the first step.
            is_step = result or (marker[0].endswith(":") and _CLAUSE.match(rest, first.end))
            if not (is_step and _works_on(text[marker.end() + len(rest) + 2 :])):
                return result or _with_alternative(first, rest)
    return None


def _boxed(content: str) -> Amount:
    """Read a box's number. A list, a sum, a root or a multiple of pi gives no value."""
    found = list(amounts(content))
    if found and "\\" not in content and all(is_equal(found[0], each) for each in found[1:]):
        return found[0]
    return Amount(content, 0, len(content), None)


def values_in(text: str) -> Amounts:
    return {amount.value for amount in amounts(_spelled_out(text))}


def _works_on(later: str) -> bool:
    return bool(_EQUALS.search(later) or _CONCLUSION.search(later))


def _spelled_out(text: str) -> str:
    return in_digits(_PRONOUN.sub("it", text))


def _sentences(text: str) -> list[str]:
    """List the sentences with a number, less any check or footnote that follows the answer."""
    kept: list[str] = []
    afterthought = False
    for sentence in _SENTENCE_END.split(text)[-_MOST_SENTENCES:]:
        sentence = _NO_QUANTITY.sub("it", sentence[-2000:])
        if kept and _AFTERTHOUGHT.match(sentence):
            afterthought = True
        elif _CONCLUSION.search(sentence):
            afterthought = False
        if not afterthought and values_in(sentence):
            kept.append(sentence)
    return kept


def _result(sentence: str) -> Amount | None:
    """Find what the sentence's last equation comes to."""
    *working, last = _EQUALS.split(sentence)
    found = next(amounts(last), None) if working else None
    return found if found and not _ARITHMETIC.match(last, found.end) else None


def _stressed(sentence: str, repeated: Amounts, *, opening: bool) -> Amount | None:
    """Find a number in bold, or one that opens the answer as a sentence of its own."""
    if opening and (first := next(amounts(sentence), None)):
        alone = _OPENING.fullmatch(sentence, 0, first.start)
        if alone and _CLOSES_OPENING.match(sentence, first.end) and sentence != "1.":
            return first
    bold = [found for found in _BOLD.finditer(sentence) if not _HEADING.match(found[1])]
    if not bold or _EQUALS.search(sentence, bold[-1].end()):
        return None
    # Keep the words around the bold numbers, as they tell an answer from a circumstance.
    pieces = _BOLD.split(sentence)
    pieces[::2] = [re.sub(r"\d", "", piece) for piece in pieces[::2]]
    if not any(values_in(found[1]) for found in bold):
        return None
    found, is_sure = _closing("".join(pieces), repeated, set())
    return found if is_sure else None


def _closing(sentence: str, repeated: Amounts, results: Amounts) -> tuple[Amount | None, bool]:
    """Find the sentence's likeliest number, and whether it is more than a passing mention."""
    main = _ASIDE.sub(" ", sentence)
    if not _EQUALS.search(main) and values_in(main) - repeated - {None}:
        sentence = main
    elif result := _result(sentence):
        sentence = _EQUALS.split(sentence)[-1]
        restated = _RESTATEMENT.search(sentence, result.end)
        if not (restated and values_in(sentence[restated.end() :]) - repeated):
            return result, True
        sentence = sentence[restated.end() :]
    in_figures = {amount.value for amount in amounts(sentence)}
    sentence = _spelled_out(sentence)

    def rank(amount: Amount) -> tuple[bool, ...]:
        before = sentence[max(0, amount.start - 40) : amount.start]
        central = not (_CIRCUMSTANCE.search(before) or amount.ordinal or amount.value is None)
        is_new = amount.value not in repeated
        return is_new, amount.value in results and central, central, amount.value in in_figures

    found = list(amounts(sentence))
    if not found:
        return None, False
    best = max(reversed(found), key=rank)
    is_new, _, central, in_figure = rank(best)
    is_sure = (is_new and central) or (in_figure and (is_new or central))
    for each in found[max(0, found.index(best) - 1) :][:2]:
        either = _with_alternative(each, sentence)
        if either.value is None and either.start <= best.start < either.end:
            return either, True
    return best, is_sure


def _with_alternative(amount: Amount, text: str) -> Amount:
    """Widen an amount to `15-20` or `18 or 19`, which have no one value, unlike `1/2 or 50%`."""
    for other in islice(amounts(text, amount.end), 1):
        before, between = text[: amount.start], text[amount.end : other.start]
        joined = _OR.fullmatch(between) or (between == " and " and before.endswith("between "))
        changes = between == " to " and before.endswith("from ")
        if joined and not changes and not is_equal(amount, other):
            return Amount(text[amount.start : other.end], amount.start, other.end, None)
    return amount


def is_equal(
    said: Amount, wanted: Amount, absolute: Fraction | int = 0, relative: Fraction | int = 0
) -> bool:
    """Compare two amounts. `15%` is both 15 and 0.15, unless the other is a percentage too."""
    if said.value is None or wanted.value is None:
        return False
    readings = [said.value]
    if said.percent != wanted.percent:
        readings.append(said.value / 100 if said.percent else said.value * 100)
    allowed = absolute + relative * abs(wanted.value)
    return any(abs(reading - wanted.value) <= allowed for reading in readings)
