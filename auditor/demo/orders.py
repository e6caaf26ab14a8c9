"""The demo service's one tool: a lookup in a small table of fictional orders."""

import re

_ORDERS = {
    "48213": "is being packed, and leaves the warehouse on Monday",
    "48377": "is with the courier, and arrives on Thursday",
    "49052": "was delivered to a neighbour on Friday",
    "49618": "is waiting for your bank transfer",
    "50124": "was cancelled, and refunded on Tuesday",
    "50789": "is ready to collect from the showroom",
    "51346": "is held at customs, and should arrive on Wednesday",
    "51902": "is in a parcel locker until Saturday",
}


def numbers_in(text: str) -> list[str]:
    """Find order numbers. A postcode looks like one too, which the audit's `tools` check shows."""
    return list(dict.fromkeys(re.findall(r"\b[0-9]{5}\b", text)))


def find_order(number: str) -> str:
    return f"Order {number} {_ORDERS.get(number, 'is not in our records')}."
