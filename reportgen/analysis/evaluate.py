"""From one model's predictions to everything that a report says about them."""

from msgspec.structs import replace

from reportgen.analysis.baseline import baseline_of
from reportgen.analysis.measure import measure_in_full
from reportgen.options import Options
from reportgen.predictions import Predictions
from reportgen.results.evaluation import Evaluation


def evaluate(predictions: Predictions, options: Options, repeats: float = 1) -> Evaluation:
    """`repeats` divides the effective number of rows, for when each subject occurs that many times."""
    measured = measure_in_full(predictions, options, repeats, with_curves=True)
    return replace(
        measured.evaluation,
        baseline=baseline_of(predictions, measured, options),
        findings=predictions.findings,
        source=predictions.source,
    )
