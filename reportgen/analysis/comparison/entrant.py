"""One model's rows, ready to be set against another's."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.analysis.comparison.influence import influences
from reportgen.metrics.design import Design, design_of
from reportgen.predictions import Floats, Predictions
from reportgen.results.evaluation import Evaluation


@dataclass(frozen=True)
class Entrant:
    predictions: Predictions
    evaluation: Evaluation
    design: Design
    influence: dict[str, Floats]  # by metric of scores: how far each row moves it


def entrant(predictions: Predictions, evaluation: Evaluation, keys: Sequence[str], repeats: float) -> Entrant:
    design = design_of(predictions, repeats)
    return Entrant(predictions, evaluation, design, influences(predictions, evaluation, design, keys))
