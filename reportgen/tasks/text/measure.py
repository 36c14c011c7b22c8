"""What is stored beside the metrics, which the core computes from the rows' statistics."""

import numpy as np
from msgspec.structs import replace

from reportgen.contract.registry import METRICS, metric_key
from reportgen.contract.rows import design_of
from reportgen.contract.task import envelope_fields
from reportgen.errors import InputError
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.arrays import Floats
from reportgen.stats.design import Design
from reportgen.study.computing import computed_metrics, estimate_metric
from reportgen.study.parts import bare
from reportgen.tasks.text.data import TextData
from reportgen.tasks.text.metrics import DECLARED
from reportgen.tasks.text.result import HEADLINES, SCORE_BINS, LengthBand, Overview, TextEvaluation

_MOST_BANDS = 5
_FEWEST_IN_BAND = 10


def total(rows: TextData, design: Design, key: str) -> tuple[float, ...]:
    """Returns the weighted sum of each of a metric's terms."""
    terms = rows.statistics[key].reshape(rows.size, -1)
    weighted = terms if design.weight is None else terms * design.weight[:, None]
    return tuple(weighted.sum(axis=0).tolist())


def measure(rows: TextData, design: Design, options: AnalysisSettings) -> TextEvaluation:
    """Returns the result of any part of the rows, to which the core adds the metrics."""
    lengths = {key: total(rows, design, key)[-1] for key in ("wer", "cer") if key in rows.statistics}
    return TextEvaluation(
        kind=rows.kind, lead=_lead(rows, options), reference_lengths=lengths, **envelope_fields(design)
    )


def _lead(rows: TextData, options: AnalysisSettings) -> str:
    """Returns the metric that judges the model. Raises if the one asked for was not computed."""
    keys = [metric.key for metric in computed_metrics(rows)]
    if options.metric is None:
        return (HEADLINES[rows.kind] or keys)[0]
    if metric_key(options.metric) not in keys:
        raise InputError("text.errors.not_measured", name=options.metric, known=keys)
    return metric_key(options.metric)


def measure_in_full(rows: TextData, design: Design, options: AnalysisSettings) -> TextEvaluation:
    """Returns the result of all the rows, with the sums and distributions that the report shows."""
    result = measure(rows, design, options)
    if rows.kind == "unreferenced":
        return result
    drawn = "token_f1" if rows.kind == "short" else "rouge_l"
    overview = Overview(
        sums={metric.key: total(rows, design, metric.key) for metric in DECLARED},
        signatures=dict(rows.signatures),
        most_references=max(map(len, rows.references())),
        splits_characters=rows.splits_characters,
        drawn=drawn,
        histogram=_histogram(rows.statistics[drawn], design),
        by_length=_by_length(rows, drawn, design, options),
    )
    return replace(result, overview=overview)


def _histogram(scores: Floats, design: Design) -> tuple[float, ...]:
    """Returns the share of the rows in each tenth of the scale."""
    # Rounding keeps a score such as 0.3 out of the bin below.
    bins = np.minimum(np.round(scores * SCORE_BINS, 9).astype(np.int64), SCORE_BINS - 1)
    return tuple((np.bincount(bins, design.weight, SCORE_BINS) / design.total).tolist())


def _by_length(rows: TextData, key: str, design: Design, options: AnalysisSettings) -> tuple[LengthBand, ...]:
    """Returns bands of about equal size, or none where the rows are too few or too alike for two."""
    lengths = np.array([len(texts[0]) for texts in rows.references()])
    fewest = max(_FEWEST_IN_BAND, options.min_group)
    count = min(_MOST_BANDS, rows.size // (2 * fewest))
    cuts = np.unique(np.quantile(lengths, np.arange(1, count) / max(count, 1), method="lower"))
    bands, whole = np.searchsorted(cuts, lengths), bare(rows)
    shown = []
    for band in range(len(cuts) + 1):
        places = np.flatnonzero(bands == band)
        if len(places) < fewest:
            continue
        part = whole.take(places)
        part_design = design_of(part, design.repeats)
        score = estimate_metric(METRICS[key], part, part_design, options.seed)
        shown.append(LengthBand(int(lengths[places].min()), int(lengths[places].max()), part_design.n, score))
    return tuple(shown) if len(shown) > 1 else ()
