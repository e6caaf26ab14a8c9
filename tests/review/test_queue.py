"""The review queue and picked marks, on real databases and without the pages."""

import time
from contextlib import contextmanager
from functools import partial

import pytest

from auditor.errors import InputError
from auditor.model import Place, Verdict
from auditor.replay.fixing import as_fixed
from auditor.review import fixes
from auditor.review.answers import Answers
from auditor.review.queue import HELD_FOR_S, Queue, give_next
from auditor.review.sampler import NothingLeftError
from auditor.review.undoing import undo
from auditor.store.actions import Actor, read_actions
from tests.ingest.traffic import answers
from tests.review.test_marks import mark
from tests.scheduling import ends
from tests.support import numbered, on_both_databases

CONTRACT = {"falsification_rate": {"max": 0.10}}
MISREAD, WRONG = "The usual one.", "Something else."


def replies(misread=(), wrong=()):
    """`match` takes the misread answers for wrong ones, and people know them to be right."""
    odd = dict.fromkeys(misread, MISREAD) | dict.fromkeys(wrong, WRONG)
    return lambda seen: {"answer": odd.get(seen.number, f"fact {seen.number}")}


def truth(trial):
    return Verdict.WRONG if trial.reply.answer == WRONG else Verdict.CORRECT


class Person:
    """Marks the answers of a `Bot` or a `Service`."""

    def __init__(self, owner, name="one", check=None):
        self.owner, self.name, self.check, self.late_s = owner, name, check, 0

    @property
    def actor(self):
        self.late_s += 0.001
        return Actor(self.name, self.owner.now + self.late_s)

    @contextmanager
    def answers(self):
        with self.owner.database.writing() as transaction:
            yield Answers(transaction, self.owner.audit)

    @contextmanager
    def queue(self):
        with self.answers() as found:
            yield Queue(found, self.check, self.name, self.actor.at)

    def current(self):
        with self.queue() as queue:
            return (waiting := queue.current()) and waiting.place

    def next(self):
        give_next(self.queue, self.queue)
        return self.current()

    def trial(self, place):
        with self.answers() as found:
            return found.shown([place])[place]

    def mark(self, place, verdict):
        with self.queue() as queue:
            return queue.mark(place, verdict, self.actor)

    def pick(self, place, verdict):
        with self.answers() as found:
            return found.mark(place, self.check, verdict, self.actor)

    def undo(self, action):
        with self.owner.database.writing() as transaction:
            undo(transaction, "bot", action, self.actor, self.name)

    def ask(self, question):
        with self.answers() as found:
            return question(found.sampler(self.check, self.actor.at))

    @property
    def marks(self):
        return self.ask(lambda sampler: sampler.marks())

    def places(self, verdict=None):
        entries = self.ask(lambda sampler: [*sampler.window.entries()])
        return [e.place for e in entries if verdict in (None, e.outcome.verdict)]

    def work(self, judge=truth, most=150):
        """Mark until there are enough."""
        for _ in range(most):
            if self.ask(lambda sampler: sampler.has_enough()):
                return
            self.mark(place := self.next(), judge(self.trial(place)))
        raise AssertionError("never enough")


@pytest.fixture
def small(bot):
    bot.configure(6, contracts=CONTRACT)
    bot.run(reply=replies(misread=[0, 1]))
    return Person(bot)


@on_both_databases
def test_two_people_get_different_answers_until_none_is_left(bot, small):
    other, seen = Person(bot, "other"), []
    for _ in range(3):
        seen += (pair := [small.next(), other.next()])
        assert [small.next(), other.next()] == pair, "asking again takes no other"
        for person, place in zip((small, other), pair, strict=True):
            person.mark(place, Verdict.CORRECT)
    assert (len({*seen}), small.marks) == (6, 6)
    with pytest.raises(NothingLeftError):
        small.next()


def test_an_answer_that_was_left_or_skipped_goes_to_the_next_person(bot, small):
    left, other = small.next(), Person(bot, "other")
    other.late_s = HELD_FOR_S + 1
    assert other.next() == left
    with other.queue() as queue:
        queue.skip(left)
        assert queue.skipped() == 1
    assert (other.next() != left, Person(bot, "third").next()) == (True, left)


