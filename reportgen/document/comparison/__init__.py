"""The report on several models. Each module that is named here has a `section`, which may be empty."""

_OPENING = ("summary", "gates", "findings")
_DETAIL = ("matrices", "classes", "curves", "groups", "folds")

PROFILES = {
    "standard": (*_OPENING, "leaderboard", "tests", *_DETAIL, "data", "card", "methods"),
    "audit": (
        *_OPENING,
        "card",
        "data",
        "leaderboard",
        "tests",
        *_DETAIL,
        "provenance",
        "signatures",
        "methods",
    ),
    "thesis": ("data", "leaderboard", *_DETAIL, "tests", *_OPENING, "methods"),
    "brief": (*_OPENING, "leaderboard"),
}
