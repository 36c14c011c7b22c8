"""The report on one model. Each module has a `section`, which is empty when the data does not allow it."""

_CORE = ("matrix", "metrics", "classes", "scores")
_ASKED_FOR = ("groups", "folds", "mistakes")

PROFILES = {
    "standard": ("summary", "gates", "findings", "data", *_CORE, "points", *_ASKED_FOR, "card", "methods"),
    "audit": (
        *("summary", "gates", "findings", "card", "data", *_CORE),
        *("calibration", "thresholds", "points", "gains", *_ASKED_FOR, "provenance", "checklist", "methods"),
    ),
    "thesis": ("data", *_CORE, "points", *_ASKED_FOR, "summary", "gates", "findings", "methods"),
    "brief": ("summary", "gates", "findings", "matrix", "classes"),
}
