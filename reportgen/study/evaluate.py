"""Everything about one model."""

from msgspec.structs import replace

from reportgen.predictions import Predictions
from reportgen.results.classification import Classification
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.folds import repeats_of, summarise, unseen_repeats
from reportgen.tasks.classification.evaluate import evaluate
from reportgen.tasks.classification.measure import measure_by


def evaluate_predictions(predictions: Predictions, options: AnalysisSettings) -> Classification:
    """With folds, the figures at the top are those of all the folds' rows pooled."""
    if predictions.fold is None:
        return evaluate(predictions, options)
    repeats = repeats_of(predictions)
    pooled = evaluate(predictions, options, unseen_repeats(predictions, repeats))
    folds = measure_by(predictions, predictions.fold, options)
    return replace(pooled, folds=folds, fold_summary=summarise(folds, repeats))
