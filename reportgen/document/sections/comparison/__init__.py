"""Sections on several models."""

# ruff: noqa: F401
from reportgen.document.sections.comparison import (
    classes,
    curves,
    data,
    differences,
    folds,
    groups,
    leaderboard,
    matrices,
    summary,
)
