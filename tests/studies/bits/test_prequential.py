import json
import sys

import numpy as np
import pytest

from auditor.studies.bits.prequential import CHANCE, encode
from tests.studies.bits.learners import Frequencies, Spy


def test_a_learner_that_is_always_right_pays_for_the_first_block_and_the_mixture(bits):
    found = json.loads(bits("Sign", "--json").stdout)
    assert [block["end"] for block in found["blocks"]] == [4, 8, 16, 32, 64, 100]
    assert found["total_bits"] == pytest.approx(4 + 96 * 0.00723, abs=1e-3)
    assert found["counting_bound"] == pytest.approx(2 ** (1 - 100 + found["total_bits"]), abs=0)
    assert (found["plain_bits"], found["learned"]) == (100, True)
    assert found["shuffled_bits"] > 250
    assert bits("Sign").stdout.startswith("LEARNED: the labels take 4.7 bits, against 100.0")


def test_each_learner_is_fresh_and_sees_all_earlier_rows_and_no_others(bits):
    Spy.calls.clear()
    bits("Spy", "--keep-order")
    in_file = [x for x in range(-50, 51) if x]
    seen = [features[:, 0].tolist() for features, _ in Spy.calls]
    assert seen == [in_file[:end] for end in (4, 8, 16, 32, 64)] * 2


def test_a_sorted_file_is_shuffled_unless_asked(bits):
    shuffled, kept = (
        json.loads(bits("Frequencies", "--json", *flags).stdout)["total_bits"]
        for flags in ((), ("--keep-order",))
    )
    assert shuffled < 135 < 14 * 7.644 + 36 * 2 < kept


def test_the_seed_fixes_the_learners_own_draws_too(bits):
    assert bits("Random").stdout == bits("Random").stdout != bits("Random", "--seed", "1").stdout


def test_a_class_not_yet_seen_costs_the_uniform_share(bits):
    text = "x,label\n1,a\n2,c\n3,c\n4,c\n5,b\n6,c\n"
    found = json.loads(bits("Frequencies", "--json", "--keep-order", text=text).stdout)
    assert found["blocks"][1]["bits"] == pytest.approx(np.log2(300 / (0.99 * 0.75 + 0.01 / 3)))


def test_guessing_the_commonest_class_is_not_learning(bits):
    text = "x,label\n" + "".join(f"{n},{int(n < 20)}\n" for n in range(200))
    found = json.loads(bits("Frequencies", "--json", text=text).stdout)
    assert found["counting_bound"] < 1e-9
    assert (found["learned"], found["frequency_bound"]) == (False, 1)
    said = " ".join(bits("Frequencies", text=text).stdout.split())
    assert said.startswith("NO LEARNING SHOWN")
    assert "Against it, the bound is vacuous" in said


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_the_bounds_hold_over_every_labelling(share):
    labellings = (np.arange(1, 255)[:, None] >> np.arange(8)) & 1
    chances = np.where(labellings, share, 1 - share).prod(axis=1)

    class Alternating(Frequencies):
        def predict_proba(self, features):
            return np.eye(2)[features[:, 0] % 2]

    codes = [encode(Alternating, np.arange(8)[:, None], labels) for labels in labellings]
    saved = np.array([code.frequency_bits - code.total_bits for code in codes])
    for least in (2, 3):
        assert 0 < chances[saved >= least].sum() <= 2 ** (1 - least)
    assert chances[[code.learned for code in codes]].sum() <= CHANCE


def test_early_blocks_that_a_learner_cannot_fit_take_the_plain_code(bits):
    blocks = json.loads(bits("NeedsTen", "--json").stdout)["blocks"]
    assert [block["bits"] for block in blocks if block["failure"]] == [4, 8]
    assert "too few neighbours" in " ".join(bits("NeedsTen").stdout.split())


def test_scikit_learn_on_blocks_of_one_class_and_on_text(bits):
    result = bits("sklearn.linear_model:LogisticRegression", "--keep-order")
    assert "had seen one class only" in result.stdout
    rows = (f"{said} {n},{said[0]}\n" for n in range(20) for said in ("refund", "late parcel"))
    found = json.loads(bits("words", "--json", text="text,label\n" + "".join(rows)).stdout)
    assert (found["text"], found["learned"]) == (True, True)


def test_a_learner_spoils_neither_the_output_nor_the_rows(bits, capfd):
    result = bits("Loud", "--json")
    assert json.loads(result.stdout)["total_bits"] < 5
    assert "epoch 1" in result.stderr
    assert result.stderr.count("did not converge") == 1
    assert "from C" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("learner", "said"),
    [
        ("nan", "NaN or negative"),
        ("negative", "NaN or negative"),
        ("scores", "sum to 1.8, not 1"),
        ("infinite", "sum to inf"),
        ("flat", "shape (36,), not (36, 2)"),
        ("Renames", "`classes_` that don't list"),
        ("Quits", "64 rows of numbers, it raised an exception. | SystemExit: no licence"),
        ("shared", "the same object each time"),
        ("instance", "a class or function"),
        ("absent:make", "No module named 'absent'"),
        ("models.py:make", "write `models:make`"),
        ("builtins:dict", "has no `fit`"),
    ],
)
def test_a_broken_learner_is_refused(bits, learner, said):
    result = bits(learner)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


def test_without_scikit_learn_only_its_learners_are_refused(bits, project, monkeypatch):
    for name in ["sklearn", *(name for name in sys.modules if name.startswith("sklearn."))]:
        monkeypatch.setitem(sys.modules, name, None)
    for learner in ("words", "sklearn.naive_bayes:GaussianNB"):
        assert 'pip install ".[learn]"' in bits(learner).stderr
    (project.folder / "my_own.py").write_text("from tests.studies.bits.learners import Sign")
    assert bits("my_own:Sign").exit_code == 0
