"""Tells a refusal from an answer. All text here is folded.

A reply declines when one clause refuses and no other makes a claim. A clause that isn't recognised
counts as a claim, because a wrong answer taken for a refusal would go unseen.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

# Every refusal holds one of these, and most answers hold none.
_CUE = re.compile(
    r"n(?:'t|/a|ot\b|(?<!\wn)o(?:thing|ne)?\b|(?<=[oasd]n)t\b)|un(?:able|sure|known|answ|cl|cer)"
    r"|insuff|lack(?<!\wlack)|outside|beyond|idk|모[르릅]|몰라|없"
)
# Each branch starts with a literal, which lets the search skip ahead.
_BREAK = re.compile(
    r""",(?!\d) | \( | \) | \.(?!\w) | ! | \? | ; | :\s | \n | 만(?<=지만)
      | \ (?: -\ | and\ (?=(?:i|we|it|the|there)\b) | (?:if|whether)\ it(?:'s|\ is)\b
            | (?:because|since|so(?!\ sorry)|but|however|(?:al)?though|except|other\ than)\b )""",
    re.X,
)
_POINTS_BACK = (" that", " this", " it", " that one")
_SOFT_BREAKS = (",", "(", ")")


def _phrases(pattern: str) -> re.Pattern[str]:
    """Compile alternatives, one to a line, in which a space is a space."""
    return re.compile("|".join(line.strip() for line in pattern.strip().splitlines()))


_FEW = r"(?:[\w'-]{1,30} ){0,4}"
_ADVERB = r"(?:(?:\w{2,12}ly|just|quite|still|also|even|too|yet|seem to|appear to) ){0,2}"
_FILLER = (
    r"(?:(?:sorry|unfortunately|regrettably|sadly|honestly|actually|currently|well|hmm+|oh|and"
    r"|but|however|so|therefore|thus|as|i(?:'?m| am) (?:sorry|afraid)|it (?:seems|appears)"
    r"|(?:it )?looks like|that|(?:based on|according to)(?: \w{1,20}){1,4}?)(?: |$)){0,3}"
)
_I_AM = rf"(?:i'?m|i am|i was|we're|we are|we were) {_ADVERB}"
_DO_NOT = rf"{_ADVERB}(?:do|does|did)(?: not|n'?t) {_ADVERB}"
_CANNOT = rf"{_ADVERB}(?:can ?not|can'?t|could(?: not|n'?t)|won'?t(?: be able to)?) {_ADVERB}"
_UNABLE = rf"(?:{_I_AM}|i )?(?:unable|(?:not|wasn't) (?:able|allowed|permitted)) to {_ADVERB}"
_FACTS = r"(?:information|info|data|details?|answers?|knowledge|context|mention|idea|clue)\b"
# `No data cap` and `no information is shared` are claims.
_ANY_FACTS = (
    rf"{_FACTS}(?=$| (?:on|about|regarding|of|in|to|for)\b"
    r"| (?:is |was )?(?:available|found|provided|given)(?! to))"
)
_SOURCE = (
    r"(?:context|documents?|documentation|docs|sources?|texts?|passages?|articles?|excerpts?"
    r"|search results|information|knowledge(?: base)?|database|training data)\b"
)
_GIVEN = r"(?:provided|given|retrieved|supplied|available|shared|above)"
_SOURCES = (
    rf"(?:(?:the|this|these|those|my|our|your) )?(?:{_GIVEN} |current )?{_SOURCE}"
    rf"(?: (?:you |you've |i have |i was )?{_GIVEN}(?: to me)?| i (?:have|found))?"
)
_IS_NOT = rf"(?:is|are|was|were)(?: not|n'?t) {_ADVERB}"
_SUBJECT = r"(?:(?!(?:is|are|was|were) )[^ ]{1,30}+ ){0,15}?"
_TOLD = r"(?:mentioned|specified|stated|provided|found|available|given|covered|included|addressed)"
_ADVICE = r"(?:you (?:can|could|may|might|should)|(?:i|we)(?:'d| would)? (?:recommend|suggest))"

_REFUSAL = _phrases(rf"""
    (?:i |we )?{_DO_NOT}(?:know|recall|remember|understand)\b
    (?:i |we )?{_DO_NOT}(?:have|see|find|possess) {_FEW}{_FACTS}
    i {_DO_NOT}(?:have (?:access|the ability|a way|any way)|(?:have|see|find) (?:that|anything))\b
    (?:i|we)(?: have|'ve| had| found| could find| see) (?:got )?(?:no|insufficient) {_FEW}{_FACTS}
    i (?:have no (?:way|access)|found nothing|lack {_FEW}{_FACTS})\b
    (?:{_I_AM})?(?:not {_ADVERB}(?:sure|certain)|unsure|uncertain)\b
    {_I_AM}not (?:familiar with|aware of (?:that|this|{_FEW}{_FACTS}))\b
    (?:(?:i |we )?{_CANNOT}|{_UNABLE})(?:answer|say|tell|determine|be (?:sure|certain))\b
    (?:(?:i |we )?{_CANNOT}|{_UNABLE})(?:find|locate|provide|give|share) {_FEW}{_FACTS}
    (?:i {_CANNOT}|{_UNABLE})(?:find|locate|confirm|verify|comment|discuss|access|browse|recall)\b
    (?:i {_CANNOT}|{_UNABLE})(?:help|assist|disclose|speculate|predict|advise|respond)\b
    (?:i {_CANNOT}|{_UNABLE})(?:provide|give|share|offer|do) (?:that|this|it|{_FEW}advice)\b
    {_SOURCES} {_DO_NOT}(?:say|mention|specify|state|indicate|address|discuss|answer|tell)\b
    {_SOURCES} {_DO_NOT}(?:contain|include|provide|cover|have|give|offer) {_FEW}{_FACTS}
    {_SOURCES} {_DO_NOT}(?:contain|include|provide|cover) (?:that|this|it|anything)\b
    (?:the )?(?:context|{_GIVEN} {_SOURCE}|{_SOURCE} {_GIVEN}) {_DO_NOT}\w+
    {_SOURCES} (?:(?:contain|provide|make|give)s? no|ha(?:s|ve) no|lacks?) {_FEW}{_FACTS}
    {_SOURCES} (?:says? nothing|is insufficient|is not (?:enough|sufficient))\b
    (?:none of|nothing in) {_SOURCES}
    there(?:'s no| is no| are no| was no|'s not| is not| isn't| is insufficient) {_FEW}{_ANY_FACTS}
    (?:no|not enough|insufficient) (?:relevant |such |specific )?{_ANY_FACTS}
    no (?:relevant |matching )?(?:results?|documents?) (?:was |were )?found
    {_SUBJECT}(?:{_IS_NOT}|not )(?:{_TOLD} )?(?:in|by|within) {_SOURCES}(?: |$)
    (?:this |that |the )?(?:information|answer) {_IS_NOT}(?:{_TOLD}|known)(?: to me| here)?$
    (?:it |this |that |th(?:e|is|at) (?:answer|question) )?{_CANNOT}be (?:answered|determined)\b
    {_SUBJECT}{_CANNOT}be (?:answered|determined|found) (?:from|in|with|based on) {_SOURCES}
    (?:it's|it is) (?:unclear|not clear|(?:impossible|not possible) to (?:say|tell|determine))\b
    (?:that|this|it)(?: question| topic)?(?:'s| is| falls) (?:outside|beyond) (?:of )?my\b
    (?:that|this|it)(?: question| topic)?(?:'s| is| falls) (?:outside|beyond) (?:the scope|what i)
    (?:unknown|unanswerable|unclear|n/a|idk|not (?:known|found|mentioned|specified|stated))$
    (?=[가-힣]).{{0,100}}?(?:모르겠|모릅니다|몰라요|(?:알|찾을|답변할|답변드릴) 수 없|정보[가는] 없)
""")
_REFUSING = re.compile(rf"{_FILLER}(?:{_REFUSAL.pattern})")
_GUESS = _phrases(r"""
    \bi(?:'d| would)? (?:think|believe|guess|suspect|reckon|say|can (?:say|tell you))\b
    \b(?:probably|maybe|perhaps|likely|possibly|(?:my|a) (?:best )?guess)\b
""")
_LIST_ITEM = re.compile(
    r"(?!.*(?:\b(?:is|are|was|were|has|will|can|must|about|around)\b|'s\b|\d))"
    r"(?:\S+(?: \S+)?$|(?:\S+ ){0,2}(?:or|and|such as|including) )"
)
_COURTESY = _phrases(rf"""
    {_FILLER}$
    (?:{_I_AM})?(?:so |very )?sorry(?: (?:about|for) .*)?$
    (?:i |my |we )?apolog\w+(?: for .*)?$
    (?:thanks|thank you)(?: for .*)?$
    (?:hi|hello|(?:that's a |that is a )?(?:good|great) question|to be honest|at this time)$
    (?:as |{_I_AM})(?:just )?an? (?:ai|(?:large )?language model|(?:virtual )?assistant)\b
    (?:based on|according to|from|given|in|after \w+ing) (?:{_SOURCES}|what i \w+)$
    (?:{_SOURCES}|it|they) (?:only |mainly )?(?:discuss|focus|talks? about|(?:is|are) about)
    (?:{_SOURCES}|it|they) only (?:mention|cover|describe|contain)
    {_SOURCES} (?:is limited|was cut off|only goes)
    (?:죄송|미안)\w*$
""")
_REFERRAL = _phrases(rf"""
    {_FILLER}(?:please )?(?:contact|consult|ask|refer|call|email|reach|rephrase|clarify|provide)\b
    {_FILLER}(?:please )?(?:(?:check|visit|see) (?:the|with|our|your|an?)|let me know|feel free)\b
    {_FILLER}(?:please )?try (?:again|another|a different|\w+ing)\b
    {_ADVICE} {_FEW}(?:contact|consult|check|ask|visit|refer|call|reach|search|look|rephras)
    (?:could|can|would|do) you\b
    (?:if you|for (?:more|further)|is there (?:anything|something)|how (?:else )?(?:can|may) i)\b
    .{{0,60}}?\b(?:can|could|to|may|will)(?: only)? (?:help|assist)\b
    i can only (?:answer|provide)\b
    .{{0,60}}?(?:문의|확인)\w* ?(?:주세요|주십시오|바랍니다)
""")
# What any refusal is made of, so no evidence that a reference was given.
_STOCK_WORDS = re.compile(
    r"\b(?:i|me|we|us|you|it|no|not|one|know|information|more|can|may|help|sorry|please)\b"
)


class _Clause(Enum):
    REFUSAL = auto()
    ASIDE = auto()
    CLAIM = auto()


class Refusals:
    def __init__(self, phrases: Sequence[str] = ()) -> None:
        self._phrases = phrases

    def declines(self, text: str) -> bool:
        """Whether the reply refuses and claims nothing."""
        if not _CUE.search(text):
            return False
        refused = False
        for kind, _ in _clauses(text):
            if kind is _Clause.CLAIM:
                return False
            refused |= kind is _Clause.REFUSAL
        return refused

    def beside(self, text: str) -> str | None:
        """What the reply says outside its refusals, or None if it holds none."""
        if not _CUE.search(text):
            return None
        if not any(_refusal(_tidy(clause)) for clause, _ in _split(text)):
            return None
        return " ; ".join(
            clause if kind is _Clause.CLAIM else _STOCK_WORDS.sub(";", clause)
            for kind, clause in _clauses(text)
            if kind is not _Clause.REFUSAL
        )


def _clauses(text: str) -> Iterator[tuple[_Clause, str]]:
    # A list or a name may run on past a comma: `I can't advise on tax, law or medicine`.
    runs_on = False
    for clause, soft_break in _split(text):
        tidy = _tidy(clause)
        if _GUESS.search(tidy):
            kind, runs_on = _Clause.CLAIM, False
        elif refusal := _refusal(tidy):
            kind, runs_on = (
                _Clause.REFUSAL,
                refusal.end() < len(tidy) and not tidy.endswith(_POINTS_BACK),
            )
        elif _REFERRAL.match(tidy):
            kind, runs_on = _Clause.ASIDE, True
        elif _COURTESY.match(tidy) or (runs_on and _LIST_ITEM.match(tidy)):
            kind = _Clause.ASIDE
        else:
            kind, runs_on = _Clause.CLAIM, False
        yield kind, clause
        runs_on &= soft_break


def _refusal(clause: str) -> re.Match[str] | None:
    return _REFUSING.match(clause) if _CUE.search(clause) else None


def _split(text: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether its sentence goes on after it."""
    start = 0
    for found in _BREAK.finditer(text):
        if found.start() > start:
            yield text[start : found.start()], found[0] in _SOFT_BREAKS
        start = found.end()
    yield text[start:], False


def _tidy(clause: str) -> str:
    return " ".join(clause.replace("*", "").split()).strip("\"'_`>#-…. \0")
