"""The report on one model. Each module has a `section`, which is empty when the data does not allow it."""

_OPENING = ("summary", "gates", "findings")
_CORE = ("matrix", "metrics", "classes", "scores")
_ASKED_FOR = ("groups", "folds", "mistakes")

PROFILES = {
    "standard": (*_OPENING, "data", *_CORE, "points", *_ASKED_FOR, "card", "signatures", "methods"),
    "audit": (
        *(*_OPENING, "card", "data", *_CORE, "top_k", "calibration", "thresholds", "points", "gains"),
        *(*_ASKED_FOR, "provenance", "checklist", "signatures", "methods"),
    ),
    "thesis": ("data", *_CORE, "points", *_ASKED_FOR, *_OPENING, "methods"),
    "brief": (*_OPENING, "matrix", "classes"),
}
