"""The settings of an audit that takes live traffic."""

from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from auditor.contracts.rates import LIVE_RATES, check_of
from auditor.settings.audits import BaseAuditSettings, ScheduleText
from auditor.settings.checks import BaseCheck, PythonCheckSettings
from auditor.settings.judges import Text
from auditor.settings.section import Name, Seconds, Section, Whole
from auditor.settings.units import DAY_S

FALSE_PAGE_EVERY_S = 30 * DAY_S
KEEP_TEXT_S = 30 * DAY_S
_PERIODS_FOR_FEEDBACK = 5

Masked = Literal["email", "card", "phone"]


def _all_or_none(value: Any) -> Any:
    if isinstance(value, bool):
        return get_args(Masked) if value else []
    return [value] if isinstance(value, str) else value


class LiveSettings(Section):
    service: Name | None = None
    quiet_after: Seconds = 3600
    feedback_delay: Seconds | None = None
    feedback_names: list[Name] = Field(default=[])
    decline_phrases: list[Text] = Field(default=[])
    keep_text: Seconds = KEEP_TEXT_S
    mask: Annotated[
        list[Masked],
        BeforeValidator(_all_or_none, json_schema_input_type=list[Masked] | Masked | bool),
    ] = Field(default=[*get_args(Masked)])


def is_costly(check: BaseCheck) -> bool:
    """Say whether a check is too slow for every live answer, and so takes a sample."""
    return check.asks_a_model or isinstance(check, PythonCheckSettings)


class LiveAuditSettings(BaseAuditSettings):
    rates: ClassVar[Collection[str]] = LIVE_RATES

    live: Annotated[
        LiveSettings,
        BeforeValidator(
            lambda value: {} if value is None or value is True else value,
            json_schema_input_type=LiveSettings | Literal[True] | None,
        ),
    ]
    window: Seconds = DAY_S
    schedule: ScheduleText = "every 1m"
    sample: Whole = Field(20, ge=1, le=10_000)

    @model_validator(mode="before")
    @classmethod
    def _replays_nothing(cls, data: Any) -> Any:
        if isinstance(data, dict) and (both := [k for k in ("holdout", "target") if k in data]):
            raise ValueError(
                f"live and replayed answers never pool. Give `live` an audit of its own, with no "
                f"`{both[0]}`"
            )
        return data

    @model_validator(mode="after")
    def _needs_no_rows(self) -> Self:
        for rate, contracts in self.contracts.items():
            if (check := check_of(rate)) and check not in self.checks:
                raise ValueError(f"`{rate}` has no check. Add `{check}` to `checks`")
            if any(each.count == "first_ask" for each in contracts):
                raise ValueError(f"live traffic has no first asks. Remove `count` from `{rate}`")
        for name, each in self.checks.items():
            if each.type == "tools":
                raise ValueError(f"live answers have no `expected_tools`. Remove `{name}`")
            if is_costly(each) and not self.store_answers:
                raise ValueError(f"`{name}` reads stored answers. Remove `store_answers: false`")
        return self

    @cached_property
    def feedback_delay_s(self) -> float:
        return self.live.feedback_delay or _PERIODS_FOR_FEEDBACK * self.mean_period_s

    @cached_property
    def sliced_by(self) -> list[str]:
        return sorted({each.by for terms in self.contracts.values() for each in terms if each.by})
