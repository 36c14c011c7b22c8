"""Work on long arrays in pieces that fit a cache. The pieces are fixed, so threads never change a result."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 1 << 16
_MOST_IN_A_BATCH = 250
THREADS = min(os.cpu_count() or 1, 4)
_WORKER = "reportgen-metrics"


def spans(length: int, size: int = CHUNK) -> list[slice]:
    """Returns consecutive slices of this size that cover `length` items."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def batches(count: int, rows: int) -> list[slice]:
    """Returns runs of `count` parts, which have so many `rows` in all, that each hold about a chunk."""
    return spans(count, min(max(1, CHUNK * count // max(rows, 1)), _MOST_IN_A_BATCH))


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], rows: int = 2 * CHUNK) -> list[Result]:
    """Returns `work` of each item, in order. It uses threads unless the job has few `rows`."""
    if len(items) < 2 or rows <= CHUNK or THREADS < 2 or threading.current_thread().name.startswith(_WORKER):
        return [work(item) for item in items]
    with ThreadPoolExecutor(THREADS, _WORKER) as pool:
        return list(pool.map(work, items))


def dot(first: Any, second: Any) -> float:
    """Returns the sum of products, with None for all ones. BLAS's order would depend on its threads."""
    return float(np.add.reduce(second, None) if first is None else np.einsum("i,i->", first, second))
