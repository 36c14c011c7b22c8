"""The command line: options, messages and exit codes."""

import io
import os
import sys
from typing import Any, NoReturn

from reportgen.worker import collect_garbage_rarely


class _Pipe(io.FileIO):
    """Output that nobody reads any more, as after `| head`, must not change the exit status."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def _forgiving(stream: Any) -> io.TextIOWrapper:
    buffer = (
        stream.buffer if stream.isatty() else io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    )
    return io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=True)


def main() -> NoReturn:
    # Nothing here needs BLAS threads, and starting them takes time from both cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)
    from reportgen.cli.app import run

    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        # Every file is closed by now, and unloading the libraries would add a tenth to the run.
        os._exit(status)
