"""Where the daemon listens."""

import re
from ipaddress import ip_address
from typing import NamedTuple

ADDRESS_PATTERN = r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):([0-9]{1,5})"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


DEFAULT_ADDRESS = Address("127.0.0.1", 19687)


def parse_address(value: object) -> Address:
    match = re.fullmatch(ADDRESS_PATTERN, str(value))
    if not match or int(match[3]) > 65_535:
        raise ValueError(
            f"`{value}` is not HOST:PORT. Write {DEFAULT_ADDRESS} for this machine alone, "
            f"or 0.0.0.0:{DEFAULT_ADDRESS.port} for every network"
        )
    return Address(match[1] or match[2], int(match[3]))


def is_loopback(host: str) -> bool:
    """Say whether the host is this machine, without looking up any name."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"
