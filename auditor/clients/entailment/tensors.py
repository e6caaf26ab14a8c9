"""Reads a safetensors file in pieces, so that the embeddings, its larger part, stay on disk."""

import json
import os
from math import prod
from pathlib import Path
from typing import NamedTuple, Self

_LONGEST_HEADER = 10_000_000
_ITEM_BYTES = {"F16": 2, "F32": 4}


class Tensor(NamedTuple):
    item_bytes: int
    shape: tuple[int, ...]
    offset: int


class TensorFile:
    """An open file. Raises ValueError if it is cut short, or changes while it is open."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        try:
            self._opened_as = self._state()
            self.tensors = self._header()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        os.close(self._descriptor)

    def read(self, name: str, row: int | None = None) -> bytes:
        """Read a tensor, or one of its rows."""
        item_bytes, shape, offset = self.tensors[name]
        size = item_bytes * prod(shape)
        if row is not None:
            if not 0 <= row < shape[0]:
                raise ValueError(f"{name} has no row {row}")
            size //= shape[0]
            offset += row * size
        data = os.pread(self._descriptor, size, offset)
        if self._state() != self._opened_as:
            raise ValueError("the weights changed on disk")
        return data

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._descriptor)
        return status.st_size, status.st_mtime_ns

    def _header(self) -> dict[str, Tensor]:
        length = int.from_bytes(os.pread(self._descriptor, 8, 0), "little")
        if not 0 < length <= _LONGEST_HEADER:
            raise ValueError("it is not in the safetensors format")
        entries = json.loads(os.pread(self._descriptor, length, 8))
        entries.pop("__metadata__", None)
        start = 8 + length
        size = start + max(entry["data_offsets"][1] for entry in entries.values())
        if size != self._opened_as[0]:
            raise ValueError(f"it has {self._opened_as[0]:,} bytes, and should have {size:,}")
        return {
            name: Tensor(item_bytes, tuple(entry["shape"]), start + entry["data_offsets"][0])
            for name, entry in entries.items()
            if (item_bytes := _ITEM_BYTES.get(entry["dtype"]))
        }
