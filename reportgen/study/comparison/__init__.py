"""Several models side by side: which leads, by how much, and whether the data can tell."""

from reportgen.stats.differences import unpaired_difference
from reportgen.study.comparison.compare import compare_models
from reportgen.study.comparison.gates import check_comparison_gates
from reportgen.study.comparison.metric import default_metric

__all__ = ["check_comparison_gates", "compare_models", "default_metric", "unpaired_difference"]
