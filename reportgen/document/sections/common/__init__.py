"""Sections for any task, on one model or on several."""

# ruff: noqa: F401
from reportgen.document.sections.common import (
    card,
    checklist,
    drift,
    findings,
    folds,
    gates,
    groups,
    methods,
    mistakes,
    overview,
    periods,
    provenance,
    samples,
    slices,
)
