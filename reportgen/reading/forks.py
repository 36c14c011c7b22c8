"""Polars' threads do not survive a fork, and a forked process that calls on them waits for ever."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from reportgen.contract.registry import register_outlines, role_modules, task_outlines
from reportgen.contract.task import Role
from reportgen.worker import Worker

Answer = TypeVar("Answer")
_LOADED_IN = os.getpid()


def where_polars_runs(job: Callable[[], Answer]) -> Answer:
    """Returns the job's answer. A forked process has a fresh one run it, and keeps that for later jobs."""
    if os.getpid() == _LOADED_IN:
        return job()
    worker = _worker(os.getpid(), threading.get_ident(), Path.cwd())
    return worker.start(partial(_with_tasks, task_outlines(), role_modules(), job))()


def _with_tasks(
    outlines: Mapping[str, str | Sequence[Role]], roles: Mapping[str, str], job: Callable[[], Answer]
) -> Answer:
    register_outlines(outlines, roles)
    return job()


@cache
def _worker(*_owner: object) -> Worker:
    return Worker()
