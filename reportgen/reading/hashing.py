"""Data in memory has no file to hash, so what was read from it is hashed."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from reportgen.contract.rows import Rows
from reportgen.frozen import Frozen
from reportgen.results.source import InputFile

_NOT_DATA = (
    "name",
    "source",
    "findings",
    "lines",
    "coordinates",
    "carried",
    "budget",
    "task",
    "extra_metrics",
)


def with_data_hash(models: list[Rows[Any]]) -> list[Rows[Any]]:
    """Returns the models with a SHA-256 of all their data, in place of a file's."""
    digest, size, seen = hashlib.sha256(), 0, set[int]()
    for piece in _bytes_of(models, seen):
        digest.update(piece)
        size += len(piece)
    files = (InputFile("data", size, digest.hexdigest()),)
    return [replace(model, source=replace(model.source, files=files)) for model in models]


def _bytes_of(value: Any, seen: set[int]) -> Iterator[bytes | memoryview]:
    """Yields the bytes of a value. `seen` holds the arrays done so far, since compared models share many."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        yield from _bytes_of(value.tolist(), seen)
    elif isinstance(value, np.ndarray):
        if id(value) not in seen:
            seen.add(id(value))
            yield np.ascontiguousarray(value).reshape(-1).view(np.uint8).data
    elif isinstance(value, Frozen):
        for name, member in asdict(value).items():
            if name not in _NOT_DATA and member is not None:
                yield from _bytes_of(member, seen)
    elif isinstance(value, Mapping | list | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from _bytes_of(item, seen)
    else:
        yield f"{value}\0".encode(errors="replace")
