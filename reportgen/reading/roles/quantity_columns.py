"""Whether a table holds a regression, and which columns are its truth and its models."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.errors import InputError
from reportgen.predictions import Floats
from reportgen.reading import cells, names
from reportgen.reading.roles import refusals
from reportgen.reading.roles.search import Search
from reportgen.reading.values import amounts
from reportgen.reading.values.sample import Sample
from reportgen.reading.values.samples import kind_of
from reportgen.settings.reading import ReadingOrder

MOST_NUMBERED_CLASSES = 20  # up to here, whole numbers are classes without a doubt
_MOST_GRADES = 25  # a scale such as 0.5, 1, 1.5
_FEWEST_TO_TELL = 5
_CLOSE = 0.3  # of the truth's size
_EXACT = 0.3  # of the rows
_MOST_UNITS = 2  # with more, they are codes such as 3A and 3B
_MOST_TRIED = 30  # columns
_PERCENTILE = re.compile(r"(?i)(?<![a-z])p(?!50)[0-9][05]$")  # but the median is a prediction


def is_quantity(sample: Sample, column: int) -> bool:
    if sample.is_numeric(column):
        return True
    first = sample.first(column)[:30]
    readable = sum(amounts.rough(cell) is not None for cell in first)
    return 3 * readable >= 2 * len(first) > 0 and len(amounts.units_in(first)) <= _MOST_UNITS


def _is_continuous(sample: Sample, column: int) -> bool:
    """Also with brackets around each number, as Keras leaves them."""
    if sample.is_numeric(column):
        return sample.is_continuous(column)
    return is_quantity(sample, column) and not all(map(float.is_integer, _numbers(sample, column)))


def are_quantities(
    holder: Sample, truth: int, sample: Sample, preds: Sequence[int], options: ReadingOrder
) -> bool:
    """By --task, or else by the values. `holder` has the truth, and `sample` the predictions."""
    if options.task or options.multilabel or not is_quantity(holder, truth):
        return options.task == "regression"
    if not holder.is_numeric(truth) and any(map(amounts.is_amount, holder.first(truth)[:30])):
        return True  # currency signs, or thousands separators
    if holder is sample and preds and _are_codes(sample, truth, preds[0]):
        return False
    true = set(_numbers(holder, truth))
    predicted = [set(_numbers(sample, pred)) for pred in preds if is_quantity(sample, pred)]
    foreign = bool(predicted) and all(2 * len(own - true) > len(own) for own in predicted)
    if _is_continuous(holder, truth):
        return foreign or len(true) > min(_MOST_GRADES, max(2, 0.8 * len(holder.rows)))
    if len(true) < 3 or not predicted:
        return False
    if all(_is_continuous(sample, pred) for pred in preds):
        return not any(_is_score(sample, pred, true) for pred in preds)
    # A year of monthly sales has few values too, but hardly any of them twice.
    many = len(true) > min(MOST_NUMBERED_CLASSES, max(_FEWEST_TO_TELL, 0.8 * len(holder.rows)))
    if holder is not sample:
        return foreign and len(true) > MOST_NUMBERED_CLASSES
    if foreign and len(true) == len(holder.rows) <= _FEWEST_TO_TELL and min(true) > MOST_NUMBERED_CLASSES:
        return True  # a forecast of a few years
    if foreign and many:
        return _follows(sample, truth, preds[0])
    is_named = names.mentions(sample.header[preds[0]], "forecast") or (
        many and names.consists_of(sample.header[truth], "outcome")
    )
    return is_named and len(true) > _FEWEST_TO_TELL * 2 and lie_near(*_pairs(sample, truth, preds[0]))


def _are_codes(sample: Sample, truth: int, pred: int) -> bool:
    """`3.1a` looks like an amount with a unit, but an amount is seldom predicted to the digit."""
    true, predicted, _ = _pairs(sample, truth, pred)
    has_units = bool(amounts.units_in(sample.first(truth)[:30])) and not sample.is_numeric(truth)
    return has_units and len(true) > _MOST_GRADES and bool(np.mean(true == predicted) > _EXACT)


def lie_near(true: Floats, predicted: Floats, rows: Floats) -> bool:
    """Whether wrong predictions fall near the truth, as a regression's do and a classifier's seldom."""
    wrong = true != predicted
    if rows[wrong].sum() < 10:
        return False
    order = np.argsort(true)
    below = np.cumsum(rows[order])[:-1] / rows.sum()
    by_chance = 2 * np.sum(np.diff(true[order]) * below * (1 - below))  # between two rows' true values
    missed = np.average(np.abs(true - predicted)[wrong], weights=rows[wrong])
    # Classes that resemble each other are often numbered together, but most are then predicted rightly.
    return bool(missed < by_chance * (0.75 if 2 * rows[wrong].sum() > rows.sum() else 0.25))


def _follows(sample: Sample, truth: int, pred: int) -> bool:
    """Near the truth; or, as even a poor forecast is, off by little beside the truth's own size."""
    true, predicted, rows = _pairs(sample, truth, pred)
    wrong = true != predicted
    missed, size = (np.sum(np.abs(own) * rows * wrong) for own in (true - predicted, true))
    is_close = rows[wrong].sum() >= _FEWEST_TO_TELL and missed < _CLOSE * size
    return bool(is_close) or lie_near(true, predicted, rows)


