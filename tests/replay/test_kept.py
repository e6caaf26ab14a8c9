"""A window that is kept up must give exactly what one that is read whole does."""

import asyncio
import math
import random
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from auditor.api.status import read_standing
from auditor.contracts.contract import State
from auditor.contracts.rates import Count
from auditor.contracts.reviews import side_of
from auditor.model import (
    Finding,
    Grade,
    Observation,
    Place,
    Reply,
    Result,
    RunStatus,
    Trial,
    Verdict,
)
from auditor.monitor.evidence import Trouble
from auditor.monitor.window import Window
from auditor.replay import keeper as keeper_module
from auditor.replay.audit import prepare
from auditor.replay.keeper import Keeper
from auditor.replay.kept_window import keep_window
from auditor.replay.operations import reset
from auditor.replay.pool import Pool
from auditor.replay.rejudging import unseen_in_window
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Claim, assess, claim
from auditor.replay.window import read_window
from auditor.settings.config import load_config
from auditor.store import runs, trials
from auditor.store.actions import Actor
from auditor.store.assessments import asked_at
from auditor.store.history import read_trials_at
from auditor.store.judgements import save_judged_again
from auditor.store.marks import Given, save_marks
from auditor.store.reserve import mark_reserved
from auditor.store.retention import sweep
from auditor.store.reviews import DrawnVerdict, save_drawn
from auditor.store.schema import latest
from tests.scheduling import ends
from tests.support import on_both_databases, right, wrong_below

WINDOW_S, PERIOD_S = 900, 60
VERDICTS = [*Verdict, *[Verdict.CORRECT] * 3]
TARGET = {"url": "http://127.0.0.1:1", "cache_hit": "hit", "confidence": "sure"}
CONTRACTS = {
    "falsification_rate": [{"max": 0.2, "min_queries": 3}, {"max": 0.3, "by": "topic"}],
    "correct_rate": {"min": 0.3, "count": "first_ask"},
    "polite_failure_rate": {"max": 0.3},
}


class RollbackError(Exception):
    pass


@pytest.fixture
def whole_readings(monkeypatch):
    """Lists the times that a kept window is read whole. Its chunks are made tiny."""
    found, read_keys = [], trials.read_keys
    monkeypatch.setattr(trials, "read_keys", lambda *given: found.append(1) or read_keys(*given))
    monkeypatch.setattr("auditor.replay.shelf.CHUNK_ROWS", 3)
    return found


