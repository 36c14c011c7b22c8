"""A second Python process that runs picklable jobs, to use another core.

It ends when its input closes, however its parent ends. multiprocessing's would outlive a killed parent,
and would run the caller's script again.
"""

import gc
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

Answer = TypeVar("Answer")


def collect_garbage_rarely() -> None:
    """Imports and figures make many objects and little garbage: the usual rate costs a tenth of the time."""
    gc.set_threshold(200_000, 20, 100)


class Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._waiting = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self._process:
            self.stop()

    def stop(self) -> None:
        self._process.kill()

    def start(self, job: Callable[[], Answer]) -> Callable[[], Answer | None]:
        """Returns the function that waits for the answer, which is None if the worker failed.

        Answers to earlier jobs that nobody waited for are dropped, so they must be small.
        """
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs and answers
        with suppress(OSError):
            pickle.dump(job, jobs)
            jobs.flush()

        self._waiting += 1

        def answer() -> Answer | None:
            found: Answer | None = None
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                while self._waiting:
                    self._waiting -= 1
                    found = pickle.load(answers)
                return found
            return None

        return answer


def _serve() -> None:
    collect_garbage_rarely()
    with suppress(EOFError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
