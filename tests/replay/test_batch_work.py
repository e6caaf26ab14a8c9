import asyncio

from aiohttp import web

from auditor.judges.pool import JudgePool
from auditor.replay.batch_work import work_on
from auditor.store.batches import create_batches, read_batches
from tests.support import right


def work(bot, size):
    claimed = bot.claim()
    with bot.database.writing() as transaction:
        create_batches(transaction, claimed.run, len(claimed.queries), size)
    options = {"stop": asyncio.Event(), "finish": asyncio.Event(), "warn": print}
    asyncio.run(
        work_on(bot.audit, claimed.run, claimed.queries, bot.database, JudgePool(), **options)
    )
    with bot.database.reading() as transaction:
        return read_batches(transaction, claimed.run, just_back=False)


def test_a_slow_answer_holds_up_no_later_batch_and_the_concurrency_is_kept(bot):
    in_flight, at_arrival, answered = set(), [], []

    async def reply(seen):
        in_flight.add(seen.number)
        at_arrival.append(len(in_flight))
        is_first = len(at_arrival) == 1
        for _ in range(500):
            await asyncio.sleep(0.01)
            if not is_first or len(answered) == 23:
                break
        in_flight.remove(seen.number)
        answered.append(is_first)
        return right(seen)

    bot.configure(24, {"concurrency": 3})
    bot.server.reply = reply
    assert all(batch.ended for batch in work(bot, 6))
    assert answered[-1] and max(at_arrival) == 3
    assert len(bot.project.export()) == len(answered) == 24


def test_no_batch_is_taken_once_the_quota_is_spent(bot):
    bot.configure(24, {"concurrency": 2})
    bot.server.reply = lambda _: web.Response(status=402)
    assert sum(batch.ended for batch in work(bot, 6)) == 1
    assert len(bot.server.seen) <= 2