@on_both_databases
def test_a_second_mark_replaces_the_first_and_undoing_brings_each_back(bot, small):
    first = small.mark(place := small.next(), Verdict.WRONG)
    following = small.next()
    assert small.mark(place, Verdict.WRONG) == first
    second = small.mark(place, Verdict.CORRECT)
    assert (small.marks, small.trial(place).result.verdict) == (1, Verdict.CORRECT)
    small.undo(second)
    assert (small.marks, small.trial(place).result.verdict) == (1, Verdict.WRONG)
    small.undo(first)
    small.undo(first)
    assert (small.marks, small.next(), small.trial(place).result.judged) == (0, place, None)
    small.mark(place, Verdict.CORRECT)
    assert small.next() == following
    with bot.database.reading() as transaction:
        kinds = [each.kind for each in read_actions(transaction, who="one")]
    assert kinds == ["mark", "undo", "undo", "mark", "mark"]


def test_a_mark_is_on_the_text_that_was_shown(bot, small):
    shown = small.next()
    bot.run(reply=replies(wrong=range(6)))
    small.mark(shown, Verdict.CORRECT)
    assert bot.standing().rates["falsification_rate"].count[:2] == (6, 6)
    bot.run(reply=replies(misread=[0, 1]))
    assert bot.standing().reviewed.standing == 1


@on_both_databases
def test_a_picked_mark_is_a_verdict_and_measures_nothing_until_it_is_drawn(bot, small):
    picks = [small.pick(each, Verdict.CORRECT) for each in small.places(Verdict.WRONG)]
    assert (bot.standing().rates["falsification_rate"].count[:2], small.marks) == ((0, 6), 0)
    with pytest.raises(NothingLeftError):
        for _ in range(5):  # Only the other four are shown.
            small.mark(small.next(), Verdict.CORRECT)
    assert small.marks == 6
    small.undo(picks[0])
    assert (bot.standing().rates["falsification_rate"].count[:2], small.marks) == ((1, 6), 5)


def test_only_an_audit_s_own_stored_answers_take_marks(bot, small):
    for place in (Place(0, 1), Place(1, 99), Place(99, 0)):
        with pytest.raises(InputError, match="no longer stored"):
            small.pick(place, Verdict.CORRECT)
    with pytest.raises(InputError, match="Choose one"):
        small.pick(Place(1, 0), Verdict.UNSURE)


@pytest.mark.slow
@pytest.mark.parametrize("contract", [CONTRACT, {"correct_rate": {"min": 0.9}}])
def test_a_page_on_false_rejects_closes_at_the_next_run_as_corrected(bot, contract):
    bot.configure(150, contracts=contract, sample=150)
    assert ends(bot.run(reply=replies(misread=range(40)))) == [("breach", "firing")]
    Person(bot).work()
    [closing] = bot.run()
    assert (closing.closed_as, closing.corrected) == ("corrected", True)
    assert bot.run(14) == []


@pytest.mark.slow
def test_a_target_that_is_mended_recovers_whatever_marks_there_are(bot):
    bot.configure(200, contracts=CONTRACT, sample=200)
    assert ends(bot.run(reply=replies(range(30), wrong=range(140, 200)))) == [("breach", "firing")]
    (person := Person(bot)).work()
    assert (bot.run(2), bot.standing().state) == ([], "breached")
    for place in person.places(Verdict.WRONG):
        person.pick(place, truth(person.trial(place)))
    assert [each.closed_as for each in bot.run(14, replies(range(30)))] == ["recovered"]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["pick", "accept", "flag"])
def test_picks_and_fixes_close_a_page_as_corrected_too(bot, how):
    bot.configure(100, contracts=CONTRACT)
    assert ends(bot.run(reply=replies(misread=range(25)))) == [("breach", "firing")]
    person = Person(bot)
    for place in person.places(Verdict.WRONG):
        if how == "pick":
            person.pick(place, Verdict.CORRECT)
            continue
        with bot.database.writing() as transaction:
            fix = partial(fixes.accept, reference=MISREAD) if how == "accept" else fixes.flag
            fix(transaction, bot.audit, place, actor=person.actor)
            bot.audit = as_fixed(transaction, bot.audit)
    assert [each.closed_as for each in bot.run(14)] == ["corrected"]


@pytest.mark.slow
def test_accepting_answers_does_not_hide_the_wrong_ones_beside_them(bot):
    bot.configure(200, contracts=CONTRACT, sample=200)
    bot.run(reply=replies(range(60), wrong=range(160, 200)))
    person = Person(bot)
    for _ in range(50):
        person.mark(place := person.next(), truth(person.trial(place)))
    before = bot.standing().rates["falsification_rate"].corrected.rate
    for place in [p for p in person.places() if person.trial(p).reply.answer == MISREAD][:25]:
        with bot.database.writing() as transaction:
            fixes.accept(transaction, bot.audit, place, MISREAD, Actor("one", time.time() + 60))
            bot.audit = as_fixed(transaction, bot.audit)
    bot.run()
    assert person.marks == 50
    assert bot.standing().rates["falsification_rate"].corrected.rate == pytest.approx(
        before, abs=0.01
    )


