"""One model's rows, ready to be set against another's."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.predictions import Floats, Predictions
from reportgen.results.classification import Classification
from reportgen.stats.design import Design, design_of
from reportgen.study.comparison.influence import influences


@dataclass(frozen=True)
class Entrant:
    predictions: Predictions
    evaluation: Classification
    design: Design
    influence: dict[str, Floats]  # by metric of scores: how far each row moves it


def entrant(
    predictions: Predictions, evaluation: Classification, keys: Sequence[str], repeats: float
) -> Entrant:
    design = design_of(predictions, repeats)
    return Entrant(predictions, evaluation, design, influences(predictions, evaluation, design, keys))
