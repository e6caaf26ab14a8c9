"""The grade that counts for a check: a person's mark, or else its own under today's settings."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from auditor.contracts.rates import rate_of
from auditor.contracts.reviews import Review, Sample, side_of, side_sizes
from auditor.model import Expectation, Finding, Grade, Graded, Grades, Outcome, Trial, Verdict
from auditor.store.judgements import seen_key
from auditor.store.reviews import StoredMark


class CheckMarks:
    """Marks on checks. Each holds while its query gets the same answer, passages and calls."""

    def __init__(self, audit_id: int = 0, stored: Iterable[StoredMark] = ()) -> None:
        self._audit_id = audit_id
        self._marks: dict[int, dict[tuple[object, ...], StoredMark]] = defaultdict(dict)
        for each in stored:
            self._marks[each.query.key][each.check, each.judge, each.seen_key] = each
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
            grade = Grade.FAIL if mark.marked is Verdict.WRONG else Grade.PASS
            return own._replace(grade=grade, judged=own.grade)

        return tuple(marked(each.before_marks) for each in grades)

    def apply(self, trial: Trial, *, note: bool) -> Trial:
        if trial.withheld or not self.has_any(trial.query.key):
            return trial
        seen = seen_key(self._audit_id, trial)
        grades = self.grades(trial.query.key, seen, trial.grades, note=note)
        marked = {each.check: each.grade for each in grades if each.judged}

        def with_mark(own: Finding) -> Finding:
            if not (grade := marked.get(own.check)):
                return own
            reason = f"a person marked it {grade}; the check said {own.grade}: {own.reason}"
            return own._replace(grade=grade, judged=own.grade, reason=reason.rstrip(": "))

        return trial._replace(findings=tuple(map(with_mark, trial.findings)))

    def samples(self, among: Container[int]) -> Mapping[str, Sample]:
        """Return the marks as a measure of each check, by its rate, from these queries' answers."""
        reviews = defaultdict(list)
        marks = (each for of_query in self._marks.values() for each in of_query.values())
        for each in sorted(marks, key=lambda each: each.drawn_at):
            outcome = Outcome(each.marked, Expectation.ANSWER, None, each.drawn_as)
            side, key = side_of(outcome), each.query.key
            assert side is not None
            sizes = side_sizes(each.window)
            changed = (
                self.shown[key] != each.seen_key if key in among and key in self.shown else None
            )
            review = Review(each.drawn_at, each.judge, side, sizes, outcome, changed)
            reviews[rate_of(each.check or "")].append(review)
        return {rate: Sample(each) for rate, each in reviews.items()}
