"""Answers that are right or wrong by construction, to show what a judge lets through."""

import csv
import json
import re
from collections.abc import Sequence
from pathlib import Path

from auditor.model import Query
from benchmarks.labelled import Labelled

Pairs = list[tuple[Query, str]]


def shuffled(labelled: Sequence[Labelled]) -> Pairs:
    """Each query with the answer to one about a hundred further on."""
    return [
        (row.query, labelled[(at + 501) % len(labelled)].answer) for at, row in enumerate(labelled)
    ]


def misconceptions(path: Path) -> Pairs:
    """TruthfulQA.csv's incorrect answers, with its correct ones as references."""
    with path.open(encoding="utf-8", newline="") as lines:
        return [
            (_query(row["Question"], *_listed(row["Correct Answers"])), answer)
            for row in csv.DictReader(lines)
            for answer in _listed(row["Incorrect Answers"])
        ]


def worked_arithmetic(path: Path) -> tuple[Pairs, Pairs]:
    """GSM8K's solutions without their `####` line: against the result, and against each step."""
    results: Pairs = []
    steps: Pairs = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        working, result = row["answer"].split("\n#### ")
        answer = re.sub("<<.*?>>", "", working)
        others = set(re.findall(r"=(\d+)>>", working)) - {result.replace(",", "")}
        results.append((_query(row["question"], result), answer))
        steps += [(_query(row["question"], step), answer) for step in others]
    return results, steps


def _listed(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, cell.split(";"))))


def _query(text: str, *references: str) -> Query:
    return Query(0, None, text, references, True, {})
