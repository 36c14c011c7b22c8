"""Sections on how a model was trained and tuned."""
