"""The verdict that counts for an answer: a person's mark, or else that of today's judge.

Stored trials keep the verdict that they were given at the time. This is laid over them as they are
read, so two configs with different judges can share a database.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache

from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.contracts.reviews import REST, Review, Sample, side_of, side_sizes
from auditor.model import Expectation, Grades, Outcome, Place, Query, Result, Trial, Verdict
from auditor.replay.audit import Audit
from auditor.replay.check_marks import CheckMarks
from auditor.replay.edits import Edits, Question, current_marks, question_of
from auditor.store.database import Transaction
from auditor.store.history import read_trials_at
from auditor.store.judgements import read_answers_at, read_seen_at, runs_of_other_judges
from auditor.store.reviews import StoredMark, read_marks
from auditor.store.spans import PastTrial
from auditor.store.text import key_of_text, storable

Item = tuple[Place, Query, Outcome]


class Marks:
    """An audit's marks. It notes the answers that it is shown, to tell which have changed."""

    def __init__(self, audit_id: int = 0, stored: Sequence[StoredMark] = ()) -> None:
        self._audit_id = audit_id
        self.edits = Edits()
        """Whoever asks for their `sample` must give these first."""
        self.on_checks = CheckMarks(audit_id, (each for each in stored if each.check))
        self._marks: dict[Question, dict[bytes | None, StoredMark]] = defaultdict(dict)
        for each in (each for each in stored if not each.check):
            of_question = self._marks[question_of(each.query)]
            of_question[each.answer_key] = each.after(of_question.get(each.answer_key))
        self._shown: dict[int, tuple[Question, bytes | None]] = {}
        self.judged: dict[Place, Verdict] = {}
        """What today's judge says of the marked answers. Only those that it saw measure it."""

    def __iter__(self) -> Iterator[StoredMark]:
        return (each for answers in self._marks.values() for each in answers.values())

    def has_any(self, query: Query) -> bool:
        return bool(self._marks) and question_of(query) in self._marks

    def result(
        self, query: Query, answer_key: bytes | None, judged: Result, *, note: bool
    ) -> Result:
        """Return the mark on this answer as its result, if it has one."""
        if judged.verdict is Verdict.ERROR:
            return judged
        if note:
            self._shown[query.key] = question_of(query), answer_key
        if not (mark := self._marks.get(question_of(query), {}).get(answer_key)):
            return judged
        # To a judge that failed, this answer is as good as one that it is unsure of.
        own = Verdict.UNSURE if judged.verdict is Verdict.UNJUDGED else judged.verdict
        reason = (
            f"a person marked it {mark.marked}; the judge said {judged.verdict}: {judged.reason}"
        )
        return judged._replace(
            verdict=_verdict(mark), reason=reason, failure=None, judged=own, picked=mark.picked
        )

    def apply(self, trial: Trial, *, note: bool = True) -> Trial:
        trial = self.on_checks.apply(trial, note=note) if trial.findings else trial
        if trial.withheld or not self.has_any(trial.query):
            return trial
        answer = trial.reply.answer
        key = None if answer is None else key_of_text(self._audit_id, storable(answer))
        return trial._replace(result=self.result(trial.query, key, trial.result, note=note))

    def shown_keys(self) -> set[int]:
        """Return the keys of the queries whose answers it has noted."""
        return {*self._shown, *self.on_checks.shown}

    def recall(self, other: "Marks", keys: Container[int]) -> None:
        """Take it that these queries have the answers that other marks were shown."""
        self._shown = {key: each for key, each in other._shown.items() if key in keys}
        self.on_checks.shown = {k: each for k, each in other.on_checks.shown.items() if k in keys}

    def sample(self, among: Container[int] | None = None) -> Sample:
        """Return the marks as a measure of the judge, for the answers shown, or these queries'."""
        among = self.shown_keys() if among is None else among
        shown = dict(self._shown[key] for key in sorted(self._shown) if key in among)
        reviews = []
        for each in sorted((m for m in self if not m.picked), key=lambda each: each.drawn_at):
            expects = each.query.expects
            if (judged := self.judged.get(each.place, Verdict.UNJUDGED)) is Verdict.UNJUDGED:
                continue
            side, question = side_of(Outcome(each.drawn_as, expects)), question_of(each.query)
            review = Review(
                each.drawn_at,
                each.judge,
                REST if side is None else side,
                side_sizes(each.window),
                Outcome(_verdict(each), expects, None, judged),
                shown[question] != each.answer_key if question in shown else None,
            )
            reviews.append((each, review))
        on_checks = self.on_checks.samples(self.edits, among)
        return Sample(self.edits.allow_for(FALSIFICATION_RATE, reviews), on_checks)