class World:
    """Does at random all that can befall a window, under two replicas."""

    def __init__(self, bot, seed):
        self.project, self.database, self.chance = bot.project, bot.database, random.Random(seed)
        self.now, self.reserve = bot.now, seed % 2 * 0.2
        self.keepers = [Keeper(bot.database) for _ in range(2)]
        self.rows = [self.row(number) for number in range(40)]
        self.settings = {"judge": "match", "word": "rude"}
        self.audit = self.prepared()
        self.strangers = [self.prepared(headers={"X-Stage": "1"}), self.prepared(judge="exact")]
        self.under_way = []

    def row(self, number):
        row = {"id": f"q{number}", "query": f"question {number % 37}", "topic": f"t{number % 3}"}
        row |= {"expected": f"fact {number % 37}"} if number % 11 else {}
        return row | {"must_pass": number in (5, 6), "answerable": number % 13 != 12}

    def prepared(self, **changes):
        given = self.settings | changes
        holdout = {"path": "rows.jsonl"} | ({"reserve": self.reserve} if self.reserve else {})
        self.project.write_holdout(self.rows, "rows.jsonl")
        self.project.configure(
            TARGET | {"headers": given.get("headers", {})},
            holdout=holdout,
            judge=given["judge"],
            checks={"polite": {"type": "text", "not_contains": [given["word"]]}},
            contracts=CONTRACTS,
            schedule=f"every {PERIOD_S}s",
            window=f"{WINDOW_S}s",
            sample=12,
        )
        return prepare(load_config(self.project.config), "bot")

    def trial(self, audit, position, query):
        pick, (check,) = self.chance.choice, audit.checks
        verdict = pick(VERDICTS)
        answer = None if verdict is Verdict.ERROR else pick(["Yes.", "No."])
        sure = pick([None, 0.2, 0.9, self.chance.random()]) if self.chance.random() > 0.01 else 7
        reply = Reply(answer, cache_hit=pick([None, True, False]), confidence=sure)
        seen = Observation(query, reply, self.now + self.chance.random(), 0.1)
        finding = Finding(pick([*Grade]), check=check.name, version=check.version)
        result = Result(verdict, is_new=answer is not None and pick([True, False]))
        return Trial(position, seen, result, findings=(finding,))

    def last(self):
        return self.chance.choice(self.keepers).last("bot")

    def begin(self, audit, claimed):
        made = [self.trial(audit, *each) for each in enumerate(claimed.queries)]
        self.under_way.append((audit, claimed, made, self.chance.sample(made, len(made))))

    def schedule(self, transaction):
        self.now += self.chance.choice([PERIOD_S, PERIOD_S, PERIOD_S, 0])
        transaction.exec_driver_sql("UPDATE runs SET lease_until = 0")
        claimed = claim(transaction, self.audit, self.now, 1, kept=self.last())
        if isinstance(claimed, Claim):
            if claimed.run.id not in [each[1].run.id for each in self.under_way]:
                self.check_draw(transaction, claimed)
            self.begin(self.audit, claimed)
            for _ in range(self.chance.choice([0, 1, 3, 3, 3])):
                self.go_on(transaction, -1)

    def check_draw(self, transaction, claimed):
        own = latest.select().filter_by(setup_id=claimed.run.setup.id)
        passes = Counter({row.query_key: row.passes for row in transaction.execute(own)})
        drawn = [query.key for query in claimed.queries if not query.must_pass]
        pool = self.keys_in_pool
        done = max(0, max(passes[key] for key in pool) - 1)
        fewest = sorted(max(passes[key], done) for key in pool)[:12]
        assert [max(passes[key], done) for key in drawn] == fewest
        assert (len({*drawn} & pool), claimed.run.passes_done) == (12, done)
        assert claimed.first_pass == (fewest[0] == 0)

    def cover(self, transaction):
        audit = self.chance.choice([self.audit, self.audit, *self.strangers])
        setup = audit.ensure_setup(transaction)
        run = runs.start_run(transaction, setup, seed=0, now=self.now, judge=audit.judge_key)
        self.begin(audit, Claim(run, self.chance.sample([*audit.holdout], 10), first_pass=False))
        self.go_on(transaction, -1)

    def go_on(self, transaction, index=None):
        """Saves some of a run's trials, in no order, or ends the run if none is left."""
        if not self.under_way:
            return
        index = self.chance.randrange(len(self.under_way)) if index is None else index
        audit, claimed, made, unsaved = self.under_way[index]
        if not runs.renew_lease(transaction, claimed.run):
            del self.under_way[index]
        elif unsaved:
            trials.save_trials(transaction, claimed.run, unsaved[:7], audit.judge_key)
            self.under_way[index] = audit, claimed, made, unsaved[7:]
        else:
            del self.under_way[index]
            summary = RunLog().summary(RunStatus.FINISHED, self.now)._replace(trials=len(made))
            runs.end_run(transaction, claimed.run, summary)
            if claimed.run.passes_done is not None and audit is self.audit:
                outcomes = {each.position: each.outcome for each in made}
                assess(transaction, audit, claimed, outcomes, summary, "", self.last())

    def age(self, _):
        self.now += self.chance.uniform(-0.4, 0.7) * WINDOW_S

    def mark(self, transaction):
        window, (check,) = read_window(transaction, self.audit, self.now), self.audit.checks
        entries = [e for e in window.entries() if side_of(e.outcome) is not None] if window else []
        for entry in self.chance.sample(entries, min(3, len(entries))):
            key, verdicts = f"r{self.chance.getrandbits(60)}", [Verdict.CORRECT, Verdict.WRONG]
            drawn = DrawnVerdict(key, entry.key, *entry.place, self.chance.choice(verdicts))
            by, name = self.chance.choice([(self.audit.judge_key, None), (check.version, "polite")])
            among = self.chance.choice([Count(5, 30), Count(0, 0)])  # Drawn, or picked out.
            save_drawn(transaction, window.setup, [drawn], by, among, self.now, name)
            marks = {key: Given(self.chance.choice(verdicts), self.now)}
            save_marks(transaction, window.setup.audit_id, marks)

    def judge_again(self, transaction):
        places = sorted(unseen_in_window(transaction, self.audit))[::2]
        judged = [
            trial._replace(result=Result(self.chance.choice(VERDICTS)))
            for _, trial in read_trials_at(transaction, places)
        ]
        audit_id = self.audit.ensure_setup(transaction).audit_id
        save_judged_again(transaction, audit_id, self.audit.judge_key, judged)

    def edit(self, _):
        at, change = self.chance.randrange(7, 40), self.chance.randrange(4)
        if change == 0:
            self.rows[at] = self.rows[at] | {"id": f"new{self.chance.getrandbits(30)}"}
        elif change == 1:
            self.rows[at] = self.rows[at] | {"topic": "t0"}
            self.rows.append(self.row(len(self.rows)))
        elif change == 2:
            self.settings["judge"] = {"match": "exact", "exact": "match"}[self.settings["judge"]]
        else:
            self.settings["word"] = {"rude": "curt", "curt": "rude"}[self.settings["word"]]
        self.audit = self.prepared()

    def reload(self, _):
        self.audit = replace(self.audit)

    def reset(self, transaction):
        reset(transaction, "bot", Actor("Ada", self.now))

    def sweep(self, transaction):
        sweep(transaction, "bot", self.now + 10**6)

    def move_reserve(self, transaction):
        holdout, audit_id = self.audit.holdout, self.audit.ensure_setup(transaction).audit_id
        keys = [holdout.text_keys[query.key] for query in holdout.reserve][:2]
        mark_reserved(transaction, audit_id, keys, reserved=self.chance.random() < 0.3)

    def step(self):
        often = {self.schedule: 12, self.go_on: 6, self.cover: 2, self.age: 3, self.mark: 2}
        rare = [self.judge_again, self.edit, self.reload, self.sweep, self.move_reserve]
        steps = often | dict.fromkeys(rare, 1) | {self.reset: 0.4}
        (step,), under_way = self.chance.choices([*steps], [*steps.values()]), [*self.under_way]
        with suppress(RollbackError), self.database.writing("bot") as transaction:
            audit_id = self.audit.ensure_setup(transaction).audit_id
            self.keys_in_pool = {q.key for q in Pool(self.audit, transaction, audit_id).exposed}
            step(transaction)
            if self.chance.random() < 0.1:
                keep_window(transaction, self.audit, self.now, self.last())
                self.under_way = under_way
                raise RollbackError

    def compare(self):
        # One replica looks seldom, and so has much to catch up with.
        keeper = self.keepers[self.chance.random() < 0.2]
        with keeper.reading(self.audit, self.now) as (transaction, kept):
            if not (fresh := read_window(transaction, self.audit, self.now)):
                assert kept is None
                return
            ours, theirs = (
                read_standing(transaction, self.audit, self.now, w) for w in (kept, None)
            )
            assert ours.confidence.bits == pytest.approx(theirs.confidence.bits, abs=1e-12)
            ours.confidence.bits = theirs.confidence.bits
            assert vars(ours) | {"window": None} == vars(theirs)
            assert kept.sample.reviews == fresh.sample.reviews
            assert kept.sample.of("polite_failure_rate").reviews == (
                fresh.sample.of("polite_failure_rate").reviews
            )
            pool = Pool(self.audit, transaction, kept.setup.audit_id)
            assert kept.kept.exposure.exposed == pool.exposed
            assert kept.first_asks() == fresh.first_asks()
            paired = {fresh.firsts[e.key].place for e in fresh.entries() if e.key in fresh.firsts}
            latest_ones = {e.place for e in (*fresh.entries(), *fresh.must_pass.values())}
            if fresh.verdicts.unseen & (paired | latest_ones) or not fresh.verdicts.unseen:
                assert kept.has_unseen(firsts=True) == bool(fresh.verdicts.unseen)
            times = [asked_at(transaction, place, kept.setup.audit_id) for place in latest_ones]
            times += [e.asked_at for e in fresh.firsts.values() if e.asked_at >= fresh.since]
            assert kept.oldest_at() == min(times, default=math.inf)
            self.compare_entries(kept, fresh)

    def compare_entries(self, kept, fresh):
        assert kept.must_pass == fresh.must_pass
        cut = self.chance.choice([Place(0, 0), *(each.place for each in fresh.entries())])
        for part in {each.slice for each in self.audit.contracts}:
            newest = [*fresh.newest(part)]
            assert [*kept.newest(part)] == newest
            cuts = {each.outcome: cut if each.outcome.cache_hit else None for each in newest[::2]}
            wanted = (e for e in newest if e.outcome in cuts)
            places = [e.place for e in wanted if e.place >= (cuts[e.outcome] or e.place)]
            assert [*kept.places(part, cuts)] == places
            for most in (0, self.chance.randrange(30), len(newest)):
                assert kept.newest_tally(most, part) == fresh.newest_tally(most, part)
                checked = (each.newest_checked("polite", most, part) for each in (kept, fresh))
                assert next(checked) == next(checked)
            for since in (None, cut):
                for which in ("latest", "first", "uncached"):
                    tallies = (each.tally_since(since, part, which) for each in (kept, fresh))
                    assert dict(next(tallies)) == dict(next(tallies))
                assert [*kept.entries(since, part)] == [*fresh.entries(since, part)]
                firsts = ([*each.entries(since, part, first_ask=True)] for each in (kept, fresh))
                assert next(firsts) == next(firsts)
        for contract in self.audit.contracts:
            shows = Trouble(contract, self.chance.choice([*State])).shows_in
            found = (each.against(contract, cut) for each in (kept, fresh))
            ours, theirs = (([e for e in some if shows(e.outcome)], among) for some, among in found)
            assert ours == theirs
        assert kept.latest(None) == Window.latest(fresh, None)


