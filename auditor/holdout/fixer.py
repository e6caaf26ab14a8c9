"""Finds which fixes are about a row, applies them, and notes what became of each fix."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from auditor.holdout.fix import Fix, FixedRow, FixKind, FixState, References
from auditor.holdout.queries import hash_of_demands, hashes_of_values, with_references
from auditor.model import Fixed, Query


def references_of(query: Query) -> References:
    return frozenset((n, each) for n, part in enumerate(query.parts, 1) for each in part.references)


def name_of(query: Query) -> str:
    """Return what a row is still known by once it has been edited."""
    return query.id or query.text


class Fixer:
    def __init__(self, fixes: Sequence[Fix], left_out: Collection[int]) -> None:
        self.fixes, self._left_out = fixes, left_out
        self.states = {f.id: FixState.STALE if f.stands else FixState.UNDONE for f in fixes}
        self._by_demands: dict[int, list[Fix]] = defaultdict(list)
        for each in fixes:
            if each.kind is not FixKind.ADD and each.query:
                self._by_demands[each.demands].append(each)
        self._most = {f.id: _most(f, same) for same in self._by_demands.values() for f in same}
        self._firsts: dict[int, Fixed] = {}

    def stands(self, fix: Fix) -> bool:
        return fix.stands and fix.id not in self._left_out

    def fix(self, filed: Query) -> FixedRow:
        """Apply the fixes that are about one of the file's rows."""
        fixes, now = self._alike(hash_of_demands(filed), hashes_of_values(filed)), filed
        own: dict[int, Fix] = {}
        # With another reference, it may become the twin of a row that had an earlier fix.
        while due := [f for f in self._about(fixes, references_of(now)) if f.id not in own]:
            own[due[0].id] = due[0]
            now = _with(now, references_of(now) | due[0].gives)
        # The file may have been given a reference along with others that no fix of its row has.
        had = (f for f in fixes if f.gives and f.filed | f.gives <= references_of(filed))
        self.states |= {each.id: FixState.IN_THE_FILE for each in had if self._is_idle(each)}
        is_flagged = any(each.kind is FixKind.FLAG for each in own.values())
        for each in own.values():
            is_filed = not is_flagged and each.gives <= references_of(filed)
            if self.states[each.id] is not FixState.APPLIED:  # For a twin.
                self.states[each.id] = FixState.IN_THE_FILE if is_filed else FixState.APPLIED
        self._note(own.values(), is_flagged=is_flagged)
        known = (f for f in fixes if self._covers(f, references_of(now) | f.filed))
        earlier = [_with(filed, each) for f in known for each in (f.seen, f.seen | f.gives)]
        return FixedRow(filed, None if is_flagged else now, [filed, *earlier, now])

    def add(self, fix: Fix, query: Query) -> FixedRow:
        """Apply the fixes that are about the row that one of them adds."""
        flags = (f for f in self.fixes if f.kind is FixKind.FLAG and f.row_id == fix.row_id)
        # However the file has reworded the row since, a flag on it keeps this one from coming back.
        is_flagged = any(self.stands(each) and each.id > fix.id for each in flags)
        states = {**self.states}
        row = self.fix(query)._replace(added_by=fix)
        if self.stands(fix) and row.now and not is_flagged:
            self.states[fix.id] = FixState.APPLIED
            return row
        self.states = states
        return row._replace(now=None)

    def settle_rows_gone(self, filed: Iterable[Query]) -> None:
        """Tell the flags whose rows were removed from those whose rows were edited."""
        flags = [f for f in self.fixes if f.kind is FixKind.FLAG and f.query and self.stands(f)]
        wanted = {each.row_id or each.query for each in flags}
        names = Counter(filter(wanted.__contains__, map(name_of, filed))) if flags else Counter()
        for flag in flags:
            adds = [f for f in self.fixes if f.kind is FixKind.ADD and f.row_id == flag.row_id]
            is_replaced = any(each.id > flag.id for each in adds)
            is_gone = is_replaced or names[flag.row_id or flag.query] <= flag.namesakes
            if self._is_idle(flag) and is_gone:
                own = self._about(self._alike(flag.demands, flag.sent), flag.seen)
                self.states |= {
                    each.id: FixState.IN_THE_FILE for each in own if self._is_idle(each)
                }
                self._note(own, is_flagged=True)
            for each in adds:
                if each.id < flag.id and self._is_idle(each):
                    self.states[each.id] = self.states[flag.id]

    def fixed(self) -> list[Fixed]:
        return [self._firsts[each] for each in sorted(self._firsts)]

    def _is_idle(self, fix: Fix) -> bool:
        return self.stands(fix) and self.states[fix.id] is FixState.STALE

    def _alike(self, demands: int, sent: Mapping[str, int]) -> list[Fix]:
        """List the fixes of rows that differ at most in references, and in the columns sent."""
        return [each for each in self._by_demands.get(demands, ()) if _agree(each.sent, sent)]

    def _about(self, fixes: Sequence[Fix], references: References) -> list[Fix]:
        return [each for each in fixes if self.stands(each) and self._covers(each, references)]

    def _covers(self, fix: Fix, references: References) -> bool:
        return fix.filed <= references <= self._most[fix.id]

    def _note(self, own: Collection[Fix], *, is_flagged: bool) -> None:
        if (first := min(own, key=lambda each: each.id, default=None)) and first.judged:
            self._firsts.setdefault(
                first.id, Fixed(first.at, first.judged, first.query, is_flagged)
            )


def _most(fix: Fix, alike: Sequence[Fix]) -> References:
    """Return all the references that an exported file may give a fix's row."""
    most = fix.seen | fix.gives
    for later in alike:
        is_same_row = _agree(fix.sent, later.sent) and fix.filed <= later.seen <= most
        if later.id > fix.id and is_same_row:
            most |= later.gives
    return most


def _agree(sent: Mapping[str, int], other: Mapping[str, int]) -> bool:
    return all(other.get(name, each) == each for name, each in sent.items())


def _with(query: Query, references: References) -> Query:
    """Give a query these references. Those that it has keep their order, ahead of the others."""
    if references == references_of(query):
        return query
    parts = []
    for turn, part in enumerate(query.parts, 1):
        wanted = {text for n, text in references if n == turn}
        kept = [each for each in part.references if each in wanted]
        parts.append((*kept, *sorted(wanted.difference(kept))))
    return with_references(query, parts)
