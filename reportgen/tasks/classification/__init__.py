"""Classifiers: one label or several for each row, with or without scores."""
