"""What must hold for every metric, on any input that the reader can produce."""

import json
import math

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from reportgen.contract.registry import METRICS
from reportgen.language.catalogue import Catalogue
from reportgen.language.terms import Terms
from reportgen.results.base import Estimate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats import chunks
from reportgen.storage.stored import decoded
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.parts import measure
from reportgen.tasks.classification.data import ClassificationData, Scores
from reportgen.tasks.classification.label_sets import LabelSets, united
from tests.study import samples

pytestmark = pytest.mark.filterwarnings("error")
EVERYTHING = AnalysisSettings(
    beta=0.5, ordered=True, cost_fp=3, min_recall=0.8, min_precision=0.9, prevalence=0.01
)


def awkward(seed):
    """Tiny, tied, lopsided or constant data, with any mix of the optional columns."""
    rng = np.random.default_rng(seed)
    n, classes = int(rng.choice([1, 2, 3, 6, 20, 150])), int(rng.choice([1, 2, 2, 2, 3, 7, 15]))

    def sometimes(chance=0.3):
        return rng.random() < chance

    multilabel = sometimes(0.15)
    if multilabel:
        truth, predicted = (rng.random((2, n, classes)) < rng.choice([0, 0.3, 1], (2, 1, 1))).astype(np.uint8)
    else:
        truth, predicted = (
            rng.choice(classes, n, p=rng.dirichlet([0.7] * classes)).astype(np.uint8) for _ in "tp"
        )
    predicted = truth if sometimes(0.15) else predicted
    positive = (
        int(rng.integers(classes)) if not multilabel and sometimes(0.8 if classes < 3 else 0.2) else None
    )
    table = rng.dirichlet([rng.choice([0.01, 1, 1e6])] * classes, n)
    table = table.round(int(rng.integers(2))) if sometimes() else table
    columns = (
        {positive: table[:, positive]} if positive is not None and classes < 3 else dict(enumerate(table.T))
    )
    scores = [
        None,
        Scores("probability", columns, sums_to_one=np.allclose(table.sum(axis=1), 1)),
        Scores("probability", columns, {code: x * 80 - 40 for code, x in columns.items()}, sums_to_one=False),
        Scores("raw", {code: (x - 0.5) * rng.choice([7, 1e18]) for code, x in columns.items()}),
        Scores("confidence", confidence=table.max(axis=1)) if classes > 2 and not multilabel else None,
    ][rng.choice(5, p=[0.2, 0.4, 0.1, 0.2, 0.1])]
    if multilabel and scores:
        scores = replace(scores, sums_to_one=True)  # as the reader leaves it: each label stands alone
    weights = rng.lognormal(0, 4, n) * (rng.random(n) < 0.8) * rng.choice([1e-6, 1, 1e6])
    sets = None
    if multilabel:
        sets, (truth, predicted) = united(LabelSets.from_flags(list(own.T)) for own in (truth, predicted))
    return ClassificationData(
        samples.names(classes),
        truth,
        None if scores and scores.kind == "raw" and sometimes(0.5) else predicted,
        scores,
        positive,
        sets,
        counts=rng.integers(1, rng.choice([4, 10**7]), n) if sometimes() else None,
        weights=weights if sometimes() and weights.any() else None,
        groups=(samples.column(rng.integers(4, size=n)),) if sometimes() else (),
        cluster=samples.column(rng.integers(rng.choice([1, 3, 50]), size=n)) if sometimes() else None,
    )


def leaves(value, path=()):
    if isinstance(value, msgspec.Struct):
        yield path, value
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict | tuple | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value


def numbers(result):
    return {path: value for path, value in leaves(result) if isinstance(value, int | float | None)}


def range_at(path):
    if "metrics" in path[-2:-1]:
        return METRICS[path[-1]].range
    if "gaps" in path:
        low, high = METRICS[path[path.index("gaps") + 1]].range
        return low - high, high - low
    return -1, math.inf


