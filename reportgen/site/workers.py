"""Spreads a big build over the cores.

A worker ends when its input closes, however the build ends. multiprocessing's would outlive a killed build,
and would run the caller's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue

Job = Callable[[], bytes]
_JOBS_WORTH_A_WORKER = 5
_MOST_WORKERS = 8


def performed(jobs: Sequence[Job]) -> Generator[bytes, None, None]:
    """Each job's bytes, in order."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    count = min(cores, len(jobs) // _JOBS_WORTH_A_WORKER, _MOST_WORKERS)
    if count < 2:
        yield from (job() for job in jobs)
        return
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def sent(job: Job) -> bytes | None:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            return bytes(pickle.load(worker.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        workers = [_started(stack) for _ in range(count)]
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        for worker in workers:
            stack.callback(worker.kill)
            idle.put(worker)
        for job, data in zip(jobs, threads.map(sent, jobs), strict=True):
            # If the worker failed, doing the job here shows why.
            yield job() if data is None else data


def _started(stack: ExitStack) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    pipe = subprocess.PIPE
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    stack.callback(_closed, worker)
    return worker


def _closed(worker: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), worker:
        worker.kill()


def serve() -> None:
    # A figure is thousands of objects, and looking through them as often as usual costs a tenth of the time.
    gc.set_threshold(200_000, 20, 100)
    with suppress(EOFError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
            sys.stdout.buffer.flush()
