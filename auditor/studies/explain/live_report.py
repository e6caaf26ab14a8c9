"""The parts of an explanation that only live answers have, as text and as JSON."""

from collections.abc import Sequence

from auditor.model import Grade, Trial
from auditor.printable import one_line, timestamp
from auditor.report.data import Json
from auditor.report.examples import EXAMPLE_CHARS, Fields, evidence_fields, said_in
from auditor.store.spans import PastTrial


def side_data(trials: Sequence[PastTrial]) -> Json | None:
    """Describe a side, whose answers are newest first."""
    if not trials:
        return None
    first, last = trials[-1], trials[0]
    return {
        "answers": len(trials),
        "out_of": last.place.position - first.place.position + 1,
        "first_run": first.place.run,
        "last_run": last.place.run,
        "from": timestamp(first.asked_at, "seconds"),
        "to": timestamp(last.asked_at, "seconds"),
    }


def describe_side(side: Json | None) -> str:
    if not side:
        return "no answers"
    counted = f"{side['answers']:,} answers"
    if side["answers"] < side["out_of"]:
        counted += f", taken out of {side['out_of']:,} whatever their outcomes"
    return f"{counted}, from {side['from']} to {side['to']}"


def describe_delay(delay_s: float) -> str:
    return (
        f"comes late, so complaint_rate leaves out the last {delay_s:,.0f} s of answers, if enough "
        "remain. It may yet rise."
    )


def answer_data(trial: Trial) -> Json:
    query, thumbs = trial.query, trial.feedback
    return {
        "id": query.id,
        "query": None if trial.withheld else query.text,
        "received_at": timestamp(trial.observation.asked_at),
        "session": trial.reply.kept.get("session"),
        "columns": dict(query.for_judge),
        "thumbs": thumbs and str(thumbs),
        "comment": thumbs and thumbs.comment,
    }


def answer_fields(trial: Trial) -> Fields:
    seen, thumbs, failure = trial.observation, trial.feedback, trial.result.failure
    about = [seen.query.id, timestamp(seen.asked_at, "seconds"), seen.reply.version]
    fields = [("id" if seen.query.id else "at", ", ".join(filter(None, about)))]
    if trial.withheld:
        fields.append(("text", "was not stored" if seen.query.id else "expired, or was forgotten"))
    else:
        fields += [("query", seen.query.text), ("answer", said_in(seen))]
    fields.append(("error", failure.quote if failure else ""))
    if trial.query.is_judged:
        fields.append(("verdict", trial.result.verdict))
    fields += [(f.check, f.reason or "fails") for f in trial.findings if f.grade is Grade.FAIL]
    if thumbs:
        fields.append(("thumbs", f"{thumbs}: {thumbs.comment}" if thumbs.comment else str(thumbs)))
    own = [(name, one_line(text, EXAMPLE_CHARS)) for name, text in fields if text]
    return own + evidence_fields(seen, 2)
