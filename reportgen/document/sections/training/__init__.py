"""Sections on how a model was trained and tuned."""

# ruff: noqa: F401
from reportgen.document.sections.training import history, search
