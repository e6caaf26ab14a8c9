import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
import uvloop

from tests.targets.conftest import private_tls

__all__ = ["private_tls"]


@pytest.fixture(params=["asyncio", "uvloop", "asyncio in a thread", "uvloop in a thread"])
def run(request):
    """Runs a coroutine on each kind of loop, in the main thread and in another."""
    run = uvloop.run if "uvloop" in request.param else asyncio.run
    with ThreadPoolExecutor(1) as threads:
        yield (lambda work: threads.submit(run, work).result()) if " " in request.param else run
