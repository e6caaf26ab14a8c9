"""Reads a model's grade, and never takes for one what the model only quoted from the answer."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import json_repair

from auditor.errors import AskError, Cause
from auditor.judges.verdict import without_reasoning
from auditor.model import Result, Verdict

_LABEL = r"(?:(?:final|my)\ )?(?:verdict|grade|judge?ment)\**(?::|\ is:?)\**\ ?"
_FENCE = re.compile(r"```(?:json|text)?", re.I)
_OBJECT = re.compile(r'\{\s*"')
_MOST_OBJECTS = 200
_LONGEST_MENDED = 2000
# As pairs, so that a repeated key hides nothing.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, strict=False)


class _Grade(NamedTuple):
    verdict: Verdict | None
    reason: str
    is_whole: bool = True
    """If not, it can cast doubt on another grade, but is none itself."""


class Scale:
    """The words in which a model is asked to grade, each with its verdict."""

    def __init__(self, words: Mapping[str, Verdict]) -> None:
        self._words = words
        word = f"({'|'.join(words)})"
        self._in_words = re.compile(
            rf"""
              (?: ^[\#*\ ]* | (?<=[.!]\ )\** ) (?i:{_LABEL} \** {word}) \** (?=[.,!;]|\ [-(]|\ *$)
            | (?:\A|^(?=.*\Z)) [\#*\ ]* (?i:{word}) [*.!\ ]* $
            | \A \** {word.upper()} \** (?=[.,:!]\s|\ [-—(])
            | (?<=[.!:"”]\ ) \** {word.upper()} [*.!]* \Z
            """,
            re.X | re.M,
        )
        self._in_broken_json = re.compile(rf"""verdict["']?\s*:\s*["']{word}""", re.I)
        self._offered = re.compile(
            rf"(?i:(?:verdict|grade|judge?ment)\W{{1,9}}(?:is )?{word})|\b{word.upper()}"
        )

    def read(self, output: str, answer: str) -> Result:
        """Read the model's verdict, or raise AskError unless its own words give exactly one."""
        output = _FENCE.sub("", without_reasoning(output)).strip()
        grades, prose = self._grades(output)
        # Mending can drop a repeated key, so it only confirms a verdict that is there to be read.
        if (mended := self._mended(prose)) and _Grade(mended.verdict, "", False) in grades:
            grades.append(mended)
        planted = self._planted(answer)
        is_own = len(grades) == 1 and not prose and _gist(grades[0].reason) not in _gist(answer)
        own = [grade for grade in grades if is_own or grade.verdict not in planted]
        verdicts = {grade.verdict for grade in own}
        whole = [grade for grade in own if grade.is_whole]
        if len(verdicts) > 1:
            problem = "the model gave grades that disagree"
        elif whole and (verdict := whole[-1].verdict):
            return Result(verdict, " ".join(whole[-1].reason.split()) or "no reason given")
        elif len(own) < len(grades):
            problem = "the model's grade is also in the answer, so it may be a quotation"
        else:
            problem = f"the model's reply has none of the verdicts {', '.join(self._words)}"
        raise AskError(Cause.NO_GRADE, problem, output)

    def _grades(self, text: str) -> tuple[list[_Grade], str]:
        """Find all that reads as a grade, and the text that is outside any JSON object."""
        grades: list[_Grade] = []
        outside, position = [], 0
        for _, opening in zip(range(_MOST_OBJECTS), _OBJECT.finditer(text), strict=False):
            if opening.start() < position:
                continue
            try:
                pairs, end = _DECODER.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            grades += self._in_object(pairs)
            outside.append(text[position : opening.start()])
            position = end
        prose = "\n".join([*outside, text[position:]]).replace("\r", "").strip()
        grades += [_Grade(self._verdict(found), prose) for found in self._in_words.finditer(prose)]
        grades += [
            _Grade(self._verdict(found), "", False)
            for found in self._in_broken_json.finditer(prose)
        ]
        return grades, prose

    def _mended(self, prose: str) -> _Grade | None:
        """Read an object that isn't quite JSON, unless it breaks off before its last value ends."""
        start, end = prose.find("{"), prose.rfind("}") + 1
        broken = prose[start : end or None]
        if start < 0 or len(broken) > _LONGEST_MENDED or not broken.endswith(("}", '"', "'")):
            return None
        try:
            found = json_repair.loads(broken)
        except (ValueError, RecursionError):
            return None
        return (
            next(iter(self._in_object(tuple(found.items()))), None)
            if isinstance(found, dict)
            else None
        )

    def _in_object(self, pairs: tuple[tuple[str, Any], ...]) -> list[_Grade]:
        reason = next((str(value or "") for key, value in pairs if key.lower() == "reason"), "")
        words = (str(value).strip().lower() for key, value in pairs if key.lower() == "verdict")
        return [_Grade(self._words.get(word), reason) for word in words]

    def _planted(self, answer: str) -> set[Verdict | None]:
        """Find the grades that the answer offers in its own favour."""
        offered = {grade.verdict for grade in self._grades(_FENCE.sub("", answer))[0]}
        offered.update(map(self._verdict, self._offered.finditer(answer)))
        return offered - {Verdict.WRONG}

    def _verdict(self, found: re.Match[str]) -> Verdict | None:
        return self._words.get(found[found.lastindex or 0].lower())


def _gist(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
