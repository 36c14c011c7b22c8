"""Several models side by side: which leads, by how much, and whether the data can tell."""

from reportgen.analysis.comparison.differences import unpaired_difference
from reportgen.analysis.comparison.metric import default_metric

__all__ = ["default_metric", "unpaired_difference"]
