"""False pages and delays of a live contract, on simulated traffic with no database.

Traffic swings 20-fold through the day. It comes in sessions of four answers on average, about a
minute apart, and a session is either mostly bad or mostly fine. The paging rules are the daemon's.
"""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Rule, Step
from auditor.contracts.rates import I_DONT_KNOW_RATE, Count
from auditor.contracts.watch import Watch
from auditor.model import Place
from auditor.settings.units import DAY_S

THRESHOLD, SWING, TURNS, ALIKE = 0.05, 20, 4, 0.8
"""`ALIKE` is the chance that an answer goes as its session does, and is not drawn by itself."""


@dataclass(frozen=True)
class Simulation:
    sessions_a_day: int
    days: float
    budget_days: float = 30
    period_s: float = 60
    rate: float = THRESHOLD
    later_rate: float | None = None
    """The rate from the second day on, if it changes."""
    heeds_sessions: bool = True
    """False for the control, which counts every answer."""

    def pages(self, seed: int) -> Iterator[float]:
        """Yield the time of each page, in days."""
        at, sessions, lots, is_bad = self._traffic(np.random.default_rng(seed))
        counted, chosen = np.zeros(len(at), dtype=bool), dict[int, int]()
        contract = Contract(I_DONT_KNOW_RATE, "max", THRESHOLD)
        rule, watch, is_open = Rule(budget_s=self.budget_days * DAY_S), Watch(), False
        floor = taken = 0

        def window(cut: Place | None) -> Count:
            since = slice(max(floor, cut.position if cut else 0), taken)
            events = np.count_nonzero(counted[since] & is_bad[since])
            return Count(int(events), int(np.count_nonzero(counted[since])))

        for now in np.arange(self.period_s, self.days * DAY_S, self.period_s).tolist():
            first, (floor, taken) = taken, at.searchsorted([now - DAY_S, now]).tolist()
            began = set()
            for number in range(first, taken):
                old = chosen.get(session := sessions[number])
                if old is None:
                    began.add(session)
                elif lots[old] < lots[number]:
                    continue
                else:
                    counted[old] = False
                chosen[session], counted[number] = number, True
            leads = sorted(chosen[each] for each in began)
            seen = is_bad[leads].tolist()
            step = Step(
                contract, rule, is_open, 0, seen, window, positions=leads, elapsed_s=self.period_s
            )
            watch, change = step.advance(watch)
            if change:
                is_open = change.move is not Move.CLOSES
            if change and is_open:
                yield now / DAY_S

    def _traffic(
        self, chance: np.random.Generator
    ) -> tuple[np.ndarray, list[int], list[float], np.ndarray]:
        """Draw each answer's time, session, lot and outcome, in the order of their times."""
        minutes, phase = np.arange(int(self.days * 1440)), chance.random()
        load = SWING ** (np.sin(2 * math.pi * (minutes / 1440 + phase)) / 2)
        starts = chance.poisson(load / load.mean() * self.sessions_a_day / 1440)
        began = np.repeat(minutes * 60.0, starts)
        turns = chance.geometric(1 / TURNS, len(began))
        session = np.repeat(np.arange(len(began)), turns)
        turn = np.arange(len(session)) - np.repeat(turns.cumsum() - turns, turns)
        at = began[session] + 60 * (turn + chance.random(len(session)))
        is_alike = chance.random(len(at)) < ALIKE
        draw = np.where(is_alike, chance.random(len(began))[session], chance.random(len(at)))
        is_bad = draw < np.where(at < DAY_S, self.rate, self.later_rate or self.rate)
        order = at.argsort()
        sessions = session[order] if self.heeds_sessions else order
        return at[order], sessions.tolist(), chance.random(len(at)).tolist(), is_bad[order]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--months", type=int, default=8, help="Simulated for each row.")
    months = parser.parse_args().months
    print(f"A service at its threshold of {THRESHOLD:.0%}, assessed every minute")
    print("sessions a day  budget  counts           periods  false pages a period")
    for sessions, budget, heeds in (
        (500, 30, True),
        (10_000, 30, True),
        (10_000, 1, True),
        (10_000, 30, False),
    ):
        simulation = Simulation(sessions, 30, budget, heeds_sessions=heeds)
        pages = sum(len([*simulation.pages(seed)]) for seed in range(months))
        periods, counts = months * 30 // budget, "one a session" if heeds else "every answer"
        figures = f"{periods:7}  {pages / periods:.3f}"
        print(f"{sessions:14,}  {budget:5}d  {counts:15}  {figures}", flush=True)
    print("\nMinutes from a regression to its page, in 20 runs (a page within two days)")
    print("sessions a day  rate  median  longest  missed")
    for sessions, later in ((500, 0.1), (500, 0.25), (10_000, 0.1), (10_000, 0.25)):
        simulation = Simulation(sessions, 3, rate=0.02, later_rate=later)
        found = [(next(simulation.pages(seed), math.inf) - 1) * 1440 for seed in range(20)]
        paged = [each for each in found if each < math.inf]
        figures = f"{median(found):6.0f}  {max(paged):7.0f}  {len(found) - len(paged):6}"
        print(f"{sessions:14,}  {later:4.0%}  {figures}", flush=True)


if __name__ == "__main__":
    main()