def wander(bot, seed, steps):
    world = World(bot, seed)
    for _ in range(steps):
        world.step()
        world.compare()


@pytest.mark.slow
@on_both_databases
def test_whatever_befalls_it_a_kept_window_equals_a_fresh_one(bot, engine, whole_readings):
    wander(bot, {"sqlite": 1, "postgres": 2}[engine], steps := 50)
    assert 0 < len(whole_readings) < steps


@pytest.fixture
def large(bot, monkeypatch):
    """A bot whose hold-out passes for a large one."""
    monkeypatch.setattr(keeper_module, "SMALL_HOLDOUT", 0)
    bot.configure(60, sample=30)
    return bot


def test_runs_read_no_window_whole_after_the_first_and_still_page(large, whole_readings):
    assert large.run(1, right) == []
    whole_readings.clear()
    assert large.run(2) == []
    assert ends(large.run(2, wrong_below(60))) == [("breach", "firing")]
    assert not whole_readings


def test_a_seed_draws_the_same_from_a_kept_window_as_after_a_restart(large, whole_readings):
    def drawn(kept):
        with suppress(RollbackError), large.database.writing() as transaction:
            queries = claim(transaction, large.audit, large.now + 1, 7, kept=kept).queries
            raise RollbackError
        return queries

    for _ in range(3):
        large.run()
        assert drawn(large.keeper.last("bot")) == drawn(None)


def test_a_slow_whole_reading_holds_neither_the_write_lock_nor_the_reader(large, monkeypatch):
    large.run()
    keeper, reached, release = Keeper(large.database), threading.Event(), threading.Event()
    read_keys = trials.read_keys

    def slow(*given):
        reached.set()
        assert release.wait(30)
        return read_keys(*given)

    monkeypatch.setattr(trials, "read_keys", slow)
    monkeypatch.setattr(keeper_module, "_QUICK_S", 0.01)
    assert not keeper.is_ready(large.audit)
    assert reached.wait(30)
    with large.database.writing():
        assert not keeper.is_ready(large.audit)
    release.set()
    window = asyncio.run(keeper.catch_up(lambda: large.audit))
    assert (window.count("falsification_rate").n, keeper.is_ready(large.audit)) == (30, True)
