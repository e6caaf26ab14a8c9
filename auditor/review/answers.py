"""Reads an audit's stored answers for people, and stores their marks, whatever the audit's kind."""

from collections.abc import Iterable, Mapping

from auditor.contracts.rates import GRADE_OF, NO_TRIALS, VERDICT_OF
from auditor.errors import InputError
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.ingest.window import read_live_window
from auditor.model import MAX_TURNS, Expectation, Place, Trial, Verdict
from auditor.printable import one_line
from auditor.replay.kept_window import KeptWindow, keep_window
from auditor.replay.verdicts import Verdicts
from auditor.review.live import LiveSampler, UnjudgedSampler
from auditor.review.replayed import HoldoutSampler
from auditor.review.sampler import (
    NothingLeftError,
    Sampler,
    markable_checks,
    new_key,
    require_markable,
)
from auditor.store import reviews
from auditor.store.actions import ActionKind, Actor, record
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.history import read_trials_at
from auditor.store.live import marks as live_marks
from auditor.store.live.looking import read_earlier
from auditor.store.live.said import read_answers
from auditor.store.marks import Given, save_marks

VERDICTS = Verdict.CORRECT, Verdict.WRONG, Verdict.ABSTAINED
"""What a person may say of an answer. Of a check, the first two stand for pass and fail."""


def subject_of(place: Place, check: str | None) -> str:
    """Name what a mark is about, in the record of actions."""
    return f"{place.run}-{place.position} {check or ''}".strip()


def checks_to_mark(audit: AnyAudit, trial: Trial) -> list[str | None]:
    """List the checks on which an answer can take a mark, after None if the answer itself can."""
    if trial.withheld or trial.result.verdict is Verdict.ERROR:
        return []
    known = markable_checks(audit)
    graded = (each for each in trial.findings if each.grade in VERDICT_OF)
    is_judged = isinstance(audit, LiveAudit) or trial.query.expects is not Expectation.UNKNOWN
    return [*[None] * is_judged, *(f.check for f in graded if known.get(f.check) == f.version)]


