"""What reads a history has SQL of its own, which must give the same on both databases."""

import csv
import json
from functools import partial

from auditor.replay.scheduled import claim
from tests.support import numbered, right, slow_on_postgres, wrong_below
from tests.web.test_views import audit, incident


def output(project, *command):
    return json.loads(project.run(*command, "bot", "--json").stdout)


@slow_on_postgres
def test_a_breach_is_shown_explained_cut_off_and_reviewed(bot, monkeypatch):
    def answering(reply, model):
        return lambda seen: reply(seen) | {"model": model, "sure": seen.number}

    # A change point depends on the order drawn.
    monkeypatch.setattr("tests.scheduling.claim", partial(claim, seed=1))
    project = bot.project
    bot.configure(numbered(100), {"version": "model", "confidence": "sure"})
    bot.run(1, answering(right, "v1"))
    (notice,) = bot.run(1, answering(wrong_below(40), "v2"))

    wrong = {f"q{n}" for n in range(40)}
    for listing, page in (incident(bot, notice), audit(bot)):
        assert {answer.trial.query.id for answer in listing.answers} <= wrong and listing.answers
        assert "Something else." in page and "v2" in page

    explained = output(project, "explain")
    assert explained["incident"]["key"] == notice.key
    assert {each["id"] for each in explained["flipped"]} == wrong
    assert output(project, "threshold")["cut"] == 38  # One wrong answer in 100 still proves 5%.

    sheet = project.folder / "sheet.csv"
    project.run("review", "bot", "--out", str(sheet), "--sample", "20")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"your_verdict": "correct"} for row in csv.DictReader(file)]
    project.write_holdout(rows, sheet.name)
    project.run("review", "bot", "--read", str(sheet))
    assert project.standing("status")["review"]["judged_wrong"] == {"k": 0, "n": 10}
