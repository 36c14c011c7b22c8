"""The checks that suit an evaluation of any task."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from reportgen.contract.checks import FEW_ROWS, Case, Checks
from reportgen.contract.registry import METRICS, task_of
from reportgen.results.base import Estimate, Finding, Params
from reportgen.results.coordinates import SampleKind
from reportgen.results.evaluation import Evaluation
from reportgen.settings import flag
from reportgen.stats.design import id_numbers
from reportgen.stats.differences import p_from_interval, unpaired_difference
from reportgen.stats.distributions import ALPHA
from reportgen.stats.intervals import spread
from reportgen.stats.significance import rejected
from reportgen.study.shift import psi_band

FEW_CLUSTERS = 20
# A drop that matters: in a metric that ends at 1, and as a share of any other.
_DROP, _RELATIVE_DROP = 0.02, 0.1
# Without a shift, PSI over (1/n + 1/m) is chi-squared with 9 degrees of freedom: its 99.5th percentile.
_PSI_NOISE = 23.6
CHECKS = Checks()


def _has_samples(result: Evaluation) -> bool:
    return result.sample_summary is not None


@CHECKS.declare("group_worse", "group_ranked_worse", "group_off_target", topic="groups")
def _worse_groups(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields a finding for each column and metric on which some groups test worse than the rest."""
    for column, disparity in case.result.disparities.items():
        for key in disparity.tested:
            gaps = {
                name: spread(group.gaps[key])[0]
                for name, group in disparity.groups.items()
                if key in group.worse
            }
            if not gaps:
                continue
            names, metric = sorted(gaps, key=lambda name: -abs(gaps[name])), METRICS[key]
            value = spread(case.result.groups[column][names[0]].metrics[key])[0]
            params: Params = {"column": column, "metric": key, "groups": names, "worst": names[0]}
            params |= {"value": value, "rest": value - gaps[names[0]]}
            if disparity.reference_given:
                params |= {"variant": "reference", "reference": disparity.reference or ""}
            if metric.higher_is_better is None:
                if metric.percent:
                    params["variant"] = "percent_reference" if disparity.reference_given else "percent"
                yield Finding("group_off_target", "warning", params | {"target": metric.target or 0})
            else:
                yield Finding("group_worse" if metric.percent else "group_ranked_worse", "warning", params)


