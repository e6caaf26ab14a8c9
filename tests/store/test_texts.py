"""A text is stored once, for as long as a trial has it."""

import math
import threading
import time

import pytest
import sqlalchemy as sa

from auditor.model import Observation, Reply, Result, Trial, Verdict
from auditor.store import schema
from auditor.store.audits import ensure_setup
from auditor.store.history import read_trials
from auditor.store.retention import sweep
from auditor.store.runs import start_run
from auditor.store.trials import save_trials
from tests.scheduling import down
from tests.support import on_both_databases, right
from tests.sweeping import drop_old

pytestmark = on_both_databases

LONG = "é and so on. " * 160


def texts(bot):
    with bot.database.reading() as transaction:
        return transaction.scalars(sa.select(schema.texts.c.text)).all()


def saying(word):
    return lambda seen: {"answer": f"It is fact {seen.number}, {word}."}


def save_answer(transaction, setup, query, answer):
    run = start_run(transaction, setup, seed=0, now=time.time())
    seen = Observation(query, Reply(answer), time.time(), 0)
    save_trials(transaction, run, [Trial(0, seen, Result(Verdict.WRONG, "why"))])
    return run


def test_an_answer_that_is_given_again_and_again_has_one_row(bot):
    bot.configure(5)
    bot.run(3, lambda _: {"answer": LONG})
    assert texts(bot).count(LONG) == 1
    assert [trial["answer"] for trial in bot.project.export()] == [LONG] * 15


@pytest.mark.slow
def test_retention_frees_exactly_the_texts_that_no_kept_trial_has(bot):
    bot.configure(40, contracts={"falsification_rate": {"max": 0.05, "confirm_runs": 1}})
    bot.run(1, saying("first"))
    bot.run(1, saying("reviewed"))
    bot.project.run("review", "bot", "--out", str(bot.project.folder / "s.csv"), "--sample", "4")
    bot.run(1, lambda seen: down(seen) if seen.number < 2 else saying("forgotten")(seen))
    bot.run(1, saying("latest"))
    (opened,) = bot.run(1, lambda seen: {"answer": f"Evidence {'i' * seen.number}."})
    bot.run(1, saying("latest"))
    before = {(trial["run"], trial["position"]): trial for trial in bot.project.export()}
    assert opened.status == "firing" and "question 7 is confidential" in texts(bot)

    assert drop_old(bot, most=17)

    kept = bot.project.export()
    for trial in kept:
        assert trial | {"run_dropped": 0} == before[trial["run"], trial["position"]]
    assert sorted(texts(bot)) == sorted({t[name] for t in kept for name in ("answer", "reason")})
    answers = " ".join(trial["answer"] for trial in kept)
    counts = [answers.count(word) for word in ("first", "reviewed", "Evidence", "forgotten")]
    assert counts[:3] == [40, 4, 40] and counts[3] < 5  # A detector may be weighing one.


@pytest.fixture
def doomed(bot):
    """Return a query whose answer `LONG` only a trial that the next sweep drops has."""
    bot.configure(1, contracts={})
    for reply in (right, lambda _: {"answer": LONG}, right):
        bot.run(1, reply)
    return bot.audit.holdout.queries[0]


def test_a_sweep_leaves_another_audit_its_copy_of_a_text(bot, doomed):
    with bot.database.writing("other") as transaction:
        run = save_answer(transaction, ensure_setup(transaction, "other", "f"), doomed, LONG)
    assert (texts(bot).count(LONG), drop_old(bot), texts(bot).count(LONG)) == (2, 1, 1)
    with bot.database.reading() as transaction:
        assert [trial.reply.answer for trial in read_trials(transaction, run.id)] == [LONG]


@pytest.mark.parametrize("sweep_first", [True, False])
def test_a_text_that_is_saved_while_it_is_being_freed_survives(bot, doomed, sweep_first):
    def save(transaction):
        save_answer(transaction, bot.audit.ensure_setup(transaction), doomed, LONG)

    def free(transaction):
        sweep(transaction, "bot", math.inf)

    first, second = (free, save) if sweep_first else (save, free)

    def meanwhile():
        with bot.database.writing("bot") as transaction:
            second(transaction)

    with bot.database.writing("bot") as transaction:
        first(transaction)
        (other := threading.Thread(target=meanwhile)).start()
        other.join(0.3)
    other.join()
    answers = {trial["run"]: trial["answer"] for trial in bot.project.export()}
    assert (2 in answers, answers[4]) == (False, LONG)


def test_without_store_answers_no_word_of_the_targets_is_among_the_texts(bot):
    bot.configure(6, store_answers=False)
    bot.run(1, lambda seen: down(seen) if seen.number < 2 else saying("in confidence")(seen))
    assert sorted(texts(bot)) == ["status: HTTP 400", "the answer was not stored"]
