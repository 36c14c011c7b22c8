"""A confusion matrix as a picture, with the scale of its shades."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from math import ceil

import numpy as np
from matplotlib.colors import to_rgba

from reportgen.charts import palette
from reportgen.charts.axes import AxisLayout, category_axis
from reportgen.charts.labels import LINE, SIZE, TICK_SIZE, Label, fit_names, text_height, text_width, wrap
from reportgen.charts.sheet import Frame, Mark, Sheet, axis_margin, boxes, polygons
from reportgen.charts.specs import Heatmap, Style, classes_per_square

_RIGHT, _ABOVE, _TITLE = 0.1, 0.1, 0.3  # inches
_NAMED_ROW = 0.85 * LINE  # the least height of a row that has a name
_TALLEST = 60 * _NAMED_ROW
# Each shade's largest share and its opacity. The steps are finest where errors lie, and the first is plain
# to see. Mid tones are skipped: neither dark nor light text would be legible on them.
_SHARES = (0.01, 0.05, 0.2, 0.4, palette.DEEP, 0.8, 1.0)
_OPACITIES = (0.16, 0.24, 0.32, 0.4, 0.48, 0.82, 1.0)
_SWATCH = 0.3, 0.09  # inches


def lay_out_heatmap(heatmap: Heatmap, style: Style) -> Sheet:
    count = len(heatmap.labels)
    room = min(1.3, 0.27 * style.inches, max(map(text_width, heatmap.labels)))
    wanted = max(1.9, 0.45 * count) if style.serif else max(2.4, 0.8 * count)  # a thesis page holds less
    width = min(style.inches - room - _TITLE - _RIGHT, wanted)
    height = width
    if style.narrow and width < count * _NAMED_ROW <= _TALLEST:
        # It grows downwards, so that every row keeps its name, and makes room for the rows' numbers.
        width, height = width - text_width(f"{count}. "), count * _NAMED_ROW
    x, y = _axes(heatmap, room, width / count, height / count)
    left = axis_margin(y, horizontal=False)
    sheet_width = max(left + width + _RIGHT, (len(_SHARES) + 1.5) * _SWATCH[0])
    scale_title = wrap(heatmap.scale_title, sheet_width)
    below = axis_margin(x, horizontal=True) + text_height(scale_title) + LINE + _SWATCH[1] + 0.1
    sides = ("left", "bottom", "right", "top")
    frame = Frame(left, below, width, height, x, y, [*_squares(heatmap)], sides=sides)
    frame.labels += _count_labels(heatmap, width / count, style)
    sheet = Sheet(sheet_width, below + height + _ABOVE, [frame])
    _draw_scale(sheet, scale_title, left + width / 2)
    return sheet


def _axes(
    heatmap: Heatmap, room: float, cell_width: float, cell_height: float
) -> tuple[AxisLayout, AxisLayout]:
    """Returns the axes of the columns and of the rows.

    Where only the rows can all be named, the names are numbered, and the columns go by those numbers.
    """
    count = len(heatmap.labels)
    column_step, row_step = (ceil(_NAMED_ROW / cell - 1e-9) for cell in (cell_width, cell_height))
    lines = min(3, max(1, int(cell_width / LINE - 0.3)))
    if row_step < column_step:
        names = fit_names(heatmap.labels, room)
        rows = [f"{number}. {name}" for number, name in enumerate(names, 1)]
        column_step = ceil(text_width(f"{count} ") / cell_width)
        columns = [str(number) for number in range(1, count + 1, column_step)]
    else:
        rows = columns = fit_names(heatmap.labels[::row_step], room, lines)
    turned = max(map(text_width, columns)) > cell_width * column_step
    return (
        category_axis(columns, count, column_step)._replace(title=heatmap.column_title, rotated=turned),
        category_axis(rows, count, row_step, downwards=True)._replace(title=heatmap.row_title),
    )


def _count_labels(heatmap: Heatmap, cell_width: float, style: Style) -> Iterator[Label]:
    """Yields each cell's count, unless they would be too small to read."""
    widest = max((text_width(cell[3]) for cell in heatmap.cells), default=0.1)
    size = round(SIZE * min(1.25, 0.92 * cell_width / widest, cell_width / 0.15), 1)
    if size >= (7 if style.narrow else 5):
        for row, column, share, text in heatmap.cells:
            dark = palette.INK if share else palette.MUTED
            colour = palette.PAPER if share > palette.DEEP else dark
            yield Label(column, row, text, size=size, colour=colour)


def _squares(heatmap: Heatmap) -> Iterator[Mark]:
    """Yields every cell that holds a row. Neighbours of one shade are one shape, to keep the file small."""
    count = len(heatmap.labels)
    block = classes_per_square(count)
    shades = np.full((ceil(count / block),) * 2, -1)
    for row, column, share, _ in heatmap.cells:
        if share > 0:
            place = row // block, column // block
            shades[place] = max(shades[place], bisect_left(_SHARES, min(share, 1)))
    edges = [min(at * block, count) - 0.5 for at in range(len(shades) + 1)]
    corners = defaultdict(list)
    for row, in_row in enumerate(shades.tolist()):
        top, bottom, column = edges[row], edges[row + 1], 0
        for shade, run in groupby(in_row):
            left = edges[column]
            column += len(list(run))
            corners[shade].append(
                [(left, top), (edges[column], top), (edges[column], bottom), (left, bottom)]
            )
    for shade, opacity in enumerate(_OPACITIES):
        if corners[shade]:
            yield polygons(corners[shade], facecolor=_colour(opacity))


def _colour(opacity: float) -> tuple[float, float, float, float]:
    """Returns the cells' one colour at this opacity, which stands out on any background."""
    return to_rgba(palette.COLOURS[0], opacity)


def _draw_scale(sheet: Sheet, title: str, middle: float) -> None:
    """Draws the colour scale under the matrix, as near to its `middle` as the sheet allows."""
    width, height = _SWATCH
    half = max((len(_SHARES) + 1.5) * width, text_width(title)) / 2
    middle = min(max(middle, half), sheet.width - half)
    left, floor = middle - len(_SHARES) * width / 2, text_height(title) + LINE + 0.02
    for shade, opacity in enumerate(_OPACITIES):
        centre = left + (shade + 0.5) * width, floor + height / 2
        sheet.legend.marks.append(boxes(centre, _SWATCH, facecolor=_colour(opacity)))
    names = [">0", *(f"{100 * share:.0f}" for share in _SHARES[:-1]), "100%"]
    for edge, name in enumerate(names):
        sheet.legend.labels.append(Label(left + edge * width, floor - 0.02, name, va="top", size=TICK_SIZE))
    sheet.legend.labels.append(Label(middle, 0, title, va="bottom", size=TICK_SIZE))
