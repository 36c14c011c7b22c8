"""From one model's predictions to everything that a report says about them."""

from functools import partial

from msgspec.structs import replace

from reportgen.predictions import Predictions
from reportgen.results.classification import Classification
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.gates import check_gates, estimate_for, parse_gates
from reportgen.study.groups import disparities
from reportgen.tasks.classification.baseline import baseline_of
from reportgen.tasks.classification.calibration import calibrate, top_k
from reportgen.tasks.classification.findings import findings_of, most_serious_first
from reportgen.tasks.classification.measure import measure_by, measure_in_full
from reportgen.tasks.classification.mistakes import mistakes_of
from reportgen.tasks.classification.thresholds import at_prevalence, thresholds_of


def evaluate(predictions: Predictions, options: AnalysisSettings, repeats: float = 1) -> Classification:
    """`repeats` divides the effective number of rows, for when each subject occurs that many times."""
    gates = parse_gates(options.require)
    measured = measure_in_full(predictions, options, repeats, with_curves=True)
    core = measured.evaluation
    thresholds, separation = thresholds_of(predictions, measured, options)
    calibration, calibration_metrics = calibrate(predictions, measured)
    groups = {column.name: measure_by(predictions, column, options, repeats) for column in predictions.groups}
    result = replace(
        core,
        metrics=core.metrics | separation | top_k(predictions, measured.design) | calibration_metrics,
        baseline=baseline_of(predictions, measured, options),
        calibration=calibration,
        thresholds=thresholds,
        at_prevalence=at_prevalence(core.metrics, options.prevalence),
        groups=groups,
        disparities=disparities(core, groups),
        mistakes=mistakes_of(predictions, options.mistakes),
        source=predictions.source,
    )
    findings = most_serious_first(
        [*findings_of(result, predictions, measured, options), *predictions.findings]
    )
    return replace(result, findings=findings, gates=check_gates(gates, partial(estimate_for, result)))
