"""The settings of one audit."""

import re
from collections.abc import Collection
from datetime import UTC, tzinfo
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from auditor.contracts.contract import DEFAULT_LEVEL, DEFAULT_MIN_QUERIES, DEFAULT_PRIOR, Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    COMPLAINT_RATE,
    ERROR_RATE,
    LIVE_RATES,
    RATES,
    check_of,
    rate_of,
)
from auditor.model import Slice
from auditor.settings.checks import NAME_PATTERN, Checks
from auditor.settings.holdout import HoldoutSettings
from auditor.settings.judges import DEFAULT_JUDGE, JudgeOrType
from auditor.settings.schedule import SCHEDULE_PATTERN, Schedule, parse_schedule
from auditor.settings.section import (
    Link,
    Name,
    NotBoolean,
    OpenShare,
    Positive,
    Seconds,
    Section,
    Share,
    ShortForm,
    Storable,
    Whole,
    keys_given,
    one_or_more,
    refuse_unknown,
    short_for,
    written_as,
)
from auditor.settings.target_base import LiveTarget
from auditor.settings.targets import TargetSettings
from auditor.settings.units import DAY_S
from auditor.stats.intervals import Beta

FEWEST_RESERVED = 10
"""Fewer reserved queries than this make no check for memorization."""
_OWN_LABELS = ("alertname", "audit", "kind", "rate", "slice")

PriorCount = Annotated[float, Field(ge=0.001, le=1e9)]
# Draft 7 of JSON Schema can't read pydantic's description of a tuple.
_PRIOR_ITEMS = Field(json_schema_extra={"items": {"minimum": 0.001, "maximum": 1e9}})


class ContractSettings(Section):
    model_config = ConfigDict(json_schema_extra={"oneOf": keys_given("max", "min")})

    max: OpenShare | None = None
    min: OpenShare | None = None
    level: OpenShare = DEFAULT_LEVEL
    prior: Annotated[tuple[PriorCount, PriorCount], _PRIOR_ITEMS] = DEFAULT_PRIOR
    min_queries: Whole = Field(DEFAULT_MIN_QUERIES, ge=1, le=10**9)
    confirm_runs: Whole = Field(Rule.confirm_runs, ge=1)
    false_page_every: Seconds | None = None
    page_when: Literal["breached", "unproven"] = "breached"
    by: Annotated[Name, Storable] | None = None
    count: Literal["latest", "first_ask"] | None = None
    corrected: bool = True

    @model_validator(mode="after")
    def _has_one_bound(self) -> Self:
        if (self.max is None) == (self.min is None):
            raise ValueError("give a contract either `max` or `min`, as in {max: 0.05}")
        if self.false_page_every and self.page_when == "unproven":
            raise ValueError("`page_when: unproven` keeps no budget. Remove `false_page_every`")
        return self

    def on(
        self, rate: str, part: Slice | None = None, among: int = 1, *, warms_cache: bool = False
    ) -> Contract:
        """Make the contract on a rate, of the whole audit or of one slice `among` several."""
        threshold = self.max or self.min
        assert threshold is not None
        bound: Literal["max", "min"] = "max" if self.max else "min"
        prior = Beta(*self.prior)
        by_default = rate == CACHE_HIT_RATE and warms_cache
        first_ask = self.count == "first_ask" if self.count else by_default
        return Contract(
            rate,
            bound,
            threshold,
            self.level,
            prior,
            self.min_queries,
            part,
            first_ask,
            self.corrected,
            among,
        )


def _one_of_each(contracts: list[ContractSettings]) -> list[ContractSettings]:
    if not contracts or len({each.by is None for each in contracts}) < len(contracts):
        raise ValueError("give a rate one contract, or a list of two: one with `by`, one without")
    return contracts


RateContracts = Annotated[
    list[ContractSettings], one_or_more(ContractSettings, most=2), AfterValidator(_one_of_each)
]
# Only for the JSON Schema, so that an editor offers each rate as a key.
_RATE_KEYS: dict[str, Any] = dict.fromkeys(LIVE_RATES, (RateContracts, None))


def _with_checks(schema: dict[str, Any]) -> None:
    schema["patternProperties"] = {
        f"^{rate_of(NAME_PATTERN)}$": schema["properties"][ERROR_RATE].copy()
    }


_ContractsByRate = create_model(
    "ContractsByRate", __config__=ConfigDict(json_schema_extra=_with_checks), **_RATE_KEYS
)


class CapSettings(Section):
    model_config = ConfigDict(json_schema_extra={"anyOf": keys_given("requests", "tokens")})

    requests: Positive | None = None
    tokens: Positive | None = None

    @model_validator(mode="after")
    def _caps_something(self) -> Self:
        if not (self.requests or self.tokens):
            raise ValueError("give `requests`, `tokens` or both, as in {requests: 10000}")
        return self


def _is_schedule(schedule: str) -> str:
    parse_schedule(schedule, UTC)
    return schedule


