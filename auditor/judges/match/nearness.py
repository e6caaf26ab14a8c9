"""A cheap test that most wrong answers fail, which spares them the rules for rewording."""

import re

from auditor.judges.numerals import HAN_NUMERALS, ORDINAL_WORDS, ROMAN_NUMERALS

_LAST_DIGITS = re.compile(r"\d\d?(?=[ .:/])")
_NUMBER_WORDS = ORDINAL_WORDS | HAN_NUMERALS | set(ROMAN_NUMERALS)
_COMMON = frozenset(["the", "and", "of", "in", "to", "a"])


def may_be_reworded(reference: str, wanted: str, said: str) -> bool:
    """Say whether the answer's words, `said`, come near the reference's, `wanted`."""
    if "(" in reference or "[" in reference:
        return True
    own = wanted.split()
    # Every rule keeps a reference's number, though `1980` may be written `80`.
    if not "".join(own).isalpha() and (endings := _LAST_DIGITS.findall(wanted)):
        for ending in endings:
            if ending.lstrip("0") in said:
                return True
        return wanted.endswith((" s ", " century ")) or not _NUMBER_WORDS.isdisjoint(said.split())
    for word in own:
        if word not in _COMMON and (word in said or f" {word[:3]}" in said):
            return True
    if len(own) > 2 and "".join(filter(str.isupper, reference)).lower()[-3:] + " " in said:
        return True
    if reference.isupper() or "united" in own or not _NUMBER_WORDS.isdisjoint(own):
        return True
    # `e-mail` for `email`.
    return own[0][:4] in said.replace(" ", "")
