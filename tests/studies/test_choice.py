import math

import pytest

from tests.studies.test_compare import ask, compare, failing_below, record, saying
from tests.support import numbered, wrong_below

MUTE = saying("I don't know.", 100)


def runs(project, *answers, rows=None):
    return [record(project, each, f"said{n}", rows) for n, each in enumerate(answers)]


def states(found):
    return [each["state"] for each in found["candidates"]]


def test_the_proven_candidate_that_gains_most_is_picked(project):
    sides = runs(project, *(saying("Rome", wrong) for wrong in (20, 12, 5, 19, 40)))
    found = compare(project, *sides)
    assert (found["exit"], found["state"], found["pick"]) == (0, "better", "B2")
    assert states(found) == ["better", "better", "undecided", "worse"]
    assert found["alpha_each"] == pytest.approx(0.0125)
    first = found["candidates"][0]
    assert (first["run"], first["p_better"], first["p_worse"]) == (2, pytest.approx(2**-8), 1)
    assert [flip["direction"] for flip in found["flipped"]] == ["better"] * 15
    bound = found["online_pac_bayes"]
    assert (bound["queries"], bound["vacuous"]) == (100, False)
    assert max(bound["weights"]) == bound["weights"][1]
    assert bound["bound"] == pytest.approx(bound["loss"] + math.sqrt(2 * math.log(20) / 100))
    text = project.run("compare", *sides).stdout
    assert text.startswith("PICK B2: bot, run 3\n")
    assert max(map(len, text.splitlines())) <= 80


def test_what_is_significant_alone_may_not_be_among_many(project):
    sides = runs(project, *(saying("Rome", wrong) for wrong in (6, 0, 12, 6, 6)))
    assert [compare(project, sides[0], b)["state"] for b in sides[1:3]] == ["better", "worse"]
    assert states(compare(project, *sides[:3])) == ["better", "worse"]
    found = compare(project, *sides)
    assert (found["exit"], found["pick"], states(found)) == (4, None, ["undecided"] * 4)
    assert "B1 looks better" in found["candidates"][0]["reason"]


def test_declining_wins_neither_the_tests_nor_the_weights(project):
    sides = runs(project, saying("Rome", 20), MUTE, saying("I don't know.", 60), saying("Rome", 10))
    found = compare(project, *sides)
    assert (found["pick"], states(found)) == ("B3", ["blind", "worse", "better"])
    assert found["candidates"][1]["decided_by"] == "correct_rate"
    assert found["online_pac_bayes"]["weights"][2] > 0.8
    text = " ".join(project.run("compare", *sides).stdout.split())
    assert "B2 worse 100 80.0% 40.0% -40.0" in text


def test_failing_wins_nothing_and_declining_is_no_cure_for_errors(project, serve):
    server = serve(None)
    replies = wrong_below(30), failing_below(100), failing_below(15), lambda _: {"answer": None}
    a, dead, flaky, mute = (ask(project, server, reply) for reply in replies)
    found = compare(project, a, dead, flaky)
    assert (found["exit"], states(found)) == (4, ["blind", "undecided"])
    assert "failed in B2" in found["candidates"][1]["reason"]
    bound = found["online_pac_bayes"]
    assert (bound["queries"], bound["weights"][0] < 0.1, bound["loss"] >= 0.15) == (100, True, True)
    found = compare(project, flaky, mute, a, "--rate", "error_rate")
    assert (found["pick"], states(found)) == ("B2", ["blind", "better"])
    assert compare(project, dead, a, flaky)["exit"] == 5


def test_a_bound_of_one_or_more_is_called_vacuous(project):
    sides = runs(project, {}, saying("Rome", 90), saying("Rome", 95))
    found = compare(project, *sides)
    assert (found["exit"], found["online_pac_bayes"]["vacuous"]) == (3, True)
    text = project.run("compare", *sides).stdout
    assert ("is vacuous" in text, "at most" in text) == (True, False)


def test_the_bound_does_not_depend_on_the_order_asked(project):
    answers = {}, saying("Rome", 20), saying("Rome", 30, 60)
    first, again = (compare(project, *runs(project, *answers)) for _ in range(2))
    assert first["online_pac_bayes"] == again["online_pac_bayes"]


def test_with_no_query_in_common_there_is_no_bound(project):
    sides = [record(project, {}, rows=numbered(90)[start : start + 30]) for start in (0, 30, 60)]
    found = compare(project, *sides)
    assert (found["exit"], found["online_pac_bayes"]) == (4, None)
    assert "Too few pairs" in found["candidates"][0]["reason"]


def test_a_repeated_side_and_a_margin_are_refused(project):
    sides = runs(project, {}, {}, {}, rows=numbered(3))
    for more, said in ((["bot@last"], "Name each once"), (["--margin", "0.02"], "two sides")):
        result = project.run("compare", *sides, *more)
        assert (result.exit_code, said in result.stderr) == (2, True)
