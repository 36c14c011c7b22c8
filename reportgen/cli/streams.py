"""Standard streams that are closed, or that nobody reads, must not change the exit status."""

import errno
import io
import os
import sys
from typing import Any


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # After `| head` nothing more is wanted, and a failure of stderr cannot be told to anyone.
            if _closed_pipe(error) or self.fileno() == 2:
                return len(data)
            raise OSError(error.errno, error.strerror, "stdout") from None


def _closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def forgive_closed_streams() -> None:
    # A closed stream's number would go to the next file that is opened, and messages with it.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    sys.stdout, sys.stderr = _forgiving(sys.stdout, 1), _forgiving(sys.stderr, 2)


def _forgiving(stream: Any, number: int) -> io.TextIOWrapper:
    on_terminal = stream and stream.isatty()
    buffer = stream.buffer if on_terminal else io.BufferedWriter(_Output(number, "w", closefd=False))
    # For a file or a pipe, Windows would choose a code page that has no minus sign and few scripts.
    encoding = stream.encoding if on_terminal or (stream and os.getenv("PYTHONIOENCODING")) else "utf-8"
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)
