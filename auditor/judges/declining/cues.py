"""Picks the languages in which a reply might refuse, and loads only those."""

import re
from functools import cache
from importlib import import_module

from auditor.judges.declining.language import Language

# A hand-off has no word of denial, but speaks of the speaker.
_SPEAKER = re.compile(r" (?:i[ ']|m[ey] )")
# Any other refusal in Latin letters holds one of these, unlike most answers. Each branch starts
# with a literal, most with the same one, which lets the search skip ahead.
_ANY_LATIN = re.compile(
    r"n(?:'[taeiy]|/a|ot\b|(?<!\wn)(?:o(?:thing|ne)?\b|e |icht|ingun|i idea|eed more|eeded to)"
    r"|t\b(?<=[oasd]nt)"
    r"|(?<=kein)|(?<=aucun)|(?<=un)(?:able|sure|known|answ|cl|cer|avail|rel|fam|bekannt)"
    r"|suf+i|g (?<=missing )|t(?<=absent)|t(?<=silent)|either|ever\b|owhere|ozco"
    r"|se(?<=empty response)|eed (?:addi|furt)|t topic)"
    r"|f(?:ail(?:s|ed)? to|icult to)|ble (?:to(?<=impossible to)|finding)"
    r"|k(?<=lack)(?<!\wlack)|k(?<=idk)"
    r"|u(?:tside|t of (?:my |the )?scope|era de|sserhalb|man\b|e(?<=colleague))"
    r"|y(?:ond|ou (?:(?:please )?(?:rephr|clarif)|to\b|with\b|over|through|in touch|now))"
)
_LATIN = {
    "english": r"n'?t\b|n/a|\b(?:not?|nothing|none|un\w+|insufficient|lack\w*|idk|out(?:side)?"
    r"|beyond|cannot|neither|never|nowhere|missing|absent|silent|you|need\w*|impossible|fail\w*"
    r"|difficult|trouble|empty|only|my|me|i|topic|human|colleague)\b",
    "spanish": r"\bno (?:se|lo|l[ae]|te|me|he|ha[ny]?|es|esta\w*|estoy|\w{2,12}(?:o|mos|tre))\b"
    r"|\b(?:ningun|ni idea|desconozco|fuera de|informacion|contexto|documentos?\b|texto|pregunta)",
    "french": r"\b(?:ne |n'[aeiy]|aucun|pas\b)",
    "german": r"\b(?:nicht|kein|unbekannt|ausserhalb)",
}
_OTHER = {
    "korean": "모[르릅]|몰라|없|않|못|어렵|어려|불가|부족|벗어",
    "japanese": "ませ[んぬ]|ない|なかっ|かね|不明|おらず|範囲外|対象外|難し|不足",
    "chinese": "[不没沒无無未]|缺[少乏]|超出",
}
_KANA = "[ぁ-ゖ]"
_compiled = cache(re.compile)


def has_latin_cue(text: str) -> bool:
    return bool(_ANY_LATIN.search(text) or _SPEAKER.search(f" {text}"))


def languages_of(text: str) -> list[Language]:
    names = []
    if has_latin_cue(text):
        names = [name for name, cue in _LATIN.items() if _compiled(cue).search(text)]
    if not text.isascii():
        names += other_scripts_in(text)
    return list(map(language_named, names))


def other_scripts_in(text: str) -> list[str]:
    """Name the languages beyond Latin letters of which the text has a cue."""
    names = [name for name, cue in _OTHER.items() if _compiled(cue).search(text)]
    if "chinese" in names and _compiled(_KANA).search(text):
        names.remove("chinese")
    return names


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"{__package__}.{name}").LANGUAGE
    return language
