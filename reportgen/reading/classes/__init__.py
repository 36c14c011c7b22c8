"""From values to classes, scores and predictions."""
