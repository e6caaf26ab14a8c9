import time
from contextlib import closing

import pytest

from auditor.api.status import stored_standing
from auditor.replay.audit import prepare
from auditor.settings.config import load_config
from auditor.store.database import open_database
from tests.support import counts, numbered, right, wrong_below

CONTRACT = {"falsification_rate": {"max": 0.05}}


@pytest.fixture
def server(project, serve):
    """Has been audited once: 8 wrong of 200."""
    server = serve(wrong_below(8))
    project.configure({"url": server.url}, numbered(200), contracts=CONTRACT)
    project.run("coverage")
    return server


def test_only_the_latest_trial_of_a_query_counts(project, server):
    server.reply = right
    project.run("coverage")
    assert counts(project.standing("status")) == (0, 200)


def test_editing_rows_keeps_the_trials_of_the_others(project, server):
    rows = numbered(210)[2:]
    rows[0]["expected"] = "edited"
    project.write_holdout(rows[::-1])
    assert counts(project.standing("status")) == (5, 197)


def test_a_new_setup_starts_empty_and_deletes_nothing(project, server):
    project.configure({"url": server.url, "abstained": "declined"}, contracts=CONTRACT)
    assert counts(project.standing("status")) == (0, 0)
    project.run("coverage", "--sample", "10")
    project.configure({"url": server.url, "timeout": "9s"})
    assert counts(project.standing("status")) == (8, 200)
    assert len(project.export()) == 210


def test_trials_leave_the_window_with_age(project, server):
    audit = prepare(load_config(project.config), "bot")
    with closing(open_database(project.database)) as database:
        for days, n in ((29.9, 200), (30.1, 0)):
            standing = stored_standing(audit, database, time.time() + days * 86_400)
            assert standing.rates["falsification_rate"].count.n == n


def test_coverage_exits_on_its_own_trials_alone(project, serve):
    server = serve(right)
    project.configure({"url": server.url}, numbered(2000), contracts=CONTRACT)
    assert project.standing()["exit"] == 0
    server.reply = wrong_below(2000)
    own = project.standing("coverage", "--sample", "40")
    assert (own["exit"], counts(own)) == (3, (40, 40))
    assert counts(project.standing("status")) == (40, 2000)


def test_a_seed_repeats_a_draw_and_no_seed_does_not(project, server):
    for seed in (["--seed", "1"], ["--seed", "1"], []):
        project.run("coverage", "--sample", "20", *seed)
    first, second, third = ([t["id"] for t in project.export() if t["run"] == r] for r in (2, 3, 4))
    assert first == second != third


def test_a_small_sample_does_not_clear_a_mute_target(project, serve):
    server = serve(lambda _: {"answer": "I don't know."})
    project.configure({"url": server.url}, numbered(200), contracts=CONTRACT)
    project.run("coverage")
    project.run("coverage", "--sample", "5")
    assert project.standing("status")["state"] == "blind"


def test_declining_what_has_no_answer_is_not_being_mute(project, serve):
    rows = [row | {"answerable": n < 5} for n, row in enumerate(numbered(200))]
    server = serve(lambda seen: right(seen) if seen.number < 5 else {"answer": None})
    project.configure({"url": server.url}, rows, contracts=CONTRACT)
    assert project.standing()["state"] == "holding"
