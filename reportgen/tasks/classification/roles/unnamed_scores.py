"""Scores under names that mean nothing, known by this: they give the predictions on every row."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.reading import names
from reportgen.reading.roles.models import ScoreColumns
from reportgen.reading.roles.relations import FEWEST_TO_TELL
from reportgen.reading.roles.search import Search
from reportgen.reading.values.profiles import ColumnProfile, loaded
from reportgen.reading.values.scan import FirstRows
from reportgen.stats.arrays import Floats

_MOST_TRIED = 30
Columns = Sequence[ColumnProfile]


def behind_predictions(
    search: Search, truth: ColumnProfile, prediction: ColumnProfile
) -> ScoreColumns | None:
    """Returns the one column, or the one set of columns, that gives the predictions; else None."""
    numeric = [
        column
        for column in search.free
        if not names.mentions(column.heading, "aside", "metric", "truth") and column.may_be_numeric
    ]
    if not numeric or prediction.filled < FEWEST_TO_TELL or len(prediction.labels) < 2:
        return None
    labels = list(dict.fromkeys([*prediction.labels, *truth.labels]))
    first_rows = FirstRows(prediction.scan)

    def fit_first_rows(columns: Columns) -> bool:
        # This spares the reading of nearly every column that is no score.
        first = [ColumnProfile(first_rows, column.position) for column in (prediction, *columns)]
        return _winning_classes(first[1:], first[0]) is not None

    for family in filter(fit_first_rows, _families(numeric, len(labels))):
        classes = classes_by_predictions(family, truth, prediction)
        if classes and any(column.is_fractional for column in family):
            return ScoreColumns(tuple(family), classes)
    nearest = sorted(numeric, key=lambda column: abs(column.position - prediction.position))[:_MOST_TRIED]
    lone = loaded(column for column in nearest if len(labels) == 2 and fit_first_rows([column]))
    lone = [column for column in lone if column.is_fractional and _winning_classes([column], prediction)]
    shares = [column for column in lone if column.is_probability] or lone
    return ScoreColumns((shares[0],)) if len(shares) == 1 else None


def classes_by_predictions(
    columns: Columns, truth: ColumnProfile, prediction: ColumnProfile
) -> tuple[str, ...]:
    """Returns each score column's class, if the highest score is the prediction on every row; else ()."""
    labels = list(dict.fromkeys([*prediction.labels, *truth.labels]))
    winners = _winning_classes(loaded(columns), prediction) if len(columns) == len(labels) else None
    unseen = [label for label in labels if winners and label not in winners]
    return tuple(label or unseen[0] for label in winners) if winners and len(unseen) < 2 else ()


def _families(numeric: Columns, size: int) -> Iterator[Columns]:
    """Yields sets of as many columns as classes: named alike but for their numbers, or side by side."""
    by_stem = defaultdict(list)
    for column in numeric:
        by_stem[re.sub(r"[0-9]+|(?<=[_. ])\w+$", "", column.heading)].append(column)
    yield from (columns for columns in by_stem.values() if len(columns) == size)
    starts = range(len(numeric) - size + 1)
    for start in sorted({*starts[:_MOST_TRIED], *starts[-_MOST_TRIED:]}):
        yield numeric[start : start + size]


def _winning_classes(columns: Columns, prediction: ColumnProfile) -> list[str | None] | None:
    """Returns the one class that is predicted wherever each column is highest; None without such a rule.

    A lone column is set against 0.5 if it is a share, and otherwise against 0.
    """
    scores = [column.numbers for column in columns]
    if len(columns) == 1:
        cuts = (0.5, 0) if columns[0].lies_within(0, 1) else (0,)
        sides = ([np.full(len(scores[0]), cut), scores[0]] for cut in cuts)
        return next(filter(None, (_classes_by_position(pair, prediction) for pair in sides)), None)
    return _classes_by_position(scores, prediction)


def _classes_by_position(scores: Sequence[Floats], prediction: ColumnProfile) -> list[str | None] | None:
    """Returns the class that each row of scores wins, or None unless they pair one to one."""
    matrix = np.array(scores)
    if not np.isfinite(matrix).all():
        return None
    # The first column wins a tie, as it does in NumPy.
    size = len(prediction.spelled)
    positions, codes = np.divmod(
        np.unique(matrix.argmax(axis=0) * size + prediction.stored.coded.codes), size
    )
    winners = {
        (position, prediction.spelled[code]) for position, code in zip(positions.tolist(), codes, strict=True)
    }
    by_position = dict(winners)
    if not len(winners) == len(by_position) == len(set(by_position.values())):
        return None
    return [by_position.get(position) for position in range(len(scores))]
