"""The ways to give a reference other than in its own words, and the parts that may stand for it."""

import re
from collections.abc import Iterator

import regex

from auditor.judges import dates, names
from auditor.judges.normalise import fold, without_markup
from auditor.judges.overlap import Overlap
from auditor.judges.pieces import GRAMMAR
from auditor.judges.terms import Term, terms
from auditor.judges.wording import Wording

_BRACKETED = re.compile(r"(?<!\S)\(([^()]*)\) ?")
_ALTERNATIVES = re.compile(r"((?:[^\W\d]+[ -]){1,3})or ((?:[^\W\d]+[ -]?){1,3}+)")
_NO_CHOICE = re.compile(r"\b(?:no|not|never|without|more|less|before|after|later|earlier)\b", re.I)
_LIST_BREAK = re.compile(r",? (?:and|or|&) |[,;] |[、，]")
_ASKS_FOR_ORDER = re.compile(r"\b(?:order|sort|rank|sequence|steps|respectively)", re.I)
_ASKS_WHEN = re.compile(r"\bwhen\b|\b(?:what|which) year\b", re.I)
_ASKS_FOR_DAY = re.compile(r"\b(?:date|day|month|exactly|deadline|due|expires?)\b", re.I)
_YEAR = re.compile(r"1\d{3}|20\d\d")
_ASKS_FOR_PLACE = re.compile(r"\bwhere\b|\b(?:what|which) (?:city|town)\b", re.I)
_PROPER = r"\p{Lu}[\p{L}.'-]*+(?: \p{Lu}[\p{L}.'-]*+){0,3}"
_PLACE = regex.compile(rf"(?:(?:in|at) )?({_PROPER})(?:,|,? in) {_PROPER}(?:, {_PROPER})?")
_OF_A_PLACE = regex.compile(rf"(\p{{Lu}}\p{{Ll}}+(?: \p{{Lu}}\p{{Ll}}+){{1,3}}) of {_PROPER}")
_KIND_OF_PLACE = regex.compile(
    rf"(?:[Tt]he )?(?|(?:[Kk]ingdom|[Cc]ity|[Ss]tate|[Ii]sland|[Cc]ontinent) of ({_PROPER})"
    rf"|({_PROPER}) (?:[Ee]mpire|[Dd]ynasty|[Rr]egion|[Pp]rovince|(?:metropolitan )?area))"
)
_CAPITALISED = regex.compile(r"\p{Lu}[\p{L}\p{M}.]*")
_SENTENCE_CASE = regex.compile(
    r"\W*(?:\p{Lu}\p{Ll}*|I)(?:['’]\p{Ll}+)?,? (?!(?:of |to |in )?\p{Lu})"
)
_ERAS = ("bc", "am", "pm")


