"""From one model's predictions to everything that a report says about them."""

from functools import partial

from msgspec.structs import replace

from reportgen.analysis.baseline import baseline_of
from reportgen.analysis.calibration import calibrate, top_k
from reportgen.analysis.findings import findings_of, most_serious_first
from reportgen.analysis.gates import check_gates, estimate_for, parse_gates
from reportgen.analysis.groups import disparities
from reportgen.analysis.measure import measure_by, measure_in_full
from reportgen.analysis.mistakes import mistakes_of
from reportgen.analysis.thresholds import at_prevalence, thresholds_of
from reportgen.options import Options
from reportgen.predictions import Predictions
from reportgen.results.evaluation import Evaluation


def evaluate(predictions: Predictions, options: Options, repeats: float = 1) -> Evaluation:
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
