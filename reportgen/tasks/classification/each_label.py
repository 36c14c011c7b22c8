"""Each label of multilabel data as a two-class problem: its calibration, losses and thresholds."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reportgen.contract.checks import Case, Checks
from reportgen.results.base import Finding
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.chunks import batches, in_parallel
from reportgen.stats.design import Design
from reportgen.stats.intervals import estimate, spread
from reportgen.stats.significance import rejected
from reportgen.tasks.classification.data import ClassificationData, Scores
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.results.multilabel import LabelCalibration, LabelCut, LabelThresholds
from reportgen.tasks.classification.results.thresholds import OperatingPoint, Rule
from reportgen.tasks.classification.scores.calibration import Calibrated, calibrate, miss_p
from reportgen.tasks.classification.scores.losses import measure_losses
from reportgen.tasks.classification.scores.ranking import is_class
from reportgen.tasks.classification.scores.sweep import Sweep, sweep_of
from reportgen.tasks.classification.scores.thresholds import asked_rules, operating_point

_OF_A_CUT = ("precision", "recall", "f1")

CHECKS = Checks()


class _Label(NamedTuple):
    calibrated: Calibrated
    points: list[OperatingPoint]  # for each rule, if the label has both outcomes


def with_each_label(
    result: Classification, predictions: ClassificationData, design: Design, options: AnalysisSettings
) -> Classification:
    """Returns a multilabel result with each label's thresholds and calibration, and any other as it is."""
    scores = predictions.scores
    if not predictions.multilabel or scores is None or not design.total:
        return result
    rules: list[Rule] = ["best_f1", *asked_rules(options)]
    probability = scores.kind == "probability"

    def measured(codes: list[int]) -> list[_Label]:
        parts = [_as_two_classes(predictions, scores, code, design) for code in codes]
        calibrations = calibrate(parts, in_full=codes[0] in drawn)
        labels = []
        for (rows, _, sweep), calibrated in zip(parts, calibrations, strict=True):
            points = [operating_point(sweep, rule, probability, options) for rule in rules if sweep.two_sided]
            if probability:
                losses = measure_losses(
                    rows, design, np.array([sweep.negatives.total, sweep.positives.total])
                )
                calibrated.metrics.update({key: losses.metrics[key] for key in ("brier", "log_loss")})
            labels.append(_Label(calibrated, points))
        return labels

    # The labels that get curves are measured in full, one by one, and the others in batches.
    drawn = [code for code, of_class in enumerate(result.per_class.values()) if of_class.ranking]
    others = [code for code in range(len(predictions.classes)) if code not in drawn]
    jobs = [[code] for code in drawn]
    jobs += [others[batch] for batch in batches(len(others), len(others) * design.rows)]
    results = in_parallel(measured, jobs, len(predictions.classes) * design.rows)
    by_code = dict(zip(chain(*jobs), chain(*results), strict=True))
    labels = {label: by_code[code] for code, label in enumerate(predictions.classes)}
    result = replace(result, label_thresholds=tuple(_thresholds(result, labels)))
    if not probability:
        return result
    return _with_calibration(result, {label: of_label.calibrated for label, of_label in labels.items()})


def _as_two_classes(
    predictions: ClassificationData, scores: Scores, code: int, design: Design
) -> tuple[ClassificationData, Design, Sweep]:
    """Returns one label as two-class data, in the form that `calibrate` takes."""
    score, has_label = scores.by_class[code], is_class(predictions, code)
    classes = ("", predictions.classes[code])
    rows = ClassificationData(classes, has_label.view(np.int8), None, Scores(scores.kind, {1: score}), 1)
    return rows, design, sweep_of(score, has_label, design)


def _thresholds(result: Classification, labels: Mapping[str, _Label]) -> Iterator[LabelThresholds]:
    """Yields, for each rule, every label's tuned threshold and the macro F1 that they give."""
    tuned = {label: measured.points for label, measured in labels.items() if measured.points}
    as_evaluated = {
        label: of_class.metrics["f1"].value
        for label, of_class in result.per_class.items()
        if "f1" in of_class.metrics
    }
    for points in zip(*tuned.values(), strict=True):
        cuts = {
            label: LabelCut(
                cut.threshold, cut.tp, cut.fp, cut.fn, {key: cut.metrics[key].value for key in _OF_A_CUT}
            )
            for label, point in zip(tuned, points, strict=True)
            if (cut := point.cut)
        }
        f1 = as_evaluated | {label: cut.metrics["f1"] for label, cut in cuts.items()}
        macro, first = sum(value or 0 for value in f1.values()) / len(labels), points[0]
        yield LabelThresholds(first.rule, cuts, macro, first.target, first.cost_fp, first.cost_fn)


def _with_calibration(result: Classification, labels: Mapping[str, Calibrated]) -> Classification:
    """Returns the result with each label's calibration, their mean ECE, and the labels that are off."""
    # The labels' errors are not independent, and the mean of their limits holds however they are related.
    ece, low, high = np.mean([spread(label.metrics["ece"]) for label in labels.values()], axis=0).tolist()
    total = result.total_weight or result.n
    expected = {
        label: calibrated.risk.predicted * total for label, calibrated in labels.items() if calibrated.risk
    }
    faults = rejected(
        {(label, fault): p for label, calibrated in labels.items() for fault, p in _tests(calibrated).items()}
    )
    too_high, too_low, off_slope = (
        tuple(label for label, kind in faults if kind == fault)
        for fault in ("too_high", "too_low", "off_slope")
    )
    off_slope = tuple(label for label in off_slope if label not in too_high + too_low)
    bins = {
        label: calibrated.calibration.bins for label, calibrated in labels.items() if calibrated.calibration
    }
    return replace(
        result,
        metrics=result.metrics | {"ece": estimate(ece, (low, high), "ece_bound", total, (0, 1))},
        per_class={
            label: replace(of_class, metrics=of_class.metrics | labels[label].metrics)
            for label, of_class in result.per_class.items()
        },
        label_calibration=LabelCalibration(
            expected, bins, too_high=too_high, too_low=too_low, off_slope=off_slope
        ),
    )


def _tests(label: Calibrated) -> dict[str, float]:
    """Returns the p-values of a label's O/E and slope, by the fault that each would show."""
    ratio, slope = label.metrics["observed_expected"], label.metrics["calibration_slope"]
    level = "too_low" if (ratio.value or 0) > 1 else "too_high"
    return {level: miss_p(ratio), "off_slope": miss_p(slope)}


@CHECKS.declare("labels_miscalibrated", topic="performance", applies=lambda result: result.label_calibration)
def _miscalibrated(case: Case[Classification]) -> Iterator[Finding]:
    calibration = case.result.label_calibration
    if calibration and (labels := [*calibration.too_high, *calibration.too_low, *calibration.off_slope]):
        yield Finding("labels_miscalibrated", "warning", {"classes": labels})
