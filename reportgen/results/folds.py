"""The spread of a model's metrics across cross-validation folds."""

from reportgen.results.base import Record


class FoldSummary(Record):
    mean: dict[str, float]
    sd: dict[str, float]
