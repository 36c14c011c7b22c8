"""Draws a page's charts, in a second process if one was started.

Loading matplotlib takes as long as reading and evaluating a usual file, so the command line has another
core do it meanwhile.
"""

from collections.abc import Callable, Sequence
from functools import partial

from reportgen.charts.specs import Axis, Chart, Drawing, Panel, Plot, Series, Style
from reportgen.worker import Preloader


def inline_svgs(charts: Sequence[Chart], style: Style, *, screen: bool) -> Callable[[], list[list[Drawing]]]:
    """Starts the drawing, and returns the function that waits for it."""
    if not charts:
        return list
    return _MATPLOTLIB.start(partial(_draw, charts, style, screen))


def _warm_up() -> None:
    """Draws a small chart, since the first one pays for loading matplotlib and its SVG writer."""
    _draw([Plot([Panel(Axis(), Axis(), [Series("line", (0, 1), (0, 1), "a")])])], Style(), False)


def _draw(charts: Sequence[Chart], style: Style, screen: bool) -> list[list[Drawing]]:
    from reportgen.charts.inline import drawings

    return drawings(charts, style, screen=screen)


_MATPLOTLIB = Preloader("matplotlib.backends.backend_svg", _warm_up)
drawing_ahead = _MATPLOTLIB.ahead
