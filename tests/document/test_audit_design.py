"""How an audit shows weights, clusters, and a score that is no probability."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Prose, Table, spans_of
from reportgen.language.values import Interval
from tests.settings import presentation

RNG = np.random.default_rng(0)
LEVEL = RNG.integers(1, 6, 900)
TRUTH = (RNG.random(900) < LEVEL / 8) * 1
GROUP = np.array(["north", "south", "west"])[np.arange(900) % 3]
WEIGHT = np.where(TRUTH, 1.0, 4)


def audit(lang="en", **options):
    return build(reportgen.evaluate(TRUTH, **options).data, presentation(profile="audit", lang=lang)).blocks


def columns(blocks, key):
    table = next(block for block in blocks if isinstance(block, Table) and block.key == key)
    cells = zip(*table.rows, strict=True)
    return {
        str(head.text): [cell.value for cell in column]
        for head, column in zip(table.header[-1], cells, strict=True)
    }


def test_a_weighted_table_has_rows_and_weights_in_columns_of_their_own():
    blocks = audit(scores=LEVEL / 8, weight=WEIGHT, by={"grade": np.array(list("-ABCDE"))[LEVEL]})
    grades = columns(blocks, "groups-1-grades")
    assert grades["Rows"] == np.bincount(LEVEL)[1:].tolist()
    assert grades["Actual positives"] == np.bincount(LEVEL, TRUTH)[1:].tolist()
    assert grades["Sum of weights"] == np.bincount(LEVEL, WEIGHT)[1:].tolist()
    for key in ("class-distribution", "deciles", "calibration-bins"):
        table = columns(blocks, key)
        assert (sum(table["Rows"]), sum(table["Sum of weights"])) == (900, WEIGHT.sum())


@pytest.mark.parametrize(("lang", "words"), [("en", "form 45 clusters"), ("id", "dalam 45 klaster")])
def test_the_clusters_are_counted(lang, words):
    blocks = audit(lang, scores=LEVEL / 8, cluster=np.arange(900) // 20)
    assert any(words in str(block.text) for block in blocks if isinstance(block, Prose))


def test_the_auc_has_one_interval():
    sources = (span.source for span in spans_of(audit(scores=LEVEL / 8)))
    assert len({own for own in sources if isinstance(own, Interval) and own.unit.metric == "roc_auc"}) == 1


def test_a_raw_score_gets_its_observed_rate_by_band_and_group():
    result = reportgen.evaluate(TRUTH, scores=LEVEL, threshold=4, by={"area": GROUP}).data
    bands = result.thresholds.bands
    assert bands.lowest_scores == (1, 2, 3, 4, 5)
    for level, band in zip(range(1, 6), bands.groups["area"]["south"], strict=True):
        outcomes = TRUTH[(level == LEVEL) & (GROUP == "south")]
        limits = proportion_confint(outcomes.sum(), len(outcomes), method="wilson")
        assert band.rows == len(outcomes)
        assert (band.rate.value, band.rate.low, band.rate.high) == pytest.approx((outcomes.mean(), *limits))
    blocks = build(result, presentation(profile="audit")).blocks
    assert "groups-1-bands-1" in [block.key for block in blocks if isinstance(block, Table)]


def test_a_band_of_too_few_rows_is_not_stored():
    group = np.where((LEVEL < 5) | (np.cumsum(LEVEL == 5) <= 2), GROUP, "other")
    rates = reportgen.evaluate(TRUTH, scores=LEVEL, by={"area": group}).data.thresholds.bands.groups["area"]
    # The next smallest goes with it, since the group's totals would give a lone one back.
    assert rates["north"][-1] is None and rates["north"].count(None) == 2
    assert all(band.rows > 5 for band in rates["north"] if band)


def test_probabilities_have_calibration_in_place_of_bands():
    assert reportgen.evaluate(TRUTH, scores=LEVEL / 8, by={"area": GROUP}).data.thresholds.bands is None
