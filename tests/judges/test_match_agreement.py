"""The `match` judge on public answers."""

import json
import re

from benchmarks.judges import JUDGES, agreement
from benchmarks.labelled import evouna, halves
from tests.judging import query_for
from tests.support import public_data


def test_it_agrees_with_people_on_the_held_out_half_of_evouna():
    _, held_out = halves(evouna(public_data("EVOUNA_NQ.json")))
    measured = agreement(JUDGES["match"], held_out)
    assert measured.overall >= 0.87
    assert measured.false_accepts <= 0.06


def test_substring_matching_gives_the_known_figure():
    whole = evouna(public_data("EVOUNA_NQ.json"))
    assert round(agreement(JUDGES["substring"], whole).overall, 3) == 0.812


def test_worked_arithmetic_gives_its_result_and_not_its_steps():
    results, steps = [], []
    for line in public_data("gsm8k_test.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        working, result = row["answer"].split("\n#### ")
        answer = re.sub("<<.*?>>", "", working)
        others = set(re.findall(r"=(\d+)>>", working)) - {result.replace(",", "")}
        results.append(JUDGES["match"](query_for(result, text=row["question"]), answer))
        steps += [JUDGES["match"](query_for(step, text=row["question"]), answer) for step in others]
    assert sum(results) / len(results) > 0.99
    assert sum(steps) / len(steps) < 0.02
