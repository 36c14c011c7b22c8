"""The classes and the scores of two test sets, counted in bins that both share."""

import numpy as np

from reportgen.contract.rows import design_of
from reportgen.contract.task import Binned, ClassViews, ScoreHistogram
from reportgen.stats.arrays import Floats
from reportgen.stats.deciles import TENTHS, in_deciles
from reportgen.tasks.classification.data import ClassificationData
from reportgen.tasks.classification.labels.estimates import class_support
from reportgen.tasks.classification.results.evaluation import Classification
from reportgen.tasks.classification.scores.ranking import focus_class

# Rising thresholds, and the share of the rows at or above each.
Survival = tuple[Floats, Floats]


def binned(before: ClassificationData, after: ClassificationData) -> tuple[Binned, list[Binned]]:
    """Returns the truth and each score of two samples, counted in shared bins, from their rows."""
    old, new = design_of(before), design_of(after)
    scores = zip(_scores(before), _scores(after), strict=True)
    truth = class_support(before, old), class_support(after, new)
    return truth, [in_deciles(one, other, old.weight, new.weight) for one, other in scores]


def _scores(rows: ClassificationData) -> list[Floats]:
    """Returns the positive class's score, or else each class's, or else the confidence."""
    if rows.scores is None:
        return []
    if rows.scores.confidence is not None:
        return [rows.scores.confidence]
    columns, code = rows.scores.by_class, rows.positive if (focus := focus_class(rows)) is None else focus
    return [columns[code]] if code in columns else list(columns.values())


def distributions(before: Classification, after: Classification) -> tuple[Binned, list[Binned]]:
    """Returns the truth and each score of two results, counted in shared bins, from what they store."""
    labels = list(dict.fromkeys([*before.classes, *after.classes]))
    truth = [
        [side.per_class[label].support if label in side.per_class else 0 for label in labels]
        for side in (before, after)
    ]
    old, new = _survival_curves(before), _survival_curves(after)
    shared = [label for label in old if label in new and before.score_kind == after.score_kind]
    if before.positive in shared:
        shared = [before.positive]
    return (truth[0], truth[1]), [_in_deciles(old[label], new[label]) for label in shared]


def _survival_curves(result: Classification) -> dict[str | None, Survival]:
    """Returns each class's share of rows at or above each score; the confidence is under None."""
    total = result.total_weight or result.n
    if sweep := result.thresholds:
        points = dict(
            zip(sweep.series.thresholds, np.add(sweep.series.tp, sweep.series.fp) / total, strict=True)
        )
        points |= {decile.lowest_score: decile.cumulative_share for decile in sweep.deciles}
        points.setdefault(float(np.nextafter(sweep.deciles[0].highest_score, np.inf)), 0)
        thresholds, shares = np.array(sorted(points.items())).T
        return {sweep.label: (thresholds, shares)}
    reaches: dict[str | None, Survival] = {}
    for label, of_class in result.per_class.items():
        if of_class.ranking and (reach := of_class.ranking.reach):
            end = max(of_class.ranking.histogram.edges[-1], reach.x[-1])
            reaches[label] = np.append(reach.x, np.nextafter(end, np.inf)), np.append(reach.y, 0)
        elif of_class.ranking:
            bars = of_class.ranking.histogram
            reaches[label] = _survival_of_histogram(
                np.array(bars.edges), np.add(bars.positives, bars.negatives)
            )
    if not reaches and result.calibration:
        counts = np.array(result.calibration.histogram)
        reaches[result.calibration.label] = _survival_of_histogram(np.linspace(0, 1, len(counts) + 1), counts)
    return reaches


def _survival_of_histogram(edges: Floats, counts: Floats) -> Survival:
    return edges, 1 - np.append(0, np.cumsum(counts)) / counts.sum()


def _in_deciles(before: Survival, after: Survival) -> Binned:
    """Returns both sides' shares between the stored thresholds nearest to the deciles of `before`.

    Between its thresholds, `after` is interpolated.
    """
    thresholds, shares = before
    cuts = thresholds[np.unique(np.abs(shares - TENTHS[:, None]).argmin(axis=1))]
    old, new = (-np.diff([1, *np.interp(cuts, *reach, left=1, right=0), 0]) for reach in (before, after))
    # Rounding must not pass for a row.
    return np.where(old > 1e-9, old, 0), np.where(new > 1e-9, new, 0)


def class_views(result: Classification) -> ClassViews:
    """Returns what the site draws about the classes."""
    rows = result.total_weight or result.n or 1
    shares = {label: figures.support / rows for label, figures in result.per_class.items()}
    metrics = ("recall", "precision") if result.has_labels else ("roc_auc", "average_precision")
    return ClassViews(metrics, shares, _score_histogram(result))


def _score_histogram(result: Classification) -> ScoreHistogram | None:
    """Returns the histogram of the positive class's score, or else of the predicted class's probability."""
    label, calibration = result.positive, result.calibration
    if label is not None and (ranking := result.per_class[label].ranking):
        bins = ranking.histogram
        return ScoreHistogram(label, bins.edges, np.add(bins.positives, bins.negatives).tolist())
    if label is None and calibration and calibration.label is None:
        counts = calibration.histogram
        return ScoreHistogram(None, [index / len(counts) for index in range(len(counts) + 1)], counts)
    return None
