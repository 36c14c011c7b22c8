"""Whether a table holds a regression, and which columns are its truth and its models."""

from collections.abc import Iterator, Sequence

import numpy as np

from reportgen.errors import InputError
from reportgen.predictions import Floats
from reportgen.reading import cells, names
from reportgen.reading.roles import refusals
from reportgen.reading.roles.search import Search
from reportgen.reading.values import amounts
from reportgen.reading.values.sample import Sample
from reportgen.settings.reading import ReadingOrder

MOST_NUMBERED_CLASSES = 20  # up to here, whole numbers are classes without a doubt
_MOST_GRADES = 25  # a scale such as 0.5, 1, 1.5


def is_quantity(sample: Sample, column: int) -> bool:
    first = sample.first(column)[:30]
    return sample.is_numeric(column) or 3 * sum(map(amounts.is_amount, first)) >= 2 * len(first) > 0


def are_quantities(
    holder: Sample, truth: int, sample: Sample, preds: Sequence[int], options: ReadingOrder
) -> bool:
    """By --task, or else by the values. `holder` has the truth, and `sample` the predictions."""
    if options.task or options.multilabel or not is_quantity(holder, truth):
        return options.task == "regression"
    if not holder.is_numeric(truth):
        return True  # currency signs, or thousands separators
    true = set(_numbers(holder, truth))
    predicted = [set(_numbers(sample, pred)) for pred in preds if is_quantity(sample, pred)]
    foreign = bool(predicted) and all(2 * len(own - true) > len(own) for own in predicted)
    if holder.is_continuous(truth):
        return foreign or len(true) > min(_MOST_GRADES, max(2, 0.8 * len(holder.rows)))
    if len(true) < 3 or not predicted:
        return False
    if all(map(sample.is_continuous, preds)):
        return not any(_is_score(sample, pred, true) for pred in preds)
    if foreign and len(true) > MOST_NUMBERED_CLASSES:
        return holder is not sample or lie_near(*_pairs(sample, truth, preds[0]))
    return False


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


def _is_score(sample: Sample, column: int, classes: set[float]) -> bool:
    name = sample.header[column]
    of_class = any(cells.number(label) in classes for _, label in names.class_readings(name))
    is_named = len(classes) <= MOST_NUMBERED_CLASSES and (of_class or names.parse(name).role == "score")
    return is_named or sample.all_within(column, 0, 1)


def _predicts_labels(search: Search, preds: list[int]) -> bool:
    """Whether some prediction has the few labels of another column, whatever else is named like a truth."""
    sample = search.sample
    named = [column for column in search.named("pred") if not sample.is_continuous(column)]
    few = [column for column in named if len(search.labels(column)) <= MOST_NUMBERED_CLASSES]
    others = [column for column in (*search.named("truth"), *search.named("weak")) if column not in preds]
    return any(
        search.shares(pred, other) and len(search.labels(other)) <= MOST_NUMBERED_CLASSES
        for pred in few
        for other in others
        if not sample.is_continuous(other)
    )


def _numbers(sample: Sample, column: int) -> Iterator[float]:
    return (number for value in sample.values(column) if (number := cells.number(value)) is not None)


def _pairs(sample: Sample, one: int, other: int) -> Floats:
    """Their numbers side by side, and the rows that hold each pair."""
    found = [(*map(cells.number, pair), rows) for pair, rows in sample.crossed(one, other).items()]
    return np.array([row for row in found if None not in row], dtype=np.float64).reshape(-1, 3).T


def quantity_columns(search: Search, outside: tuple[Sample, int] | None) -> tuple[int, list[int]] | None:
    """The truth and the predictions of a regression; None if the table holds none."""
    sample, options = search.sample, search.options
    if options.task == "classification" or options.multilabel:
        return None
    preds = [sample.table.require(name, "pred") for name in options.pred]
    asked = [] if outside or options.truth is None else [sample.table.require(options.truth, "truth")]
    free = [column for column in search.free if column not in (*asked, *preds)]
    usable = [column for column in free if not names.mentions(sample.header[column], "never", "aside")]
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
    if not preds:
        if options.score:
            raise InputError("reading.errors.only_for_classes", option="--score")
        raise refusals.unclear(sample, "no_prediction")
    if truths[0] in preds and not outside:
        raise InputError("reading.errors.same_column", file=sample.file, column=sample.name(truths[0]))
    return truths[0], preds


def _predictions(search: Search, usable: list[int], *, alone: bool) -> list[int]:
    sample = search.sample

    def named(kind: str) -> list[int]:
        return [column for column in usable if names.mentions(sample.header[column], kind)]

    algorithms = [column for column in usable if names.is_algorithm(sample.header[column])]
    found = named("pred") or named("forecast")
    found = found if found and not search.compare else sorted({*found, *algorithms}) or named("model")
    if not found and alone:
        found = [column for column in usable if not sample.is_index(column)]
        found = found if len(found) == 1 else []
    return [column for column in found if is_quantity(sample, column)]


def _truths(sample: Sample, free: list[int], preds: list[int]) -> list[int]:
    """By a name of their own, by being what a prediction is named after, or by a weaker name."""
    others = [
        column
        for column in free
        if column not in preds and not names.mentions(sample.header[column], "never", "pred")
    ]
    if not any(names.mentions(sample.header[pred], "score") for pred in preds):
        others = [column for column in others if not names.mentions(sample.header[column], "score")]
    targets = {names.without(sample.tag(pred), "forecast") for pred in preds} - {()}
    named = [column for column in others if names.mentions(sample.header[column], "truth")]
    tiers = (
        [column for column in named if sample.tag(column) in targets],
        [column for column in named if not sample.tag(column)],
        [column for column in others if sample.tag(column) in targets],
        named,
        [column for column in others if names.consists_of(sample.header[column], "weak")],
        [
            column
            for column in others
            if names.compact(sample.header[column]) in cells.VOCABULARY["columns"]["price"]
        ],
    )
    return next(filter(None, tiers), [])


def _is_regression_output(sample: Sample, preds: list[int]) -> bool:
    first = preds[0]
    is_named = names.parse(sample.header[first]).role == "pred"
    return is_named and all(map(sample.is_continuous, preds)) and not sample.all_within(first, 0, 1)


def _no_truth(search: Search, usable: list[int], preds: list[int]) -> InputError:
    """Suggests a column only if it alone lies near the predictions."""
    sample = search.sample
    others = [column for column in usable if column not in preds and sample.is_numeric(column)]
    near = [
        column for column in others[:30] if len(preds) == 1 and lie_near(*_pairs(sample, column, preds[0]))
    ]
    roles = {"truth": near[0], "pred": preds[0]} if len(near) == 1 else {}
    return refusals.unclear(sample, "no_truth", **roles)
