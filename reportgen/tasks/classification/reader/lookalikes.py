"""Things that pass for true classes and are not: a second header, or a model's own answer."""

from itertools import product

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.roles.relations import separates
from reportgen.reading.values.data import TRUTH, ColumnRole
from reportgen.reading.values.rows import SharedColumns
from reportgen.stats.arrays import Codes
from reportgen.tasks.classification.data import Scores
from reportgen.tasks.classification.reader.class_scores import arg_max

_MOST_HEADERS = 5
_FEWEST_ROWS = 10  # a real model may well be perfect on fewer


def refuse_second_header(rows: SharedColumns) -> None:
    """Raises if two words stand together and nowhere else, as another header's do in pasted files."""
    data, dataset = rows.loaded.data, rows.dataset
    if ColumnRole("pred") not in data or dataset.truth_part or not dataset.part.scan.table.head:
        return
    truth, pred = data[TRUTH], data[ColumnRole("pred")]
    shared = set(truth.values) & set(pred.values)
    among_numbers = bool(shared) and cells.all_numbers(list(shared))
    true_words, predicted_words = (
        sorted(label for label in set(column.values) - shared if cells.number(label) is None)
        for column in (truth, pred)
    )
    if max(len(true_words), len(predicted_words)) > _MOST_HEADERS:
        return
    for true, predicted in product(true_words, predicted_words):
        roles = {names.parse(true).role, names.parse(predicted).role}
        like_headings = among_numbers or "pred" in roles or ("" not in roles and len(roles) > 1)
        if like_headings and np.array_equal(truth.rows_of(true), pred.rows_of(predicted)):
            column = dataset.column(TRUTH)
            place = column.place(int(column.stored.rows_holding([true])[:1].sum()))
            values = [true, predicted]
            raise InputError(
                "reading.errors.second_header", file=place["file"], line=place["line"], values=values
            )


def follows_from_scores(truth: Codes, scores: Scores) -> bool:
    """Whether some threshold, or the highest score, gives the supposed truth on every row."""
    if len(truth) < _FEWEST_ROWS or truth.min() == truth.max() or not scores.by_class:
        return False
    if len(scores.by_class) > 2:
        return np.array_equal(arg_max(scores.by_class)[0], truth)
    code, score = next(iter(scores.by_class.items()))
    # Nearly every file is cleared by its first rows.
    return all(separates(score[rows], truth[rows] == code) for rows in (slice(1000), slice(None)))
