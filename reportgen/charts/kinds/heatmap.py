"""A confusion matrix as a picture."""

from collections import defaultdict
from collections.abc import Iterator

from matplotlib.colors import to_rgba

from reportgen.charts import palette
from reportgen.charts.lettering import LINE, SIZE, Label, fitted, text_width
from reportgen.charts.rulers import named_ruler
from reportgen.charts.sheet import Frame, Mark, Sheet, boxes, depth
from reportgen.charts.specs import Heatmap, Style

_MOST_SQUARES = 200  # a side; beyond it one square stands for a block of classes
_RIGHT, _ABOVE, _TITLE = 0.1, 0.1, 0.3  # inches


def lay_out_heatmap(heatmap: Heatmap, style: Style) -> Sheet:
    count = len(heatmap.labels)
    room = min(1.3, 0.27 * style.inches, max(map(text_width, heatmap.labels)))
    wanted = max(1.9, 0.45 * count) if style.serif else max(2.4, 0.8 * count)  # a thesis page holds less
    side = min(style.inches - room - _TITLE - _RIGHT, wanted)
    cell = side / count
    step = -int(-0.85 * LINE // cell)
    names = fitted(heatmap.labels[::step], room, min(3, max(1, int(cell / LINE - 0.3))))
    turned = max(map(text_width, names)) > cell * step
    x = named_ruler(names, count, step)._replace(title=heatmap.column_title, turned=turned)
    y = named_ruler(names, count, step, downwards=True)._replace(title=heatmap.row_title)
    left, below = depth(y, across=False), depth(x, across=True)
    frame = Frame(
        left, below, side, side, x, y, [*_squares(heatmap)], sides=("left", "bottom", "right", "top")
    )

    widest = max((text_width(cell[3]) for cell in heatmap.cells), default=0.1)
    size = round(SIZE * min(1.25, 0.92 * cell / widest, cell / 0.15), 1)
    if size >= (7 if style.narrow else 5):
        for row, column, share, text in heatmap.cells:
            colour = palette.PAPER if share >= palette.DEEP else palette.INK if share else palette.MUTED
            frame.labels.append(Label(column, row, text, size=size, colour=colour))
    return Sheet(left + side + _RIGHT, below + side + _ABOVE, [frame])


def _squares(heatmap: Heatmap) -> Iterator[Mark]:
    """In one colour, more or less opaque, so that on any background a larger share stands out more."""
    block = -(-len(heatmap.labels) // _MOST_SQUARES)
    darkest: dict[tuple[int, int], float] = {}
    for row, column, share, _ in heatmap.cells:
        place = (column // block, row // block)
        darkest[place] = max(share, darkest.get(place, 0))
    # Among thousands of squares the faint ones cannot be seen, but would swell the file.
    floor = 0.05 if len(darkest) > 2000 else 0
    by_depth = defaultdict(list)
    for place, share in darkest.items():
        if share > floor:
            by_depth[round(palette.depth(max(share, 0.05)), 2)].append(
                [(at + 0.5) * block - 0.5 for at in place]
            )
    for opacity, centres in by_depth.items():
        yield boxes(centres, (block, block), facecolor=to_rgba(palette.COLOURS[0], opacity))
