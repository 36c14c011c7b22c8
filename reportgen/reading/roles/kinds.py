"""Whether a truth and its predictions are labels or amounts."""

import re

import numpy as np
import polars as pl

from reportgen.errors import InputError, Question, Reading
from reportgen.reading import names
from reportgen.reading.roles.relations import BEYOND_CHANCE, correlation, holds_labels
from reportgen.reading.roles.search import Columns, Search, reading
from reportgen.reading.values import checks, columns, joins, row_keys
from reportgen.reading.values.data import Kind
from reportgen.reading.values.profiles import FEW_VALUES, ColumnProfile
from reportgen.stats.arrays import Floats

Kinds = tuple[Kind, ...]
LABELS: Kinds = ("label",)
AMOUNTS: Kinds = ("amount",)
EITHER = AMOUNTS + LABELS
PADDING = -100  # PyTorch's label for positions that count for nothing
_LONGEST_SCALE = 10  # of ratings; beyond it, the predictions must show whether numbers are classes
_DURATION = re.compile(r"([0-9]+ days?,? )?[0-9]+(:[0-5][0-9]){1,2}(\.[0-9]+)?")


def possible_kinds(search: Search, truth: ColumnProfile, predictions: Columns) -> Kinds:
    """Returns the kinds of values that the columns do not rule out."""
    numeric = [column for column in predictions if column.is_numeric]
    if not (truth.is_numeric and numeric):
        return LABELS
    if search.options.labels or search.options.ordered or truth.has_leading_zeros:
        return LABELS
    if truth.amounts.usual_mark is not None:  # it has a currency sign
        return AMOUNTS
    _ask_if_scores(search, truth, numeric)
    of_models = {_kinds_of_pair(truth, column, search.options.id) for column in numeric}
    return next(kinds for kinds in (AMOUNTS, LABELS, EITHER) if kinds in of_models)


def refuse_durations(truth: ColumnProfile) -> None:
    """Raises for a truth of many times such as 1:35, which are neither labels nor numbers."""
    if not all(map(_DURATION.fullmatch, truth.first_values)) or truth.has_at_most(FEW_VALUES):
        return
    if all(map(_DURATION.fullmatch, truth.labels)):
        place = {"file": truth.scan.file, "column": truth.name, "value": truth.first_values[0]}
        raise InputError("reading.errors.durations", **place)


def _ask_if_scores(search: Search, truth: ColumnProfile, predictions: Columns) -> None:
    """Raises a question if fractions beside a truth of labels may be scores as well as amounts."""
    if not holds_labels(truth):
        return
    is_binary = len(truth.labels) <= 2 and truth.range[1] <= FEW_VALUES
    scores = [c for c in predictions if c.is_probability or (c.is_fractional and is_binary)]
    if not scores:
        return
    file, first = scores[0].scan.file, scores[0]
    if search.from_arrays:
        raise checks.continuous(file, first.name, first.first_values, "array")
    as_scores = reading(score=scores)
    readings = [as_scores._replace(options={**as_scores.options, "pred": []})]
    readings += [Reading({"task": task.name}) for task in search.tasks if task.kind == "amount"]
    raise Question("reading.questions.score_or_quantity", readings, file=file, column=first.name)


def _kinds_of_pair(truth: ColumnProfile, prediction: ColumnProfile, id_name: str | None) -> Kinds:
    """Returns whether two columns of numbers are LABELS, AMOUNTS or EITHER."""
    if truth.is_fractional:
        if not _repeat_as_labels(truth, *_paired_numbers(truth, prediction, id_name)):
            return AMOUNTS
        return LABELS if truth.amounts.unit else EITHER  # `3.1a` only looks like an amount
    if prediction.is_fractional:
        return AMOUNTS
    is_named = _is_named_as_amount(truth) or _is_named_as_amount(prediction)
    are_codes = _are_small_codes(truth, prediction)
    if are_codes and not (is_named and len(truth.label_set | prediction.label_set) > 2):
        return LABELS
    true, predicted = _paired_numbers(truth, prediction, id_name)
    if not len(true):  # loading tells what is wrong
        return LABELS
    if _miss_as_labels(true, predicted):
        return EITHER if is_named else LABELS
    return AMOUNTS if not are_codes and (is_named or _miss_as_amounts(true, predicted)) else EITHER


