"""Fetches a model from the Hugging Face hub into the hub's own cache, and checks its files."""

import hashlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from auditor.clients.entailment.folder import CONFIG, FILES, ModelFolder, read_folder
from auditor.errors import InputError

REACH_TIMEOUT_S = 15.0
"""How long the hub may take to show that it is there."""

_T = TypeVar("_T")


class HubModel(NamedTuple):
    name: str
    revision: str
    sha256: tuple[str, ...]
    """One for each of `FILES`."""


ENGLISH = HubModel(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    (
        "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    ),
)
MULTILINGUAL = HubModel(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    (
        "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
        "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
        "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    ),
)

_fetching: dict[HubModel, Future[ModelFolder]] = {}
_lock = threading.Lock()
os.register_at_fork(after_in_child=_fetching.clear)


def fetch(model: HubModel) -> Future[ModelFolder]:
    """Start to get a model's files, or join whoever has. With them cached, nothing is sent.

    The future raises InputError if they can't be had, or are not the pinned ones.
    """
    with _lock:
        if model not in _fetching or _fetching[model].done():
            _fetching[model] = _in_background(partial(_fetch, model))
        return _fetching[model]


def _in_background(work: Callable[[], _T]) -> Future[_T]:
    """Run work on a thread that doesn't keep the process from ending, as an executor's would."""
    future: Future[_T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="model download", daemon=True).start()
    return future


def _fetch(model: HubModel) -> ModelFolder:
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE, "models--" + model.name.replace("/", "--"))
    snapshot = repository / "snapshots" / model.revision
    try:
        if missing := [name for name in FILES if not (snapshot / name).is_file()]:
            if constants.HF_HUB_OFFLINE:
                raise InputError("it is not in the cache, and HF_HUB_OFFLINE is set")
            _download(model, missing)
        _verify(model, snapshot, repository)
    except OSError as error:
        raise InputError(f"{error.filename or repository}: {error.strerror}") from None
    return read_folder(snapshot)


def _download(model: HubModel, names: list[str]) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    url = hf_hub_url(model.name, CONFIG, revision=model.revision)
    try:
        # The client retries for a long time, and the environment may lift its timeouts.
        reach = partial(get_hf_file_metadata, url, timeout=REACH_TIMEOUT_S)
        _in_background(reach).result(REACH_TIMEOUT_S)
        for name in names:
            hf_hub_download(model.name, name, revision=model.revision)
    except Exception as error:  # The client's errors differ from one release to the next.
        raise InputError(f"it is not in the cache, and {_why_not(error)}") from None


def _why_not(error: Exception) -> str:
    """Name a download's failure without its text, which may hold a proxy's password."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the Hugging Face hub answered {status}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} can't be written: {error.strerror}"
    detail = getattr(error, "strerror", None) or type(error).__name__
    return f"the download from the Hugging Face hub failed ({detail})"


def _verify(model: HubModel, snapshot: Path, repository: Path) -> None:
    """Check the files' hashes, unless they have passed before and not changed since."""
    states = [(snapshot / name).stat() for name in FILES]
    state = repr([model.sha256, *((each.st_size, each.st_mtime_ns) for each in states)]).encode()
    stamp = repository / "checked-by-auditor"
    with suppress(OSError):
        if stamp.read_bytes() == state:
            return
    for name, pinned in zip(FILES, model.sha256, strict=True):
        with (snapshot / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != pinned:
                raise InputError(f"its {name} is damaged. Delete {repository} to fetch it again")
    with suppress(OSError):  # A cache may be read-only.
        stamp.write_bytes(state)