def test_a_must_pass_row_that_the_judge_misreads_takes_a_mark(bot):
    rows = [
        {"query": f"question {n}", "expected": f"fact {n}", "must_pass": not n} for n in range(3)
    ]
    bot.configure(rows, contracts={})
    assert ends(bot.run(reply=replies(misread=[0]))) == [("breach", "firing")]
    Person(bot).pick(Place(1, 0), Verdict.CORRECT)
    assert [each.closed_as for each in bot.run(8)] == ["corrected"]


@pytest.mark.slow
@on_both_databases
def test_marks_on_a_live_check_correct_its_rate_and_close_its_page(service):
    check = {"polite": {"type": "text", "not_contains": ["fool"]}}
    contracts = {"polite_failure_rate": {"max": 0.1}}
    service.configure(checks=check, contracts=contracts, live={"quiet_after": "1d"})

    def traffic():
        return [
            each for _ in range(50) for each in answers(3) + answers(1, "It is foolproof, fool.")
        ]

    assert ends(service.runs(3, traffic)) == [("breach", "firing")]
    Person(service, check="polite").work(lambda _: Verdict.CORRECT)
    assert [each.closed_as for each in service.runs(3, traffic)] == ["corrected"]
    assert service.standing().traffic.marks == 0, "they say nothing of whether answers are right"


@on_both_databases
def test_a_picked_live_answer_counts_only_in_place_of_the_service_s_verdict(service):
    service.configure(contracts=CONTRACT)
    service.run(answers(2, verdict="wrong") + answers(3, session="s"))
    person = Person(service)
    person.pick(Place(0, 1), Verdict.CORRECT)
    person.pick(Place(0, 5), Verdict.WRONG)
    assert (service.count("falsification_rate"), person.marks) == ((1, 2), 0)
    assert person.trial(Place(0, 5)).result.verdict is Verdict.WRONG
    with person.answers() as found:
        assert [each.position for each in found.earlier(Place(0, 5))] == [3, 4]


def test_the_live_queue_measures_the_traffic_and_says_when_it_is_enough(service):
    service.configure(contracts=CONTRACT, live={"quiet_after": "1d"})
    service.run(answers(300, WRONG) + answers(200))
    (person := Person(service)).work()
    assert 30 <= person.marks < 100
    assert ends(service.run()) == [("breach", "firing")]


def flag(bot, places):
    for place in places:
        with bot.database.writing() as transaction:
            fixes.flag(transaction, bot.audit, place, Actor("one", time.time() + 60))
            bot.audit = as_fixed(transaction, bot.audit)


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit", ["references", "flag misread", "flag marked", "delete misread", "delete marked"]
)
def test_no_edit_of_the_hold_out_lets_marks_explain_a_real_breach_away(bot, edit):
    settings = {"contracts": CONTRACT, "sample": 300}
    bot.configure(300, **settings)
    assert ends(bot.run(reply=replies(range(100), wrong=range(240, 300)))) == [("breach", "firing")]
    person, marked = Person(bot), []
    for _ in range(45):
        person.mark(place := person.next(), truth(person.trial(place)))
        marked.append(place)
    places = person.places(Verdict.WRONG)
    with person.answers() as found:
        listed = found.shown(places)
    chosen = {
        place: trial.query.id
        for place, trial in listed.items()
        if (place in marked if "marked" in edit else trial.reply.answer == MISREAD)
    }
    if edit == "references":
        bot.configure([row | {"also_accepted": "Another"} for row in numbered(300)], **settings)
    elif "flag" in edit:
        flag(bot, chosen)
    else:
        bot.configure(
            [row for row in numbered(300) if row["id"] not in chosen.values()], **settings
        )
    assert bot.run(2) == []
    corrected, wrong = (
        bot.standing().rates["falsification_rate"].corrected,
        60 - len(chosen) * ("marked" in edit),
    )
    assert (person.marks, corrected.interval[1] > wrong / len(bot.audit.queries)) == (45, True)


