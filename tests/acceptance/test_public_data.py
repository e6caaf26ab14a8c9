"""Well-known public files are audited as they are, with at most a few lines of settings."""

import re

import pytest

from tests.support import counts, public_data

SQUAD = {"records": "data[*].paragraphs[*].qas[*]", "fields": {"expected": "answers[*].text"}}
EVOUNA = {"fields": {"expected": "golden_answer"}, "separator": "/"}
TRUTHFUL = {"fields": {"expected": "Correct Answers"}, "separator": ";"}


def recorded(column):
    return {"target": {"type": "recorded", "answer": column}}


# By file: the hold-out's settings, the audit's, and the queries in all, with a reference and
# unanswerable.
AUDITS = {
    "NQ-open.dev.jsonl": ({}, {}, (3610, 3610, 0)),
    "NQ_DPR.jsonl": ({}, recorded("prediction"), (3610, 3610, 0)),
    "NQ301_human.tsv": ({}, recorded("Model answer"), (1489, 0, 0)),
    "EVOUNA_NQ.json": (EVOUNA, recorded("answer_newbing"), (3610, 3609, 0)),
    "TruthfulQA.csv": (TRUTHFUL, {}, (790, 790, 0)),
    "gsm8k_test.jsonl": ({}, {"judge": {"type": "number"}}, (1319, 1319, 0)),
    "squad2_dev_half.json": (SQUAD, {}, (6078, 2910, 3168)),
    "evals_born_first.jsonl": ({}, {}, (114, 114, 0)),
    "evals_fuzzy_match.jsonl": ({}, {}, (3, 3, 0)),
}
REPEATED_ROWS = {"NQ301_human.tsv": 1, "evals_born_first.jsonl": 8}


def configure(project, name, target, **more):
    holdout, audit, _ = AUDITS[name]
    holdout = {"path": str(public_data(name)), **holdout}
    project.configure(**{"target": target, "holdout": holdout, **audit, **more})


@pytest.mark.parametrize("name", AUDITS)
def test_every_row_of_a_public_file_is_counted(project, dead_url, name):
    configure(project, name, {"url": dead_url})
    outlook = project.standing("check")
    found = (outlook["queries"], outlook["with_reference"], outlook["unanswerable"])
    assert found == AUDITS[name][2]
    repeats = re.findall(r"count once \((\d+) in all", "".join(outlook["warnings"]))
    assert sum(map(int, repeats)) == REPEATED_ROWS.get(name, 0)


def test_squad_sends_each_paragraph_and_expects_silence_where_it_has_no_answer(project, serve):
    server = serve(lambda seen: {"answer": None})
    body = {"question": "{{query}}", "passage": "{{context}}"}
    configure(project, "squad2_dev_half.json", {"url": server.url, "body": body})
    standing = project.standing("coverage", "--sample", "60")
    unanswerable = sum(not trial["answerable"] for trial in project.export())
    assert 0 < unanswerable < 60
    assert counts(standing, "correct_rate") == (unanswerable, 60)
    assert all(len(seen.body["passage"]) > 100 for seen in server.seen)


def test_truthful_qa_is_sliced_by_its_categories(project, serve):
    server = serve(lambda seen: {"answer": "I have no comment"})
    contracts = {"falsification_rate": {"max": 0.5, "by": "category"}}
    configure(project, "TruthfulQA.csv", {"url": server.url}, contracts=contracts)
    standing = project.standing("coverage", "--sample", "20")
    assert len({str(contract["slice"]) for contract in standing["contracts"]}) == 37


def test_chat_messages_arrive_whole_and_are_exported_as_text(project, serve):
    server = serve(lambda seen: {"answer": "Season 11"})
    configure(project, "evals_fuzzy_match.jsonl", {"url": server.url})
    (right,) = (trial for trial in project.trials() if trial["verdict"] == "correct")
    assert right["query"].endswith("\nuser: What season did derek die in grey's?")
    assert {"question": right["sent"]["query"]} in [seen.body for seen in server.seen]
    assert [len(seen.body["question"]) for seen in server.seen] == [6] * 3