def _is_score(sample: Sample, column: int, classes: set[float]) -> bool:
    name = sample.header[column]
    of_class = any(cells.number(label) in classes for _, label in names.class_readings(name))
    is_named = len(classes) <= MOST_NUMBERED_CLASSES and (of_class or names.parse(name).role == "score")
    return is_named or sample.all_within(column, 0, 1)


def _predicts_labels(search: Search, preds: list[int]) -> bool:
    """Whether some prediction has the few labels of another column, whatever else is named like a truth."""
    sample = search.sample
    named = [column for column in search.named("pred") if not sample.is_continuous(column)]
    if any(_is_bare(sample, pred) for pred in preds):
        named = [column for column in named if not sample.tag(column)]  # not `Predicted_Direction`
    few = [column for column in named if len(search.labels(column)) <= MOST_NUMBERED_CLASSES]
    others = [column for column in (*search.named("truth"), *search.named("weak")) if column not in preds]
    return any(
        search.shares(pred, other) and len(search.labels(other)) <= MOST_NUMBERED_CLASSES
        for pred in few
        for other in others
        if not sample.is_continuous(other)
    )


def _is_bare(sample: Sample, pred: int) -> bool:
    return names.consists_of(sample.header[pred], "pred") and sample.is_continuous(pred)


def _numbers(sample: Sample, column: int) -> Iterator[float]:
    values = sample.values(column) if sample.is_numeric(column) else sample.first(column)
    return (number for value in values if (number := amounts.rough(value)) is not None)


def _pairs(sample: Sample, one: int, other: int) -> Floats:
    """Their numbers side by side in the first rows, and a count of 1 for each."""
    rows = (row for row in sample.rows if len(row) > max(one, other))
    found = [(amounts.rough(row[one]), amounts.rough(row[other]), 1) for row in rows]
    return np.array([row for row in found if None not in row], dtype=np.float64).reshape(-1, 3).T


def quantity_columns(search: Search, outside: tuple[Sample, int] | None) -> tuple[int, list[int]] | None:
    """The truth and the predictions of a regression; None if the table holds none."""
    sample, options = search.sample, search.options
    if options.task == "classification" or options.multilabel:
        return None
    preds = [sample.table.require(name, "pred") for name in options.pred]
    asked = [] if outside or options.truth is None else [sample.table.require(options.truth, "truth")]
    free = [column for column in search.free if column not in (*asked, *preds)]
    usable = [column for column in free if not _is_aside(sample, column, free)]
    preds = preds or _predictions(search, usable, alone=outside is not None)
    if not options.task and (
        not preds or (outside is None and not asked and _predicts_labels(search, preds))
    ):
        return None
    holder, truths = (
        (outside[0], [outside[1]]) if outside else (sample, asked or _truths(sample, free, preds))
    )
    if not (truths and all(are_quantities(holder, truth, sample, preds, options) for truth in truths)):
        if options.task or (len(preds) == 1 and not truths and _is_regression_output(sample, preds)):
            raise _no_truth(search, usable, preds)
        return None
    if len(truths) > 1:
        raise refusals.unclear(sample, "several_truths")
    if not options.pred:
        preds = [pred for pred in preds if sample.tag(pred) == holder.tag(truths[0]) != ()] or preds
        # A prediction that is named after another true column is not a model of this one.
        others = [one for one in free if names.parse(sample.header[one]).role == "truth"]
        elsewhere = set(map(sample.tag, others)) - {holder.tag(truths[0])}
        preds = [pred for pred in preds if sample.tag(pred) not in elsewhere] or preds
    if not preds:
        if options.score:
            raise InputError("reading.errors.only_for_classes", option="--score")
        raise refusals.unclear(sample, "no_prediction")
    if truths[0] in preds and not outside:
        raise InputError("reading.errors.same_column", file=sample.file, column=sample.name(truths[0]))
    return truths[0], preds


def _is_aside(sample: Sample, column: int, free: list[int]) -> bool:
    """An error or a bound; but not `predicted_time` beside `actual_time`, which is what is predicted."""
    name = sample.header[column]
    if names.mentions(name, "pred") and any(sign in name for sign in (" - ", " − ", "|")):
        return names.mentions(name, "truth") or "|" in name
    if not (names.mentions(name, "never", "aside") or _PERCENTILE.search(name)):
        return False
    twins = (other for other in free if other != column and sample.tag(other) == sample.tag(column))
    return not any(
        names.mentions(sample.header[other], "pred") != names.mentions(name, "pred")
        and is_quantity(sample, other)
        and (names.mentions(name + " " + sample.header[other], "truth") or not names.mentions(name, "never"))
        for other in twins
    )


