"""The legend under a chart, in as many columns as fit its width."""

from collections.abc import Mapping

from matplotlib.lines import Line2D

from reportgen.charts.lettering import LINE, Label, fitted, text_height, text_width
from reportgen.charts.sheet import Mark, Sheet, boxes

_SAMPLE, _GAP, _BETWEEN = 0.3, 0.08, 0.16  # inches: a sample, the gap after it, and that between columns


class Legend:
    def __init__(self, marks: Mapping[str, Mark], width: float) -> None:
        self._marks = list(marks.values())
        self._names = fitted(list(marks), width - _SAMPLE - _GAP - 0.1, 3)
        for rows in range(1, len(marks) + 2):
            columns = [self._names[at : at + rows] for at in range(0, len(marks), rows)]
            self._widths = [_SAMPLE + _GAP + max(map(text_width, own)) + _BETWEEN for own in columns]
            if sum(self._widths) - _BETWEEN <= width:
                break
        self._heights = [
            max(map(text_height, self._names[row::rows])) + 0.035 for row in range(min(rows, len(marks)))
        ]
        self.height = sum(self._heights) + 0.04 * bool(marks)

    def draw(self, sheet: Sheet) -> None:
        for index, (name, mark) in enumerate(zip(self._names, self._marks, strict=True)):
            column, row = divmod(index, len(self._heights))
            left = (sheet.width - sum(self._widths) + _BETWEEN) / 2 + sum(self._widths[:column])
            top = sum(self._heights[row:])
            sheet.key.marks.append(_sample(mark, left, top - LINE / 2))
            sheet.key.labels.append(Label(left + _SAMPLE + _GAP, top, name, "left", "top"))


def _sample(mark: Mark, left: float, level: float) -> Mark:
    middle = left + _SAMPLE / 2
    sample: Mark
    if isinstance(mark, Line2D):
        sample = Line2D([left, middle, left + _SAMPLE], [level] * 3, markevery=[1])
    else:
        sample = boxes([middle, level], (_SAMPLE, 0.09))
    sample.update_from(mark)
    return sample
