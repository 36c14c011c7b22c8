"""Everything about one model."""

from msgspec.structs import replace

from reportgen.analysis.evaluate import evaluate
from reportgen.analysis.folds import repeats_of, summarise, unseen_repeats
from reportgen.analysis.measure import measure_by
from reportgen.options import Options
from reportgen.predictions import Predictions
from reportgen.results.evaluation import Evaluation


def evaluate_model(predictions: Predictions, options: Options) -> Evaluation:
    """With folds, the figures at the top are those of all the folds' rows pooled."""
    if predictions.fold is None:
        return evaluate(predictions, options)
    repeats = repeats_of(predictions)
    pooled = evaluate(predictions, options, unseen_repeats(predictions, repeats))
    folds = measure_by(predictions, predictions.fold, options)
    return replace(pooled, folds=folds, fold_summary=summarise(folds, repeats))
