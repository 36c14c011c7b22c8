"""Rows of the input, which a result holds only on request."""

import numpy as np

from reportgen.stats.arrays import Codes
from reportgen.tasks.regression.data import RegressionData
from reportgen.tasks.regression.result import Points, Row
from reportgen.tasks.regression.row_errors import absolute_errors, sample_of

MOST_POINTS = 2000
_MOST_FIRST_ROWS = 100


def points_of(rows: RegressionData, seed: int) -> Points:
    """Returns the rows to draw as dots: all of them, or a random sample."""
    kept = rows.take(sample_of(rows.size, MOST_POINTS, seed))
    if kept.dates:
        kept = kept.take(np.argsort(kept.dates.times, kind="stable"))
    times = kept.dates.times.view(np.int64).tolist() if kept.dates else ()
    return Points(
        tuple(kept.truth.tolist()), tuple(kept.predicted.tolist()), kept.size == rows.size, tuple(times)
    )


def largest_errors(rows: RegressionData, wanted: int) -> tuple[Row, ...]:
    """Returns the rows with the largest errors. Equal errors come in the order of the file."""
    if not wanted:
        return ()
    sizes, place = absolute_errors(rows), max(rows.size - wanted, 0)
    cut = np.partition(sizes, place)[place]
    tied = np.flatnonzero(sizes == cut)[: wanted if cut else 0]
    largest = np.concatenate([np.flatnonzero(sizes > cut), tied])
    return _listed(rows, largest[np.argsort(-sizes[largest], kind="stable")][:wanted])


def first_rows(rows: RegressionData, wanted: int) -> tuple[Row, ...]:
    return _listed(rows, np.arange(min(wanted, _MOST_FIRST_ROWS, rows.size)))


def _listed(rows: RegressionData, places: Codes) -> tuple[Row, ...]:
    def when(place: int, *, numbered: bool) -> int | None:
        dates = rows.dates
        return int(dates.times.view(np.int64)[place]) if dates and dates.numbered == numbered else None

    return tuple(
        Row(
            row=int(place + 1 if rows.lines is None else rows.lines[place]),
            truth=float(rows.truth[place]),
            predicted=float(rows.predicted[place]),
            error=float(rows.predicted[place] - rows.truth[place]),
            id=None if rows.ids is None else str(rows.ids[place]),
            time=when(place, numbered=False),
            step=when(place, numbered=True),
            carried=rows.carried_at(place),
        )
        for place in places
    )
