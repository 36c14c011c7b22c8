"""What a regression's report says, checked over seeded data against the rows themselves."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Callout, Heading
from reportgen.document.profiles import PROFILES
from reportgen.errors import InputError
from tests.document.audited import block, rows, words
from tests.document.test_claims import NUMBER, near, number
from tests.settings import presentation
from tests.tasks.regression.series import healthy, walk

CLAIMS = {}


def claim(pattern):
    def declare(check):
        CLAIMS[pattern.replace("#", NUMBER).replace(" CI", r" \(95% CI [^)]*\)")] = check
        return check

    return declare


class Case:
    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        n, dated = (15, 60, 300)[seed % 3], seed % 2
        self.truth = walk(rng, n) if dated else healthy(rng, n)[0]
        base = np.roll(self.truth, 1) if seed % 8 == 7 else self.truth
        self.predicted = base + rng.normal(rng.choice([0, 3]), (1, 4.5, 14, 40)[seed // 6 % 4], n)
        self.errors = self.predicted - self.truth
        self.mae, self.last = abs(self.errors).mean(), abs(np.diff(self.truth)).mean()
        self.r2 = metrics.r2_score(self.truth, self.predicted)
        frame = {"actual": self.truth, "predicted": self.predicted} | ({"period": range(n)} if dated else {})
        self.result = reportgen.evaluate(pd.DataFrame(frame)).data
        document = build(self.result, presentation())
        callouts = (str(own.text) for own in document.blocks if isinstance(own, Callout))
        self.text = " ".join([words(document), *callouts]).replace("\u00a0", " ")


@cache
def cases():
    return [Case(seed) for seed in range(36)]


@claim(r"\(MAE\) of the predictions is #")
def _mae(case, value):
    return near(value, case.mae)


@claim(r"off by # of the actual value \(MAPE\)")
def _mape(case, value):
    return near(value, metrics.mean_absolute_percentage_error(case.truth, case.predicted))


@claim(r"With an R² of # CI, the model does better")
def _beats_mean(case, value):
    return near(value, case.r2) and (case.result.metrics["r2"].low > 0 or "reaches 0, but" in case.text)


@claim(r"R² is # CI, but this data does not show")
def _unproven_mean(case, value):
    return near(value, case.r2) and case.result.metrics["r2"].low <= 0 < case.r2


@claim(r"With an R² of # CI, the model does no better")
def _trails_mean(case, value):
    return near(value, case.r2) and case.r2 <= 0


@claim(r"the model accounts for # of the variation")
def _share(case, value):
    return near(value, case.r2) and case.r2 >= 0


@claim(r"gives an MAE of #, which the model beats")
def _beats_last(case, value):
    return near(value, case.last) and (case.result.metrics["mase"].high < 1 or "reaches 1, but" in case.text)


@claim(r"gives an MAE of #\. The model is ahead")
def _unproven_last(case, value):
    return near(value, case.last) and case.mae < case.last and case.result.metrics["mase"].high >= 1


@claim(r"loses to simply repeating the last known value, which has an MAE of #")
def _trails_last(case, value):
    return near(value, case.last) and case.mae > case.last


@claim(r"predicts too high on # of the rows and too low on #")
def _sides(case, over, under):
    return near(over, (case.errors > 0).mean()) and near(under, (case.errors < 0).mean())


@claim(r"Predictions and actual values have a correlation of #")
def _correlation(case, value):
    return near(value, np.corrcoef(case.truth, case.predicted)[0, 1])


@claim(r"outermost points lie # standard deviations below the mean and # above")
def _tails(case, low, high):
    standard = (case.errors - case.errors.mean()) / case.errors.std()
    return near(low, -standard.min()) and near(high, standard.max())


@claim(r"MAE is highest for actual values from # to under # \(#\)")
def _band(case, low, high, value):
    inside = (number(low) <= case.truth) & (case.truth < number(high))
    return near(value, abs(case.errors[inside]).mean()) and abs(case.errors[inside]).mean() > case.mae


@claim(r"the predictions are # above the truth")
def _bias(case, value):
    return near(value, case.errors.mean()) and case.result.metrics["bias"].low > 0


@claim(r"closer to the actual value one step earlier \(MAE #\)")
def _lag(case, value):
    return near(value, abs(case.predicted[1:] - case.truth[:-1]).mean()) and number(value) < case.mae


@pytest.mark.parametrize("pattern", CLAIMS, ids=lambda pattern: CLAIMS[pattern].__name__)
def test_a_claim_follows_from_the_rows(pattern):
    made = [(case, found) for case in cases() for found in re.finditer(pattern, case.text)]
    assert made
    assert [found[0] for case, found in made if not CLAIMS[pattern](case, *found.groups())] == []


@cache
def forecasts():
    rng = np.random.default_rng(0)
    truth = walk(rng, 36)
    models = {f"pred_{name}": truth + rng.normal(0, size, 36) for name, size in (("a", 2), ("b", 6))}
    return pd.DataFrame({"month": pd.date_range("2023", periods=36, freq="MS"), "actual": truth} | models)


@pytest.mark.parametrize("lang", ["en", "id"])
@pytest.mark.parametrize("profile", PROFILES)
def test_no_profile_speaks_of_classes_or_repeats_a_heading(profile, lang):
    result = reportgen.evaluate(forecasts(), pred="pred_a", date="month", period="year").data
    document = build(result, presentation(profile=profile, lang=lang))
    chapters = [str(own.text) for own in document.blocks if isinstance(own, Heading) and own.level == 1]
    assert len(set(chapters)) == len(chapters)
    assert not re.search(r"\b(class|classes|kelas)\b", words(document))


def test_dates_are_told_no_finer_than_they_were_given():
    document = build(reportgen.evaluate(forecasts(), pred="pred_a").data, presentation())
    assert "36 rows, from January 2023 to December 2025." in words(document)


def test_compared_forecasts_are_drawn_over_the_truth():
    frame = forecasts()
    result = reportgen.compare(frame, keep_points=True).data
    lines = block(build(result, presentation()), "forecast-lines").chart.panels[0].series
    assert [list(line.y) for line in lines] == [list(frame[name]) for name in ("actual", "pred_a", "pred_b")]


def test_rows_are_listed_only_on_request():
    def document(**options):
        return build(reportgen.evaluate([10.5, 20, 40], [12.5, 19, 30], **options).data, presentation())

    assert not any(getattr(own, "key", "") == "first-rows" for own in document().blocks)
    first = rows(document(mistakes=2), "first-rows")[0]
    assert list(map(number, first)) == pytest.approx([1, 10.5, 12.5, 2, 4, 0.1905])


@pytest.mark.parametrize(
    "options",
    [
        {"beta": 2},
        {"metric": "f1"},
        {"require": "accuracy>=0.5"},
        {"positive": 1},
        {"auc_scale": "five-band"},
    ],
    ids=str,
)
def test_an_option_for_classes_is_refused(options):
    with pytest.raises(InputError, match="only to classes"):
        reportgen.evaluate([1.5, 2.5, 4], [1.25, 2, 4.5], **options)


@pytest.mark.parametrize("options", [{"metric": "mae"}, {"require": "rmse<=1"}, {"season": 7}], ids=str)
def test_an_option_for_quantities_is_refused(options):
    with pytest.raises(InputError, match="only to a regression"):
        reportgen.evaluate(list("aabb"), list("abbb"), **options)


def test_a_cross_validated_model_opens_with_its_mean_over_the_folds():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(100, 3))
    truth, folds = 50 + features @ [3, 2, 1] + rng.normal(size=100), KFold(5)
    result = reportgen.evaluate_model(Ridge(), features, truth, cv=folds)
    errors = abs(cross_val_predict(Ridge(), features, truth, cv=folds) - truth)
    assert result.metrics["mae"].value == pytest.approx(errors.mean(), rel=1e-9)
    opening = words(build(result.data, presentation())).split(". ")[0]
    assert any(
        near(own, errors.reshape(5, -1).mean(axis=1).std(ddof=1)) for own in re.findall(NUMBER, opening)
    )
