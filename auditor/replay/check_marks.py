"""The grade that counts for a check: a person's mark, or else its own under today's settings."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from auditor.contracts.rates import GRADE_OF, rate_of
from auditor.contracts.reviews import Review, Sample, side_of, side_sizes
from auditor.model import Expectation, Grade, Graded, Grades, Outcome, Trial
from auditor.replay.edits import Edits
from auditor.store.judgements import seen_key
from auditor.store.reviews import StoredMark


class CheckMarks:
    """Marks on checks. Each holds while its query gets the same answer, passages and calls."""

    def __init__(self, audit_id: int = 0, stored: Iterable[StoredMark] = ()) -> None:
        self._audit_id = audit_id
        self._marks: dict[int, dict[tuple[object, ...], StoredMark]] = defaultdict(dict)
        for each in stored:
            of_query, about = self._marks[each.query.key], (each.check, each.judge, each.seen_key)
            of_query[about] = each.after(of_query.get(about))
        self.shown: dict[int, bytes] = {}

    def has_any(self, query_key: int) -> bool:
        return query_key in self._marks

    def grades(self, query_key: int, seen: bytes, grades: Grades, *, note: bool) -> Grades:
        """Put the marks on this answer in place of its grades."""
        if note:
            self.shown[query_key] = seen

        def marked(own: Graded) -> Graded:
            mark = self._marks[query_key].get((own.check, own.version, seen))
            if not mark or own.grade is Grade.SKIPPED:
                return own
            return own._replace(grade=GRADE_OF[mark.marked], judged=own.grade, picked=mark.picked)

        return tuple(marked(each.before_marks) for each in grades)

    def apply(self, trial: Trial, *, note: bool) -> Trial:
        if trial.withheld or not self.has_any(trial.query.key):
            return trial
        seen = seen_key(self._audit_id, trial)
        grades = self.grades(trial.query.key, seen, trial.grades, note=note)
        marked = {each.check: each for each in grades if each.judged}
        findings = (
            own.marked(mark.grade, picked=mark.picked) if (mark := marked.get(own.check)) else own
            for own in trial.findings
        )
        return trial._replace(findings=tuple(findings))

    def samples(self, edits: Edits, among: Container[int]) -> Mapping[str, Sample]:
        """Return the marks as a measure of each check, by its rate, from these queries' answers."""
        reviews = defaultdict(list)
        marks = (m for of_query in self._marks.values() for m in of_query.values() if not m.picked)
        for each in sorted(marks, key=lambda each: each.drawn_at):
            outcome = Outcome(each.marked, Expectation.ANSWER, None, each.drawn_as)
            side, key = side_of(outcome), each.query.key
            assert side is not None
            sizes = side_sizes(each.window)
            changed = (
                self.shown[key] != each.seen_key if key in among and key in self.shown else None
            )
            review = Review(each.drawn_at, each.judge, side, sizes, outcome, changed)
            reviews[rate_of(each.check or "")].append((each, review))
        return {rate: Sample(edits.allow_for(rate, each)) for rate, each in reviews.items()}
