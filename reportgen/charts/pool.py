"""Draws a page's charts, in a second process if one was started.

Loading matplotlib takes as long as reading and evaluating a usual file, so the command line has another
core do it meanwhile.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from reportgen.charts.specs import Axis, Chart, Panel, Plot, Series, Style
from reportgen.worker import Worker

_workers: list[Worker] = []


@contextmanager
def drawing_ahead() -> Iterator[None]:
    with Worker() as worker:
        worker.start(_warm_up)
        _workers.append(worker)
        try:
            yield
        finally:
            _workers.remove(worker)


def inline_svgs(charts: Sequence[Chart], style: Style) -> Callable[[], list[bytes]]:
    """Starts the drawing, and returns the function that waits for it."""
    if not charts:
        return list
    job = partial(_drawn, charts, style)
    if not _workers:
        return job
    answer = _workers[0].start(job)
    # If the worker failed, drawing here shows why.
    return lambda: answer() or job()


def _warm_up() -> None:
    """The first chart pays for loading matplotlib, its fonts and its SVG writer."""
    _drawn([Plot([Panel(Axis(), Axis(), [Series("line", (0, 1), (0, 1), "a")])])], Style())


def _drawn(charts: Sequence[Chart], style: Style) -> list[bytes]:
    from reportgen.charts.draw import picture

    return [picture(chart, style, "svg", inline=True) for chart in charts]
