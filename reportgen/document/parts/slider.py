"""What the threshold slider shows at each stop, already written out, so that the page computes nothing."""

from bisect import bisect_left
from math import isclose

from reportgen.document.context import Context
from reportgen.document.model.blocks import Widget
from reportgen.results.audit import Thresholds
from reportgen.results.classification import Classification
from reportgen.text.rich import literal
from reportgen.text.terms import shortened
from reportgen.text.values import THRESHOLD

_METRICS = ("recall", "specificity", "precision", "f1", "accuracy", "selection_rate")


def slider(ctx: Context, evaluation: Classification, thresholds: Thresholds, start: float) -> Widget:
    series = thresholds.series

    def rest(whole: float, part: float) -> str:
        return ctx.numbers.count(0 if isclose(whole, part, rel_tol=1e-12) else whole - part)

    stops = [
        {
            "threshold": ctx.value(THRESHOLD, threshold),
            "tp": ctx.numbers.count(tp),
            "fn": rest(thresholds.positives, tp),
            "fp": ctx.numbers.count(fp),
            "tn": rest(thresholds.negatives, fp),
        }
        | {key: ctx.value(key, series.metrics[key][index]) for key in _METRICS}
        for index, (threshold, tp, fp) in enumerate(zip(series.thresholds, series.tp, series.fp, strict=True))
    ]
    others = [label for label in evaluation.classes if label != thresholds.label]
    negative = literal(shortened(others[0], 24)) if len(others) == 1 else ctx.t("report.matrix.other")
    # The classes stand in the same order as in the confusion matrix.
    order = 1 if evaluation.classes[0] == thresholds.label else -1
    first = min(bisect_left(series.thresholds, start), len(stops) - 1)
    words = {name: ctx.t(f"audit.slider.{name}") for name in ("title", "help", "actual", "predicted")}
    return Widget(
        "threshold",
        {
            "words": words | {"threshold": ctx.t("audit.thresholds.threshold")},
            "classes": [literal(shortened(thresholds.label, 24)), negative][::order],
            "cells": [row[::order] for row in (("tp", "fn"), ("fp", "tn"))[::order]],
            "metrics": {key: ctx.title(key) for key in _METRICS},
            "start": first,
            "shown": stops[first],
            "stops": {name: [stop[name] for stop in stops] for name in stops[first]},
        },
    )
