"""Decides which queries an ordinary run may ask, and which a check for memorization compares."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from auditor.holdout.reserve import text_key
from auditor.model import Expectation, Query
from auditor.replay.audit import Audit
from auditor.store.audits import read_audit
from auditor.store.bookmarks import Bookmark, asked_since
from auditor.store.database import Database, Transaction
from auditor.store.reserve import (
    Import,
    find_peers,
    read_imports,
    read_sent,
    read_texts,
    save_imports,
    times_moved,
)
from auditor.store.runs import is_checking

_MOST_EXPOSED_PER_RESERVED = 4


class Sides(NamedTuple):
    exposed: list[Query]
    reserved: list[Query]


class Pool:
    """Splits a hold-out into exposed and reserved queries. With no database, none was ever sent."""

    def __init__(self, audit: Audit, transaction: Transaction | None, audit_id: int) -> None:
        holdout = self._holdout = audit.holdout
        self._keys = holdout.text_keys
        self._audit_id = audit_id
        self._imports: dict[int, Import] = {}
        self._peers_imports: dict[int, Import] = {}
        self._sent: set[int] = set()
        if transaction and self._keys:
            self._imports = read_imports(transaction, audit_id)
            peers = find_peers(transaction, audit.peers, audit.endpoint)
            for peer in peers:
                self._peers_imports |= read_imports(transaction, peer)
            sent = read_sent(transaction, [audit_id, *peers])
            self._sent = {self._keys.get(key) or text_key(text) for key, text in sent}
        spent = self._sent | {key for key, each in self._imports.items() if not each.reserved}
        self.reserved = [query for query in holdout.reserve if self._keys[query.key] not in spent]
        # What a check under way has spent, it must be the first to send.
        checking = transaction and spent != self._sent and is_checking(transaction, audit_id)
        free = self._sent if checking else spent
        released = [query for query in holdout.reserve if self._keys[query.key] in free]
        self.exposed = [*holdout.queries, *released] if released else holdout.queries

    @property
    def remaining(self) -> int:
        """Count the reserved queries that a check can use."""
        return len(self._usable(self.reserved))

    @property
    def is_taken_in(self) -> bool:
        """Whether the side of every text is stored."""
        return all(key in self._imports for key in self._keys.values())

    def unsent(self) -> frozenset[int]:
        """Return the keys of the reserve's texts that have never been sent."""
        return frozenset({self._keys[query.key] for query in self._holdout.reserve} - self._sent)

    def take_in(self, transaction: Transaction, now: float) -> Sequence[Query]:
        """Store the side of each new text, before any is sent. Return the exposed queries."""
        reserved = {self._keys[query.key] for query in self.reserved}
        new = {
            key: self._peers_imports.get(key)
            or Import(None if key in self._sent else now, key in reserved)
            for key in self._keys.values()
            if key not in self._imports
        }
        save_imports(transaction, self._audit_id, new)
        self._imports |= new
        return self.exposed

    def draw(self, most: int | None, chance: random.Random) -> tuple[Sides, set[int]]:
        """Draw the two sides of a check, and return the keys of all that they stand for.

        Both sides take the same shares from each import, as newer rows may well be harder.
        """
        asked = {k: q for k, q in self._usable(self.exposed).items() if k in self._sent}
        strata = self._strata(asked, self._usable(self.reserved))
        for stratum in strata:
            chance.shuffle(stratum.exposed)
            chance.shuffle(stratum.reserved)
            del stratum.reserved[len(stratum.exposed) :]  # These wait for rows to compare with.
        ready = [query.key for stratum in strata for query in stratum.reserved]
        chosen = set(chance.sample(ready, min(most or len(ready), len(ready))))
        strata = [Sides(e, [query for query in r if query.key in chosen]) for e, r in strata]
        ratio = min([_MOST_EXPOSED_PER_RESERVED, *(len(e) / len(r) for e, r in strata if r)])
        sides = Sides(
            [query for e, r in strata for query in e[: round(ratio * len(r))]],
            [query for _, reserved in strata for query in reserved],
        )
        texts = {self._keys[query.key] for e, r in strata for query in (*e, *r) if r}
        return sides, {key for key, text in self._keys.items() if text in texts}

    def _usable(self, queries: Sequence[Query]) -> dict[int, Query]:
        """Keep one judged query for each text: a twin is no new evidence, and is not unseen."""
        judged = (query for query in queries if query.expects is not Expectation.UNKNOWN)
        return {self._keys[query.key]: query for query in judged}

    def _strata(self, exposed: Mapping[int, Query], reserved: Mapping[int, Query]) -> list[Sides]:
        by_time: dict[float, Sides] = defaultdict(lambda: Sides([], []))
        for side, queries in enumerate((exposed, reserved)):
            for key, query in queries.items():
                if (at := self._imports[key].imported_at) is not None:
                    by_time[at][side].append(query)
        return list(by_time.values())


class Exposure(NamedTuple):
    """What scheduled runs and scrapes need of a pool, and what it takes to tell that it stands."""

    exposed: Sequence[Query]
    remaining: int = 0
    is_taken_in: bool = True
    unsent: frozenset[int] = frozenset()
    basis: Hashable = None
    bookmarks: Mapping[int, Bookmark] = {}
    """Of the audit and its peers, by their ids."""


def follow_pool(
    transaction: Transaction, audit: Audit, audit_id: int, before: Exposure | None
) -> Exposure:
    """Read an audit's pool, unless nothing that has happened since `before` can have moved it."""
    if not (text_keys := audit.holdout.text_keys):
        return Exposure(audit.holdout.queries)
    senders = {audit_id, *find_peers(transaction, audit.peers, audit.endpoint)}
    basis = (
        frozenset(senders),
        times_moved(transaction, audit_id),
        is_checking(transaction, audit_id),
    )
    if before and not (before.basis == basis and before.is_taken_in):
        before = None
    bookmarks = {}

    def texts_of(sender: int, keys: set[int]) -> Iterable[int]:
        yield from (text_keys[key] for key in keys if key in text_keys)
        others = [key for key in keys if key not in text_keys]
        yield from map(text_key, read_texts(transaction, sender, others))

    for sender in senders:
        keys, bookmarks[sender] = asked_since(
            transaction, sender, before and before.bookmarks[sender]
        )
        if before and (keys is None or not before.unsent.isdisjoint(texts_of(sender, keys))):
            before = None
    if before:
        return before._replace(bookmarks=bookmarks)
    pool = Pool(audit, transaction, audit_id)
    return Exposure(pool.exposed, pool.remaining, pool.is_taken_in, pool.unsent(), basis, bookmarks)


def stored_pool(audit: Audit, database: Database | None) -> Pool:
    if database is None:
        return Pool(audit, None, 0)
    with database.reading() as transaction:
        return Pool(audit, transaction, read_audit(transaction, audit.name).id)
