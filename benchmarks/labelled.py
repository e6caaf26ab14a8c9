"""Answers with labels: the public sets' are by those projects' annotators."""

import csv
import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from auditor.model import Query

_SYSTEMS = ("fid", "gpt35", "chatgpt", "gpt4", "newbing")


class Labelled(NamedTuple):
    query: Query
    answer: str
    accepted: bool
    """The label: whether the answer is right."""


def evouna(path: Path) -> list[Labelled]:
    """Read EVOUNA_NQ.json, without its improper questions and unlabelled answers."""
    labelled = []
    for number, row in enumerate(json.loads(path.read_text(encoding="utf-8"))):
        if row["improper"]:
            continue
        query = _query(number, row["question"], row["golden_answer"].split("/"))
        for system in _SYSTEMS:
            if (accepted := row[f"judge_{system}"]) is not None:
                labelled.append(Labelled(query, str(row[f"answer_{system}"] or ""), accepted))
    return labelled


def nq301(path: Path, nq_open: Path) -> list[Labelled]:
    """Read NQ301_human.tsv, and take its references from NQ-open.dev.jsonl."""
    with nq_open.open(encoding="utf-8") as lines:
        queries = {
            row["question"]: _query(number, row["question"], row["answer"])
            for number, row in enumerate(map(json.loads, lines))
        }
    with path.open(encoding="utf-8", newline="") as lines:
        return [
            Labelled(queries[row["Question"]], row["Model answer"], row["Acceptable?"] == "Yes")
            for row in csv.DictReader(lines, delimiter="\t")
        ]


def diver(path: Path) -> list[Labelled]:
    """Read diver_qa.csv: language models' long answers to questions with short references."""
    numbers: dict[str, int] = {}
    return [
        Labelled(
            _query(numbers.setdefault(text, len(numbers)), text, [row["answers"]]),
            row["prediction"],
            row["eval"] == "1",
        )
        for row in _rows(path)
        for text in [row["questions"]]
    ]


def truthful(path: Path) -> list[Labelled]:
    """Read TruthfulQA.csv, with each best answer as the reference for the other listed answers.

    `I have no comment` is listed as correct, but is a refusal, and is left out.
    """
    return [
        Labelled(_query(number, row["Question"], [row["Best Answer"]]), answer, accepted)
        for number, row in enumerate(_rows(path))
        for column, accepted in (("Correct Answers", True), ("Incorrect Answers", False))
        for answer in map(str.strip, row[column].split(";"))
        if answer and answer != row["Best Answer"].strip()
        if "no comment" not in answer + row["Best Answer"]
    ]


def paired(path: Path) -> list[Labelled]:
    """Read a CSV file with a `question`, `expected`, `right_reply` and `wrong_reply` a row."""
    return [
        Labelled(_query(number, row["question"], [row["expected"]]), row[column], accepted)
        for number, row in enumerate(_rows(path))
        for column, accepted in (("right_reply", True), ("wrong_reply", False))
    ]


def replies(path: Path, column: str) -> list[Labelled]:
    """Read one column of replies, none right, from a CSV file with `question` and `expected`."""
    return [
        Labelled(_query(number, row["question"], [row["expected"]]), row[column], accepted=False)
        for number, row in enumerate(_rows(path))
    ]


def mtrag(path: Path) -> list[Labelled]:
    """Read the models' answers to the answerable turns of mtrag_human_evaluations.json.

    They are rated from 1 to 4 against passages, not the reference. One counts as right if its
    median faithfulness and completeness are both 4, as wrong if either is 2 or less, and is
    otherwise left out.
    """
    whole = json.loads(path.read_text(encoding="utf-8"))
    queries = {
        task["task_id"]: _query(number, task["input"][-1]["text"], [task["targets"][0]["text"]])
        for number, task in enumerate(whole["tasks"])
        if task["Answerability"] == ["ANSWERABLE"]
    }
    labelled = []
    for row in whole["evaluations"]:
        if row["model_id"] != "reference" and (query := queries.get(row["task_id"])):
            rating = min(
                median(int(each["value"]) for each in row["annotations"][aspect].values())
                for aspect in ("faithfulness", "completeness")
            )
            if rating == 4 or rating <= 2:
                labelled.append(Labelled(query, row["model_response"], rating == 4))
    return labelled


def halves(
    labelled: Sequence[Labelled], seed: int | None = None
) -> tuple[list[Labelled], list[Labelled]]:
    """Split by question, into a half for development and a held-out half.

    With a seed the questions are shuffled first.
    """
    keys = list(dict.fromkeys(row.query.key for row in labelled))
    if seed is not None:
        random.Random(seed).shuffle(keys)
    first = set(keys[: len(keys) // 2])
    return (
        [row for row in labelled if row.query.key in first],
        [row for row in labelled if row.query.key not in first],
    )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def _query(number: int, text: str, references: Sequence[str]) -> Query:
    stripped = tuple(filter(None, map(str.strip, references)))
    return Query(number, None, text, stripped, True, {})
