"""How a streamed reply is framed, and which of its events mean what."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict

from auditor.settings.paths import compile_path
from auditor.settings.section import Section, ShortForm
from auditor.settings.target_base import FlagSettings, Scalar

SENTINEL = "[DONE]"

StreamFormat = Literal["sse", "ndjson"]


class EventChoice(FlagSettings):
    """A flag on each event. With no path, `in` holds events' names."""

    model_config = ConfigDict(json_schema_extra=None)

    def _require_source(self) -> None:
        if self.header or self.missing is not None:
            raise ValueError("an event is chosen by `path`, with `in` or `not`, or by its name")
        if self.path:
            compile_path(self.path)
        elif not self.among or self.not_among is not None:
            raise ValueError("name an event, or give a `path` into it")


def _as_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("name an event, or give a path to a boolean in it, as in `done: done`")
    if value == ["DONE"]:  # What YAML makes of the sentinel without its quotes.
        value = SENTINEL
    if isinstance(value, str):
        value = [value]
    return {"in": value} if isinstance(value, list) else value


_Written = ShortForm | list[Scalar] | EventChoice
Events = Annotated[EventChoice, BeforeValidator(_as_flag, json_schema_input_type=_Written)]


class StreamSettings(Section):
    format: StreamFormat
    done: Events | None = None
    only: Events | None = None
    replace: Events | None = None
    cumulative: bool = False
