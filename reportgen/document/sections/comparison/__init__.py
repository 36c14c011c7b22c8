"""Sections on several models."""

# ruff: noqa: F401
from reportgen.document.sections.comparison import (
    best,
    classes,
    curves,
    data,
    differences,
    experiment,
    folds,
    groups,
    leaderboard,
    matrices,
    summary,
)
