import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import f1_score

from reportgen.contract.rows import Column
from reportgen.results.coordinates import Coordinate
from reportgen.settings.analysis import AnalysisSettings
from reportgen.study.evaluate import evaluate_predictions
from reportgen.study.folds import repeats_of
from tests.study import samples


def test_each_fold_its_mean_and_the_pooled_result_match_scikit_learn():
    codes = np.arange(150) % 5
    data = samples.binary(np.random.default_rng(0), 150, fold=samples.column(codes))
    result = evaluate_predictions(data, AnalysisSettings())
    each = [f1_score(data.truth[codes == k], data.predicted[codes == k]) for k in range(5)]
    assert [fold.metrics["f1"].value for fold in result.folds.values()] == pytest.approx(each)
    assert result.fold_summary.mean["f1"] == pytest.approx(np.mean(each))
    assert result.fold_summary.sd["f1"] == pytest.approx(np.std(each, ddof=1))
    assert result.metrics["f1"].value == pytest.approx(f1_score(data.truth, data.predicted))


@pytest.mark.parametrize(
    ("name", "pattern", "times"),
    [
        ("Resample", "Fold{k}.Rep{r}", 3),
        ("id", "Repeat{r}_Fold{k}", 3),
        ("cv", "r{r}f{k}", 3),
        ("cv", "ulangan {r} lipatan {k}", 3),
        ("cv", "{r}-fold{k}", 3),
        ("fold × repeat", "{k} × {r}", 3),
        ("id × fold", "Repeat{r} × Fold{k}", 3),
        ("id × id2", "Repeat{r} × Fold{k}", 3),
        ("a × b", "{r} × {k}", 4),
        ("month", "202{r}-0{k}", 1),
        ("fold", "Fold{r}{k}", 1),
    ],
)
def test_repeats_are_read_from_the_names_of_the_folds(name, pattern, times):
    values = tuple(pattern.format(r=r, k=k) for r in (1, 2, 3) for k in (1, 2, 3, 4))
    places = tuple(tuple(map(Coordinate, name.split(" × "), value.split(" × "))) for value in values)
    data = samples.binary(
        np.random.default_rng(0), 120, fold=Column(name, values, np.arange(120) % 12, places)
    )
    assert repeats_of(data).times == times


@pytest.mark.parametrize("source", ["ids", "names"])
def test_repeating_the_same_predictions_does_not_narrow_the_interval(source):
    once = samples.binary(np.random.default_rng(1), 200)
    rows = np.tile(np.arange(200), 3)
    names = tuple(f"Fold{k}.Rep{r}" for r in range(3) for k in range(2))
    fold = Column("fold", names, np.arange(600) // 100)
    thrice = evaluate_predictions(
        replace(once.take(rows), fold=fold, ids=rows if source == "ids" else None), AnalysisSettings()
    )
    assert (thrice.fold_summary.repeats, thrice.fold_summary.repeats_from) == (3, source)
    single = evaluate_predictions(once, AnalysisSettings())
    for key in ("accuracy", "roc_auc"):
        assert thrice.metrics[key].low == pytest.approx(single.metrics[key].low, abs=0.005)
