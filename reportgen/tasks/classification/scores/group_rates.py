"""Whether a score that is no probability means the same in every group: observed rates in shared bands."""

import numpy as np
from msgspec.structs import replace

from reportgen.contract.rows import design_of
from reportgen.stats.arrays import Codes, Floats
from reportgen.study.pooling import groups_to_pool
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.results.thresholds import BandRate, ScoreBands
from reportgen.tasks.classification.scores.bands import ScoredRows
from reportgen.tasks.classification.scores.cuts import band_starts, cut_at
from reportgen.tasks.classification.scores.sweep import sweep_of

_MOST_GROUPS = 60  # the largest of a column


def score_bands(predictions: ClassificationData, whole: ScoredRows, focus: int, min_rows: int) -> ScoreBands:
    """Returns the share of positive rows in each band of the score, for each group."""
    starts = band_starts(whole.sweep)
    undivided = replace(predictions, groups=(), features=None, carried={})

    def of_group(rows: Codes) -> tuple[BandRate | None, ...]:
        group = undivided.take(rows)
        design, score = design_of(group, whole.design.repeats), whole.score[rows]
        is_positive = group.truth == focus
        scored = ScoredRows(sweep_of(score, is_positive, design), score, lambda: is_positive, design)
        return _band_rates(scored, starts, min_rows)

    groups = {}
    for column in predictions.groups:
        sizes = np.bincount(column.codes)
        largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
        groups[column.name] = {
            column.values[code]: of_group(np.flatnonzero(column.codes == code))
            for code in largest.tolist()
            if sizes[code]
        }
    lowest_scores = tuple(cut_at(whole.sweep, start, probability=False) for start in starts.tolist())
    return ScoreBands(lowest_scores, groups)


def _band_rates(scored: ScoredRows, starts: Floats, min_rows: int) -> tuple[BandRate | None, ...]:
    """Returns the rows and the observed rate of each band, or None for one that is empty or hidden."""
    ends = np.append(starts[1:], np.inf)
    row_counts, _ = scored.row_counts(starts, ends)
    # One small band alone could be read off the group's totals, so the next smallest are hidden with it.
    hidden = groups_to_pool(np.array(row_counts), min_rows)
    return tuple(
        BandRate(rows, rate) if rows and not is_hidden else None
        for rows, rate, is_hidden in zip(row_counts, scored.rates(starts, ends), hidden, strict=True)
    )
