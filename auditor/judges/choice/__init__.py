"""The one option that an answer settles on, named by its letter or its label.

Each mention of an option is first replaced by a private-use character, so that the rules for
choosing among them need not know how options are written.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from auditor.judges.choice.offer import Option, named, offer
from auditor.judges.declining import Refusals
from auditor.judges.normalise import without_markup
from auditor.judges.verdict import only_declines, wrong
from auditor.model import Query, Result
from auditor.settings.judges import MOST_CHOICES, ChoiceSettings

_FIRST_MARK = 0xE000
_MARK = f"[{chr(_FIRST_MARK)}-{chr(_FIRST_MARK + MOST_CHOICES)}]"
_DECORATION = re.compile(rf"{_MARK}|\*\*+|`|\\(?:text|math)[a-z]{{0,4}}|\\[()\[\]]")
_PIECE = re.compile(r".?[^\x00-\x7f]{1,100}")
# Scripts that put spaces between words. In the others an option may touch its neighbours.
_SPACED = "0-9A-Za-zÀ-ӿ"
_BEFORE = rf"(?<![{_SPACED}°])(?<![{_SPACED}][-.'])"
_AFTER = rf"(?![{_SPACED}+#]|[-.'][{_SPACED}]|(?<=\d),\d)"

_CUE = (
    r"(?:\b(?:answer|choice|option|label|category|classification|verdict)"
    r"(?: to (?:the|this|your) question)?"
    r"(?: is| would be| should be| must be| ?[:=-])|\\boxed|\b(?:left with|leaves us with)"
    r"|\b(?:actually|so),? it(?:'s| is)"
    r"|\bi(?:'d|'ll| would| will)? (?:choose|pick|select|say|go with)"
    r"|(?:答案|答え|정답) ?[是为は은:])"
    r"""(?:[\s:({\["'$*]|option|choice|letter|the\b|therefore|clearly|probably|likely){0,10}"""
)
_GOES_ON = r"(?:is|was|and|or|because|since|as|but|would|seems|looks|fits|matches)\b"
_SMALL_LETTER = re.compile(
    rf"(?i:{_CUE}|\A\W{{0,5}}|\boption |(?<=\b[a-z] or ))(?<![{_SPACED}])"
    rf"[a-z](?=[^\w\s']|\s*$|\n| {_GOES_ON})|(?<![\w)])\([a-z]\)"
)
_CAPITAL = re.compile(rf"{_BEFORE}[A-Z]{_AFTER}")
_MERE_WORD = re.compile(
    rf"""(?:(?:^|(?<=[.!?:] )|(?<=["(])|(?<=^- ))A|\bI)(?= (?!{_GOES_ON})[\w$])"""
    r"|\bI(?= was| would)"
    rf"|(?i:\bno(?= (?!{_GOES_ON}|(?:i|we|you|it|he|she|they|there|that|the)\b)[a-z]))",
    re.M,
)

_JOIN = r"""[\s()\[\]"',/&:.-]{0,6}(?:(?:or|and|maybe|perhaps|possibly|option)[ ,(]{1,3}){0,3}"""
_NEW_SENTENCE = rf"\)?[.;] (?:options? )?(?:[(\[]?{_MARK}[)\].,]{{0,2}} ){{1,4}}(?!or\b)[a-z]"
_ALSO = rf"(?:(?![.:]?\s*\n|{_NEW_SENTENCE}){_JOIN}{_MARK}){{0,30}}+"
_REJECTED = re.compile(
    rf"(?:\bnot|n't|\bnever|\bneither|\bnor|rather than|instead of|\bunlike|rules? out|eliminate)"
    rf"(?: be)?(?: an?| the| option)? \(?{_MARK}(?:[).]{{0,2}} ?\(?(?<!\. ){_MARK})?"
    rf"|(?:{_MARK}[).]{{0,2}} ?(?:and )?\(?){{1,2}}\)? (?:(?:is|are) (?:incorrect|wrong|false|not)"
    r"|isn't|aren't|can(?:not|'t) be)\b"
    rf"|(?:{_MARK}[).]{{0,2}} ?){{1,2}}[-:(] ?(?:incorrect|wrong)\b",
    re.I,
)
_CONCEDED = re.compile(r"(?:^|(?<=[.!] ))(?:while|although|though) [^,.\n]{1,200},", re.I | re.M)
_FINAL = re.compile(
    rf"{_CUE}({_MARK}{_ALSO})"
    rf"|((?:{_MARK}{_JOIN}){{1,4}}) ?is (?:the )?(?:correct|right|best|answer)\b",
    re.I,
)
_OPENING = re.compile(
    rf"\W{{0,5}}?(?:option |it(?:'s| is) )?\(?({_MARK}{_ALSO})"
    r"(?=[.,:;!)\n]| [-(—]| because| since)",
    re.I,
)
_SECOND_THOUGHT = re.compile(
    rf"(?:^[\W\d]{{0,5}}?(?:option )?|\b(?:or|maybe|perhaps|possibly|also|(?:could|might|may) be"
    rf"|actually|wait),? \(?){_MARK}|{_MARK}[).:] ",
    re.I | re.M,
)
_ANY_MARK = re.compile(_MARK)


def matching(
    settings: ChoiceSettings, query: Query, answer: str, refusals: Refusals
) -> str | Result | None:
    options = offer(settings, query)
    chosen = _chosen(_marked(answer, options), options)
    if not chosen:
        return wrong("names no option")
    if len(chosen) > 1:
        return wrong(f"names several options: {', '.join(map(str, chosen[:5]))}")
    (choice,) = chosen
    # `Unknown` may be on offer, and then it is a choice like any other.
    if only_declines(answer, refusals) and not only_declines(choice.label or "", refusals):
        return None
    wanted = [named(settings, options, reference) for reference in query.references]
    if choice in wanted:
        return f"chose {choice}"
    return wrong(f"chose {choice}, not {' or '.join(map(str, wanted))}")


def reference_problem(settings: ChoiceSettings, query: Query, reference: str) -> str | None:
    options = offer(settings, query)
    if len(options) > MOST_CHOICES:
        return f"the `choice` judge takes up to {MOST_CHOICES} options. Use `match`"
    if named(settings, options, reference):
        return None
    return (
        f"the reference is none of the {len(options)} options. Correct it, or the judge's "
        "`choices`, `column` or `separator`; if it is an option's position, set `numbered_from`"
    )


def _chosen(text: str, options: Sequence[Option]) -> list[Option]:
    text = _REJECTED.sub(" ; ", text)
    if finals := _FINAL.findall(text):
        text = "".join(finals[-1])
    elif _ANY_MARK.search(main := _CONCEDED.sub("", text)) and main != text:
        text = main
    elif opening := _OPENING.match(text):
        doubts = _SECOND_THOUGHT.findall(text, opening.end())
        text = opening[1] + "".join(doubts)
    return [options[ord(mark) - _FIRST_MARK] for mark in dict.fromkeys(_ANY_MARK.findall(text))]


def _marked(answer: str, options: Sequence[Option]) -> str:
    text = _tidy(answer)
    letters = {each.letter: chr(_FIRST_MARK + n) for n, each in enumerate(options) if each.letter}
    labels, marks = _label_pattern(tuple(options))

    def mark_label(found: re.Match[str]) -> str:
        is_grammar = found[0].lower() == "no" and _MERE_WORD.match(found.string, found.start())
        return found[0] if is_grammar else marks[(found.lastindex or 0) - 1]

    def mark_letter(found: re.Match[str]) -> str:
        is_grammar = _MERE_WORD.match(found.string, found.start())
        return found[0] if is_grammar else letters.get(found[0], found[0])

    # Labels go first: the `C` of `Vitamin C` is no letter.
    if marks:
        text = labels.sub(mark_label, text)
    text = _SMALL_LETTER.sub(lambda found: found[0][:-2] + found[0][-2:].upper(), text)
    return _CAPITAL.sub(mark_letter, text)


def _tidy(text: str) -> str:
    # In short pieces, as normalising sorts a run of combining marks in quadratic time.
    text = _PIECE.sub(lambda piece: unicodedata.normalize("NFKC", piece[0]), without_markup(text))
    text = text.replace("’", "'").replace("−", "-")
    return _DECORATION.sub("", text).replace("。", ". ").strip()


@lru_cache(maxsize=64)
def _label_pattern(options: tuple[Option, ...]) -> tuple[re.Pattern[str], list[str]]:
    """Make a pattern for any label, the longest first. Its nth group stands for the nth mark."""
    labels = [(_tidy(each.label or "").rstrip("."), n) for n, each in enumerate(options)]
    labels = [(label, n) for label, n in labels if not re.fullmatch(r"[A-Za-z]?", label)]
    labels.sort(key=lambda pair: -len(pair[0]))
    groups = "|".join(f"({_spellings(label)})" for label, _ in labels)
    return re.compile(groups, re.I), [chr(_FIRST_MARK + n) for _, n in labels]


def _spellings(label: str) -> str:
    words = r"[\s_-]{1,3}".join(map(re.escape, re.split(r"[\s_]+|(?<=\w)-(?=\w)", label)))
    before = r"(?<![^\W\u0500-\uffff])(?<!\w[-.'])" if label[0] < "\u0500" else ""
    after = r"(?![^\W\u0500-\uffff]|[+#]|[.,]\d|-\w)" if label[-1] < "\u0500" else ""
    return before + ("(?<!-)" if label[0].isdigit() else "") + words + after
