"""The settings of a user's Python function, as a target or as a judge."""

import re
from typing import Annotated

from pydantic import Field, field_validator

from auditor.settings.section import FilePath, Seconds, Section, Whole, written_as


class FunctionSettings(Section):
    function: Annotated[str, written_as(r"[^\s:/]+:[^\s:/]+", "bot:ask")]
    interpreter: FilePath | None = None
    timeout: Seconds = 30
    start_timeout: Seconds = 120
    concurrency: Whole = Field(8, ge=1, le=1000)

    @field_validator("function")
    @classmethod
    def _names_module_and_function(cls, function: str) -> str:
        if not re.fullmatch(r"[\w.]+(?<!\.py):[\w.]+", function):
            raise ValueError(f"`{function}` is not `module:function`. For bot.py, write `bot:ask`")
        return function
