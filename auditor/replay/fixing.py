"""Gives an audit the fixes that people have made to its hold-out."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from auditor.errors import InputError
from auditor.holdout.fix import Fix
from auditor.holdout.overlay import lay_over
from auditor.replay.audit import Audit, needs_of, with_holdout
from auditor.settings.judges import JudgeSettings, RegexSettings
from auditor.store.database import Transaction
from auditor.store.fixes import read_fixes


def stored_fixes(transaction: Transaction, name: str) -> list[Fix]:
    return [Fix.of(*each) for each in read_fixes(transaction, name)]


def as_fixed(transaction: Transaction, audit: Audit) -> Audit:
    """Return an audit with the fixes that are stored now, in place of any that it has."""
    return with_fixes(audit, stored_fixes(transaction, audit.name))


def with_fixes(audit: Audit, fixes: Sequence[Fix]) -> Audit:
    """Return an audit with these fixes, or itself if it has them.

    The file or the config may have changed since a fix was made. If the audit can't run with one,
    that one is left out, and no longer applies.
    """
    if [*audit.holdout.overlay.fixes] == [*fixes]:
        return audit
    is_pattern = takes_patterns(audit.judge)
    misread = {each.id for each in fixes if each.reference and each.is_pattern != is_pattern}
    with suppress(InputError):
        return laid_over(audit, fixes, misread)
    left_out = {each.id for each in fixes if each.stands}
    best, batches = laid_over(audit, fixes, left_out), [sorted(left_out - misread)]
    while batches:
        batch = batches.pop()
        try:
            best = laid_over(audit, fixes, left_out.difference(batch))
            left_out = left_out.difference(batch)
        except InputError:
            if half := len(batch) // 2:
                batches += [batch[half:], batch[:half]]
    return best


def laid_over(audit: Audit, fixes: Sequence[Fix], left_out: Collection[int]) -> Audit:
    """Return an audit with these fixes, or raise InputError if it couldn't run with them."""
    settings, filed = audit.settings, audit.holdout.as_filed
    holdout = lay_over(filed, fixes, settings.holdout, needs_of(settings), left_out)
    return with_holdout(audit, holdout)


def takes_patterns(judge: JudgeSettings) -> bool:
    """Say whether a judge reads a reference as a regular expression."""
    return isinstance(judge, RegexSettings) and not judge.pattern