class Answers:
    """One audit's answers, within a transaction. A daemon has its window `kept` already."""

    def __init__(
        self, transaction: Transaction, audit: AnyAudit, kept: KeptWindow | None = None
    ) -> None:
        self.transaction, self.audit, self._kept = transaction, audit, kept
        self.stored = read_audit(transaction, audit.name)

    def sampler(self, check: str | None, now: float) -> Sampler:
        if isinstance(audit := self.audit, LiveAudit):
            live = read_live_window(self.transaction, audit, now)
            return (LiveSampler if check else UnjudgedSampler)(audit, live, check)
        require_markable(audit, check)
        if not (window := self._kept or keep_window(self.transaction, audit, now)):
            raise NothingLeftError(
                f"{audit.name}: the window holds no judged answer to review. Run `auditor "
                "coverage` first."
            )
        return HoldoutSampler(audit, window, check)

    def shown(self, places: Iterable[Place]) -> dict[Place, Trial]:
        """Read trials with the results that count, and each query as the hold-out now words it."""
        if isinstance(audit := self.audit, LiveAudit):
            numbers = (each.position for each in places if not each.run)
            return dict(read_answers(self.transaction, self.stored.id, numbers))
        marks = self._kept.kept.current_marks if self._kept else None
        own = filter(self._is_own, places)
        trials = Verdicts(self.transaction, self.stored.id, audit, marks).trials_at(own)
        return {
            place: trial._replace(observation=trial.observation._replace(query=query))
            for place, trial in trials
            for query in [audit.queries.get(trial.query.key, trial.query)]
        }

    def earlier(self, place: Place) -> list[Trial]:
        """Read what came before a live answer in its session."""
        if place.run:
            return []
        numbers = read_earlier(self.transaction, self.stored.id, place.position, MAX_TURNS)
        return [trial for _, trial in read_answers(self.transaction, self.stored.id, numbers)]

    def drawn_verdicts(self) -> dict[str, tuple[Verdict, str | None]]:
        store = live_marks if isinstance(self.audit, LiveAudit) else reviews
        return store.drawn_verdicts(self.transaction, self.stored.id)  # type: ignore[no-any-return]

    def why_unmarkable(self, place: Place, check: str | None) -> str | None:
        return self._why_unmarkable(self._as_stored(place), check)

    def _why_unmarkable(self, trial: Trial | None, check: str | None) -> str | None:
        if not trial:
            return "This answer is no longer stored, so it can't be marked."
        if not isinstance(self.audit, LiveAudit) and trial.query.key not in self.audit.queries:
            return "This answer's row has been edited or flagged, so a mark on it wouldn't count."
        if trial.withheld:
            return "This answer's text is no longer stored, so it can't be marked."
        if check not in checks_to_mark(self.audit, trial):
            return (
                "This answer can't take that mark. The check may have changed since it was shown."
            )
        return None

    def given(self, place: Place, check: str | None) -> list[tuple[Given, bool]]:
        """List the marks on a trial's answer, oldest first, each with whether it was picked."""
        about = check, markable_checks(self.audit).get(check or "")
        if place.run:
            return reviews.read_given(self.transaction, self.stored.id, place, *about)
        return live_marks.read_given(self.transaction, self.stored.id, place.position, about)

    def mark(
        self,
        place: Place,
        check: str | None,
        verdict: Verdict,
        actor: Actor,
        key: str | None = None,
    ) -> int | None:
        """Mark the answer of a stored trial, and return the action's id.

        With no `key` under which it was drawn, it is picked out. The same mark again does nothing.
        """
        if verdict not in (GRADE_OF.keys() & VERDICTS if check else VERDICTS):
            raise InputError("Choose one of the verdicts that the page offers.")
        trial = self._as_stored(place)
        if why := self._why_unmarkable(trial, check):
            raise InputError(why)
        earlier = [given for given, _ in self.given(place, check)]
        if not key and earlier and earlier[-1].marked is verdict:
            return earlier[-1].action_id
        assert trial
        name = f"live answer {place.position:,}"
        if place.run:
            name = (
                f"the answer to {one_line(trial.query.id, 60)}" if trial.query.id else "an answer"
            )
        said = (
            f"as {'failing' if verdict is Verdict.WRONG else 'passing'} {check}"
            if check
            else verdict
        )
        what = f"marked {name} {said}" + (
            ", in place of an earlier mark" if earlier and not key else ""
        )
        audit_id, subject = self.stored.id, subject_of(place, check)
        action_id = record(self.transaction, audit_id, actor, ActionKind.MARK, what, subject)
        key = key or self._pick(place, trial, check, actor.at)
        save_marks(self.transaction, audit_id, {key: Given(verdict, actor.at, action_id)})
        return action_id

    def mark_drawn(self, marks: Mapping[str, Verdict], actor: Actor) -> None:
        """Store a sheet's marks, by the keys under which their answers were drawn."""
        what = (
            f"marked {len(marks):,} {'answer' if len(marks) == 1 else 'answers'} in a spreadsheet"
        )
        action_id = record(self.transaction, self.stored.id, actor, ActionKind.MARK, what)
        given = {key: Given(verdict, actor.at, action_id) for key, verdict in marks.items()}
        save_marks(self.transaction, self.stored.id, given)

    def _pick(self, place: Place, trial: Trial, check: str | None, now: float) -> str:
        key, version = new_key(), markable_checks(self.audit).get(check or "")
        if setup := reviews.setup_at(self.transaction, self.stored.id, place):
            picked = reviews.DrawnVerdict(key, trial.query.key, *place, trial.result.verdict)
            reviews.save_drawn(
                self.transaction, setup, [picked], version or "", NO_TRIALS, now, check
            )
        else:
            drawn, about = {key: (place.position, 0)}, (check, version)
            live_marks.save_drawn(self.transaction, self.stored.id, drawn, (), now, about)
        return key

    def _as_stored(self, place: Place) -> Trial | None:
        if isinstance(self.audit, LiveAudit):
            return self.shown([place]).get(place)
        own = filter(self._is_own, [place])
        return dict(read_trials_at(self.transaction, own)).get(place)

    def _is_own(self, place: Place) -> bool:
        return bool(reviews.setup_at(self.transaction, self.stored.id, place))
