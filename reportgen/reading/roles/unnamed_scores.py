"""Scores under names that mean nothing, known by this: they give the predictions on every row."""

import re
from collections import defaultdict
from collections.abc import Iterator

from reportgen.reading import names
from reportgen.reading.roles.score_columns import ScoreColumns, sum_to_one
from reportgen.reading.roles.search import Search
from reportgen.reading.values.survey import Winner

_FEWEST_ROWS = 20  # with fewer, features could do that by chance
_MOST_TRIED = 30


def behind_predictions(search: Search, truth: int | None, pred: int) -> ScoreColumns | None:
    sample = search.sample
    numeric = [
        column
        for column in search.free
        if sample.is_numeric(column) and not names.mentions(sample.header[column], "never", "metric", "truth")
    ]
    if not numeric or len(sample.rows) < _FEWEST_ROWS or len(search.labels(pred)) < 2:
        return None
    labels = list(dict.fromkeys([*search.spelled(pred), *(search.outside_truth or search.spelled(truth))]))
    for columns in _families(search, numeric, len(labels)):
        winners = sample.one_to_one(Winner(columns), pred)
        unseen = [label for label in labels if label not in winners.values()]
        if winners and len(unseen) < 2 and any(map(sample.is_continuous, columns)):
            classes = [winners.get(str(position)) or unseen[0] for position in range(len(columns))]
            return ScoreColumns(columns, tuple(classes))
    nearest = sorted(numeric, key=lambda column: abs(column - pred))[:_MOST_TRIED]
    for column in nearest if len(labels) == 2 else ():
        is_share = sample.one_to_one(Winner((column,), 0.5), pred) and sample.all_within(column, 0, 1)
        if (is_share or sample.one_to_one(Winner((column,), 0), pred)) and sample.is_continuous(column):
            return ScoreColumns((column,))
    return None


def _families(search: Search, numeric: list[int], size: int) -> Iterator[tuple[int, ...]]:
    """As many columns as classes: named alike but for their numbers, the only ones, or summing to 1."""
    by_stem = defaultdict(list)
    for column in numeric:
        by_stem[re.sub(r"[0-9]+|(?<=[_. ])\w+$", "", search.sample.header[column])].append(column)
    yield from (tuple(columns) for columns in (*by_stem.values(), numeric) if len(columns) == size)
    starts = range(len(numeric) - size + 1)
    for start in {*starts[:_MOST_TRIED], *starts[-_MOST_TRIED:]}:
        if sum_to_one(search.sample, columns := numeric[start : start + size]):
            yield tuple(columns)
