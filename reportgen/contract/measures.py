"""Scores that the rows already have, which `--measure` names."""

import re
from typing import Any

from reportgen.contract.metric import Metric
from reportgen.contract.registry import METRICS, find_key

_LOWER = ":lower"
_ABOUT = {
    "en": "The input gives this score for each row.",
    "id": "Skor ini diberikan untuk setiap data uji, lalu dirata-ratakan.",
}
_DIRECTIONS = {
    True: {"en": "Higher is taken to be better.", "id": "Nilai yang lebih tinggi dianggap lebih baik."},
    False: {"en": "Lower is taken to be better.", "id": "Nilai yang lebih rendah dianggap lebih baik."},
}


def measured_column(entry: str) -> str:
    """Returns the column that an entry of `--measure` names."""
    return entry.removesuffix(_LOWER)


def measure_metrics(entries: Any) -> list[Metric]:
    """Returns the mean of each column as a metric, whose key is the column's name as far as a key allows."""
    metrics: dict[str, Metric] = {}
    for place, entry in enumerate(entries, 1):
        column, is_higher = measured_column(entry), not entry.endswith(_LOWER)
        key = "_".join(re.findall("[a-z0-9]+", column.lower()))[:35]
        if (known := find_key(key)) and not METRICS[known].is_custom:
            key = f"mean_{key}"
        if not key[:1].isalpha() or key in metrics:
            key = f"measure_{place}"
        name = {"en": f"mean “{column}”", "id": f"rata-rata “{column}”"}
        about = {lang: f"{text} {_DIRECTIONS[is_higher][lang]}" for lang, text in _ABOUT.items()}
        metrics[key] = Metric(key, precomputed=True, higher_is_better=is_higher, name=name, explanation=about)
    return list(metrics.values())
