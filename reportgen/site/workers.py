"""Spreads a big build over the cores."""

import os
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue

from reportgen.worker import Worker

Job = Callable[[], bytes]
_MIN_JOBS_PER_WORKER = 5
_MOST_WORKERS = 8


def run_jobs(jobs: Sequence[Job]) -> Generator[bytes, None, None]:
    """Yields each job's bytes, in order."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    count = min(cores, len(jobs) // _MIN_JOBS_PER_WORKER, _MOST_WORKERS)
    if count < 2:
        yield from (job() for job in jobs)
        return
    idle: SimpleQueue[Worker] = SimpleQueue()

    def run_in_worker(job: Job) -> bytes:
        worker = idle.get()
        try:
            return worker.start(job)()
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        workers = [stack.enter_context(Worker()) for _ in range(count)]
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        for worker in workers:
            stack.callback(worker.stop)
            idle.put(worker)
        yield from threads.map(run_in_worker, jobs)
