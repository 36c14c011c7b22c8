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
    def __init__(self, preload: str = "") -> None:
        """`preload` names a module that it imports while it waits for the first job."""
        command = [sys.executable, "-P", "-m", __name__, preload]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self._process:
            self.stop()

    def stop(self) -> None:
        self._process.kill()

    def start(self, job: Callable[[], Answer]) -> Callable[[], Answer | None]:
        """Returns the function that waits for the answer, which is None if the worker failed."""
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs and answers
        with suppress(OSError):
            pickle.dump(job, jobs)
            jobs.flush()

        def answer() -> Answer | None:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                found: Answer = pickle.load(answers)
                return found
            return None

        return answer


def _serve(preload: str) -> None:
    collect_garbage_rarely()
    if preload:
        __import__(preload)
    with suppress(EOFError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
