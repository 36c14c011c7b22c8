"""The checks that suit an evaluation of any task."""

from collections.abc import Iterator

import numpy as np

from reportgen.results.base import Finding, Params
from reportgen.results.evaluation import Evaluation
from reportgen.stats.design import id_numbers
from reportgen.stats.intervals import spread
from reportgen.tasks.checks import FEW_ROWS, Case, Checks
from reportgen.tasks.registry import METRICS

FEW_CLUSTERS = 20
CHECKS = Checks()


@CHECKS.declare("group_worse", "group_ranked_worse", topic="groups")
def _worse_groups(case: Case[Evaluation]) -> Iterator[Finding]:
    for column, disparity in case.result.disparities.items():
        for key in disparity.gaps:
            gaps = {
                name: spread(own.gaps[key])[0] for name, own in disparity.groups.items() if key in own.worse
            }
            if not gaps:
                continue
            names = sorted(gaps, key=lambda name: -abs(gaps[name]))
            value = spread(case.result.groups[column][names[0]].metrics[key])[0]
            params: Params = {"column": column, "metric": key, "groups": names, "worst": names[0]}
            params |= {"value": value, "rest": value - gaps[names[0]]}
            yield Finding("group_worse" if METRICS[key].percent else "group_ranked_worse", "warning", params)


@CHECKS.declare("few_clusters", "few_rows", "few_effective_rows", topic="sample size")
def _few_rows(case: Case[Evaluation]) -> Iterator[Finding]:
    result = case.result
    if result.clusters and result.clusters < FEW_CLUSTERS:
        yield Finding("few_clusters", "warning", {"count": result.clusters})
    elif result.n < FEW_ROWS:
        yield Finding("few_rows", "warning", {"n": result.n, "step": 1 / result.n})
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
    metrics = case.result.metrics
    if keys := [key for key in metrics if metrics[key].value is None and not METRICS[key].often_undefined]:
        yield Finding("undefined_values", "info", {"metrics": keys})
