"""What should worry the reader of an evaluation. A healthy model on ample data has no findings."""

from collections.abc import Iterable, Iterator
from typing import get_args

import numpy as np

from reportgen.predictions import Predictions
from reportgen.results.base import Finding, Params, Severity
from reportgen.results.classification import Classification
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.design import id_numbers
from reportgen.stats.intervals import spread
from reportgen.study.groups import rows_of
from reportgen.tasks.classification.measure import Measured
from reportgen.tasks.registry import METRICS

FEW_ROWS = 100
FEW_CLUSTERS = 20
_RARE_CLASS = 10
_RARE_AMONG_FEW_ROWS = 5
_IMBALANCE = 4
_DOMINANT_SHARE = 0.7
_NEAR_PERFECT = 0.999
_MISCALIBRATED = 0.05
# Undefined for many a good model, and explained beside their own value.
_OFTEN_UNDEFINED = (
    "lr_positive",
    "lr_negative",
    "diagnostic_odds_ratio",
    "calibration_slope",
    "calibration_intercept",
)


def most_serious_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)))


def findings_of(
    result: Classification, predictions: Predictions, measured: Measured, options: AnalysisSettings
) -> list[Finding]:
    present = [label for label, own in result.per_class.items() if own.support]
    if len(present) == 1 and not result.multilabel:
        found = [Finding("single_class", "critical", {"label": present[0]})]
    else:
        found = [*_ranking(result), *_balance(result, present), *_perfect(result), *_absent_classes(result)]
    found += [*_groups(result), *_probabilities(result, measured), *_sample_size(result, present)]
    return [*found, *_repeated_ids(predictions, measured), *_undefined(result), *_unused(result, options)]


def _value(result: Classification, key: str) -> float | None:
    return result.metrics[key].value if key in result.metrics else None


def _ranking(result: Classification) -> Iterator[Finding]:
    key = "roc_auc" if "roc_auc" in result.metrics else "roc_auc_macro"
    if _value(result, key) is None:
        return
    value, low, high = spread(result.metrics[key])
    aucs = {
        label: own.metrics["roc_auc"] for label, own in result.per_class.items() if "roc_auc" in own.metrics
    }
    reversed_classes = [label for label, auc in aucs.items() if auc.high is not None and auc.high < 0.5]
    if value < 0.5:
        yield Finding("auc_below_half", "critical" if high < 0.5 else "warning", {"value": value})
    elif reversed_classes:
        yield Finding("class_auc_below_half", "warning", {"classes": reversed_classes})
    elif low <= 0.5 and "accuracy" not in result.metrics:
        yield Finding("auc_near_chance", "warning", {"value": value, "low": low, "high": high})


def _balance(result: Classification, present: list[str]) -> Iterator[Finding]:
    """Accuracy against the commonest answer. Only the most telling account of imbalance is given."""
    baseline, accuracy = result.baseline, _value(result, "accuracy")
    assert baseline is not None
    about_imbalance = None if result.multilabel else _paradox(result) or _imbalance(result, present)
    if baseline.beaten is False and accuracy is not None and baseline.p is not None:
        params: Params = {"accuracy": accuracy, "baseline": baseline.metrics["accuracy"] or 0.0}
        mcc = result.metrics.get("mcc")
        if result.multilabel:
            yield Finding("no_better_than_common_labels", "warning", params)
        elif about_imbalance is None or mcc is None or (mcc.low or 0) <= 0:
            yield Finding(
                "no_better_than_baseline", "warning", {**params, "label": baseline.label, "p": baseline.p}
            )
        elif about_imbalance.code == "imbalance":
            found = {**params, "label": baseline.label, "mcc": spread(mcc)[0]}
            about_imbalance = Finding("accuracy_undersells", "warning", found)
    if about_imbalance:
        yield about_imbalance


def _paradox(result: Classification) -> Finding | None:
    accuracy, total = _value(result, "accuracy"), result.total_weight or result.n
    label, commonest = max(result.per_class.items(), key=lambda item: item[1].support)
    if accuracy is None or min(accuracy, commonest.support / total) < _DOMINANT_SHARE:
        return None
    others = [own for own in result.per_class.values() if own is not commonest]
    recall = sum(own.tp or 0 for own in others) / sum(own.support for own in others)
    if recall >= 0.5:
        return None
    share = commonest.support / total
    return Finding(
        "accuracy_paradox",
        "critical",
        {"accuracy": accuracy, "label": label, "share": share, "recall": recall},
    )


def _imbalance(result: Classification, present: list[str]) -> Finding | None:
    shares = {label: result.per_class[label].support / (result.total_weight or result.n) for label in present}
    smallest, *_, largest = sorted(shares, key=shares.__getitem__)
    # Among a handful of rows, classes of one size differ this much by chance.
    if shares[largest] < _IMBALANCE * shares[smallest] or rows_of(result, largest) < 2 * _RARE_CLASS:
        return None
    return Finding(
        "imbalance",
        "info",
        {
            "largest": largest,
            "largest_share": shares[largest],
            "smallest": smallest,
            "smallest_share": shares[smallest],
        },
    )