@CHECKS.declare("samples_overlap", "ids_restart", topic="performance", applies=_has_samples)
def _overlapping_samples(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields a finding for each sample that shares subjects with the training sample."""
    summary = case.result.sample_summary
    assert summary is not None
    for name, sample in summary.samples.items():
        overlap = sample.overlap
        if overlap is None:
            continue
        is_test = sample.kind == "test" or name == summary.headline
        if overlap.by == "counter" and is_test:
            yield Finding("ids_restart", "info", {"sample": name})
        if not overlap.shared:
            continue
        params: Params = {"sample": name, "shared": overlap.shared, "subjects": overlap.subjects}
        # Following known customers or series into a later time is a sound design.
        if overlap.later or sample.kind == "later":
            yield Finding("samples_overlap", "info", params | {"variant": "later"})
        else:
            yield Finding(
                "samples_overlap", "critical" if is_test else "warning", params | {"variant": overlap.by}
            )


@CHECKS.declare("training_sample", topic="performance", applies=_has_samples)
def _training_sample(case: Case[Evaluation]) -> Iterator[Finding]:
    summary = case.result.sample_summary
    assert summary is not None
    if summary.samples[summary.headline].kind == "train":
        yield Finding("training_sample", "warning", {"sample": summary.headline})


@CHECKS.declare("overfitting", "decay", topic="performance", applies=_has_samples)
def _worse_samples(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields overfitting for a held-out sample that is worse than training, and decay for a later one."""
    summary = case.result.sample_summary
    assert summary is not None
    key = summary.metric
    estimates = {name: part.metrics.get(key, Estimate(None)) for name, part in case.result.samples.items()}

    def of_kind(kind: SampleKind) -> list[str]:
        return [name for name, sample in summary.samples.items() if sample.kind == kind]

    def figures(before: str, after: str) -> Params:
        params: Params = {"metric": key, "sample": after, "value": estimates[after].value or 0}
        return params | {"earlier": before, "earlier_value": estimates[before].value or 0}

    training, later = of_kind("train")[:1], of_kind("later")
    held_out = of_kind("test") + of_kind("validation")
    pairs = [*product(training, held_out), *product(held_out[:1] + training, later)]
    drops = rejected(
        {(before, after): _drop_p(key, estimates[before], estimates[after]) for before, after in pairs}
    )
    overfitted = [(before, after) for before, after in drops if after in held_out]
    if overfitted:
        yield Finding("overfitting", "warning", figures(*overfitted[0]))
    for sample in later:
        better = [before for before, after in drops if after == sample]
        if better and better[0] in held_out:
            yield Finding("decay", "warning", figures(better[0], sample))
        elif better and not overfitted:
            # Against the training sample alone, decay cannot be told from overfitting.
            yield Finding("decay", "warning", figures(better[0], sample) | {"variant": "from_training"})


def _drop_p(key: str, before: Estimate, after: Estimate) -> float:
    """Returns the one-sided p-value of a change for the worse, or 1 if it is too small to matter."""
    change, metric = unpaired_difference(after, before), METRICS[key]
    if change.value is None or change.low is None:
        return 1.0
    drop = -change.value if metric.higher_is_better else change.value
    least = _DROP if metric.range[1] <= 1 else _RELATIVE_DROP * abs(before.value or 0)
    p = p_from_interval(change)
    # The report prints the change with its 95% interval, which must then leave 0 out.
    return p / 2 if drop >= least and p < ALPHA else 1.0


@CHECKS.declare("scores_shifted", topic="scores", applies=_has_samples)
def _shifted_samples(case: Case[Evaluation]) -> Iterator[Finding]:
    """Yields a finding for each sample whose scores have shifted by more than chance explains."""
    result, summary = case.result, case.result.sample_summary
    assert summary is not None
    rows = {name: part.effective_n or part.n for name, part in result.samples.items()}
    for name, sample in summary.samples.items():
        if sample.psi is None or min(rows[name], rows[summary.reference]) < FEW_ROWS:
            continue
        band, noise = psi_band(sample.psi), _PSI_NOISE * (1 / rows[name] + 1 / rows[summary.reference])
        if band != "small" and sample.psi > noise:
            params: Params = {"sample": name, "earlier": summary.reference, "psi": sample.psi}
            yield Finding("scores_shifted", "warning" if band == "large" else "info", params)


@CHECKS.declare("few_clusters", "few_rows", "few_effective_rows", topic="sample size")
def _few_rows(case: Case[Evaluation]) -> Iterator[Finding]:
    result = case.result
    if result.clusters and result.clusters < FEW_CLUSTERS:
        yield Finding("few_clusters", "warning", {"count": result.clusters})
    elif result.n < FEW_ROWS:
        params: Params = {"n": result.n, "step": 1 / result.n}
        rows_count_alike = "accuracy" in result.headline and result.total_weight is None
        yield Finding("few_rows", "warning", params if rows_count_alike else params | {"variant": "plain"})
    elif result.effective_n and result.effective_n < FEW_ROWS:
        yield Finding(
            "few_effective_rows", "warning", {"n": result.n, "effective": round(result.effective_n)}
        )


def _taken_as_independent(result: Evaluation) -> bool:
    return not result.clusters and not (result.fold_summary and result.fold_summary.repeats > 1)


@CHECKS.declare("repeated_ids", topic="data", applies=_taken_as_independent)
def _repeated_ids(case: Case[Evaluation]) -> Iterator[Finding]:
    if case.rows.ids is None:
        return
    ids = np.sort(id_numbers(case.rows.ids))
    if repeated := int(np.count_nonzero(ids[1:] == ids[:-1])):
        yield Finding("repeated_ids", "warning", {"rows": len(ids), "distinct": len(ids) - repeated})


@CHECKS.declare("undefined_values", topic="data")
def _undefined_values(case: Case[Evaluation]) -> Iterator[Finding]:
    result, is_telling = case.result, task_of(case.result).is_telling
    metrics = {key: estimate for key, estimate in result.metrics.items() if is_telling(result, key)}
    if keys := [key for key in metrics if metrics[key].value is None and not METRICS[key].often_undefined]:
        yield Finding("undefined_values", "info", {"metrics": keys})


@CHECKS.declare("no_groups", topic="settings", applies=lambda result: not result.groups)
def _unused_settings(case: Case[Evaluation]) -> Iterator[Finding]:
    if asked := [name for name in ("favourable", "reference") if getattr(case.options, name)]:
        yield Finding("no_groups", "info", {"options": list(map(flag, asked))})
