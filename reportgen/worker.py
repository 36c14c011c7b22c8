"""A second Python process that runs picklable jobs, to use another core.

It ends when its input closes, however its parent ends. multiprocessing's would outlive a killed parent,
and would run the caller's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, Self, TypeVar

from reportgen.errors import InputError

Answer = TypeVar("Answer")
_ENDED = (OSError, EOFError, pickle.UnpicklingError)  # what a pipe gives once its other end is gone


def collect_garbage_rarely() -> None:
    """Slows the garbage collector, which at its usual rate takes a tenth of a short run."""
    gc.set_threshold(1_000_000, 20, 100)


class Worker:
    """The second process. It runs jobs in the order in which they were started."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the parent, which then stops the worker.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._waiting = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self._process:
            self.stop()

    def stop(self) -> None:
        self._process.kill()

    def start(self, job: Callable[[], Answer]) -> Callable[[], Answer]:
        """Returns the function that waits for the answer, or raises what went wrong.

        Answers to earlier jobs that nobody waited for are dropped, so they must be small.
        """
        assert self._process.stdin
        with suppress(OSError):  # waiting tells of a worker that has ended
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
        self._waiting += 1
        return self._last_answer

    def _last_answer(self) -> Any:
        assert self._process.stdout
        while self._waiting:
            self._waiting -= 1
            try:
                answer, error = pickle.load(self._process.stdout)
            except _ENDED:
                raise InputError("worker.ended", status=str(self._process.wait())) from None
            if error:
                raise error
        return answer


class Preloader:
    """Runs the jobs that need a slow library, in a worker that loaded it while the caller did other work.

    `warm_up` is the job that loads it. Outside `ahead`, jobs run in the caller's process.
    """

    def __init__(self, library: str, warm_up: Callable[[], object]) -> None:
        self._library, self._warm_up = library, warm_up
        # Each thread has its own worker. A forked child has none, since the pipes are its parent's.
        self._worker: ContextVar[Worker | None] = ContextVar(library, default=None)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: self._worker.set(None))

    @contextmanager
    def ahead(self) -> Iterator[None]:
        """Starts a worker for the jobs of this block, unless this process has the library already."""
        if self._library in sys.modules:
            yield
            return
        with Worker() as worker:
            worker.start(self._warm_up)
            token = self._worker.set(worker)
            try:
                yield
            finally:
                self._worker.reset(token)

    def start(self, job: Callable[[], Answer]) -> Callable[[], Answer]:
        """Returns the function that gives the job's answer."""
        worker = self._worker.get()
        return worker.start(job) if worker else job


def _outcome(job: Callable[[], object]) -> tuple[object, Exception | None]:
    """Returns the job's answer and None, or None and the error that it raised."""
    try:
        return job(), None
    except Exception as error:
        # A traceback cannot be pickled, but a note can.
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return None, error


def _serve() -> None:
    collect_garbage_rarely()
    # What a job prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(*_ENDED), answers:
        while True:
            pickle.dump(_outcome(pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
