"""The columns that names nominate as the truth or as predictions, in tiers: the surest first."""

import re

from reportgen.reading import names
from reportgen.reading.roles.search import Columns, Search
from reportgen.reading.values.profiles import ColumnProfile, loaded

_PERCENTILE = re.compile(r"(?i)(?<![a-z])[pq]_?(?!50)[0-9][05]$")  # but the median is a prediction
_SWEPT = re.compile(r"(?i)k[ _-]?[0-9]+|(?:[a-z]+[ _])?[0-9]{2} ?[:/_-] ?[0-9]{2}")


def is_standard_truth(name: str) -> bool:
    """Returns whether a name is like `y_true`, `Actual` or `Label Asli`, which mean nothing else."""
    parsed = names.parse(name)
    return parsed.role == "truth" and not parsed.rest and not names.mentions(name, "loose", "verdict")


def is_lone_truth(name: str) -> bool:
    """Returns whether a name is like `label` or `target`, which may be the truth or a feature."""
    return names.parse(name).role in ("truth", "weak") and not names.mentions(name, "verdict", "aside")


def is_quantity(name: str) -> bool:
    """Returns whether a name is like `Sales` or `Harga`, which regressions often predict."""
    return names.says_only(name, "outcome")


def is_swept(name: str) -> bool:
    """Returns whether a name is like `K3` or `80:20`, which name the runs of a sweep, and features too."""
    return bool(_SWEPT.fullmatch(name))


def is_output(name: str) -> bool:
    """Returns whether a name is that of a prediction, a forecast or an algorithm."""
    return names.mentions(name, "pred", "forecast") or names.is_algorithm(name)


def is_named_after_algorithm(name: str) -> bool:
    """Returns whether a name is like `KNN` or `k=7`, and unlike `knn_score` or `knn_error`."""
    return names.is_algorithm(name) and names.parse(name).role == "model" and not is_aside(name)


def share_stem(truth: str, output: str) -> bool:
    """Returns whether the names pair as `Price` and `Predicted_Price`, or `actual_x` and `x_pred_lstm`."""
    stem = names.without(names.words(truth), "truth")
    if stem and stem == names.without(names.words(output), "pred", "forecast"):
        return True
    topic = names.parse(truth).rest
    return bool(topic) and set(topic) <= set(names.parse(output).rest)


def is_aside(name: str) -> bool:
    """Returns whether a name is that of an error, a bound or another remark on a prediction."""
    if _is_difference(name) or "|" in name or _PERCENTILE.search(name):
        return True
    if names.mentions(name, "aside", "verdict"):
        return True
    topic = names.parse(name).rest
    return bool(topic) and not names.without(topic, "vague")


def _is_difference(name: str) -> bool:
    """Returns whether a name is like `Actual - Fit` or `Actual-Predicted`, and unlike `y-test-pred`."""
    if re.search(" [-−] ", name):
        return names.mentions(name, "truth")
    terms = re.split("[-−]", name)
    return len(terms) == 2 and any(map(is_standard_truth, terms)) and any(map(is_output, terms))


def named_predictions(search: Search) -> Columns:
    """Returns the columns named with `pred` or `forecast`, except errors, bounds and other remarks."""
    named = search.named(lambda name: names.mentions(name, "pred", "forecast"))
    return [column for column in named if not is_aside(column.heading) or _is_a_target(search, column)]


def given_or_named_predictions(search: Search) -> Columns:
    return search.given_predictions or named_predictions(search)


def _is_a_target(search: Search, prediction: ColumnProfile) -> bool:
    """Returns whether a name like `predicted_error` is a prediction, because `actual_error` exists."""
    is_vague = not names.mentions(prediction.heading, "aside")
    return bool(prediction.topic) and any(
        column.topic == prediction.topic and (is_vague or names.mentions(column.heading, "truth"))
        for column in search.columns
        if not is_output(column.heading)
    )


def stem_partners(search: Search, outputs: Columns) -> Columns:
    """Returns the free columns that some output is named after."""
    stems = {word for output in outputs for word in names.words(output.heading)}
    sharing = [c for c in search.free if not stems.isdisjoint(names.words(c.heading)) and c not in outputs]
    sharing = [column for column in sharing if not is_output(column.heading)]
    return loaded(c for c in sharing if any(_is_named_after(output, c) for output in outputs))


def _is_named_after(output: ColumnProfile, column: ColumnProfile) -> bool:
    """Returns whether the names share a stem. A `score` counts only beside a name like `pred_score`."""
    if not names.mentions(column.heading, "score"):
        return share_stem(column.heading, output.heading)
    predicts_a_score = names.mentions(output.heading, "score") and names.mentions(output.heading, "pred")
    return predicts_a_score and column.topic == output.topic
