"""Scheduled runs on a real database and target, one slot after another without the waits."""

import asyncio
import time
from contextlib import aclosing

from aiohttp import web

from auditor.api.status import stored_standing
from auditor.judges.pool import JudgePool
from auditor.replay.audit import prepare
from auditor.replay.keeper import Keeper
from auditor.replay.operations import adopt
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Duty, claim, perform
from auditor.settings.config import load_config
from tests.support import numbered

CONTRACT = {"falsification_rate": {"max": 0.05}}


def down(_):
    return web.Response(status=400, text="question 7 is confidential")


class Bot:
    def __init__(self, project, server, database):
        self.project, self.server, self.database = project, server, database
        self.now, self.keeper = time.time(), Keeper(database)

    def configure(self, rows=None, target=(), **settings):
        """`rows` may be their number."""
        target = {"url": self.server.url, "retries": 0, **dict(target)}
        settings = {"schedule": "every 1s", "contracts": CONTRACT} | settings
        self.project.configure(
            target, numbered(rows) if isinstance(rows, int) else rows, **settings
        )
        self.audit = prepare(load_config(self.project.config), "bot")
        with self.database.writing() as transaction:
            return adopt(transaction, self.audit.config, {"bot": self.audit}, self.now)[0]

    def claim(self, after_s=1):
        self.now += after_s
        with self.database.writing() as transaction:
            return claim(transaction, self.audit, self.now, kept=self.keeper.last("bot"))

    def perform(self, claimed, as_begun=None):
        async def performed():
            async with aclosing(JudgePool()) as judges:
                return await perform(as_begun or self.audit, claimed, RunLog(), self.duty(judges))

        return asyncio.run(performed())

    def duty(self, judges, broker=None):
        return Duty(
            database=self.database,
            current=lambda _: self.audit,
            own_url="http://127.0.0.1:1",
            judges=judges,
            keeper=self.keeper,
            broker=broker,
        )

    def run(self, times=1, reply=None):
        """Gives the notices."""
        self.server.reply = reply or self.server.reply
        return [notice for _ in range(times) for notice in self.perform(self.claim())[1]]

    def standing(self, after_s=0):
        return stored_standing(self.audit, self.database, time.time() + after_s)


def ends(notices):
    return [(notice.kind, notice.status) for notice in notices]
