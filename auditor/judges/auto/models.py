"""Finds the model for English or for other languages: in the user's folder, or on the hub."""

import asyncio
import time

from auditor.clients.entailment import ENGLISH, MULTILINGUAL, ModelFolder, fetch, read_folder
from auditor.errors import InputError
from auditor.settings.judges import LocalModels

_RETRY_AFTER_S = 300


class Models:
    """One judge's or check's models. Raises InputError if it is given a folder of no use."""

    def __init__(
        self,
        settings: LocalModels,
        user: str = "`auto` judge",
        otherwise: str = "set `judge: match` for rules alone, or use an `llm` judge",
    ) -> None:
        self._user, self._otherwise = user, otherwise
        self._found: dict[bool, ModelFolder] = {}
        self._failed: dict[bool, tuple[float, str]] = {}
        for foreign, path in ((False, settings.model), (True, settings.multilingual_model)):
            if path is None:
                continue
            try:
                folder = read_folder(path)
                if foreign and not folder.multilingual:
                    raise InputError(f"{path} holds a model that reads only English")
            except InputError as error:
                raise InputError(self._ways_on(foreign, error)) from None
            self._found[foreign] = folder
            if folder.multilingual:
                self._found[True] = folder

    async def folder(self, *, foreign: bool) -> ModelFolder:
        """Give a model's folder, fetching it if need be. Raises InputError if it can't be had."""
        if foreign not in self._found:
            retry_at, why = self._failed.get(foreign, (0, ""))
            if time.monotonic() < retry_at:
                raise InputError(why)
            try:
                fetching = fetch(MULTILINGUAL if foreign else ENGLISH)
                self._found[foreign] = await asyncio.wrap_future(fetching)
            except InputError as error:
                why = self._ways_on(foreign, error)
                self._failed[foreign] = time.monotonic() + _RETRY_AFTER_S, why
                raise InputError(why) from None
        return self._found[foreign]

    def _ways_on(self, foreign: bool, error: InputError) -> str:
        key, model = ("multilingual_model", MULTILINGUAL) if foreign else ("model", ENGLISH)
        return (
            f"the {self._user} can't get its {'multilingual ' * foreign}model: {error}. "
            f"Set the {self._user.split()[-1]}'s `{key}:` to a folder with the config.json, "
            f"tokenizer.json and model.safetensors of {model.name}, or {self._otherwise}."
        )
