"""Text as every database accepts it, and the key under which it is stored once."""

from hashlib import sha256
from typing import overload


@overload
def storable(text: str) -> str: ...
@overload
def storable(text: str | None) -> str | None: ...
def storable(text: str | None) -> str | None:
    r"""Write a NUL as `\u0000`, and half a surrogate pair as `\ud83d`."""
    if text is None or (text.isascii() and "\0" not in text):
        return text
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\u0000")


def key_of_text(audit_id: int, text: str) -> bytes:
    """Hash a storable text to 128 bits. Audits share none, as each is swept under its own lock."""
    return sha256(f"{audit_id}:{text}".encode()).digest()[:16]
