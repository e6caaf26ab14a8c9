import asyncio
import threading
import time

import pytest

from auditor.errors import StoreError
from auditor.replay import coverage, recorder
from tests.support import counts, numbered, on_sqlite, right, wait_until

pytestmark = on_sqlite


@pytest.mark.parametrize("fails", [False, True])
def test_asking_waits_for_a_save_that_falls_behind(project, serve, monkeypatch, fails):
    saving, asked_by_then, save = threading.Event(), [], recorder.save_trials

    async def reply(seen):
        if len(server.seen) == 2:
            await asyncio.to_thread(saving.wait, 30)
        return right(seen)

    def slow_at_first(transaction, run, batch):
        if not saving.is_set():
            saving.set()
            wait_until(lambda: len(server.seen) >= 6)
            time.sleep(0.3)
            asked_by_then.append(len(server.seen))
        if fails:
            raise StoreError("the disk is full.")
        save(transaction, run, batch)

    server = serve(reply)
    project.configure({"url": server.url, "concurrency": 1}, numbered(40))
    monkeypatch.setattr(recorder, "save_trials", slow_at_first)
    monkeypatch.setattr(recorder, "_MOST_DURING_A_SAVE", 5)
    monkeypatch.setattr(coverage, "STORE_PATIENCE_S", 0)
    standing = project.standing()
    assert asked_by_then == [1 + 5]
    assert counts(standing) == (0, 6 if fails else 40)
    assert len(project.export()) == (0 if fails else 40)
