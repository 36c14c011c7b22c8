"""`--intervals`, over every shape of result."""

import re
from functools import cache

import numpy as np
import pytest

import reportgen
from reportgen.charts.specs import Forest, Plot
from reportgen.document.build import build
from reportgen.document.model.blocks import Figure, Prose, Table, spans_of
from reportgen.document.profiles import PROFILES
from reportgen.language.catalogue import Catalogue
from reportgen.language.rich import Text, without_asides
from reportgen.language.values import Interval, inferred
from reportgen.language.works import PUBLISHED
from tests import shapes
from tests.settings import presentation

SPOKEN = re.compile(r"\b[Ii]nterval|\b(?:CI|IK) |\bp\s[<=]|p-value|[Nn]ilai p\b")
RANGE = re.compile(r"\d%–\d")


def quantities(noise, seed):
    truth = np.random.default_rng(0).gamma(9, 6, 120)
    return truth, truth + np.random.default_rng(seed).normal(1, noise, 120)


def rivals():
    first = shapes.binary()
    noise = np.random.default_rng(5).normal(0, 0.3, 300)
    return first["y_true"], {"a": first["scores"], "b": np.clip(first["scores"] + noise, 0.01, 0.99)}


OTHERS = {
    "groups": lambda: reportgen.evaluate(**shapes.binary(), by={"site": np.arange(300) % 3}),
    "folds": lambda: reportgen.evaluate(**shapes.binary(), fold=np.arange(300) % 5),
    "regression": lambda: reportgen.evaluate(*quantities(4, 1)),
    "regressions": lambda: reportgen.compare(
        quantities(4, 1)[0], {"a": quantities(4, 1)[1], "b": quantities(6, 2)[1]}
    ),
    "classifiers": lambda: reportgen.compare(
        rivals()[0], {name: (scores > 0.5) * 1 for name, scores in rivals()[1].items()}
    ),
}
EVERY = [*(shape for shape in shapes.SHAPES if shape not in ("sixty", "thousand")), *OTHERS]


@cache
def stored(shape):
    return (OTHERS[shape]() if shape in OTHERS else shapes.result(shape)).data


def document(shape, **options):
    return build(stored(shape), presentation(**options))


def values(blocks):
    return [found for span in spans_of(blocks) if (found := inferred(span.source))]


def drawn(built):
    """Every whisker and band."""
    for chart in (block.chart for block in built.blocks if isinstance(block, Figure)):
        if isinstance(chart, Forest):
            yield from (row for panel in chart.panels for row in panel.rows if row and row[1] != row[2])
        elif isinstance(chart, Plot):
            yield from (series.low for panel in chart.panels for series in panel.series if len(series.low))


@pytest.mark.parametrize("shape", EVERY)
def test_none_leaves_no_interval_or_p_value_and_no_word_of_one(shape):
    for lang, profile in (("en", "standard"), ("id", "thesis")):
        built = document(shape, lang=lang, profile=profile, intervals="none")
        assert values(built.blocks) == [] and list(drawn(built)) == []
        body = [block for block in built.blocks if getattr(block, "role", "") != "reference"]
        words = str(Text(spans_of(body)))
        assert not SPOKEN.findall(words) and not re.search(r"\(\)|  |\[\[", words)
        cells = (cell for block in body if isinstance(block, Table) for row in block.rows for cell in row)
        assert not [cell.bar for cell in cells if cell.bar and cell.bar[0] and cell.bar[1] != cell.bar[2]]


@pytest.mark.parametrize("shape", EVERY)
@pytest.mark.parametrize("skip", [None, "methods"])
def test_a_thesis_cites_each_method_that_it_uses(shape, skip):
    built = document(shape, profile="thesis", skip=skip)
    for value in values(built.blocks):
        assert set(PUBLISHED.get(value.method, ())) <= set(built.works), value


def test_the_values_stay_when_their_intervals_go():
    def headline(intervals):
        blocks = document("binary", intervals=intervals).blocks
        table = next(block for block in blocks if isinstance(block, Table) and block.key == "headline")
        return {str(row[0].text): [str(cell.text) for cell in row[1:] if not cell.bar] for row in table.rows}

    every, none = map(headline, ("all", "none"))
    assert none == {name: [value, floor] for name, (value, _, floor) in every.items()}
    assert RANGE.search(every["F1 score"][1])


def test_a_forest_plot_goes_with_its_paragraph_and_bands_go_alone():
    def figures(intervals):
        blocks = document("groups", profile="audit", intervals=intervals).blocks
        return {block.key: type(block.chart) for block in blocks if isinstance(block, Figure)}

    every = figures("all")
    assert Forest in every.values()
    assert figures("none") == {key: kind for key, kind in every.items() if kind is not Forest}


def bounded(built):
    return {value.unit.metric for value in values(built.blocks) if isinstance(value, Interval)}


def words(built):
    return " ".join(str(block.text) for block in built.blocks if isinstance(block, Prose))


def test_a_thesis_prints_the_bootstrap_intervals_with_their_source_and_adjustment():
    built = document("three", profile="thesis")
    assert {"f1_macro", "precision_macro", "recall_macro", "kappa", "mcc"} <= bounded(built)
    assert re.search(r"Bayesian bootstrap of the confusion matrix \(Rubin, 1981\).*?pseudo-row", words(built))


@pytest.mark.parametrize(
    ("shape", "key"),
    [("binary", "f1"), ("three", "f1_macro"), ("three", "kappa"), ("binary", "mcc"), ("regression", "rmse")],
)
def test_a_paper_prints_the_interval_of_its_headline_figures(shape, key):
    assert key in bounded(document(shape, profile="paper"))


@pytest.mark.parametrize("shape", ["classifiers", "regressions"])
@pytest.mark.parametrize("profile", PROFILES)
def test_a_verdict_comes_with_its_p_value_and_the_interval_of_the_difference(shape, profile):
    comparison = stored(shape)
    [pair] = comparison.pairs
    gap = pair.differences[comparison.metric]
    printed = values(document(shape, profile=profile).blocks)
    limits = [(value.low, value.high) for value in printed if isinstance(value, Interval)]
    assert (gap.low, gap.high) in limits or (-gap.high, -gap.low) in limits
    assert pair.verdict.p_holm in [value.value for value in printed if not isinstance(value, Interval)]


@pytest.mark.parametrize("lang", ["en", "id"])
def test_every_published_method_has_its_definition(lang):
    assert [name for name in PUBLISHED if f"inference.defined.{name}" not in Catalogue(lang)] == []


def test_only_the_catalogue_ends_a_sentence_or_marks_an_aside(tmp_path):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/own.toml").write_text('s = "First {a}. For {a}, *p* {p:p}. Last[[ (said)]]. Use `--x`."')
    text = Catalogue(locales=str(tmp_path))("own.s", a="St. [[Louis]] JSON", p=0.2)
    assert str(without_asides(text, "inference")) == "First St. [[Louis]] JSON. Last. Use --x."
    assert str(without_asides(text, "console")).endswith("JSON, p = 0.200. Last (said).")


def table(built, key):
    return next(block for block in built.blocks if isinstance(block, Table) and block.key == key)


def test_a_paper_gives_every_compared_model_its_intervals():
    truth, scores = rivals()
    three = reportgen.compare(truth, scores=scores | {"c": scores["b"] ** 2}).data
    first = table(build(three, presentation(profile="paper")), "leaderboard-1")
    assert len(first.rows) == 3 and all(cell.beneath for row in first.rows for cell in row[1:])