ScheduleText = Annotated[
    str, AfterValidator(_is_schedule), written_as(SCHEDULE_PATTERN, "every 5m")
]


Retention = Annotated[
    Seconds | None,
    BeforeValidator(
        lambda value: None if value is False or value == "off" else value,
        json_schema_input_type=Seconds | Literal["off", False] | None,
    ),
]


class MemorizationSettings(Section):
    schedule: ScheduleText | None = None
    sample: Annotated[int, Field(ge=FEWEST_RESERVED), NotBoolean] | None = None
    margin: OpenShare = 0.1
    level: OpenShare = DEFAULT_LEVEL


class BaseAuditSettings(Section):
    """What an audit has, whether it replays a hold-out or takes live traffic."""

    rates: ClassVar[Collection[str]] = RATES

    checks: Checks = Field(default={})
    contracts: dict[str, RateContracts] = Field(default={})
    daily_cap: CapSettings | None = None
    window: Seconds = 30 * DAY_S
    retention: Retention = None
    store_answers: bool = True
    max_errors: Share = Field(0.2, ge=0, lt=1)
    schedule: ScheduleText = "every 5m"
    timezone: str | None = None
    sample: Whole = Field(100, ge=1)
    blind_after: Whole = Field(3, ge=1)
    labels: dict[str, str] = Field(default={})
    runbook: Link | None = None

    @field_validator("labels")
    @classmethod
    def _suit_prometheus(cls, labels: dict[str, str]) -> dict[str, str]:
        for name in labels:
            if not re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_]*", name) or name in _OWN_LABELS:
                raise ValueError(
                    f"rename `{name}`: use ASCII letters, digits and `_`, "
                    f"and none of {', '.join(_OWN_LABELS)}"
                )
        return labels

    @field_validator("contracts", mode="before", json_schema_input_type=_ContractsByRate | None)
    @classmethod
    def _names_rates(cls, contracts: Any, info: ValidationInfo) -> Any:
        if isinstance(contracts, dict):
            # A row may bring a check, so those rates are known only once the hold-out is read.
            others = {rate: None for rate in contracts if not check_of(rate)}
            if COMPLAINT_RATE in others and COMPLAINT_RATE not in cls.rates:
                raise ValueError(f"only users complain. Move `{COMPLAINT_RATE}` to a `live` audit")
            refuse_unknown(others, [*cls.rates, *map(rate_of, info.data.get("checks", ()))])
        return {} if contracts is None else contracts

    @field_validator("timezone")
    @classmethod
    def _is_zone(cls, name: str | None) -> str | None:
        _zone(name)
        return name

    def settings_of(self, contract: Contract) -> ContractSettings:
        """Return the settings that a contract was made from."""
        terms = self.contracts[contract.rate]
        return next(each for each in terms if bool(each.by) == bool(contract.slice))

    @cached_property
    def slots(self) -> Schedule:
        return parse_schedule(self.schedule, _zone(self.timezone))

    @cached_property
    def mean_period_s(self) -> float:
        return self.slots.mean_period_s()


class AuditSettings(BaseAuditSettings):
    holdout: Annotated[HoldoutSettings, short_for("path", ShortForm | HoldoutSettings)]
    target: TargetSettings
    judge: JudgeOrType = DEFAULT_JUDGE
    memorization: MemorizationSettings = MemorizationSettings()
    accept_cached: bool = False

    @field_validator("contracts")
    @classmethod
    def _counts_errors_whole(cls, contracts: dict[str, Any]) -> dict[str, Any]:
        if any(each.count == "first_ask" for each in contracts.get(ERROR_RATE, ())):
            raise ValueError("an error is no first ask. Remove `count` from `error_rate`")
        return contracts

    @model_validator(mode="after")
    def _has_a_reserve_to_spend(self) -> Self:
        if self.memorization.schedule and not self.holdout.reserve:
            raise ValueError("`memorization.schedule` needs a reserve. Set `holdout.reserve: 0.2`")
        return self

    @property
    def paid_endpoints(self) -> list[LiveTarget]:
        """The models that its judge and its checks ask, which count toward the daily cap."""
        graders = self.judge.paid_endpoint(), *(c.paid_endpoint() for c in self.checks.values())
        return [*filter(None, graders)]

    @property
    def warms_cache(self) -> bool:
        """Whether replies flag a cache's hits, and asking may fill that cache."""
        return isinstance(self.target, LiveTarget) and self.target.cache_hit is not None

    @property
    def guards_cache(self) -> bool:
        """Whether replays that a cache answered are no evidence for the model behind it."""
        return self.warms_cache and not self.accept_cached

    @cached_property
    def memorization_slots(self) -> Schedule | None:
        schedule = self.memorization.schedule
        return parse_schedule(schedule, _zone(self.timezone)) if schedule else None


def _zone(name: str | None) -> tzinfo:
    try:
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"`{name}` is not a time zone. Write one like Europe/Berlin") from None
