"""Everything about two models, and the correction for comparing many pairs."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from reportgen.contract.registry import METRICS, task_of
from reportgen.contract.rows import Rows, design_of
from reportgen.contract.task import ComparedModel, Wanted
from reportgen.results.base import Estimate
from reportgen.results.comparison import TESTS, Pair, Verdict
from reportgen.results.evaluation import Evaluation
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.differences import p_from_interval, unpaired_difference
from reportgen.stats.distributions import ALPHA
from reportgen.stats.significance import holm
from reportgen.study.comparison.pairing import same_column
from reportgen.study.computing import computed_metrics, paired_difference
from reportgen.study.folds import corrected_t
from reportgen.study.parts import bare, rows_by, sharing_budget
from reportgen.study.shift import shift

Estimates = Mapping[str, Estimate]
Model = ComparedModel[Any, Any]


def compared_model(rows: Rows[Any], evaluation: Evaluation, keys: Sequence[str], repeats: float) -> Model:
    """Returns a model's rows with their design, and each row's influence on these metrics."""
    design = design_of(rows, repeats)
    return ComparedModel(
        rows, evaluation, design, task_of(rows).comparison.influences(rows, evaluation, design, keys)
    )


def unpaired(pair: Pair, a: Evaluation, b: Evaluation, wanted: Wanted, in_detail: bool) -> Pair:
    """Returns the pair with differences from the two results alone; `in_detail`, by class and group too."""
    pair = replace(
        pair,
        differences=_unpaired_differences(a.metrics, b.metrics, wanted.keys),
        shift=None if pair.paired or pair.pairing == "no_rows" else shift(a, b),
    )
    if not in_detail:
        return pair
    in_a, in_b = map(task_of(a).classes.by_class, (a, b))
    per_class = {
        label: _unpaired_differences(in_a[label], in_b[label], wanted.per_class)
        for label in in_a
        if label in in_b
    }
    groups = {
        column: _group_differences(members, b.groups[column], wanted.metric)
        for column, members in a.groups.items()
        if column in b.groups
    }
    return replace(
        pair, per_class=per_class, groups={column: gaps for column, gaps in groups.items() if gaps}
    )


def _group_differences(
    in_a: Mapping[str, Evaluation], in_b: Mapping[str, Evaluation], key: str
) -> dict[str, Estimate]:
    """Returns the unpaired difference in a metric for each group that both models have."""
    differences = {}
    for name, group in in_a.items():
        if name not in in_b or key not in group.metrics or key not in in_b[name].metrics:
            continue
        # The pools of different test sets need not hold the same groups.
        if not group.pooled or in_a.keys() == in_b.keys():
            differences[name] = unpaired_difference(group.metrics[key], in_b[name].metrics[key])
    return differences


def _unpaired_differences(one: Estimates, other: Estimates, keys: Sequence[str]) -> dict[str, Estimate]:
    return {key: unpaired_difference(one[key], other[key]) for key in keys if key in one and key in other}


def paired(pair: Pair, a: Model, b: Model, wanted: Wanted, options: AnalysisSettings) -> Pair:
    """Returns the pair with its unpaired intervals replaced by those that the shared rows give."""
    same_folds = a.predictions.fold is not None and same_column(a.predictions.fold, b.predictions.fold)
    narrowed = _with_paired_differences(pair, a, b, wanted, options)
    return replace(
        narrowed,
        identical=not narrowed.disagree and a.evaluation.metrics == b.evaluation.metrics,
        corrected_t=corrected_t(a.evaluation, b.evaluation, wanted.metric) if same_folds else None,
        groups={
            column: unpaired_gaps | _paired_by_group(pair, a, b, column, wanted.metric, options)
            for column, unpaired_gaps in pair.groups.items()
        },
    )


def _with_paired_differences(
    pair: Pair, a: Model, b: Model, wanted: Wanted, options: AnalysisSettings
) -> Pair:
    """Returns the pair with the task's paired differences, and those of metrics that compute themselves."""
    pair = task_of(a.evaluation).comparison.paired(pair, a, b, wanted, options)
    narrowed = {}
    for metric in computed_metrics(a.predictions):
        if metric.key in pair.differences and (gap := paired_difference(metric, a, b, options.seed)):
            narrowed[metric.key] = gap
    return replace(pair, differences=pair.differences | narrowed)


