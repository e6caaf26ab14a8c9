"""Which scores are a user's thumbs, and what their clients are told."""

import json

import pytest

from auditor.errors import InputError
from auditor.ingest.otlp import read_logs, read_scores, read_traces
from auditor.ingest.records import Feedback
from tests.ingest.otlp_requests import TRACE, log, pairs, request, span

EVENT = "gen_ai.evaluation.result"
DOWN = {"gen_ai.evaluation.name": "user_feedback", "gen_ai.evaluation.score.label": "thumbs_down"}


def score(name="user-feedback", value=0, **more):
    return {"id": "s", "traceId": "t", "name": name, "value": value} | more


def read(body, **options):
    return read_scores(json.dumps(body).encode(), **options)


def outcome(fields, **options):
    feedback, refused, _ = read(fields, **options)
    if feedback:
        return "down" if feedback[0].is_complaint else "up"
    return "refused" if refused else "ignored"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (score(), "down"),
        (score(value=1), "up"),
        (score("userFeedback", -1), "down"),
        (score("thumbs", "Thumbs-Down"), "down"),
        (score("thumbs", "👍"), "up"),
        (score("thumbs_up_down", 1), "up"),
        (score("thumbs_down", 1), "down"),
        (score("not_helpful", True), "down"),
        (score("disliked", "no"), "up"),
        (score("was helpful", "No"), "down"),
        (score("user_rating", 0, dataType="BOOLEAN"), "down"),
        (score("user_rating", 1), "refused"),
        (score(value=4), "refused"),
        (score(value=0.3), "refused"),
        (score(value=float("nan")), "refused"),
        (score(value=[0]), "refused"),
        (score(traceId=None, sessionId="s"), "refused"),
        (score(None), "refused"),
        (score("toxicity", 0), "ignored"),
        (score("relevance", 0.3), "ignored"),
        (score("helpfulness", 0), "ignored"),
        (score("likelihood", 0), "ignored"),
        (score("llm_feedback", 0), "ignored"),
        (score("toxicity_rating", False), "ignored"),
        (score("helpful", 0, source="EVAL"), "ignored"),
    ],
)
def test_only_a_users_unambiguous_thumbs_count(fields, expected):
    assert outcome(fields) == expected


def test_given_names_replace_the_default_ones():
    names = {"feedback_names": ["bewertung"]}
    assert (outcome(score("bewertung"), **names), outcome(score(), **names)) == ("down", "ignored")


def test_each_of_langfuses_forms_gets_its_own_reply():
    assert read(score(comment="Wrong")) == ([Feedback("t", True, "Wrong")], [], {"id": "s"})
    *_, listed = read([score(), 7])
    assert (listed["accepted"], listed["rejected"], len(listed["errors"])) == (1, 1, 1)
    events = [
        {"id": "a", "type": "trace-create", "body": {}},
        {"id": "b", "type": "score-create", "body": score()},
    ]
    feedback, refused, told = read({"batch": events})
    assert (feedback, told["successes"]) == ([Feedback("t", True)], [{"id": "b", "status": 201}])
    assert told["errors"] == [{"id": "a", "status": 400, "message": refused[0].problem}]


@pytest.mark.parametrize("body", [7, {"batch": "x"}, [0] * 50_001])
def test_a_body_that_is_no_batch_of_scores_is_refused_whole(body):
    with pytest.raises(InputError):
        read(body)


@pytest.mark.parametrize("is_json", [True, False])
def test_an_evaluation_names_its_response_or_else_its_trace(is_json):
    records = [
        log(EVENT, DOWN | {"gen_ai.response.id": "r", "gen_ai.evaluation.explanation": "No"}),
        log(EVENT, DOWN),
        log(EVENT, DOWN | {"gen_ai.evaluation.name": "Relevance"}),
        log(EVENT, DOWN, traceId=""),
    ]
    batch = read_logs(request(records, is_json=is_json, is_logs=True), is_json=is_json)
    assert batch.feedback == [("shop", Feedback("r", True, "No")), ("shop", Feedback(TRACE, True))]
    assert (batch.pieces, [each.at for each in batch.refused]) == ([], [3])
    judged = span(1, parent=2, events=[{"name": EVENT, "attributes": pairs(DOWN)}])
    in_span = read_traces(request([judged], is_json=is_json), is_json=is_json)
    assert in_span.feedback == batch.feedback[1:]
