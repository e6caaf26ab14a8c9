"""Slows whoever tries one wrong token after another."""

import logging
import time
from collections.abc import Callable
from ipaddress import ip_network

from auditor.web.access import Refusal

AT_ONCE = 10
"""How many wrong tokens an address may send before it is held to one a second."""
TOO_MANY = Refusal(429, "Too many wrong tokens have come from this address. Try again in a moment.")
_MOST_ADDRESSES = 10_000
_LOGGED_EVERY_S = 600
_log = logging.getLogger("auditor")


class Guesses:
    """While an address is held back, its tokens are not looked at: a reply would tell on them."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._clear_at: dict[str, float] = {}
        """When each address will have waited a second for each of its wrong tokens."""
        self._logged_at = -float(_LOGGED_EVERY_S)

    def holds_back(self, address: str | None) -> bool:
        return self._clear_at.get(_network(address), 0) > self._clock() + AT_ONCE - 1

    def note_wrong(self, address: str | None) -> None:
        now, key = self._clock(), _network(address)
        self._clear_at[key] = max(self._clear_at.pop(key, 0), now) + 1
        if len(self._clear_at) > _MOST_ADDRESSES:
            del self._clear_at[next(iter(self._clear_at))]
        if self.holds_back(address) and now >= self._logged_at + _LOGGED_EVERY_S:
            self._logged_at = now
            said = "%s keeps sending wrong tokens to the pages, and now gets one try a second"
            _log.warning(said, address, extra={"fields": {"event": "wrong_tokens"}})


def _network(address: str | None) -> str:
    """Take an IPv6 address by its first half, as one machine may have all of the second."""
    if address and ":" in address and "." not in address:
        return str(ip_network(f"{address.partition('%')[0]}/64", strict=False))
    return address or ""