def _verdict(mark: StoredMark) -> Verdict:
    """To a query that has no answer, the correct reply is one that declines."""
    is_refusal = mark.marked is Verdict.CORRECT and mark.query.expects is Expectation.DECLINE
    return Verdict.ABSTAINED if is_refusal else mark.marked


class Verdicts:
    """Revises an audit's stored trials. With no `audit`, it knows the marks and no judge."""

    def __init__(
        self,
        transaction: Transaction,
        audit_id: int,
        audit: Audit | None,
        marks: Sequence[StoredMark] | None = None,
    ) -> None:
        """Read the audit's marks, unless it is given the current ones."""
        self._transaction, self._judge = transaction, audit.judge_key if audit else None
        self.stale: set[Place] = set()
        """The trials revised so far that still have another judge's verdict."""
        self.unseen: set[Place] = set()
        """Those of them, and the marked ones, that today's judge may yet be shown."""
        self._is_by_other: dict[int, bool] = {}
        self._checks = {(each.name, each.version) for each in audit.checks} if audit else None
        self._current = cache(self._under_todays_settings)
        if marks is None:
            marks = read_marks(transaction, audit_id)
            marks = current_marks(marks, audit) if audit else marks
        self.marks = Marks(audit_id, marks)
        if given := {each.place: each.given for each in self.marks}:
            given |= {place: each.verdict for place, each in self.judged_again(given).items()}
            self.marks.judged = {place: given[place] for place in given.keys() - self.stale}
            self.stale.clear()

    def outcomes(self, items: Sequence[Item], *, note: bool = False) -> dict[Place, Outcome]:
        """Return the outcomes that may differ from those stored. `note` says these are latest."""
        again = self.judged_again(place for place, _, _ in items)
        marked = [place for place, query, _ in items if self.marks.has_any(query)]
        answers = read_answers_at(self._transaction, marked, None)
        # An answer that was withheld has no key, like one that was never given.
        keys = {place: key for place, key, depends, _ in answers if key or not depends}
        found = {}
        for place, query, outcome in items if again or keys else ():
            if place in again or place in keys:
                result = again.get(place) or Result(outcome.before_marks.verdict)
                if place in keys:
                    result = self.marks.result(query, keys[place], result, note=note)
                found[place] = outcome._replace(
                    verdict=result.verdict, judged=result.judged, picked=result.picked
                )
        checked = [item for item in items if item[2].checks]
        marks = self.marks.on_checks
        seen = dict(
            read_seen_at(self._transaction, (p for p, q, _ in checked if marks.has_any(q.key)))
        )
        for place, query, outcome in checked:
            grades = self._current(outcome.checks)
            if place in seen:
                grades = marks.grades(query.key, seen[place], grades, note=note)
            if grades != outcome.checks:
                found[place] = found.get(place, outcome)._replace(checks=grades)
        return found

    def _under_todays_settings(self, grades: Grades) -> Grades:
        return tuple(each for each in grades if self._checks is None or each[:2] in self._checks)

    def revised(self, trials: Iterable[PastTrial]) -> list[PastTrial]:
        """Give past trials the outcomes that count."""
        trials = [*trials]
        found = self.outcomes([(each.place, each.query, each.outcome) for each in trials])
        return [
            each._replace(outcome=found[each.place]) if each.place in found else each
            for each in trials
        ]

    def trials_at(self, places: Iterable[Place]) -> Iterator[tuple[Place, Trial]]:
        """Read the trials at these places, oldest first, with the results that count."""
        again = self.judged_again(places := [*places])
        for place, trial in read_trials_at(self._transaction, places):
            yield (
                place,
                self.marks.apply(trial._replace(result=again.get(place, trial.result)), note=False),
            )

    def judged_again(self, places: Iterable[Place]) -> dict[Place, Result]:
        """Return today's judge's results for those of these trials that another one judged."""
        if self._judge is None:
            return {}
        places = [*places]
        new = [*{run for run, _ in places if run not in self._is_by_other}]
        others = runs_of_other_judges(self._transaction, new, self._judge)
        self._is_by_other |= {run: run in others for run in new}
        found = {}
        old = (place for place in places if self._is_by_other[place.run])
        for place, key, depends, result in read_answers_at(self._transaction, old, self._judge):
            if depends and result and result.verdict is not Verdict.ERROR:
                found[place] = result
            elif depends:
                self.stale.add(place)
                if key and not result:
                    self.unseen.add(place)
        return found