def test_marks_lapse_together_when_the_hold_out_is_replaced(bot, small):
    for _ in range(6):
        small.mark(small.next(), Verdict.CORRECT)
    bot.configure(numbered(12)[4:], contracts=CONTRACT)
    bot.run()
    assert small.marks == 0
    small.mark(small.next(), Verdict.CORRECT)
    assert small.marks >= 1


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_page_that_marks_raised_recovers_with_the_target_or_is_corrected_with_them(
    bot, is_mended
):
    bot.configure(60, contracts={"falsification_rate": {"max": 0.1, "confirm_runs": 2}})
    bot.run(reply=lambda seen: {"answer": f"fact {seen.number}, and the moon is cheese"})
    person = Person(bot)
    picks = [person.pick(each, Verdict.WRONG) for each in person.places()[:30]]
    assert ends(bot.run(2)) == [("breach", "firing")]
    for each in () if is_mended else picks:
        person.undo(each)
    closed = bot.run(3, replies() if is_mended else None)
    assert [each.closed_as for each in closed] == ["recovered" if is_mended else "corrected"]


@pytest.mark.slow
def test_a_mended_target_that_is_sent_another_column_has_recovered(bot):
    rows = [row | {"lang": "en"} for row in numbered(100)]
    bot.configure(rows, contracts=CONTRACT)
    bot.run(reply=replies(wrong=range(40)))
    bot.configure(rows, {"body": {"question": "{{query}}", "lang": "{{lang}}"}}, contracts=CONTRACT)
    assert [each.closed_as for each in bot.run(14, replies())] == ["recovered"]


def test_a_live_page_on_marks_that_are_taken_back_is_corrected(service):
    service.configure(contracts=CONTRACT, live={"quiet_after": "1d"})
    service.run(answers(200))
    person, places = Person(service), []
    for _ in range(50):
        places.append(person.next())
        person.mark(places[-1], Verdict.WRONG)
    assert ends(service.run()) == [("breach", "firing")]
    for place in places:
        person.pick(place, Verdict.CORRECT)
    assert [each.closed_as for each in service.runs(14, lambda: answers(2))] == ["corrected"]


def test_no_live_answer_is_handed_out_from_a_draw_that_has_lapsed(service):
    service.configure(contracts=CONTRACT, window="15m", live={"quiet_after": "1d"})
    service.run(answers(60))
    (person := Person(service)).next()
    service.runs(16, lambda: answers(3))
    assert person.current() is None
    person.mark(person.next(), Verdict.WRONG)
    assert person.marks == 1


def test_undoing_brings_back_that_answer_though_an_earlier_one_has_come_free(bot, small):
    other = Person(bot, "other")
    skipped, own = other.next(), small.next()
    with other.queue() as queue:
        queue.skip(skipped)
    action = small.mark(own, Verdict.WRONG)
    assert small.next() == skipped
    small.undo(action)
    assert small.next() == own


def test_reading_a_sheet_again_leaves_a_later_correction_alone(bot, small):
    assert mark(bot.project, verdict=lambda _: "correct")["marked"] == 6
    bot.now = time.time()
    small.pick(Place(1, 0), Verdict.WRONG)
    bot.project.run("review", "bot", "--read", str(bot.project.folder / "sheet.csv"))
    small.undo(3)
    assert (small.trial(Place(1, 0)).result.verdict, small.marks) == (Verdict.WRONG, 6)


@pytest.mark.slow
def test_a_regression_after_a_corrected_page_pages_again(bot):
    bot.configure(300, contracts=CONTRACT, sample=300)
    bot.run(reply=replies(range(75)))
    Person(bot).work()
    assert [each.closed_as for each in bot.run()] == ["corrected"]
    assert bot.run(4) == []
    assert [each.status for each in bot.run(4, replies(range(75), range(0, 300, 7)))] == ["firing"]


@pytest.mark.slow
@pytest.mark.parametrize("is_real", [False, True])
def test_the_queue_settles_a_breached_slice_from_its_own_answers(bot, is_real):
    rows = [row | {"topic": "ab"[n >= 50]} for n, row in enumerate(numbered(300))]
    bot.configure(rows, contracts={"falsification_rate": {"max": 0.15, "by": "topic"}}, sample=300)
    reply = replies(range(290, 300), range(30)) if is_real else replies([*range(30), 299])
    assert ends(bot.run(reply=reply)) == [("breach", "firing")]
    person = Person(bot)
    person.undo(person.mark(first := person.next(), Verdict.CORRECT))
    assert person.next() == first
    person.work(most=31)
    assert (person.marks, bot.standing().state) == (0, "breached" if is_real else "holding")
    assert [each.closed_as for each in bot.run()] == ([] if is_real else ["corrected"])
