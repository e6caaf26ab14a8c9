"""The ways to give a reference other than in its own words."""

import regex

from auditor.judges.match import dates, names, parts, periods
from auditor.judges.match.overlap import Overlap
from auditor.judges.match.pieces import GRAMMAR, QUALIFIERS, Piece, is_number
from auditor.judges.match.terms import Term, terms
from auditor.judges.match.wording import Wording, is_dispensable
from auditor.judges.normalise import fold, without_markup
from auditor.judges.numerals import HAN_NUMERALS

_CAPITALISED = regex.compile(r"\p{Lu}[\p{L}\p{M}.]*")
_SENTENCE_CASE = regex.compile(
    r"\W*(?:\p{Lu}\p{Ll}*|I)(?:['’]\p{Ll}+)?,? (?!(?:of |to |in )?\p{Lu})"
)
_ERAS = ("bc", "am", "pm")
_LONGEST_NAME = 4
_LONGEST_QUESTION = 500
"""A longer query holds a passage too, and its question is usually at the end."""


class Readings:
    """Tries each rule on an answer that doesn't hold a reference's own words.

    `claims` is its folded text, less any refusal.
    """

    def __init__(self, answer: str, claims: str, question: str) -> None:
        self._answer = answer
        self._claims = claims
        self._question = question[-_LONGEST_QUESTION:]
        self._said = terms(claims)
        self._asked = terms(fold(self._question))
        self._wording = Wording(self._said, self._asked)
        self._overlap = Overlap(self._wording, self._said, self._asked)

    def rule_for(self, reference: str) -> str | None:
        """Name the rule that accepts the answer, worded to go before the reference."""
        reference = " ".join(without_markup(reference).split())
        if rule := self._gives(reference):
            return rule
        items = parts.items(reference, self._answer, self._question)
        if items and all(map(self._gives, items)):
            return "gives every item of"
        if rule := self._gives_nearly(reference):
            return rule
        sufficient = parts.sufficient(reference, self._answer, self._question)
        return next((rule for rule, part in sufficient if self._gives(part)), None)

    def _gives(self, reference: str) -> str | None:
        named = names.person(reference, self._answer, self._question)
        if named and named[1] in self._claims:
            return named[0]
        initials = names.acronym(reference, self._answer, self._question)
        if initials and fold(initials) in self._claims:
            return "gives the acronym or full name of"
        wanted, capitalised = terms(fold(reference)), _capitalised(reference)
        core = [term for term in wanted if term.word not in GRAMMAR]
        # A small bare number would be found in `Elizabeth II`.
        bare = len(wanted) == 1 and wanted[0].word.isdigit() and len(wanted[0].word) < 3
        if bare and HAN_NUMERALS.isdisjoint(reference + self._claims):
            return None
        rule = self._wording.gives(wanted, capitalised) or self._overlap.gives(wanted, capitalised)
        if not rule:
            return self._gives_number(core) or periods.rule_for(core, self._said, self._question)
        if len(core) != 1:
            return rule
        if dates.is_date(core[0].word):
            return "gives the date"
        return None if self._is_another_name(reference, core[0]) else rule

    def _gives_nearly(self, reference: str) -> str | None:
        wanted = terms(fold(reference))
        if not 1 <= len(wanted) <= _LONGEST_NAME or wanted[0].clause != wanted[-1].clause:
            return None
        own, asked = [term.word for term in wanted], {term.word for term in self._asked}
        said = [term.word for term in self._said]
        # `Electoral College`, and nothing else, for `U.S. Electoral College`.
        shorter = [(wanted[0], own[1:])]
        # `Martin Luther` is someone else.
        if own[-1] not in _capitalised(reference):
            shorter.append((wanted[-1], own[:-1]))
        for spared, rest in shorter:
            if said == rest and rest[1:] and not asked.issuperset(rest) and _may_go(spared, rest):
                return "gives most words of"
        if not _capitalised(reference).issuperset(own) or not "".join(own).isalpha():
            return None
        for at in range(len(said) - len(own) + 1):
            odd = [(a, b) for a, b in zip(own, said[at : at + len(own)], strict=True) if a != b]
            respelled = len(odd) == 1 and names.same_spelling(*odd[0]) and odd[0][1] not in asked
            # A lone word is too easily another: `Nitrite`, `Nitrate`; `Indian`, `Indiana`.
            if respelled and not own[1:]:
                short, full = sorted(odd[0], key=len)
                respelled = 5 < len(short) < len(full) and short[-2:] == full[-2:]
            if respelled and self._wording.agrees(range(at, at + len(own)), wanted):
                return "respells"
        return None

    def _is_another_name(self, reference: str, name: Term) -> bool:
        """Tell `Roberts`, which is no plural of `Robert`, from `Americans`, which is a plural."""
        if not reference.istitle() or name.singular.endswith("an"):
            return False
        same = any(term.word == name.word for term in self._said)
        return not same and names.asks_for_person(self._question)

    def _gives_number(self, wanted: list[Term]) -> str | None:
        """Accept a bare `30` for `30 days`, since it names no other unit."""
        if len(wanted) != 2 or wanted[1].singular in _ERAS:
            return None
        number, unit = wanted
        if not (number.word[-1].isdigit() and unit.word.isalpha()):
            return None
        alone = [term.word for term in self._said if term.word not in GRAMMAR] == [number.word]
        return "gives the number of" if alone or self._is_counted(number, unit) else None

    def _is_counted(self, number: Term, unit: Term) -> bool:
        """Say whether the query asks how many of the unit, and the number has none of its own."""
        asked = [term.singular for term in self._asked]
        if number.word in asked or f"how many {unit.singular} " not in f"{' '.join(asked)} ":
            return False
        spans = (range(at, at + 1) for at, t in enumerate(self._said) if t.word == number.word)
        return any(self._wording.ends(s) and self._wording.agrees(s, [number]) for s in spans)


def _may_go(term: Term, rest: list[str]) -> bool:
    if is_number(term) or term.word in QUALIFIERS or not GRAMMAR.isdisjoint(rest):
        return False
    # Without a number's unit, the rest is another answer.
    return is_dispensable(Piece([term], None, fixed=False)) and not rest[-1][0].isdigit()


def _capitalised(reference: str) -> frozenset[str]:
    """Find the words of the reference's names. A capital that only opens a sentence makes none."""
    opening = _SENTENCE_CASE.match(reference)
    found = _CAPITALISED.findall(reference, opening.end() if opening else 0)
    return frozenset(term.word for term in terms(fold(" ".join(found))))