def _is_named_as_amount(column: ColumnProfile) -> bool:
    """Returns whether the name is like `Forecast` or `Actual Sales`, and unlike `price_range`."""
    is_measure = bool(column.topic) and not names.without(column.topic, "measure")
    return is_measure or names.mentions(column.heading, "forecast")


def _paired_numbers(
    truth: ColumnProfile, prediction: ColumnProfile, id_name: str | None
) -> tuple[Floats, Floats]:
    """Returns the true and the predicted number of each row that has both; none if their lengths differ."""
    true, predicted = truth.numbers, prediction.numbers
    if truth.scan is not prediction.scan and id_name is not None:
        scans = (prediction.scan, truth.scan)
        ids, truth_ids = (
            row_keys.ids_of([ColumnProfile(scan, at) for at in row_keys.id_positions(scan.table, id_name)])
            for scan in scans
        )
        files = {"file": prediction.scan.file, "truth_file": truth.scan.file}
        true = true[joins.rows_by_id(ids, truth_ids, files, repeats=True)]
    if len(true) != len(predicted):
        return true[:0], predicted[:0]
    known = np.isfinite(true) & np.isfinite(predicted)
    if truth.range[0] == PADDING:
        known &= true != PADDING
    return (true, predicted) if known.all() else (true[known], predicted[known])


def _are_small_codes(truth: ColumnProfile, prediction: ColumnProfile) -> bool:
    """Returns whether the truth has two values that recur, or the numbers of a rating scale."""
    if truth.has_at_most(2) and truth.distinct < truth.filled:
        return True
    if truth.range[1] > _LONGEST_SCALE or not truth.has_at_most(FEW_VALUES + 2):
        return False
    # A classifier knows only the truth's classes, and classes recur. A short table of counts shows neither.
    if prediction.label_set <= truth.label_set:
        return True
    coded = truth.stored.coded
    return 2 * int(np.count_nonzero(columns.tally(coded.codes, len(coded.values)) == 1)) < truth.filled


def _repeat_as_labels(truth: ColumnProfile, true: Floats, predicted: Floats) -> bool:
    """Returns whether fractions behave as classes: a short scale, or mostly predicted exactly."""
    if truth.has_at_most(FEW_VALUES) and np.isin(predicted, true).all():
        return truth.distinct < len(true)
    # Zeros are left out, since a model of rainfall or demand predicts many of them exactly.
    hits = np.count_nonzero((true == predicted) & (true != 0))
    return bool(2 * hits > np.count_nonzero(true) and 2 * truth.distinct < len(true))


def _miss_as_labels(true: Floats, predicted: Floats) -> bool:
    """Returns whether predictions hit the very number or else land anywhere, as a classifier's do."""
    missed = true != predicted
    if not missed.any():
        return True
    values = np.union1d(pl.Series(true).unique(), pl.Series(predicted).unique())
    has_no_gaps = values[-1] - values[0] < len(values)
    are_numbered = has_no_gaps and values[0] in (0, 1)
    are_near = correlation(true[missed], predicted[missed]).z > BEYOND_CHANCE
    if are_numbered and not are_near:
        return True
    steps = true - predicted if has_no_gaps else values.searchsorted(true) - values.searchsorted(predicted)
    steps = np.abs(steps[true != 0])  # a model of rainfall or demand predicts many zeros exactly
    hits, neighbours, others = map(np.count_nonzero, (steps == 0, steps == 1, steps > 1))
    hits_stand_out = hits - neighbours > BEYOND_CHANCE * np.sqrt(hits + neighbours)
    if are_near:  # classes that resemble each other are often numbered together
        return bool(are_numbered and hits_stand_out and others > neighbours)
    return bool(hits_stand_out and others)


def _miss_as_amounts(true: Floats, predicted: Floats) -> bool:
    """Returns whether most rows are missed, and two of three signs of a regression show in the misses."""
    missed = true != predicted
    if missed.mean() <= 0.5:
        return False
    are_near = correlation(true[missed], predicted[missed]).z > BEYOND_CHANCE
    are_small = (2 * np.abs(true - predicted) < np.abs(true)).all()
    # A classifier answers with the truth's own labels, and hits some of them.
    are_new = missed.mean() > 1 - 1 / FEW_VALUES or np.isin(predicted, true).mean() < 0.5
    return sum(map(bool, (are_near, are_small, are_new))) >= 2
