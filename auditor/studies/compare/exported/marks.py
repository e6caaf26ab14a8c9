"""The marks that exports carry. As in a database, each holds wherever its answer comes again."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from auditor.model import Finding, Grade, Trial, Verdict
from auditor.replay.edits import question_of
from auditor.store.judgements import seen_key


@dataclass(frozen=True)
class ExportedMarks:
    verdicts: dict[Hashable, Verdict] = field(default_factory=dict)
    grades: dict[Hashable, Grade] = field(default_factory=dict)

    def add(self, trial: Trial, verdict: Verdict | None, grades: Mapping[str, Grade]) -> None:
        if verdict:
            self.verdicts[_answer(trial)] = verdict
        for each in (each for each in trial.findings if each.check in grades):
            self.grades[_checked(trial, each)] = grades[each.check]

    def __or__(self, later: "ExportedMarks") -> "ExportedMarks":
        return ExportedMarks(self.verdicts | later.verdicts, self.grades | later.grades)

    def apply(self, trial: Trial) -> Trial:
        def marked(own: Finding) -> Finding:
            grade = self.grades.get(_checked(trial, own))
            is_graded = own.grade not in (Grade.SKIPPED, Grade.EXEMPT)
            return own.marked(grade, picked=False) if grade and is_graded else own

        if trial.withheld:
            return trial
        if self.grades:
            trial = trial._replace(findings=tuple(map(marked, trial.findings)))
        own, mark = trial.result, self.verdicts.get(_answer(trial))
        if not mark or own.verdict is Verdict.ERROR:
            return trial
        reason = f"a person marked it {mark}; the judge said {own.verdict}: {own.reason}"
        return trial._replace(result=own._replace(verdict=mark, reason=reason, failure=None))


def _answer(trial: Trial) -> Hashable:
    return question_of(trial.query), trial.reply.answer


def _checked(trial: Trial, finding: Finding) -> Hashable:
    return trial.query.key, finding.check, finding.version, seen_key(0, trial)
