"""The command line: options, messages and exit statuses.

Next to nothing is imported before Ctrl-C is taken care of.
"""

import os
import signal
import sys
from typing import NoReturn

GATE_FAILED, BAD_INPUT, INTERNAL_ERROR, INTERRUPTED = 1, 2, 3, 130


class _CtrlC:
    """Remembers the key, since a library that is being loaded may turn it into another error, or lose it."""

    def __init__(self) -> None:
        self.pressed = False
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._press)
        sys.unraisablehook = self._unraisable

    def _press(self, *_: object) -> None:
        self.pressed = True
        raise KeyboardInterrupt

    def _unraisable(self, lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            os._exit(INTERRUPTED)
        sys.__unraisablehook__(lost)


def main() -> NoReturn:
    status = INTERRUPTED
    try:
        status = _status(_CtrlC())
    finally:
        # Every file is closed by now, and unloading the libraries would add a tenth to the run.
        os._exit(status)


def _status(ctrl_c: _CtrlC) -> int:
    """Runs the command, and returns its exit status whatever goes wrong."""
    try:
        # Nothing here needs BLAS threads, and starting them takes time from both cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from reportgen.cli.preloading import loading_ahead
        from reportgen.cli.streams import forgive_closed_streams
        from reportgen.worker import collect_garbage_rarely

        forgive_closed_streams()
        collect_garbage_rarely()
        with loading_ahead(sys.argv[1:]):
            from reportgen.cli.app import run

            status = run(sys.argv[1:])
    except BaseException:  # Polars panics with one that is no Exception
        status = INTERNAL_ERROR
        if not ctrl_c.pressed:
            _report_bug()
    return INTERRUPTED if ctrl_c.pressed else status


def _report_bug() -> None:
    import traceback
    from contextlib import suppress

    # What is broken may be the very code that tells of it.
    with suppress(Exception):
        traceback.print_exc()
        from reportgen.cli.app import option_value
        from reportgen.language.messages import built_in_catalogue

        print(built_in_catalogue(option_value(sys.argv, "--lang")).plain("errors.internal"), file=sys.stderr)
