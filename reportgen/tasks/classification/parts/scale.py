"""Scores and thresholds as the file has them. Where low is positive, a result stores them negated."""

from msgspec.structs import replace

from reportgen.tasks.classification.results.evaluation import Classification, Histogram
from reportgen.tasks.classification.results.thresholds import Cut, Thresholds, ThresholdSeries


def is_turned(evaluation: Classification) -> bool:
    """Returns whether a low score means positive, so that the stored scores are negated."""
    return bool(evaluation.source and evaluation.source.low_is_positive)


def worded(evaluation: Classification, key: str) -> str:
    """Returns the key of a sentence that says which end of the scale is positive."""
    return f"{key}_low" if is_turned(evaluation) else key


def file_score(evaluation: Classification, score: float) -> float:
    return 0 - score if is_turned(evaluation) else score  # -score would print 0 with a sign


def file_histogram(evaluation: Classification, bins: Histogram) -> Histogram:
    if not is_turned(evaluation):
        return bins
    return Histogram(tuple(0 - edge for edge in bins.edges[::-1]), bins.positives[::-1], bins.negatives[::-1])


def file_thresholds(evaluation: Classification) -> Thresholds | None:
    """Returns the thresholds on the file's own scale.

    The series and the table still rise. A decile's `lowest_score` is still the end that it is cut at.
    """
    stored = evaluation.thresholds
    if stored is None or not is_turned(evaluation):
        return stored

    def turned(cut: Cut) -> Cut:
        return replace(cut, threshold=0 - cut.threshold)

    series = stored.series
    return replace(
        stored,
        series=ThresholdSeries(
            tuple(0 - threshold for threshold in series.thresholds[::-1]),
            series.tp[::-1],
            series.fp[::-1],
            {key: values[::-1] for key, values in series.metrics.items()},
            {key: limits[::-1] for key, limits in series.limits.items()},
        ),
        table=tuple(map(turned, stored.table[::-1])),
        points=tuple(replace(point, cut=point.cut and turned(point.cut)) for point in stored.points),
        ks_threshold=0 - stored.ks_threshold,
        deciles=tuple(replace(band, lowest_score=0 - band.lowest_score) for band in stored.deciles),
    )
