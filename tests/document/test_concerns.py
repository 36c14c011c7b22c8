"""Every summary names what is wrong."""

from functools import cache

import numpy as np
import pytest

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Prose
from reportgen.document.profiles import PROFILES
from tests.conftest import EXAMPLES
from tests.settings import presentation

TRUTH = np.arange(400) % 2
GOOD = np.where(np.arange(400) % 10 < 9, TRUTH, 1 - TRUTH)


@cache
def faulty(kind):
    if kind == "comparison":
        return reportgen.compare({"y_true": TRUTH, "pred_Good": GOOD, "pred_Lazy": 0 * TRUTH}).data
    if kind == "regression":
        return reportgen.evaluate(np.arange(40) + 0.5, np.arange(40) + np.sin(np.arange(40))).data
    return reportgen.evaluate(EXAMPLES / "monitoring.csv", date="date").data


def summary(result, **options):
    blocks = build(result, presentation(sections="summary", citations="none", **options)).blocks
    return [str(block.text) for block in blocks if isinstance(block, Prose)]


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(
    ("kind", "lang", "named"),
    [
        ("classification", "en", "the model has been worse since 2026-09"),
        ("regression", "id", "data uji sedikit"),
        ("comparison", "en", "a class is never predicted (model “pred_Lazy”)"),
    ],
)
def test_a_report_opens_with_it_and_a_chapter_concludes_with_it(profile, kind, lang, named):
    paragraphs = summary(faulty(kind), profile=profile, lang=lang)
    if "narrative" in PROFILES[profile].keeps:
        assert named.removesuffix(" (model “pred_Lazy”)") in paragraphs[-1]
    else:
        assert named in paragraphs[0]


def test_an_audit_that_passes_names_a_fault_outside_its_headline_sample():
    result = reportgen.evaluate(
        EXAMPLES / "credit.csv", truth="default", score="pd", require="roc_auc>0.6"
    ).data
    ratio = result.samples["oot"].metrics["observed_expected"].value
    assert f"“oot”, where O/E is {ratio:.3f}" in summary(result, profile="audit")[0]
    assert "still raised" in str(build(result, presentation(sections="gates")).verdict.text)


def test_the_terminal_names_it_beside_the_figures(cli):
    printed = cli("report", EXAMPLES / "monitoring.csv", "--date", "date", "-o", "result.json").out
    assert "the model has been worse since 2026-09" in printed


def test_only_an_audit_says_that_nothing_is_wrong_and_a_thesis_tells_a_failed_requirement():
    healthy = reportgen.evaluate(TRUTH, GOOD).data
    assert summary(healthy)[0].startswith("The model classified")
    assert "no serious finding" in summary(healthy, profile="audit")[0]
    failing = reportgen.evaluate(TRUTH, GOOD, require="accuracy>0.99").data
    assert summary(failing, profile="thesis")[-1] == "The results fail one requirement."


@pytest.mark.parametrize("tripod", [False, True])
def test_tripod_is_named_only_on_request(tripod):
    page = reportgen.evaluate(TRUTH, GOOD).html(profile="audit", sections="checklist", tripod=tripod)
    assert ("TRIPOD" in page) == ("12e, 23a" in page) == tripod
