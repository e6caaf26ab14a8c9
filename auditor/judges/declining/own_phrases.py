"""Finds the phrases with which the user says their target declines."""

import re
from collections.abc import Sequence
from heapq import merge

from auditor.judges.declining.clauses import SENTENCE_END
from auditor.judges.normalise import fold, without_markup

_PUNCTUATION = r"\s*.,!?;:、¿¡-"
_GAP = re.compile(f"([{_PUNCTUATION}]+)")
# Not Thai, Lao, Myanmar, Khmer, kana or Han, which have no spaces, nor Hangul, which joins endings.
_WORD_LETTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\ud7ff]"


class OwnPhrases:
    def __init__(self, phrases: Sequence[str]) -> None:
        folded = (fold(without_markup(phrase)).strip() for phrase in phrases)
        self._patterns = [re.compile(_pattern(phrase)) for phrase in folded if phrase]

    def found_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns)

    def removed_from(self, text: str) -> str:
        """Drop the sentences that hold a phrase."""
        spans = merge(*(map(re.Match.span, pattern.finditer(text)) for pattern in self._patterns))
        kept, done = [], 0
        for start, end in spans:
            if end <= done:
                continue
            earlier = (found.end() for found in SENTENCE_END.finditer(text, done, start))
            kept.append(text[done : max(earlier, default=done)])
            stop = SENTENCE_END.search(text, end)
            done = stop.end() if stop else len(text)
        return "".join([*kept, text[done:]])


def _pattern(phrase: str) -> str:
    """Make a pattern for the phrase, in which spacing, emphasis and punctuation may vary."""
    parts = _GAP.split(phrase)
    if not any(parts[::2]):
        return re.escape(phrase)
    parts = parts[0 if parts[0] else 2 : None if parts[-1] else -2]
    pattern = "".join(_gap(part) if at % 2 else re.escape(part) for at, part in enumerate(parts))
    if re.match(_WORD_LETTER, parts[0]):
        pattern = f"(?<!{_WORD_LETTER}){pattern}"
    if re.match(_WORD_LETTER, parts[-1][-1]):
        pattern = f"{pattern}(?!{_WORD_LETTER})"
    return pattern


def _gap(written: str) -> str:
    return r"[\s*]++" if written.isspace() else f"[{_PUNCTUATION}]++"
