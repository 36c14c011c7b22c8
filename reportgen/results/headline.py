"""Superseded by `Evaluation.headline`."""

from reportgen.results.evaluation import Evaluation


def headline_keys(evaluation: Evaluation) -> list[str]:
    return evaluation.headline
