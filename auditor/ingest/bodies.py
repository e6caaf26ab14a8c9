"""Inflates and parses a request's body, in bounded time and memory."""

import re
import zlib
from codecs import BOM_UTF8
from itertools import islice
from typing import Any

from pydantic_core import from_json

from auditor.errors import InputError
from auditor.files import MIB
from auditor.ingest.records import TooLargeError

MAX_BODY_BYTES = 16 * MIB
"""As it is sent, and once it is inflated."""

_MAX_MEMBERS = 10_000
_INFLATE_STEP_BYTES = 16_384
_GZIP_WBITS = 16 + zlib.MAX_WBITS

MAX_PARSED_BYTES = 64 * MIB
_COUNT_STEP_BYTES = 65_536
# About how much memory the object, list, item or key that each of these stands for will take.
_PARSED_BYTES = {b"{": 184, b"[": 88, b",": 80, b":": 48}
_MAX_HALF_PAIRS = 100_000
_HALF_PAIR = re.compile(
    rb"\\u(?:d[89ab][0-9a-f]{2}(?!\\ud[c-f])|(?<!\\ud[89ab]..\\u)d[c-f][0-9a-f]{2})", re.I
)


def inflate(body: bytes, encoding: str) -> bytes:
    """Undo a Content-Encoding. Raise TooLargeError as soon as the result passes the limit."""
    _check_size(len(body))
    match encoding.strip().lower():
        case "" | "identity":
            return body
        case "gzip" | "x-gzip":
            name, wbits = "gzip", _GZIP_WBITS
        case "deflate":
            # Some clients leave out the zlib header that HTTP asks for.
            has_header = int.from_bytes(body[:2]) % 31 == 0 and body[:1] in b"\x08\x18(8HXhx"
            name, wbits = "deflate", zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
        case _:
            raise InputError("the Content-Encoding is unknown. Use gzip, deflate or none.")
    try:
        return _inflated(body, wbits)
    except (zlib.error, EOFError):
        raise InputError(
            f"the body is not whole and valid {name}. Check its Content-Encoding and its length."
        ) from None


def _inflated(body: bytes, wbits: int) -> bytes:
    inflater, members, result = zlib.decompressobj(wbits), 1, bytearray()
    for start in range(0, len(body), _INFLATE_STEP_BYTES):
        pending = body[start : start + _INFLATE_STEP_BYTES]
        while pending:
            if inflater.eof:
                inflater, members = zlib.decompressobj(wbits), members + 1
                if members > _MAX_MEMBERS:
                    raise TooLargeError(
                        f"the body has more than {_MAX_MEMBERS:,} compressed parts. "
                        "Compress it as a whole."
                    )
            result += inflater.decompress(pending, MAX_BODY_BYTES + 1 - len(result))
            _check_size(len(result))
            pending = inflater.unused_data
    if not inflater.eof:
        raise EOFError
    return bytes(result)


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_BODY_BYTES:
        raise TooLargeError(
            f"the body is past the limit of {MAX_BODY_BYTES // MIB} MiB. Send smaller batches."
        )


def parse_json(body: bytes | str) -> Any:
    """Parse UTF-8 JSON of up to about 200 levels, or raise InputError, which quotes none of it.

    NaN and Infinity are read as floats, and half a surrogate pair as a replacement character.
    """
    _check_size(len(body))
    data = (body.encode(errors="replace") if isinstance(body, str) else body).removeprefix(BOM_UTF8)
    if _is_too_many_values(data):
        raise TooLargeError("the JSON holds too many values. Send smaller batches.")
    try:
        try:
            return from_json(data, cache_strings="keys")
        except ValueError as error:
            if "surrogate" not in str(error) and "hex escape" not in str(error):
                raise
        return from_json(_without_half_pairs(data), cache_strings="keys")
    except ValueError as error:
        if "recursion limit" in str(error):
            raise InputError("the JSON nests too deeply. Flatten it.") from None
        raise InputError(
            f"not valid JSON ({error}). Send one JSON value in UTF-8, with long numbers in quotes."
        ) from None


def _is_too_many_values(data: bytes) -> bool:
    if len(data) * max(_PARSED_BYTES.values()) <= MAX_PARSED_BYTES:
        return False
    if parsed_bytes(data) <= MAX_PARSED_BYTES:
        return False
    # Punctuation inside a string costs nothing, so count again without the strings.
    data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    total = in_string = 0
    for start in range(0, len(data), _COUNT_STEP_BYTES):
        pieces = data[start : start + _COUNT_STEP_BYTES].split(b'"')
        total += parsed_bytes(b"".join(pieces[in_string::2]))
        if total > MAX_PARSED_BYTES:
            return True
        in_string = (in_string + len(pieces) - 1) % 2
    return False


def parsed_bytes(data: bytes) -> int:
    """Estimate the memory that JSON takes once it is parsed, apart from its text."""
    return sum(data.count(mark) * size for mark, size in _PARSED_BYTES.items())


def _without_half_pairs(data: bytes) -> bytearray:
    """Replace the half of an emoji that is left when JavaScript cuts a text short."""
    mended = bytearray(data)
    for found in islice(_HALF_PAIR.finditer(data.replace(b"\\\\", b"__")), _MAX_HALF_PAIRS):
        mended[found.start() : found.end()] = b"\\ufffd"
    return mended
