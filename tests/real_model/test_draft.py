"""The model drafts from one model-written article.

A model small enough for CI seldom writes a row worth keeping. So this tests that the server takes
the schema, that each reply is read, counted and paid for once, and that no bad row gets through.
"""

import csv
import json

from tests.real_model.conftest import KEY
from tests.support import needs_model

ARTICLE = "Gift cards are valid for 36 months."


@needs_model
def test_each_reply_of_a_real_model_is_a_supported_row_or_a_dropped_one(project, llama_url):
    (article := project.folder / "cards.md").write_text(ARTICLE)

    def draft(out):
        endpoint = ["--url", llama_url, "--model", "smol", "--api-key", KEY]
        limits = ["--rows", "1", "--max-tokens", "100", "--field", "temperature=0"]
        result = project.run("draft", str(article), *endpoint, *limits, "--json", "--out", str(out))
        assert result.exit_code == (not out.exists()), result.stderr
        return json.loads(result.stdout)

    made = draft(out := project.folder / "holdout.csv")
    used = made["used"]
    assert used["calls"] == made["rows"] + sum(made["dropped"].values()) > 0
    assert used["input_tokens"] > used["output_tokens"] > 0
    assert not used["is_estimate"]
    for row in csv.DictReader(out.read_text("utf-8-sig").splitlines()) if made["rows"] else ():
        assert (row["source_passage"], row["origin"]) == (ARTICLE, "model-written by smol")
        assert "36 months" in row["expected"]
        assert "card" in row["query"]

    again = draft(project.folder / "again.csv")
    assert (again["used"]["calls"], again["reused_calls"]) == (0, used["calls"])
    assert again["dropped"] == made["dropped"]
