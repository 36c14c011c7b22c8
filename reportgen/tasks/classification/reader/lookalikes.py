"""Things that pass for true classes and are not: a second header, or a model's own answer."""

import numpy as np

from reportgen.errors import InputError
from reportgen.reading import cells, names
from reportgen.reading.roles.relations import separates
from reportgen.reading.values.data import TRUTH, ColumnRole
from reportgen.reading.values.rows import SharedColumns
from reportgen.stats.arrays import Codes
from reportgen.tasks.classification.data import Scores
from reportgen.tasks.classification.reader.class_scores import arg_max

_FEWEST_ROWS = 10  # a real model may well be perfect on fewer


def refuse_second_header(rows: SharedColumns) -> None:
    """Where files were pasted together, another header's words stand together, and nowhere else."""
    data, pred = rows.loaded.data, ColumnRole("pred")
    if pred not in data or rows.dataset.truth_part or not rows.dataset.part.scan.table.head:
        return
    true, predicted = set(data[TRUTH].values), set(data[pred].values)
    shared = true & predicted
    among_numbers = bool(shared) and all(cells.number(label) is not None for label in shared)
    words = [{label for label in own - shared if cells.number(label) is None} for own in (true, predicted)]
    if not all(0 < len(found) <= 5 for found in words):
        return
    for one, other in sorted((one, other) for one in words[0] for other in words[1]):
        roles = {names.parse(word).role for word in (one, other)}
        if among_numbers or "pred" in roles or ("" not in roles and len(roles) > 1):
            held = data[TRUTH].codes == data[TRUTH].values.index(one)
            if np.array_equal(held, data[pred].codes == data[pred].values.index(other)):
                column = rows.dataset.column(TRUTH)
                place = column.place(int(column.stored.rows_holding([one])[:1].sum()))
                raise InputError(
                    "reading.errors.second_header",
                    file=place["file"],
                    line=place["line"],
                    values=[one, other],
                )


def is_own_answer(truth: Codes, scores: Scores) -> bool:
    """Whether some threshold, or the highest score, gives the supposed truth on every row."""
    if len(truth) < _FEWEST_ROWS or truth.min() == truth.max() or not scores.by_class:
        return False
    if len(scores.by_class) > 2:
        return np.array_equal(arg_max(scores.by_class)[0], truth)
    code, score = next(iter(scores.by_class.items()))
    # Nearly every file is cleared by its first rows.
    return all(separates(score[rows], truth[rows] == code) for rows in (slice(1000), slice(None)))
