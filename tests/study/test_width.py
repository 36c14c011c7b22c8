"""Many groups, folds, models and labels: the quick ways give what the plain ones and scikit-learn give."""

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from scipy import sparse
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

import reportgen
from reportgen.contract.rows import BootstrapBudget
from reportgen.errors import InputError
from reportgen.settings.analysis import AnalysisSettings
from reportgen.stats.cells import Incidence
from reportgen.study.comparison import compare_models
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.parts import measure, measure_by, rows_by
from reportgen.tasks.classification.data import ClassificationData
from tests.study import samples

OPTIONS = AnalysisSettings()


def labelled(rng, truth, classes, right=0.75, **fields):
    predicted = np.where(rng.random(len(truth)) < right, truth, rng.integers(0, classes, len(truth)))
    return ClassificationData(samples.names(classes), truth, predicted, **fields)


def numbers(value):
    plain = msgspec.to_builtins(value)
    if isinstance(plain, dict):
        return [leaf for key, own in plain.items() for leaf in (key, *numbers(own))]
    return [leaf for own in plain for leaf in numbers(own)] if isinstance(plain, list | tuple) else [plain]


def test_each_of_many_groups_is_as_it_would_be_alone():
    rng = np.random.default_rng(0)
    data, column = labelled(rng, rng.integers(0, 30, 2500), 30), samples.column(rng.integers(0, 25, 2500))
    options = AnalysisSettings(require=("mcc[group=*].low>=0.1",))
    for name, group in list(measure_by(data, column, options).items())[::6]:
        rows = data.take(np.flatnonzero(column.codes == column.values.index(name)))
        alone = measure(rows, OPTIONS).metrics
        assert {key: own.value for key, own in group.metrics.items()} == {
            key: own.value for key, own in alone.items()
        }
        f1 = sk.f1_score(rows.truth, rows.predicted, average="macro", zero_division=0)
        assert group.metrics["f1_macro"].value == pytest.approx(f1)
        for key in ("accuracy", "precision_macro", "f1_macro", "balanced_accuracy", "mcc"):
            assert group.metrics[key] == alone[key]
        assert group.metrics["kappa"].low is None


@pytest.mark.parametrize("size", [1000, 5000])
def test_fewer_draws_move_an_interval_only_a_little(size):
    rng = np.random.default_rng(1)
    data = labelled(rng, rng.integers(0, 100, 600), 100)
    alone, crowded = (
        measure(replace(data, budget=BootstrapBudget(count)), OPTIONS).metrics["f1_macro"]
        for count in (1, size)
    )
    assert crowded != alone and crowded.value == alone.value
    assert (crowded.low, crowded.high) == pytest.approx(
        (alone.low, alone.high), abs=(alone.high - alone.low) / 8
    )


