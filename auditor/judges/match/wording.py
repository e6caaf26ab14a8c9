"""Finds a reference's pieces close together, in a sentence that words it differently."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from auditor.judges.match import dates
from auditor.judges.match.mentions import TIERS
from auditor.judges.match.pieces import DIRECTED, GRAMMAR, LINKS, Piece, is_number, pieces_of
from auditor.judges.match.terms import Term
from auditor.judges.normalise import word_set

# Adding or dropping one of these changes what is claimed.
_DECISIVE = word_set(
    "not no yes nothing nobody off out up down before after more less least most than only all "
    "some always once outside above below over under against must half"
)
_BOUNDS = word_set("than before after least")
_FURTHEST = 4
"""The words of meaning that may part two pieces which the reference doesn't put side by side."""
_LONGEST_PHRASE = 4
"""A reference of more pieces is a statement, whose order tells who does what."""
_MOST_TRIED = 6
"""How many mentions of one piece are tried in one sentence."""


class Wording:
    """An answer's terms, indexed once for all references."""

    def __init__(self, said: Sequence[Term], asked: Iterable[Term]) -> None:
        self._said = said
        self._asked = {term.stem for term in asked}
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, term in enumerate(said):
            for key in {term.stem, *dates.wider(term.word)}:
                self._places[key].append(at)

    def gives(self, wanted: list[Term], names: frozenset[str]) -> str | None:
        """Name the rule by which the answer gives `wanted`, whose capitalised words are `names`."""
        pieces = pieces_of(wanted, names)
        unasked = [p for p in pieces if any(self._is_unasked(term) for term in p.terms)]
        if not unasked:
            return None
        found = [self.find(piece, lone=len(pieces) == 1) for piece in pieces]
        for sentence in {sentence for places in found for sentence in places}:
            here = [places.get(sentence, []) for places in found]
            missing = [piece for piece, spans in zip(pieces, here, strict=True) if not spans]
            if missing and not _may_miss(missing, pieces, unasked):
                continue
            if any(self.agrees(span, wanted) for span in self._chains(pieces, here)):
                return "gives most words of" if missing else "rewords"
        return self._respaced(wanted)

    def _is_unasked(self, term: Term) -> bool:
        return term.stem not in self._asked and (term.word not in GRAMMAR or term.word in LINKS)

    def find(self, piece: Piece, *, lone: bool) -> dict[int, list[range]]:
        """Find where the piece stands in each sentence. A name or a lone word keeps its tense."""
        any_tense = not (lone or piece.fixed or piece.terms[1:])
        found = defaultdict(list)
        for order in piece.orders():
            for at in self._places.get(order[0].stem, ()):
                here = self._said[at : at + len(order)]
                whole = len(here) == len(order) and here[0].sentence == here[-1].sentence
                if whole and (any_tense or all(map(_gives_term, here, order))):
                    found[here[0].sentence].append(range(at, at + len(order)))
        return {sentence: spans[:_MOST_TRIED] for sentence, spans in found.items()}

    def _chains(self, pieces: list[Piece], places: list[list[range]]) -> list[range]:
        """Find the stretches in which each piece stands near the one before it."""
        chains: dict[range, range] = {}
        previous, skipped = None, False
        for piece, spans in zip(pieces, places, strict=True):
            # A word may be left out, but not replaced by another.
            if not spans:
                chains = {last: whole for last, whole in chains.items() if self.ends(last)}
                skipped = True
                continue
            spans = [span for span in spans if self.may_start(span, piece, skipped)]
            if previous is None:
                chains = {span: span for span in spans}
            else:
                ordered = len(pieces) > _LONGEST_PHRASE or _keeps_order(previous, piece)
                tight = piece.link is None and not skipped
                chains = {
                    span: range(min(whole.start, span.start), max(whole.stop, span.stop))
                    for span, (last, whole) in product(spans, chains.items())
                    if span.start not in whole and self._near(last, span, tight, ordered)
                }
            previous, skipped = piece, False
        return list(chains.values())

    def _near(self, last: range, span: range, tight: bool, ordered: bool) -> bool:
        forward = span.start >= last.stop
        if not forward and (ordered or span.stop > last.start):
            return False
        start, stop = (last.stop, span.start) if forward else (span.stop, last.start)
        if stop - start > 3 * _FURTHEST:
            return False
        between = [term.word for term in self._said[start:stop]]
        meaningful = sum(word not in GRAMMAR for word in between)
        if not tight:
            return meaningful <= (1 if ordered else _FURTHEST)
        if self._said[start - 1].clause != self._said[stop].clause:
            return False
        if forward:
            return meaningful <= 1 and len(between) <= 2 and between[-1:] not in (["and"], ["or"])
        # `deposit of 100 euros` for `100 euro deposit`, but not `man bites dog` for its reverse.
        return bool(between) and LINKS.issuperset(between)

    def _before(self, span: range) -> Term | None:
        """Give the term before the span, if it is in the same clause."""
        joined = span.start and self._said[span.start - 1].clause == self._said[span.start].clause
        return self._said[span.start - 1] if joined else None

    def _after(self, span: range) -> list[str]:
        """Give the next few words of the span's clause."""
        clause = self._said[span.stop - 1].clause
        return [t.word for t in self._said[span.stop : span.stop + 3] if t.clause == clause]

    def ends(self, span: range) -> bool:
        """Say whether no word of meaning closely follows the span."""
        return GRAMMAR.issuperset(self._after(span))

    def may_start(self, span: range, piece: Piece, skipped: bool) -> bool:
        """Say whether the piece can start here. `skipped`: the one before it was left out."""
        if not (before := self._before(span)):
            return True
        if skipped and before.word not in GRAMMAR:
            return False
        return {piece.link, before.word} != {"to", "from"}

    def agrees(self, span: range, wanted: list[Term]) -> bool:
        """Say whether nothing in or around the stretch turns it into another claim."""
        own = {term.singular for term in wanted}
        first, last = self._said[span.start], self._said[span.stop - 1]
        around = self._said[max(span.start - 20, 0) : span.stop + 6]
        clauses = [term for term in around if first.clause <= term.clause <= last.clause]
        if _denials(clauses) != _denials(wanted):
            return False
        added = {term.singular for term in self._said[span.start : span.stop]}
        before = self._before(span)
        if before and is_number(first):
            if is_number(before):
                return False
            added |= {before.word} & _BOUNDS
        if before and before.word == "new" and "new" not in own:
            return False
        return _DECISIVE.isdisjoint(added - own) and TIERS.isdisjoint(
            {*self._after(span)[:1]} - own
        )

    def _respaced(self, wanted: list[Term]) -> str | None:
        """Accept `gallbladder` for `gall bladder`, and the reverse."""
        whole = "".join(term.word for term in wanted)
        if len(whole) < 4 or len(wanted) > 4 or not whole.isalpha():
            return None
        for start, first in enumerate(self._said):
            joined = ""
            for stop, term in enumerate(self._said[start : start + 4], start + 1):
                if term.clause != first.clause or not whole.startswith(joined):
                    break
                fits = whole in (joined + term.word, joined + term.singular)
                if fits and self.agrees(range(start, stop), wanted):
                    return "respaces"
                joined += term.word
        return None


def is_dispensable(piece: Piece) -> bool:
    return not (piece.fixed or piece.terms[1:] or piece.terms[0].singular in _DECISIVE)


def _may_miss(missing: list[Piece], pieces: list[Piece], unasked: list[Piece]) -> bool:
    """Allow one missing word for every four that the query lacks, but no item of a list."""
    if len(missing) > len(unasked) // 4 or any(piece.link in ("and", "or") for piece in pieces):
        return False
    return all(map(is_dispensable, missing))


def _keeps_order(previous: Piece, piece: Piece) -> bool:
    if piece.link in DIRECTED or piece.link in ("", "and"):
        return True
    if "not" in (previous.terms[0].singular, piece.terms[0].singular):
        return True
    return previous.fixed and piece.fixed and piece.link != "in"


def _denials(row: Iterable[Term]) -> int:
    return sum(term.singular == "not" for term in row)


def _gives_term(said: Term, wanted: Term) -> bool:
    return said.singular == wanted.singular or wanted.word in dates.wider(said.word)
