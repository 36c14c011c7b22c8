"""Models set against each other on the test sets that they share."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from reportgen.study import standing
from reportgen.study.history.releases import Entry, Model, by_test_set, oldest_first


class Ranking(NamedTuple):
    """Models on one test set and one metric, each by its latest release there."""

    newest: Entry
    metric: str
    places: dict[Entry, int | None]  # the best first


def rankings(models: Iterable[Model], metric: str | None) -> list[Ranking]:
    """Returns a ranking for each test set that several models share, the most recently used first."""
    latest = {(entry.test_set, model.name): entry for model in models for entry in model.entries}
    test_sets = by_test_set(reversed(oldest_first(latest.values()))).values()
    return [_ranking(entries, metric) for entries in test_sets if len(entries) > 1]


def _ranking(entries: Sequence[Entry], asked: str | None) -> Ranking:
    """Ranks by the newest one's metric, unless some model lacks it and another model's is common to all."""
    keys = [standing.main_metric(entry.evaluation, asked) for entry in entries]
    key = next((key for key in keys if all(key in entry.evaluation.metrics for entry in entries)), keys[0])
    places = zip(entries, standing.ranks([entry.evaluation for entry in entries], key), strict=True)
    ordered = sorted(places, key=lambda pair: (pair[1] or inf, pair[0].model))
    return Ranking(entries[0], key, dict(ordered))


def in_rank_order(models: Iterable[Model], ranked: Sequence[Ranking]) -> list[Model]:
    """Returns the models by their place in the first ranking that has them. Those in none come last."""
    order: dict[str, tuple[float, float]] = {}
    for index, ranking in enumerate(ranked):
        for entry, place in ranking.places.items():
            if place:
                order.setdefault(entry.model, (index, place))
    return sorted(models, key=lambda model: order.get(model.name, (inf, inf)))