@pytest.mark.parametrize("clustered", [False, True])
def test_shared_draws_agree_with_those_of_each_pair(monkeypatch, clustered):
    rng = np.random.default_rng(2)
    truth, cluster = rng.integers(0, 6, 600), samples.column(np.arange(600) // 3) if clustered else None
    models = {name: labelled(rng, truth, 6, 0.6 + k / 20, cluster=cluster) for k, name in enumerate("abcd")}
    apart = compare_models(models, OPTIONS)
    monkeypatch.setattr("reportgen.tasks.classification.paired.joint._MOST_CELLS_APART", 0)
    together = compare_models(models, OPTIONS)
    assert together.pairs != apart.pairs
    for one, other in zip(apart.pairs, together.pairs, strict=True):
        assert one.mcnemar == other.mcnemar
        for key, own in one.differences.items():
            found, slack = other.differences[key], (own.high - own.low) / 10
            assert found.value == own.value
            assert (found.low, found.high) == pytest.approx((own.low, own.high), abs=slack)
    leaders = apart.ranking[:2]
    assert together.pair(*leaders).differences == apart.pair(*leaders).differences


def test_lists_from_many_labels():
    rng = np.random.default_rng(3)
    truth = [[f"t{k}" for k in rng.integers(0, 900, rng.integers(0, 5))] for _ in range(700)]
    predicted = [[label if rng.random() < 0.7 else f"t{rng.integers(900)}" for label in row] for row in truth]
    found = reportgen.evaluate(truth, predicted, multilabel=True).metrics
    flags = list(
        map(MultiLabelBinarizer(sparse_output=True).fit(truth + predicted).transform, (truth, predicted))
    )
    for average in ("macro", "micro", "weighted", "samples"):
        assert found[f"f1_{average}"].value == pytest.approx(
            sk.f1_score(*flags, average=average, zero_division=0)
        )
    assert found["hamming_loss"].value == pytest.approx(sk.hamming_loss(*flags))
    assert found["accuracy"].value == pytest.approx(sk.accuracy_score(*flags))
    assert numbers(reportgen.evaluate(*flags, multilabel=True).metrics["f1_micro"]) == pytest.approx(
        numbers(found["f1_micro"]), abs=0.02
    )


@pytest.mark.parametrize("draws", [3, 1000])
@pytest.mark.parametrize("entries", [0, 50, 30_000])
def test_an_incidence_is_a_matrix_product(entries, draws):
    rng = np.random.default_rng(4)
    targets, sources, factors = (
        rng.integers(1, 40, entries),
        rng.integers(0, 90, entries),
        rng.random(entries),
    )
    matrix, amounts = np.zeros((42, 100)), rng.random((100, draws))
    np.add.at(matrix, (targets, sources), factors)
    assert Incidence(targets, sources, 42, factors)(amounts) == pytest.approx(matrix @ amounts)


def test_rows_are_divided_in_their_order():
    codes = np.random.default_rng(5).choice([0, 2, 300], 600_000)
    found = rows_by(samples.column(codes))
    assert list(found) == [0, 2, 300]
    assert all(np.array_equal(rows, np.flatnonzero(codes == code)) for code, rows in found.items())


def test_what_would_not_fit_in_memory_is_refused():
    rng = np.random.default_rng(6)
    data = labelled(rng, np.arange(1200), 1200, groups=(samples.column(np.arange(1200) % 1000),))
    with pytest.raises(InputError, match="crowd") as refusal:
        evaluate_predictions(data, AnalysisSettings(min_group=1))
    assert refusal.value.params == {"count": 1000, "classes": 1200, "limit": 833}
    huge = sparse.csr_array((50_000, 10_000))
    with pytest.raises(InputError, match="sparse"):
        reportgen.evaluate(huge, huge, multilabel=True)


@pytest.mark.parametrize("weighted", [False, True])
def test_parts_of_every_size_are_measured_together_as_each_is_alone(weighted):
    rng, sizes = np.random.default_rng(5), [1, 2, 5, 9, 12, 14, 40, 60, 700, 9000]
    codes = np.repeat(np.arange(len(sizes)), sizes)
    data = samples.binary(rng, len(codes), weights=rng.lognormal(size=len(codes)) if weighted else None)
    for code, group in enumerate(measure_by(data, samples.column(codes), OPTIONS).values()):
        alone = measure(data.take(np.flatnonzero(codes == code)), OPTIONS)
        assert numbers(group.metrics) == pytest.approx(numbers(alone.metrics))
        assert numbers(group.per_class) == pytest.approx(numbers(alone.per_class))


def test_groups_of_very_many_models_draw_only_what_ranks_or_gates_them():
    rng = np.random.default_rng(7)
    data, column = samples.binary(rng, 600), samples.column(np.arange(600) % 10)
    options = AnalysisSettings(require=("mcc[group=*].low>=0.1",))
    some, many = (
        measure_by(replace(data, budget=BootstrapBudget(models)), column, options) for models in (250, 251)
    )
    for name, group in many.items():
        assert some[name].metrics["balanced_accuracy"].low is not None
        assert group.metrics["balanced_accuracy"].low is None
        assert group.metrics["balanced_accuracy"].value == some[name].metrics["balanced_accuracy"].value
        assert [group.metrics[key] for key in ("f1", "mcc")] == [
            some[name].metrics[key] for key in ("f1", "mcc")
        ]


def test_a_users_metric_reaches_the_groups_and_folds_of_compared_models():
    rng = np.random.default_rng(8)
    truth, row = rng.integers(2, size=600), np.arange(600)
    scores = {name: rng.random(600) / 2 + truth / 4 for name in "ab"}
    hits = reportgen.Metric("hits", per_row=np.equal)
    comparison = reportgen.compare(truth, scores=scores, by=row % 7, fold=row % 5, extra_metrics=[hits])
    for model in comparison.data.models.values():
        [groups] = model.groups.values()
        parts = [*groups.values(), *model.folds.values()]
        assert len(parts) == 12
        for part in parts:
            assert part.metrics["hits"].value == pytest.approx(part.metrics["accuracy"].value)
