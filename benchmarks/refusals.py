"""How many refusals the rules catch, and how many real answers they take for one.

FOLDER holds mtrag_human_evaluations.json (from IBM/mt-rag-benchmark), EVOUNA_NQ.json
(wangcunxiang/QA-Eval) and diver_qa.csv (saishridhar/DIVER-QA). The replies in wordy_replies.txt,
beside this file, are model-written and model-labelled. Those after its blank line are held
out: they were written once the rules were finished.

The rules were developed on the first half of each set. The model that wrote them also wrote those
replies, so a target with its own ways of refusing may fare better or worse.
"""

import argparse
import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from auditor.judges.declining import Refusals
from auditor.judges.verdict import settle, wrong
from auditor.model import Query, Verdict
from benchmarks.labelled import evouna

Replies = Sequence[tuple[Query, str]]


def declined(replies: Replies) -> int:
    """Count the replies that would be `abstained` if no judge accepted them."""
    refusals = Refusals()
    results = (settle(query, reply, wrong(""), refusals) for query, reply in replies)
    return sum(result.verdict is Verdict.ABSTAINED for result in results)


def written(label: str, *, held_out: bool) -> Replies:
    """Read the model-written replies with this label: `declines` or `answers`."""
    parts = Path(__file__).with_name("wordy_replies.txt").read_text(encoding="utf-8").split("\n\n")
    lines = parts[held_out].splitlines()
    return [
        (_query(text, reference), reply.replace("\\n", "\n"))
        for kind, text, reference, reply in (line.split(" | ") for line in lines)
        if kind == label
    ]


def mtrag(path: Path, answerability: str, *, by_people: bool) -> Replies:
    """Read the responses to the turns of one kind: people's, or else the two models'."""
    data = json.loads(path.read_text(encoding="utf-8"))
    return [
        (_query(task["input"][-1]["text"], task["targets"][0]["text"]), row["model_response"])
        for task in data["tasks"]
        if task["Answerability"] == [answerability]
        for row in data["evaluations"]
        if row["task_id"] == task["task_id"] and (row["model_id"] == "reference") == by_people
    ]


def diver_accepted(path: Path) -> Replies:
    with path.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["eval"] == "1"]
    rows.sort(key=lambda row: row["questions"])
    return [(_query(row["questions"], row["answers"]), row["prediction"]) for row in rows]


def _query(text: str, *references: str) -> Query:
    return Query(0, None, text, references, True, {})


def _sets(folder: Path) -> Iterator[tuple[str, Replies, Replies]]:
    """Yield each set's name, its development half and its held-out half."""
    for name, label in (("refusals", "declines"), ("answers with a disclaimer", "answers")):
        yield f"Model-written {name}", written(label, held_out=False), written(label, held_out=True)
    turns = folder / "mtrag_human_evaluations.json"
    accepted = [row for row in evouna(folder / "EVOUNA_NQ.json") if row.accepted]
    for name, replies in {
        "MTRAG, unanswerable turns: people": mtrag(turns, "UNANSWERABLE", by_people=True),
        "MTRAG, unanswerable turns: models": mtrag(turns, "UNANSWERABLE", by_people=False),
        "MTRAG, answerable turns: people": mtrag(turns, "ANSWERABLE", by_people=True),
        "MTRAG, answerable turns: models": mtrag(turns, "ANSWERABLE", by_people=False),
        "EVOUNA-NQ, accepted answers": [(row.query, row.answer) for row in accepted],
        "DIVER-QA, accepted answers": diver_accepted(folder / "diver_qa.csv"),
    }.items():
        middle = (len(replies) + 1) // 2
        yield name, replies[:middle], replies[middle:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("../shared/data"))
    try:
        sets = list(_sets(parser.parse_args().folder))
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}. Name the folder that holds it.")
    print("| Taken for refusals | Development | Held out |\n|---|---|---|")
    for name, *halves in sets:
        counts = " | ".join(f"{declined(half):,} of {len(half):,}" for half in halves)
        print(f"| {name} | {counts} |")


if __name__ == "__main__":
    main()
