"""When an audit's slots fall. They lie on a fixed grid, so that restarts don't move them."""

import math
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import islice

from cronsim import CronSim, CronSimError

from auditor.settings.units import DAY_S, DURATION, parse_duration

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
SCHEDULE_PATTERN = rf" *[Ee][Vv][Ee][Rr][Yy] {DURATION}| *(\S+ +){{4}}\S+ *|{'|'.join(_NICKNAMES)}"

# A cron's mean period is taken over whole weeks from here, so that it is the same on every day.
_MEAN_FROM = 1_767_225_600 - 1
_MEAN_OVER_S = (364 * DAY_S, 28 * DAY_S, 7 * DAY_S)
_MEAN_MAX_SLOTS = 10_081


@dataclass(frozen=True)
class Every:
    period_s: float

    def slot_after(self, moment: float) -> float:
        # Whole milliseconds keep a slot from following itself by a rounding error.
        period_ms = round(self.period_s * 1000)
        return (math.floor(moment * 1000 + 0.01) // period_ms + 1) * period_ms / 1000

    def latest_slot(self, moment: float) -> float:
        return round(self.slot_after(moment) - self.period_s, 3)

    def three_periods_after(self, moment: float) -> float:
        return moment + 3 * self.period_s

    def mean_period_s(self) -> float:
        return self.period_s


@dataclass(frozen=True)
class Cron:
    fields: str
    zone: tzinfo

    def slot_after(self, moment: float) -> float:
        # In the repeated autumn hour, the next time on the wall clock may have passed already.
        return next(slot.timestamp() for slot in self._from(moment) if slot.timestamp() > moment)

    def latest_slot(self, moment: float) -> float:
        # Walks forward, as `slot_after` does, so that the two agree around a clock change.
        back_s = 60
        while (slot := self.slot_after(moment - back_s)) > moment:
            back_s *= 2
        while (following := self.slot_after(slot)) <= moment:
            slot = following
        return slot

    def three_periods_after(self, moment: float) -> float:
        return self.slot_after(self.slot_after(self.slot_after(moment)))

    def mean_period_s(self) -> float:
        offsets: list[float] = []
        for slot in islice(self._from(_MEAN_FROM), _MEAN_MAX_SLOTS):
            offsets.append(slot.timestamp() - _MEAN_FROM)
            if offsets[-1] > _MEAN_OVER_S[0]:
                break
        span = next((span for span in _MEAN_OVER_S if span < offsets[-1]), offsets[-1])
        return span / max(1, sum(offset <= span for offset in offsets))

    def _from(self, moment: float) -> CronSim:
        return CronSim(self.fields, datetime.fromtimestamp(moment, self.zone))


Schedule = Every | Cron


def parse_schedule(text: str, zone: tzinfo) -> Schedule:
    words = _NICKNAMES.get(text, text).split()
    if words and words[0].lower() == "every":
        period_s = parse_duration(" ".join(words[1:]))
        if period_s < 1:
            raise ValueError("the shortest schedule is `every 1s`")
        return Every(period_s)
    cron = Cron(" ".join(words), zone)
    try:
        if len(words) == 5 and cron.slot_after(_MEAN_FROM):
            return cron
    except (CronSimError, StopIteration):
        pass
    raise ValueError(
        f"`{text}` is not a schedule. Write `every 5m`, or five cron fields that name a real "
        "date, such as `0 9 * * 1-5`"
    )