def _paired_by_group(
    pair: Pair, a: Model, b: Model, name: str, key: str, options: AnalysisSettings
) -> dict[str, Estimate]:
    """Returns the paired difference in one metric for each group of the column `name`."""
    one, other = (
        next(column for column in model.predictions.groups if column.name == name) for model in (a, b)
    )
    if not same_column(one, other):
        return {}
    unpaired_gaps = pair.groups[name]
    parts = {one.values[code]: rows for code, rows in rows_by(one).items()}
    values = [value for value in parts if value in unpaired_gaps and unpaired_gaps[value].value is not None]
    sides = [(sharing_budget(bare(model.predictions), len(parts), options), model) for model in (a, b)]

    def within(value: str) -> Estimate:
        first, second = (
            compared_model(
                rows.take(parts[value]), model.evaluation.groups[name][value], [key], model.design.repeats
            )
            for rows, model in sides
        )
        empty = Pair(pair.a, pair.b, pair.pairing, {key: unpaired_gaps[value]})
        return _with_paired_differences(empty, first, second, Wanted(key, [key]), options).differences[key]

    return {value: within(value) for value in values}


def judged(pairs: Sequence[Pair], metric: str, untested: int = 0) -> tuple[Pair, ...]:
    """Gives each pair its verdict, and corrects each kind of test for the number of pairs that have it.

    `untested` pairs were passed over for their results, so they count too.
    """
    done = [replace(_clipped_to_range(pair, metric), verdict=_verdict(pair, metric)) for pair in pairs]
    for field in TESTS:
        tests: dict[int, Any] = {i: test for i, pair in enumerate(done) if (test := getattr(pair, field))}
        corrected = holm([*(test.p for test in tests.values()), *[1.0] * untested])
        for i, p in zip(tests, corrected, strict=False):
            done[i] = replace(done[i], **{field: replace(tests[i], p_holm=p)})
    return tuple(_with_winner(pair, metric) for pair in done)


def _clipped_to_range(pair: Pair, metric: str) -> Pair:
    """Returns the pair with the limits of each difference cut to what its metric can differ by."""

    def clip(gap: Estimate, key: str) -> Estimate:
        if gap.low is None or gap.high is None:
            return gap
        lowest, highest = METRICS[key].range
        return replace(gap, low=max(gap.low, lowest - highest), high=min(gap.high, highest - lowest))

    def clip_each(gaps: Estimates) -> dict[str, Estimate]:
        return {key: clip(gap, key) for key, gap in gaps.items()}

    folds = pair.corrected_t
    return replace(
        pair,
        differences=clip_each(pair.differences),
        corrected_t=folds and replace(folds, difference=clip(folds.difference, metric)),
        per_class={label: clip_each(gaps) for label, gaps in pair.per_class.items()},
        groups={
            column: {name: clip(gap, metric) for name, gap in gaps.items()}
            for column, gaps in pair.groups.items()
        },
    )


def _verdict(pair: Pair, metric: str) -> Verdict | None:
    """Returns the test that decides the pair.

    The one across folds comes before the task's: it alone allows for what training varies.
    """
    gap = pair.differences[metric]
    if pair.corrected_t and gap.value is not None:
        return Verdict("corrected_t", pair.corrected_t.p, 1)
    if pair.mean_test and metric in pair.mean_test.decides and gap.value is not None:
        return Verdict(pair.mean_test.test, pair.mean_test.p, 1)
    if gap.low is None:
        return None
    return pair.verdict or Verdict(
        "unpaired_interval" if gap.method == "combined" else "paired_interval", p_from_interval(gap), 1
    )


def _with_winner(pair: Pair, metric: str) -> Pair:
    """Returns the pair with the better model named, if its corrected p-value is significant."""
    gap = pair.differences[metric].value
    if not gap or pair.verdict is None or pair.verdict.p_holm >= ALPHA:
        return pair
    if pair.corrected_t and pair.corrected_t.t * gap < 0:
        return pair  # the mean of the folds and the pooled rows favour different models
    better = pair.a if (gap > 0) == METRICS[metric].higher_is_better else pair.b
    return replace(pair, verdict=replace(pair.verdict, better=better))
