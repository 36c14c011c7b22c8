"""Draws a page's charts, in a second process if one was started.

Loading matplotlib takes as long as reading and evaluating a usual file, so the command line has another
core do it meanwhile. That process ends when its input closes, however this one ends.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from reportgen.charts.specs import Chart, Style

_workers: "list[subprocess.Popen[bytes]]" = []


@contextmanager
def drawing_ahead() -> Iterator[None]:
    command = [sys.executable, "-P", "-m", "reportgen.charts.worker"]
    worker = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    _workers.append(worker)
    try:
        yield
    finally:
        _workers.remove(worker)
        worker.kill()
        worker.communicate()


def inline_svgs(charts: Sequence[Chart], style: Style) -> Callable[[], list[bytes]]:
    """Starts the drawing, and returns the function that waits for it."""
    worker = _workers[0] if _workers and charts else None
    if worker and worker.stdin:
        with suppress(BrokenPipeError):
            pickle.dump((charts, style), worker.stdin)
            worker.stdin.flush()

    def finished() -> list[bytes]:
        if worker and worker.stdout:
            # If the worker failed, drawing here shows why.
            with suppress(EOFError):
                return list(pickle.load(worker.stdout))
        if not charts:
            return []
        from reportgen.charts.draw import picture

        return [picture(chart, style, "svg", inline=True) for chart in charts]

    return finished