def _perfect(result: Classification) -> Iterator[Finding]:
    # Balanced accuracy, because plain accuracy is near 1 for any model of a very rare class.
    for key in ("balanced_accuracy", "f1_macro", "roc_auc", "roc_auc_macro"):
        value = _value(result, key)
        if value is not None and value >= (1 if "auc" in key else _NEAR_PERFECT) and result.n >= _RARE_CLASS:
            yield Finding("suspiciously_perfect", "warning", {"metric": key, "n": result.n})
            return


def _absent_classes(result: Classification) -> Iterator[Finding]:
    never_predicted, never_true, unscored = [], [], []
    for label, own in result.per_class.items():
        if own.support and own.tp == 0 and own.fp == 0:
            never_predicted.append(label)
        elif not own.support and (own.fp or result.multilabel):
            never_true.append(label)
        elif "roc_auc_macro" in result.metrics and getattr(own.metrics.get("roc_auc"), "value", None) is None:
            unscored.append(label)
    if never_predicted:
        severity: Severity = "critical" if len(result.classes) == 2 else "warning"
        yield Finding("never_predicted", severity, {"classes": never_predicted})
    if never_true:
        yield Finding("never_true", "warning", {"classes": never_true})
    if unscored:
        yield Finding("left_out_of_auc", "info", {"classes": unscored})


def _groups(result: Classification) -> Iterator[Finding]:
    for column, disparity in result.disparities.items():
        for key in disparity.gaps:
            gaps = {
                name: spread(own.gaps[key])[0] for name, own in disparity.groups.items() if key in own.worse
            }
            if not gaps:
                continue
            names = sorted(gaps, key=lambda name: -abs(gaps[name]))
            value = spread(result.groups[column][names[0]].metrics[key])[0]
            yield Finding(
                "group_worse" if METRICS[key].percent else "group_ranked_worse",
                "warning",
                {
                    "column": column,
                    "metric": key,
                    "groups": names,
                    "worst": names[0],
                    "value": value,
                    "rest": value - gaps[names[0]],
                },
            )


def _probabilities(result: Classification, measured: Measured) -> Iterator[Finding]:
    if measured.losses and measured.losses.clipped:
        yield Finding("clipped_probabilities", "warning", {"count": measured.losses.clipped})
    if "ece" in result.metrics:
        value, low, _ = spread(result.metrics["ece"])
        if value >= _MISCALIBRATED and low >= _MISCALIBRATED / 2:
            yield Finding("miscalibrated", "warning", {"ece": value})


def _sample_size(result: Classification, present: list[str]) -> Iterator[Finding]:
    rows = result.effective_n or result.n
    if result.clusters and result.clusters < FEW_CLUSTERS:
        yield Finding("few_clusters", "warning", {"count": result.clusters})
    elif result.n < FEW_ROWS:
        yield Finding("few_rows", "warning", {"n": result.n, "step": 1 / result.n})
    elif rows < FEW_ROWS:
        yield Finding("few_effective_rows", "warning", {"n": result.n, "effective": round(rows)})
    limit = _RARE_AMONG_FEW_ROWS if rows < FEW_ROWS else _RARE_CLASS
    rare = [label for label in present if rows_of(result, label) < limit]
    # When every class of a tiny file is rare, "few rows" has said it.
    if rare and (result.n >= FEW_ROWS or len(rare) < len(present)):
        yield Finding("rare_classes", "warning", {"classes": rare, "limit": limit})


def _repeated_ids(predictions: Predictions, measured: Measured) -> Iterator[Finding]:
    if predictions.ids is None or not measured.design.independent:
        return
    ids = np.sort(id_numbers(predictions.ids))
    if repeated := int(np.count_nonzero(ids[1:] == ids[:-1])):
        yield Finding("repeated_ids", "warning", {"rows": len(ids), "distinct": len(ids) - repeated})


def _undefined(result: Classification) -> Iterator[Finding]:
    keys = [key for key, own in result.metrics.items() if own.value is None and key not in _OFTEN_UNDEFINED]
    if keys:
        yield Finding("undefined_values", "info", {"metrics": keys})


def _unused(result: Classification, options: AnalysisSettings) -> Iterator[Finding]:
    """A setting that this data gives no use for must not vanish without a word."""
    asked = ("cost_fp", "cost_fn", "min_recall", "min_precision") if result.thresholds is None else ()
    names = [name for name in asked if getattr(options, name)]
    if names:
        yield Finding("no_thresholds", "info", {"options": [f"--{name.replace('_', '-')}" for name in names]})
    if options.prevalence and result.at_prevalence is None:
        yield Finding("no_prevalence", "info")
