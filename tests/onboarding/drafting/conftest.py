"""A folder of articles, and a stand-in for the language model. The articles are model-written."""

import csv
import json
import re
from pathlib import Path

import pytest

from tests.targets import protocols

FACTS = {
    "Delivery costs 4.95 euros.": ("What do I pay for postage?", "4.95 euros"),
    "Parcels arrive in 3 days.": ("How soon will my box get here?", "3 days"),
    "Refunds take 5 weeks.": ("When do I get my money back?", "5 weeks"),
    "Frames are guaranteed for ten years.": ("How long is my frame covered?", "ten years"),
}
UNKNOWN = {
    "Delivery costs 4.95 euros.": "Which courier brings my order?",
    "Parcels arrive in 3 days.": "Is the packaging recycled?",
    "Refunds take 5 weeks.": "Who approves a refund?",
    "Frames are guaranteed for ten years.": "Which factory welds the frames?",
}


class Drafter:
    """Serves what a good model would reply, from `facts`, `unknown` and `answered_by`."""

    def __init__(self, project, serve):
        self.project, self.folder = project, project.folder / "help"
        self.out = project.folder / "holdout.csv"
        self.facts, self.unknown, self.answered_by = dict(FACTS), dict(UNKNOWN), {}
        self.server = serve(self.reply)
        self.url = f"http://127.0.0.1:{self.server.port}/v1"
        delivery, arrival, refunds, frames = FACTS
        self.write("shipping.md", f"# Shipping\n## Cost\n{delivery}\n## Time\n{arrival}")
        self.write("returns.html", f"<h1>Returns</h1><p>{refunds}")
        self.write("warranty.txt", f"Warranty\n\n{frames}")

    def write(self, name, text):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def add(self, name, sentence, question, answer):
        self.write(name, sentence)
        self.facts[sentence] = question, answer

    def reply(self, seen):
        text = self.text(seen)
        if seen.request.path.endswith("/messages"):
            return protocols.anthropic([text])
        if seen.request.path.endswith("/responses"):
            return protocols.responses(protocols.said(text))
        return protocols.openai(text)

    def text(self, seen):
        shown = self.shown(seen)
        if "questions" in shown:
            asked = (line.split(". ", 1) for line in shown["questions"].splitlines())
            known = {question: quote for quote, (question, _) in self.facts.items()}
            quotes = ((int(n), (known | self.answered_by).get(q, "\0")) for n, q in asked)
            found = [{"quote": q, "number": n} for n, q in quotes if q in shown["articles"]]
            return json.dumps({"answered": found})
        if "topics" in shown:
            titles = enumerate(shown["titles"].splitlines(), 1)
            return json.dumps({n: "Tools" if "tool" in title else "=Rest" for n, title in titles})
        if "titles" in shown:
            return json.dumps({"topics": ["Tools", "=Rest"]})
        quote = next((each for each in self.facts if each in shown["article"]), "")
        quote *= "asked" not in shown
        if "must decline" in json.dumps(seen.body):
            return json.dumps({"missing": "a detail", "question": self.unknown.get(quote, "")})
        question, answer = self.facts.get(quote, ("", ""))
        return json.dumps({"quote": quote, "question": question, "answer": answer})

    @staticmethod
    def shown(seen):
        """Give the prompt's fenced texts, by their tags."""
        prompt = (seen.body.get("messages") or seen.body["input"])[-1]["content"]
        return {m[1]: m[3] for m in re.finditer(r"<(\w+)-(\w+)>\n(.*?)\n</\1-\2>", prompt, re.S)}

    def arguments(self, *flags):
        where = ["--out", str(self.out), "--url", self.url, "--model", "quill"]
        return ["draft", str(self.folder), *where, "--retries", "0", *flags]

    def run(self, *flags):
        return self.project.run(*self.arguments(*flags))

    def data(self, *flags):
        result = self.run("--json", *flags)
        assert result.exit_code == 0, result.output
        data = json.loads(result.stdout)
        return data | {"dropped": {cause: n for cause, n in data["dropped"].items() if n}}

    def rows(self):
        with Path(self.out).open(encoding="utf-8-sig", newline="") as file:
            return {row["query"]: row for row in csv.DictReader(file)}


@pytest.fixture
def trusting(monkeypatch):
    """The local entailment model passes everything. test_support.py runs the real one."""

    async def passes(*_, **__):
        return True

    monkeypatch.setattr("auditor.onboarding.drafting.support._is_entailed", passes)
    monkeypatch.setattr("auditor.onboarding.drafting.support.LocalReader.folder", passes)


@pytest.fixture
def drafter(project, serve, trusting):
    return Drafter(project, serve)
