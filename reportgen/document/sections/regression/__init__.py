"""Sections on one regression or forecast."""

# ruff: noqa: F401
from reportgen.document.sections.regression import data, errors, forecast, metrics, mistakes, summary
