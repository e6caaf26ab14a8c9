"""Runs the models on one thread for the whole process, and batches the pairs that wait."""

import asyncio
import os
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auditor.clients.entailment.folder import ModelFolder
from auditor.errors import AskError, Cause

if TYPE_CHECKING:
    from auditor.clients.entailment.classifier import Classifier

# A small batch is as fast for each pair as a large one, and holds up a shutdown less.
_REQUESTS_PER_BATCH = 8


class Pair(NamedTuple):
    premise: str
    hypothesis: str


class Scores(NamedTuple):
    """How likely the hypothesis is to follow from the premise, to be left open, or to be denied."""

    entailment: float
    neutral: float
    contradiction: float


class _Request(NamedTuple):
    folder: ModelFolder
    pair: Pair
    result: Future[Scores | None]


class _Worker:
    """Only `submit` is called from other threads, so nothing here needs a lock."""

    def __init__(self) -> None:
        self._loaded: dict[Path, tuple[ModelFolder, Classifier]] = {}
        self._start()
        os.register_at_fork(after_in_child=self._start)

    def _start(self) -> None:
        self._waiting: deque[_Request] = deque()
        self._thread = ThreadPoolExecutor(1, "entailment")

    def submit(self, request: _Request) -> None:
        self._waiting.append(request)
        self._thread.submit(self._run_batch)

    def _run_batch(self) -> None:
        batch: list[_Request] = []
        while self._waiting and len(batch) < _REQUESTS_PER_BATCH:
            if batch and self._waiting[0].folder != batch[0].folder:
                break
            if (request := self._waiting.popleft()).result.set_running_or_notify_cancel():
                batch.append(request)
        if batch:
            self._answer(batch)

    def _answer(self, batch: list[_Request]) -> None:
        folder = batch[0].folder
        try:
            found = self._model(folder).probabilities([request.pair for request in batch])
        except BaseException as error:  # A panic in the tokenizer's Rust is no Exception.
            detail = f"the model in {folder.path} failed ({type(error).__name__})"
            for request in batch:
                request.result.set_exception(AskError(Cause.CRASHED, detail, str(error)[:200]))
            return
        for request, row in zip(batch, found, strict=True):
            request.result.set_result(Scores(*row) if row else None)

    def _model(self, folder: ModelFolder) -> "Classifier":
        from auditor.clients.entailment.classifier import Classifier

        if folder.path not in self._loaded or self._loaded[folder.path][0] != folder:
            self._loaded.pop(folder.path, None)
            self._loaded[folder.path] = folder, Classifier(folder)
        return self._loaded[folder.path][1]


_worker = _Worker()


async def score(folder: ModelFolder, pair: Pair) -> Scores | None:
    """Score a pair, or give None if it is too long. Call it from any thread's loop.

    The first call for a folder loads its model. Raises AskError if the model fails.
    """
    request = _Request(folder, pair, Future())
    _worker.submit(request)
    return await asyncio.wrap_future(request.result)