def _predictions(search: Search, usable: list[int], *, alone: bool) -> list[int]:
    sample = search.sample

    def named(kind: str) -> list[int]:
        return [column for column in usable if names.mentions(sample.header[column], kind)]

    found = named("pred") or named("forecast")
    found = [column for column in found if not _is_of_training(sample.header[column])] or found
    if search.compare or not found:
        algorithms = [column for column in usable if names.is_algorithm(sample.header[column])]
        by_values = [] if found else _beside_measured(sample, usable)
        found = sorted({*found, *algorithms, *by_values}) or named("model")
    if not found and alone:
        found = [column for column in usable if not sample.is_index(column)]
        found = found if len(found) == 1 else []
    return [column for column in found if is_quantity(sample, column)]


def _is_of_training(name: str) -> bool:
    """`Train Predict` beside `Test Predict` is the same model, on the rows that it learnt from."""
    return "train" in map(kind_of, names.words(name))


def _beside_measured(sample: Sample, usable: list[int]) -> list[int]:
    """Methods have too many names to list: `DES`, `Naive`, `Simulated`. Their values show what they are."""
    truths = [column for column in usable if names.mentions(sample.header[column], "measured")]
    if len(truths) != 1 or not _is_varied(sample, truths[0]):
        return []
    others = [
        column
        for column in usable[:_MOST_TRIED]
        if not names.mentions(sample.header[column], "measured", "earlier", "outcome", "date")
        and _is_varied(sample, column)
    ]
    return [column for column in others if lie_near(*_pairs(sample, truths[0], column))]


def _is_varied(sample: Sample, column: int) -> bool:
    """Numbers that mostly differ from row to row, as classes do not."""
    first = sample.first(column)
    return is_quantity(sample, column) and 2 * len(set(first)) > len(first) and not sample.is_index(column)


def _truths(sample: Sample, free: list[int], preds: list[int]) -> list[int]:
    """By a name of their own, by being what a prediction is named after, or by a weaker name."""
    tags = set(map(sample.tag, preds))
    others = [
        column
        for column in free
        if column not in preds
        and not names.mentions(sample.header[column], "pred")
        and (sample.tag(column) in tags or not names.mentions(sample.header[column], "never"))
    ]
    if not any(names.mentions(sample.header[pred], "score") for pred in preds):
        others = [column for column in others if not names.mentions(sample.header[column], "score")]
    targets = {names.without(tag, "forecast") for tag in tags}
    predicted = {names.without(names.words(sample.header[pred]), "pred") for pred in preds} - {()}
    named = [column for column in others if names.mentions(sample.header[column], "truth", "measured")]
    untagged = [column for column in named if not sample.tag(column)]
    tiers = (
        untagged if () in targets else [],  # before `y_true_log` and `y_pred_log`
        [column for column in named if sample.tag(column) in targets],
        untagged,
        [column for column in others if sample.tag(column) in targets - {()}],
        named,
        [column for column in others if names.words(sample.header[column]) in predicted],
        [column for column in others if names.consists_of(sample.header[column], "weak")],
        [
            column
            for column in others
            if names.compact(sample.header[column]) in cells.VOCABULARY["columns"]["price"]
        ],
    )
    return next(filter(None, tiers), None) or _outcome(sample, others, preds)


def _outcome(sample: Sample, others: list[int], preds: list[int]) -> list[int]:
    """`Sales` beside `Forecast`: a name that features have too, so its values must bear it out."""
    near = _near(sample, others, preds[0]) if preds else []
    is_named = len(near) == 1 and names.consists_of(sample.header[near[0]], "outcome", "filler")
    return near if is_named else []


def _near(sample: Sample, columns: list[int], pred: int) -> list[int]:
    numbers = [column for column in columns if is_quantity(sample, column) and not sample.is_index(column)]
    return [column for column in numbers[:_MOST_TRIED] if _follows(sample, column, pred)]


def _is_regression_output(sample: Sample, preds: list[int]) -> bool:
    first = preds[0]
    is_named = names.mentions(sample.header[first], "pred", "forecast")
    return is_named and all(map(sample.is_continuous, preds)) and not sample.all_within(first, 0, 1)


def _no_truth(search: Search, usable: list[int], preds: list[int]) -> InputError:
    """Suggests a column only if it alone lies near the predictions."""
    sample = search.sample
    others = [one for one in usable if one not in preds and not names.mentions(sample.header[one], "earlier")]
    near = _near(sample, others, preds[0]) if len(preds) == 1 else []
    roles = {"truth": near[0], "pred": preds[0]} if len(near) == 1 else {}
    return refusals.unclear(sample, "no_truth", **roles)
