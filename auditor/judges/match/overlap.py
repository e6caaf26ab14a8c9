"""Finds the words of a short description in one sentence, in any order and any derived form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from auditor.judges.match.pieces import DIRECTED, GRAMMAR, Piece, is_number, pieces_of
from auditor.judges.match.terms import Term
from auditor.judges.match.wording import Wording, is_dispensable
from auditor.judges.normalise import word_set

# The endings of derived words that the stemmer leaves on.
_DERIVING = re.compile(r"(?<=\w{5})(?:ion|i?al|ic|i?an|ist|[ao]ri|[ae]n[ct]|i?um|i?a|ern|i)$")
_STATEMENT = word_set("is are was were will would can has have do does did i you it we they not")
_MOST_PIECES = 6
_FURTHEST = 12
_FURTHEST_FROM_NAME = 5


class Overlap:
    def __init__(self, wording: Wording, said: Sequence[Term], asked: Iterable[Term]) -> None:
        self._wording = wording
        self._said = said
        self._asked = set(map(_root, asked))
        self._places: dict[str, dict[int, list[range]]] = defaultdict(lambda: defaultdict(list))
        for at, term in enumerate(said):
            self._places[_root(term)][term.sentence].append(range(at, at + 1))

    def gives(self, wanted: list[Term], names: frozenset[str]) -> str | None:
        """Accept an answer with both of two, or two in three, of the words that the query lacks."""
        pieces = pieces_of(wanted, names)
        if not 2 <= len(pieces) <= _MOST_PIECES or any(t.singular in _STATEMENT for t in wanted):
            return None
        unasked = [p for p in pieces if not self._asked.issuperset(map(_root, p.terms))]
        found = [self._find(piece) for piece in pieces]
        listed = any(piece.link in ("", "and", "or") for piece in pieces)
        for sentence in {sentence for places in found for sentence in places}:
            here = [places.get(sentence, [])[:3] for places in found]
            missing = [piece for piece, spans in zip(pieces, here, strict=True) if not spans]
            lost = sum(piece in unasked for piece in missing)
            if not unasked or lost > _spared(unasked) or (missing and listed):
                continue
            if all(map(is_dispensable, missing)) and self._fits(pieces, here, wanted):
                return "gives most words of" if missing else "rewords"
        return None

    def _find(self, piece: Piece) -> dict[int, list[range]]:
        if piece.fixed or piece.terms[1:]:
            return self._wording.find(piece, lone=True)
        return self._places.get(_root(piece.terms[0]), {})

    def _fits(self, pieces: list[Piece], here: list[list[range]], wanted: list[Term]) -> bool:
        known = self._asked | set(map(_root, wanted))
        present = [(piece, spans) for piece, spans in zip(pieces, here, strict=True) if spans]
        if len(present) == 1 and not self._stands_alone(*present[0], known):
            return False
        for (first, firsts), (second, seconds) in pairwise(zip(pieces, here, strict=True)):
            if firsts and seconds:
                if not any(self._pair(first, a, second, b) for a in firsts for b in seconds):
                    return False
            # A word may be left out, but not replaced by another.
            elif second.link is None and (firsts or seconds):
                slots = [(s.stop - 1, s.stop) for s in firsts]
                slots += [(s.start, s.start - 1) for s in seconds]
                if all(self._is_taken(beside, slot, known) for beside, slot in slots):
                    return False
        taken = [spans[-1] for spans in here if spans]
        whole = range(min(span.start for span in taken), max(span.stop for span in taken))
        return len(set(taken)) == len(taken) and self._wording.agrees(whole, wanted)

    def _stands_alone(self, piece: Piece, spans: list[range], known: set[str]) -> bool:
        """Say whether one piece is enough: a word must keep its form and describe nothing else."""
        word = piece.terms[0].singular
        if not is_dispensable(piece):
            return piece.fixed or bool(piece.terms[1:])
        return any(
            self._said[at].singular == word and not self._is_taken(at, at + 1, known)
            for (at,) in spans
        )

    def _pair(self, first: Piece, one: range, second: Piece, other: range) -> bool:
        """Say whether two pieces can still belong together where they stand."""
        forward = one.stop <= other.start
        start, stop = (one.stop, other.start) if forward else (other.stop, one.start)
        between = [term.word for term in self._said[start : min(stop, start + 2)]]
        if stop - start > (_FURTHEST_FROM_NAME if first.fixed or second.fixed else _FURTHEST):
            return False
        if not self._wording.may_start(other, second, skipped=False):
            return False
        if second.link is None and not forward:
            # In `a plan with an annual fee`, `annual` describes something else.
            derived = self._said[other.start].singular != second.terms[0].singular
            return (derived or bool(between)) and not self._is_taken(one.stop - 1, one.stop, set())
        if second.link is None:
            return between not in (["and"], ["or"])
        ordered = second.link in DIRECTED | {"", "and"} or (first.fixed and second.fixed)
        return forward or not ordered

    def _is_taken(self, beside: int, slot: int, known: set[str]) -> bool:
        if not 0 <= slot < len(self._said) or self._said[slot].clause != self._said[beside].clause:
            return False
        return self._said[slot].word not in GRAMMAR and _root(self._said[slot]) not in known


def _spared(unasked: list[Piece]) -> int:
    """Count the pieces that may be missing: a third, or half if a name or a number leads."""
    return len(unasked) // 2 if unasked[0].fixed else len(unasked) // 3


def _root(term: Term) -> str:
    if is_number(term) or len(term.stem) > 30:
        return term.stem
    return _DERIVING.sub("", _DERIVING.sub("", term.stem))
