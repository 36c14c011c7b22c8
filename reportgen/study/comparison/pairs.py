"""Everything about two models, and the correction for comparing many pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from reportgen.results.base import Estimate
from reportgen.results.classification import Classification
from reportgen.results.comparison import Pair, Verdict
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.differences import p_from_interval, unpaired_difference
from reportgen.stats.distributions import ALPHA
from reportgen.stats.significance import holm
from reportgen.study.comparison.across_folds import corrected_t
from reportgen.study.comparison.entrant import Entrant, entrant
from reportgen.study.comparison.labels import Labelled, is_accuracy, label_differences
from reportgen.study.comparison.pairing import same_column
from reportgen.study.comparison.scores import delong, score_differences
from reportgen.study.shift import shift
from reportgen.tasks.registry import METRICS

Estimates = Mapping[str, Estimate]


@dataclass(frozen=True)
class Wanted:
    """The differences to work out. Classes and groups are left out where `per_class` is empty."""

    metric: str
    keys: Sequence[str]
    per_class: Sequence[str] = ()


def unpaired(pair: Pair, a: Classification, b: Classification, wanted: Wanted) -> Pair:
    """Fills in an empty pair from the two results alone."""
    pair = replace(
        pair,
        differences=_apart(a.metrics, b.metrics, wanted.keys),
        shift=None if pair.paired or pair.pairing == "no_rows" else shift(a, b),
    )
    if not wanted.per_class:
        return pair
    per_class = {
        label: _apart(own.metrics, b.per_class[label].metrics, wanted.per_class)
        for label, own in a.per_class.items()
        if label in b.per_class
    }
    groups = {
        column: {
            value: unpaired_difference(own.metrics[wanted.metric], other.metrics[wanted.metric])
            for value, own in members.items()
            if (other := b.groups[column].get(value)) and wanted.metric in own.metrics.keys() & other.metrics
        }
        for column, members in a.groups.items()
        if column in b.groups
    }
    return replace(pair, per_class=per_class, groups={column: own for column, own in groups.items() if own})


def _apart(one: Estimates, other: Estimates, keys: Sequence[str]) -> dict[str, Estimate]:
    return {key: unpaired_difference(one[key], other[key]) for key in keys if key in one and key in other}


def paired(pair: Pair, a: Entrant, b: Entrant, wanted: Wanted, options: AnalysisSettings) -> Pair:
    """Narrows an unpaired result with what the shared rows show. A metric with no paired method stays."""
    found, labelled = _on_rows(a, b, list(pair.differences), wanted.per_class, options)
    per_class = labelled.per_class if labelled else {}
    folds = a.predictions.fold is not None and same_column(a.predictions.fold, b.predictions.fold)
    return replace(
        pair,
        differences=pair.differences | found,
        mcnemar=labelled.mcnemar if labelled else None,
        delong=delong(found, wanted.metric),
        corrected_t=corrected_t(a.evaluation, b.evaluation, wanted.metric) if folds else None,
        per_class={label: own | per_class.get(label, {}) for label, own in pair.per_class.items()},
        groups={
            column: own | _by_group(a, b, column, own, wanted.metric, options)
            for column, own in pair.groups.items()
        },
    )


def _on_rows(
    a: Entrant, b: Entrant, keys: Sequence[str], per_class: Sequence[str], options: AnalysisSettings
) -> tuple[dict[str, Estimate], Labelled | None]:
    found = {key: own for key, own in score_differences(a, b).items() if key in keys}
    if a.predictions.predicted is None or b.predictions.predicted is None:
        return found, None
    labelled = label_differences(a, b, keys, per_class, options)
    return found | labelled.overall, labelled


def _by_group(
    a: Entrant, b: Entrant, name: str, apart: Estimates, key: str, options: AnalysisSettings
) -> dict[str, Estimate]:
    one, other = (next(own for own in model.predictions.groups if own.name == name) for model in (a, b))
    if not same_column(one, other):
        return {}
    found = {}
    for code, value in enumerate(one.values):
        if value in apart and apart[value].value is not None:
            rows = np.flatnonzero(one.codes == code)
            first, second = (
                entrant(
                    own.predictions.take(rows), own.evaluation.groups[name][value], [key], own.design.repeats
                )
                for own in (a, b)
            )
            found[value] = _on_rows(first, second, [key], (), options)[0].get(key, apart[value])
    return found


def judged(pairs: Sequence[Pair], metric: str, multilabel: bool) -> tuple[Pair, ...]:
    """Gives each pair its verdict, and corrects each kind of test for the number of pairs that have it."""
    done = [replace(pair, verdict=_verdict(pair, metric, multilabel)) for pair in pairs]
    for field in ("mcnemar", "delong", "corrected_t", "verdict"):
        tests: dict[int, Any] = {i: test for i, pair in enumerate(done) if (test := getattr(pair, field))}
        for i, p in zip(tests, holm([test.p for test in tests.values()]), strict=True):
            done[i] = replace(done[i], **{field: replace(tests[i], p_holm=p)})
    return tuple(_decided(pair, metric) for pair in done)


def _verdict(pair: Pair, metric: str, multilabel: bool) -> Verdict | None:
    """The test across folds comes first: it alone allows for the variation that training brings."""
    found = pair.differences[metric]
    if found.low is None:
        return None
    if pair.corrected_t:
        return Verdict("corrected_t", pair.corrected_t.p, 1)
    if pair.mcnemar and is_accuracy(metric, multilabel):
        return Verdict("mcnemar", pair.mcnemar.p, 1)
    if pair.delong and pair.delong.metric == metric:
        return Verdict("delong", pair.delong.p, 1)
    return Verdict(
        "unpaired_interval" if found.method == "combined" else "paired_interval", p_from_interval(found), 1
    )


def _decided(pair: Pair, metric: str) -> Pair:
    gap = pair.differences[metric].value
    if not gap or pair.verdict is None or pair.verdict.p_holm >= ALPHA:
        return pair
    if pair.corrected_t and pair.corrected_t.t * gap < 0:
        return pair  # the mean of the folds and the pooled rows favour different models
    better = pair.a if (gap > 0) == METRICS[metric].higher_is_better else pair.b
    return replace(pair, verdict=replace(pair.verdict, better=better))
