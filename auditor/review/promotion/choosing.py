"""Chooses the live answers whose queries become rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple
from unicodedata import normalize

from auditor.errors import InputError
from auditor.ingest.audit import LiveAudit
from auditor.model import Grade, Trial, Verdict
from auditor.printable import one_line
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.live import failures
from auditor.store.live.arrivals import key_of
from auditor.store.live.failures import COMPLAINT, FAILED_CHECK, REASONS, WRONG
from auditor.store.live.said import read_answers

ROW_ID = re.compile(r"live-[0-9a-f]{12}")
_MASK = re.compile(r"\[(?:email|card|phone|secret)\]")


class Skip(StrEnum):
    """Why an answer that went badly gives no row."""

    DUPLICATE = "duplicate"
    KNOWN = "known"
    NO_TEXT = "no_text"
    UNFIT = "unfit"


class Chosen(NamedTuple):
    id: str
    """Its row's."""
    trial: Trial
    reasons: Sequence[str]
    is_later_turn: bool = False

    @property
    def is_masked(self) -> bool:
        return bool(_MASK.search(self.trial.query.text))


@dataclass(frozen=True)
class Wanted:
    reasons: Collection[str] = REASONS
    ids: Sequence[str] = ()
    """Answers to take in place of those, however they went."""
    since: float = 0
    limit: int = 50


class Choice(NamedTuple):
    chosen: Sequence[Chosen]
    skipped: Counter[Skip]
    has_more: bool


def row_id(query: str) -> str:
    """Name a row by its query, so that it is known again after a person has reworded it."""
    words = " ".join(normalize("NFKC", query).casefold().split())
    return "live-" + blake2b(words.encode(errors="backslashreplace"), digest_size=6).hexdigest()


def choose(
    transaction: Transaction,
    audit: LiveAudit,
    wanted: Wanted,
    known: Collection[str],
    fits: Callable[[str], bool],
) -> Choice:
    """Take the newest answer to each query whose row's id isn't `known`, and whose text `fits`."""
    audit_id = read_audit(transaction, audit.name).id
    chosen: dict[str, Chosen] = {}
    skipped, has_more = Counter[Skip](), False
    for trial in _candidates(transaction, audit, audit_id, wanted):
        if not (trial and trial.query.text.strip()):
            skipped[Skip.NO_TEXT] += 1
        elif (id_ := row_id(trial.query.text)) in known:
            skipped[Skip.KNOWN] += 1
        elif id_ in chosen:
            skipped[Skip.DUPLICATE] += 1
        elif not fits(trial.query.text):
            skipped[Skip.UNFIT] += 1
        elif has_more := len(chosen) == wanted.limit:
            break
        else:
            chosen[id_] = Chosen(id_, trial, _reasons(audit, trial))
    later = failures.later_turns(transaction, audit_id, [c.trial.position for c in chosen.values()])
    found = [each._replace(is_later_turn=each.trial.position in later) for each in chosen.values()]
    return Choice(found, skipped, has_more)


def _candidates(
    transaction: Transaction, audit: LiveAudit, audit_id: int, wanted: Wanted
) -> Iterator[Trial | None]:
    """Yield the answers that are wanted, newest first, with None for one whose text is gone."""

    def read(numbers: Collection[int]) -> list[Trial]:
        return [trial for _, trial in read_answers(transaction, audit_id, numbers)][::-1]

    if wanted.ids:
        yield from read({_number_of(transaction, audit, audit_id, each) for each in wanted.ids})
        return
    for batch in failures.read_failures(transaction, audit_id, wanted.reasons, wanted.since):
        yield from (None for has_text in batch.values() if not has_text)
        trials = read([number for number, has_text in batch.items() if has_text])
        yield from (each for each in trials if {*_reasons(audit, each)} & {*wanted.reasons})


def _number_of(transaction: Transaction, audit: LiveAudit, audit_id: int, id_: str) -> int:
    if number := failures.find_answer(transaction, audit_id, key_of(id_.strip())):
        return number
    raise InputError(f"--id: `{audit.name}` has no answer `{one_line(id_, 80)}`. Check the id.")


def _reasons(audit: LiveAudit, trial: Trial) -> list[str]:
    """Say how an answer went badly. A person who marked it correct overrules a complaint."""
    result, checks = trial.result, {each.name for each in audit.checks}
    is_cleared = result.judged is not None and result.verdict is Verdict.CORRECT
    found = {
        COMPLAINT: trial.outcome.complained and not is_cleared,
        WRONG: result.verdict is Verdict.WRONG,
        FAILED_CHECK: any(f.grade is Grade.FAIL and f.check in checks for f in trial.findings),
    }
    return [reason for reason, holds in found.items() if holds]
