"""Public answers, with the verdicts that those projects' annotators gave them."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.model import Query

_SYSTEMS = ("fid", "gpt35", "chatgpt", "gpt4", "newbing")


class Labelled(NamedTuple):
    query: Query
    answer: str
    accepted: bool
    """The human label."""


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


def halves(labelled: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """The answers to the first half of the questions, for development, and the held-out rest."""
    keys = list(dict.fromkeys(row.query.key for row in labelled))
    first = set(keys[: len(keys) // 2])
    return (
        [row for row in labelled if row.query.key in first],
        [row for row in labelled if row.query.key not in first],
    )


def _query(number: int, text: str, references: Sequence[str]) -> Query:
    stripped = tuple(filter(None, map(str.strip, references)))
    return Query(number, None, text, stripped, True, {})
