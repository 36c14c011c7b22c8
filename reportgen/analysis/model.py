"""Everything about one model."""

from reportgen.analysis.evaluate import evaluate
from reportgen.options import Options
from reportgen.predictions import Predictions
from reportgen.results.evaluation import Evaluation


def evaluate_model(predictions: Predictions, options: Options) -> Evaluation:
    return evaluate(predictions, options)
