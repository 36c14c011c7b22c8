"""Superseded by `reportgen.study.evaluate`."""

from reportgen.study.evaluate import evaluate_predictions as evaluate

__all__ = ["evaluate"]
