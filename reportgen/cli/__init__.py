"""The command line: options, messages and exit codes."""

import os
import sys
from typing import NoReturn

from reportgen.worker import collect_garbage_rarely


def main() -> NoReturn:
    # Nothing here needs BLAS threads, and starting them takes time from both cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    from reportgen.cli.app import run

    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        # Every file is closed by now, and unloading the libraries would add a tenth to the run.
        os._exit(status)
