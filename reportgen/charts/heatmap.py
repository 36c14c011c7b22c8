"""A confusion matrix as a picture."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from reportgen.charts import palette
from reportgen.charts.specs import Heatmap, Style
from reportgen.charts.style import SIZE, add_axes, fitted, full_width, text_width

_MOST_NAMES = 40
_MOST_SQUARES = 200  # a side; beyond it one square stands for a block of classes


def draw_heatmap(heatmap: Heatmap, style: Style) -> Figure:
    count = len(heatmap.labels)
    step = -(-count // _MOST_NAMES)
    names = [fitted(label, 1.3) for label in heatmap.labels[::step]]
    longest = max(map(text_width, names))
    left = longest + 0.45
    side = min(full_width(style) - left - 0.15, max(2.4, 0.8 * count))
    cell = side / count
    upright = longest < cell * step
    below = 0.55 if upright else longest + 0.45
    figure = Figure(figsize=(left + side + 0.15, below + side + 0.1))
    axes = add_axes(figure, left, below, side, side)
    axes.xaxis.set_label_coords(0.5, (0.24 - below) / side)
    axes.yaxis.set_label_coords((0.22 - left) / side, 0.5)
    axes.add_collection(_squares(heatmap, style))

    widest = max((text_width(cell[3]) for cell in heatmap.cells), default=0.1)
    size = SIZE * min(1.25, 0.92 * cell / widest, cell / 0.15)
    if size >= 5:
        for row, column, share, text in heatmap.cells:
            colour = palette.shade(share, style.ink_only)[1] if share else palette.MUTED
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
    axes.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5))
    axes.set(xlabel=heatmap.column_title, ylabel=heatmap.row_title)
    if upright:
        axes.set_xticks(range(0, count, step), names)
    else:
        axes.set_xticks(
            range(0, count, step), names, rotation=90, ha="right", va="center", rotation_mode="anchor"
        )
    axes.set_yticks(range(0, count, step), names)
    axes.spines[:].set_visible(True)
    return figure


def _squares(heatmap: Heatmap, style: Style) -> PolyCollection:
    block = -(-len(heatmap.labels) // _MOST_SQUARES)
    darkest: dict[tuple[int, int], float] = {}
    for row, column, share, _ in heatmap.cells:
        place = (column // block, row // block)
        darkest[place] = max(share, darkest.get(place, 0))
    # Among thousands of squares the faint ones cannot be seen, but would swell the file.
    floor = 0.05 if len(darkest) > 2000 else 0
    darkest = {place: share for place, share in darkest.items() if share > floor}
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    squares = (np.array(list(darkest)).reshape(-1, 1, 2) + corners) * block - 0.5
    colours = [palette.shade(max(share, 0.05), style.ink_only)[0] for share in darkest.values()]
    return PolyCollection(list(squares), facecolors=colours, linewidths=0)
