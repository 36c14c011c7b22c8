"""Regressions and forecasts: predictions of a quantity."""
