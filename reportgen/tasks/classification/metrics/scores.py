from reportgen.tasks.classification.metrics.of_scores import TOP_K

__all__ = ["TOP_K"]
