"""Reads Langfuse's scores, as sent to /api/public/scores and /api/public/ingestion."""

from collections.abc import Collection
from typing import Any

from auditor.errors import InputError
from auditor.ingest.bodies import parse_json
from auditor.ingest.otlp.thumbs import Score, ScoreError, feedback_of
from auditor.ingest.otlp.values import Budget, identifier
from auditor.ingest.records import Feedback, Refused

_MAX_ERRORS = 100


def read_scores(
    body: bytes, *, feedback_names: Collection[str] = ()
) -> tuple[list[Feedback], list[Refused], dict[str, Any]]:
    """Read one score, a list of them or an ingestion batch, and give the client's reply too."""
    request = parse_json(body)
    is_ingestion = isinstance(request, dict) and "batch" in request
    if isinstance(request, dict):
        items = request["batch"] if is_ingestion else [request]
    else:
        items = request
    if not isinstance(items, list):
        raise InputError("the body must be a score, a list of scores, or an object with a batch")
    Budget().spend(0, records=len(items))
    feedback, refused = [], []
    for at, item in enumerate(items):
        try:
            if found := _feedback(_score_in(item) if is_ingestion else item, feedback_names):
                feedback.append(found)
        except ScoreError as error:
            refused.append(Refused(at, str(error)))
    if is_ingestion:
        return feedback, refused, _ingestion_reply(items, refused)
    if isinstance(request, dict):
        return feedback, refused, {"id": _id_of(request)}
    return feedback, refused, _list_reply(items, refused)


def _score_in(event: Any) -> Any:
    if not isinstance(event, dict) or event.get("type") != "score-create":
        raise ScoreError(
            "only score-create events are read here. Send traces by OTLP, as Langfuse's SDK does "
            "from version 3 for Python and 4 for JavaScript"
        )
    return event.get("body")


def _feedback(fields: Any, names: Collection[str]) -> Feedback | None:
    if not isinstance(fields, dict):
        raise ScoreError("a score must be an object with a name, a value and a traceId")
    if not names and fields.get("source") in ("EVAL", "ANNOTATION"):
        return None
    score = Score(
        identifier(fields.get("traceId")) or identifier(fields.get("observationId")),
        fields.get("name"),
        fields.get("value"),
        fields.get("stringValue"),
        fields.get("comment"),
        is_boolean=fields.get("dataType") == "BOOLEAN",
    )
    return feedback_of(score, names)


def _id_of(item: Any) -> str:
    return (identifier(item.get("id")) or "") if isinstance(item, dict) else ""


def _ingestion_reply(events: list[Any], refused: list[Refused]) -> dict[str, Any]:
    problems = dict(refused)
    return {
        "successes": [
            {"id": _id_of(event), "status": 201}
            for at, event in enumerate(events)
            if at not in problems
        ],
        "errors": [
            {"id": _id_of(events[at]), "status": 400, "message": problem} for at, problem in refused
        ],
    }


def _list_reply(scores: list[Any], refused: list[Refused]) -> dict[str, Any]:
    if not refused:
        return {"message": "Accepted"}
    errors = [{"message": f"score {at}: {problem}"} for at, problem in refused[:_MAX_ERRORS]]
    return {"accepted": len(scores) - len(refused), "rejected": len(refused), "errors": errors}
