"""Polars' threads do not survive a fork, and a forked process that calls on them waits for ever."""

import os
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from reportgen.worker import Worker

Answer = TypeVar("Answer")
_LOADED_IN = os.getpid()


def where_polars_runs(job: Callable[[], Answer]) -> Answer:
    """Here; or, in a forked process, in a fresh one that it keeps for the purpose."""
    if os.getpid() == _LOADED_IN:
        return job()
    return _worker(os.getpid(), threading.get_ident(), Path.cwd()).start(job)()


@cache
def _worker(*_owner: object) -> Worker:
    return Worker()