@pytest.mark.parametrize("seed", range(200))
def test_every_estimate_is_sound_and_the_result_survives_json(seed):
    result = evaluate_predictions(awkward(seed), msgspec.structs.replace(EVERYTHING, mistakes=3))
    words = Catalogue("id" if seed % 2 else "en")
    for path, leaf in leaves(result):
        assert not isinstance(leaf, float) or math.isfinite(leaf), path
        if not isinstance(leaf, Estimate):
            continue
        if leaf.value is None:
            assert f"analysis.reasons.{leaf.reason}" in words and leaf.low is leaf.high is None, path
        elif leaf.low is not None or "metrics" in path[-2:-1]:
            lowest, highest = range_at(path)
            assert lowest <= leaf.low <= leaf.value <= leaf.high <= highest, path
            assert f"analysis.methods.{leaf.method}" in words and leaf.n > 0, path
    for finding in result.findings:
        for part in Terms(words).finding(finding, result):
            assert "{" not in str(part)
    stored = msgspec.json.encode(result)
    assert {"n", "classes", "positive", "metrics", "per_class", "findings"} <= set(json.loads(stored))
    assert decoded(stored, "saved.json") == result


def kinds(rng, n):
    groups = (samples.column(rng.integers(3, size=n)),)
    return [
        samples.binary(rng, n, decimals=2, groups=groups),
        samples.binary(
            rng, n, weights=rng.lognormal(size=n), cluster=samples.column(rng.integers(30, size=n))
        ),
        samples.multiclass(rng, n, 6, coarse=True, groups=groups),
        samples.multilabel(rng, n, 3),
    ]


def test_every_declared_metric_is_produced():
    produced = {
        key
        for data in kinds(np.random.default_rng(0), 200)
        for key in evaluate_predictions(data, EVERYTHING).metrics
    }
    declared = {key for key, own in METRICS.items() if own.task == "classification"}
    assert produced == {key for key in declared if METRICS[key].family != "contrast"}


@pytest.mark.parametrize("kind", range(4))
def test_counts_give_the_result_of_the_expanded_rows(kind):
    rng = np.random.default_rng(kind)
    data, counts = kinds(rng, 150)[kind], rng.integers(1, 6, 150)
    counted = evaluate_predictions(replace(data, counts=counts), EVERYTHING)
    expanded = evaluate_predictions(data.take(np.repeat(np.arange(150), counts)), EVERYTHING)
    assert numbers(counted) == pytest.approx(numbers(expanded), abs=1e-9)


@pytest.mark.parametrize("kind", range(4))
def test_the_scale_of_weights_changes_no_metric(kind):
    data = replace(kinds(np.random.default_rng(kind), 150)[kind], weights=None)
    plain, scaled = (
        evaluate_predictions(replace(data, weights=x), EVERYTHING).metrics for x in (None, np.full(150, 0.25))
    )
    for key in plain:
        found, expected = (msgspec.structs.astuple(metrics[key])[:3] for metrics in (scaled, plain))
        assert found == pytest.approx(expected, abs=1e-9), key


@pytest.mark.parametrize("kind", [0, 2])
def test_threads_change_nothing(kind, monkeypatch):
    data, results = kinds(np.random.default_rng(kind), 280_000)[kind], []
    for threads in (1, 3):
        monkeypatch.setattr(chunks, "THREADS", threads)
        results.append(evaluate_predictions(data, EVERYTHING))
    assert results[0] == results[1]


def test_the_light_evaluation_is_a_part_of_the_full_one():
    data = samples.binary(np.random.default_rng(0), 300)
    light, full = measure(data, AnalysisSettings()), evaluate_predictions(data, AnalysisSettings())
    assert light.metrics.items() < full.metrics.items()
    assert light.per_class["yes"].ranking is None and full.per_class["yes"].ranking is not None


def test_many_classes_keep_results_small():
    data = samples.multiclass(np.random.default_rng(0), 2000, 201)
    result = evaluate_predictions(data, AnalysisSettings())
    assert result.confusion_matrix is None
    assert sum(count for *_, count in result.cells()) == 2000
    assert sum(own.ranking is not None for own in result.per_class.values()) == 12
