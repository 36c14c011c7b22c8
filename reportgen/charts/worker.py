"""The process that `pool` starts: charts come in on standard input, and SVGs go out."""

import gc
import pickle
import select
import sys

from reportgen.charts.specs import Axis, Panel, Plot, Series, Style


def serve() -> None:
    gc.disable()
    from reportgen.charts.draw import picture

    gc.freeze()
    gc.enable()
    # The first chart pays for loading fonts and the SVG writer: pay now, unless work is waiting.
    if sys.platform != "win32" and not select.select([sys.stdin], [], [], 0)[0]:
        picture(Plot([Panel(Axis(), Axis(), [Series("line", (0, 1), (0, 1))])]), Style(), "svg", inline=True)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        charts, style = pickle.load(sys.stdin.buffer)
        pickle.dump([picture(chart, style, "svg", inline=True) for chart in charts], sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
