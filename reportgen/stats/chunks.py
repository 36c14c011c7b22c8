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
THREADS = min(os.cpu_count() or 1, 4)
_WORKER = "reportgen-metrics"


def spans(length: int, size: int = CHUNK) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], rows: int = 2 * CHUNK) -> list[Result]:
    """Results in the order of the items. `rows` is the size of the job: a small one is not worth threads."""
    if len(items) < 2 or rows <= CHUNK or THREADS < 2 or threading.current_thread().name.startswith(_WORKER):
        return [work(item) for item in items]
    with ThreadPoolExecutor(THREADS, _WORKER) as pool:
        return list(pool.map(work, items))


def dot(first: Any, second: Any) -> float:
    """The sum of products, with None for all ones. BLAS would add in an order that depends on its threads."""
    return float(np.add.reduce(second, None) if first is None else np.einsum("i,i->", first, second))
