"""What the threshold slider shows at each stop, already written out, so that the page computes nothing."""

from bisect import bisect_left
from math import isclose

from reportgen.charts.specs import Plot, Series
from reportgen.document.context import Context
from reportgen.document.model.blocks import Figure, Widget
from reportgen.document.words import meaning
from reportgen.language.rich import Text, literal
from reportgen.language.values import THRESHOLD
from reportgen.tasks.classification.parts.classes import value_of
from reportgen.tasks.classification.parts.curves import curve_panel
from reportgen.tasks.classification.parts.risks import threshold_in_use
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.thresholds import Thresholds

_METRICS = ("recall", "specificity", "precision", "f1", "accuracy", "selection_rate")


def slider(ctx: Context, evaluation: Classification, thresholds: Thresholds, start: float) -> Widget:
    """Returns the threshold slider, with every figure of every stop written out."""
    series = thresholds.series

    def rest(whole: float, part: float) -> str:
        return ctx.numbers.count(0 if isclose(whole, part, rel_tol=1e-12) else whole - part)

    def limits(key: str, index: int) -> str:
        ends = series.limits[key][index]
        return ctx.numbers.span(*(ctx.value(key, end) for end in ends)) if ends else ""

    bounded = [key for key in _METRICS if key in series.limits and ctx.intervals != "none"]
    stops = [
        {
            "threshold": ctx.value(THRESHOLD, threshold),
            "tp": ctx.numbers.count(tp),
            "fn": rest(thresholds.positives, tp),
            "fp": ctx.numbers.count(fp),
            "tn": rest(thresholds.negatives, fp),
        }
        | {key: ctx.value(key, series.metrics[key][index]) for key in _METRICS}
        | {f"{key}-limits": limits(key, index) for key in bounded}
        for index, (threshold, tp, fp) in enumerate(zip(series.thresholds, series.tp, series.fp, strict=True))
    ]
    others = [label for label in evaluation.classes if label != thresholds.label]
    negative = literal(others[0]) if len(others) == 1 else ctx.t("report.matrix.other")
    # The classes stand in the same order as in the confusion matrix.
    order = 1 if evaluation.classes[0] == thresholds.label else -1
    first = _opening_stop(evaluation, thresholds, start)
    words = {name: ctx.t(f"audit.slider.{name}") for name in ("title", "help", "actual", "predicted")}
    return Widget(
        "threshold",
        {
            "words": words
            | {"threshold": ctx.t("audit.thresholds.threshold")}
            | {name: ctx.t(f"report.heads.{name}") for name in ("value", "interval")},
            "figure": _roc_figure(ctx, evaluation, thresholds.label),
            "places": [
                (round(fp / thresholds.negatives, 4), round(tp / thresholds.positives, 4))
                for tp, fp in zip(series.tp, series.fp, strict=True)
            ],
            "bounded": bounded,
            "classes": [literal(thresholds.label), negative][::order],
            "cells": [row[::order] for row in (("tp", "fn"), ("fp", "tn"))[::order]],
            "metrics": {key: (ctx.title(key), meaning(ctx, key)) for key in _METRICS},
            "start": first,
            "shown": stops[first],
            "stops": {name: [stop[name] for stop in stops] for name in stops[first]},
        },
    )


def _opening_stop(evaluation: Classification, thresholds: Thresholds, start: float) -> int:
    """Returns the slider's first stop: `start`, or the one nearest to the file's own predictions."""
    series, result = thresholds.series, evaluation.per_class[thresholds.label]
    has_predictions = evaluation.decides and threshold_in_use(evaluation) is None
    if not has_predictions or result.tp is None or result.fp is None:
        return min(bisect_left(series.thresholds, start), len(series.thresholds) - 1)
    misses = [abs(tp - result.tp) + abs(fp - result.fp) for tp, fp in zip(series.tp, series.fp, strict=True)]
    return min(range(len(misses)), key=lambda at: (round(misses[at], 9), len(f"{series.thresholds[at]:g}")))


def _roc_figure(ctx: Context, evaluation: Classification, label: str) -> Figure | None:
    ranking = evaluation.per_class[label].ranking
    if ranking is None:
        return None
    x, y = (value_of(evaluation, label, key) for key in ("fpr", "recall"))
    marks = []
    if x is not None and y is not None and evaluation.decides:
        marks.append(Series("points", [x], [y], ctx.t.plain("report.scores.operating_point"), 1))
    panel = curve_panel(ctx, "roc_auc", [(0, "", ranking)], None, marks)
    return Figure("threshold-roc", Text(), ctx.t.plain("screen.slider.roc_alt"), Plot([panel], square=True))