class Readings:
    """An answer that doesn't hold a reference's own words.

    `claims` is its folded text, less any refusal.
    """

    def __init__(self, answer: str, claims: str, question: str) -> None:
        self._answer = answer
        self._claims = claims
        self._question = question
        self._said = terms(claims)
        self._asked = terms(fold(question[-500:]))
        self._wording = Wording(self._said, self._asked)
        self._overlap = Overlap(self._wording, self._said, self._asked)

    def rule_for(self, reference: str) -> str | None:
        """The rule that accepts the answer, worded to go before the reference."""
        reference = " ".join(without_markup(reference).split())
        if rule := self._gives(reference) or self._gives_items(reference):
            return rule
        return next((rule for rule, part in self._parts(reference) if self._gives(part)), None)

    def _gives(self, reference: str) -> str | None:
        named = names.person(reference, self._answer, self._question)
        if named and named[1] in self._claims:
            return named[0]
        initials = names.acronym(reference, self._answer, self._question)
        if initials and fold(initials) in self._claims:
            return "gives the acronym or full name of"
        wanted = terms(fold(reference))
        capitalised = _capitalised(reference)
        rule = self._wording.gives(wanted, capitalised) or self._overlap.gives(wanted, capitalised)
        core = [term for term in wanted if term.word not in GRAMMAR]
        if len(core) == 1 and dates.is_date(core[0].word):
            return "gives the date" if rule else self._gives_less_of(core[0])
        if rule and len(core) == 1 and self._is_another_name(reference, core[0]):
            return None
        return rule or self._gives_number(core) or self._gives_years(core)

    def _is_another_name(self, reference: str, name: Term) -> bool:
        """`Roberts` is no plural of `Robert`, though `Americans` is one of `American`."""
        if (
            not reference.istitle()
            or name.singular.endswith("an")
            or name.word in self._claims.split()
        ):
            return False
        return names.asks_for_person(self._question)

    def _gives_less_of(self, date: Term) -> str | None:
        """Its month or its year alone, from an answer that names no other time."""
        year, month, _ = dates.wider(date.word)
        question = self._question
        if not int(year) or not _ASKS_WHEN.search(question) or _ASKS_FOR_DAY.search(question):
            return None
        asked = {term.word for term in self._asked}
        times = {t.word for t in self._said if dates.is_date(t.word) or _YEAR.fullmatch(t.word)}
        if not times - asked <= {year, month}:
            return None
        for part, word in (("month", month), ("year", year)):
            if self._wording.gives(
                [date._replace(word=word, singular=word, stem=word)], frozenset()
            ):
                return f"gives the {part} of"
        return None

    def _gives_years(self, wanted: list[Term]) -> str | None:
        """`Begun in 1632 and finished in 1653` for `1632-53`."""
        span = [term.word for term in wanted]
        if len(span) != 2 or not all(map(_YEAR.fullmatch, span)):
            return None
        years = [dates.year_of(term.word) or term.word for term in self._said]
        given = list(dict.fromkeys(filter(_YEAR.fullmatch, years)))
        denied = any(term.singular == "not" for term in self._said)
        return "gives both years of" if given == span and not denied else None

    def _gives_number(self, wanted: list[Term]) -> str | None:
        """A bare `30` answers `30 days`: it names no other unit."""
        said = [term.word for term in self._said if term.word not in GRAMMAR]
        if len(wanted) != 2 or said != [wanted[0].word] or wanted[1].singular in _ERAS:
            return None
        amount = said[0][-1].isdigit() and wanted[1].word.isalpha()
        return "gives the number of" if amount else None

    def _gives_items(self, reference: str) -> str | None:
        items = _LIST_BREAK.split(reference)
        if len(items) < 2 or any(item.count(" ") > 3 for item in items):
            return None
        # The order of numbers tells which is which.
        if _ASKS_FOR_ORDER.search(self._question) or any(map(str.isdigit, reference)):
            return None
        if _NO_CHOICE.search(reference):
            return None
        if len(items) == 2 and _PLACE.fullmatch(reference) and self._is_elsewhere(*items):
            return None
        return "gives every item of" if all(map(self._gives, items)) else None

    def _parts(self, reference: str) -> Iterator[tuple[str, str]]:
        if (aside := _BRACKETED.search(reference)) and not _NO_CHOICE.search(aside[1]):
            rest = _BRACKETED.sub("", reference).strip()
            # `Pro (monthly)` is not `Pro (annual)`.
            if f"{fold(rest)} (" not in self._claims:
                yield "gives the unbracketed part of", rest
            if aside[1][1:] and aside[1] == "".join(word[0] for word in rest.upper().split()):
                yield "gives the bracketed part of", aside[1]
        if (titled := _OF_A_PLACE.fullmatch(reference)) and names.asks_for_person(self._question):
            yield from self._unless_elsewhere("gives the name in", titled[1])
        if realm := _KIND_OF_PLACE.fullmatch(reference):
            yield from self._unless_elsewhere("gives the name in", realm[1])
        either = _ALTERNATIVES.fullmatch(reference)
        if either and not _NO_CHOICE.search(reference) and not either[2].istitle():
            for part in either.groups():
                if part.strip().lower() not in self._question.lower():
                    yield "gives one alternative of", part.strip()
        place = _PLACE.fullmatch(reference)
        if place and _ASKS_FOR_PLACE.search(self._question):
            yield from self._unless_elsewhere("gives the place of", place[1])

    def _unless_elsewhere(self, rule: str, name: str) -> Iterator[tuple[str, str]]:
        if name.lower() not in self._question.lower() and not self._is_elsewhere(name):
            yield rule, name

    def _is_elsewhere(self, town: str, region: str = "only") -> bool:
        """`Portland, Oregon` is not `Portland, Maine`, nor is `Germany only` a list."""
        other = rf"(?:,| in| of| \(| ) ?(?!{regex.escape(region)})\p{{Lu}}| only"
        part = r"(?:North|South|East|West)(?:ern)? "
        name = regex.escape(town)
        return regex.search(rf"{name}(?:{other})|{part}{name}", self._answer) is not None


def _capitalised(reference: str) -> frozenset[str]:
    """The words of the reference's names. A capital that only opens a sentence makes none."""
    opening = _SENTENCE_CASE.match(reference)
    found = _CAPITALISED.findall(reference, opening.end() if opening else 0)
    return frozenset(term.word for term in terms(fold(" ".join(found))))
