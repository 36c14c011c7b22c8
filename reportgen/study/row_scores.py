"""The worst rows of a task whose metrics compute themselves, for its slices and its list of mistakes."""

from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import default_keys, metric_key
from reportgen.contract.rows import ColumnData
from reportgen.contract.task import Failures
from reportgen.errors import InputError
from reportgen.results.evaluation import ListedRow, RowScored
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Codes, Floats
from reportgen.study.computing import computed_metrics, row_terms
from reportgen.study.slices.finding import weak_slices

Scored = TypeVar("Scored", bound=RowScored)
_WORST = 0.2  # of the rows


class RowScores(NamedTuple):
    key: str
    values: Floats
    merits: Floats  # higher is better
    perfect: float  # the best merit that there can be


def with_worst_rows(
    result: Scored, rows: ColumnData, options: AnalysisSettings, periods: Codes | None
) -> Scored:
    """Returns the result with the slices and the mistakes that the options ask for."""
    if rows.features is None and not options.mistakes:
        return result
    scores = _row_scores(result, rows, options)
    result = replace(result, row_metric=scores.key, mistakes=_worst_rows(rows, scores, options.mistakes))
    if rows.features is None:
        return result
    limit = _limit(scores.merits, rows)
    failures = Failures(scores.merits <= limit, np.zeros(rows.size, np.int8))
    slices, search = weak_slices(rows, failures, options, periods)
    failing = scores.values[scores.merits == limit]
    worst_from = float(f"{failing[0]:.3g}") if failing.size else None
    return replace(
        result, slices=slices, slice_search=replace(search, metric=scores.key, worst_from=worst_from)
    )


def _row_scores(result: RowScored, rows: ColumnData, options: AnalysisSettings) -> RowScores:
    """Returns each row's value of the first metric that is a mean, and is better in one direction."""
    means = {m.key: m for m in computed_metrics(rows) if m.is_mean and m.higher_is_better is not None}
    asked = [metric_key(options.metric)] if options.metric else []
    key = next((key for key in (*asked, *default_keys(result)) if key in means), None)
    if key is None:
        raise InputError("rows.errors.no_row_metric", option="--mistakes" if options.mistakes else "--slices")
    metric, values = means[key], row_terms(means[key], rows)
    lowest, highest = (0, 1) if metric.interval == "wilson" else metric.range
    if metric.higher_is_better:
        return RowScores(key, values, values, highest)
    return RowScores(key, values, -values, -lowest)


def _limit(merits: Floats, rows: ColumnData) -> float:
    """Returns the merit up to which a row fails: that of the worst fifth, but never the best of all."""
    fifth = np.quantile(merits, _WORST, method="inverted_cdf", weights=rows.counts)
    return float(merits[(merits <= fifth) & (merits < merits.max())].max(initial=-np.inf))


def _worst_rows(rows: ColumnData, scores: RowScores, wanted: int) -> tuple[ListedRow, ...]:
    """Returns the rows that are not perfect, the worst first, and equals in the order of the file."""
    order = np.argsort(scores.merits, kind="stable")
    places = order[scores.merits[order] < scores.perfect][:wanted]
    listed = rows.take(places)
    truths, predictions = listed.as_texts()
    lines = places + 1 if listed.lines is None else listed.lines
    return tuple(
        ListedRow(
            row=int(lines[at]),
            truth=truths[at],
            predicted=predictions[at],
            score=float(scores.values[place]),
            id=None if listed.ids is None else str(listed.ids[at]),
            carried=listed.carried_at(at),
        )
        for at, place in enumerate(places)
    )
