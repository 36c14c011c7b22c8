import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from msgspec.structs import replace

import reportgen
from reportgen.document.build import build
from reportgen.document.model.blocks import Cell, Heading, Table
from reportgen.language.rich import literal
from reportgen.render.html import html
from reportgen.settings.page import PageSettings
from tests import shapes
from tests.settings import presentation

PHONE, DESK = {"width": 360, "height": 700}, {"width": 1280, "height": 800}
# Each text of a visible chart: its height in pixels, and how far it reaches past the window.
LETTERS = """() => [...document.querySelectorAll("figure text")].flatMap(text => {
    const [{ left, right, width }, { a, b }] = [text.getBoundingClientRect(), text.getScreenCTM()];
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    return width ? [[size, Math.max(-left, right - innerWidth)]] : [];
})"""
OVERFLOWS = "all => all.filter(own => own.scrollWidth > own.clientWidth + 1).length"


@pytest.mark.parametrize("shape", ["binary", "long-names", "sixty"])
def test_it_fits_a_phone_without_javascript_and_asks_for_nothing(opened, shape):
    page = opened(shape, options={"lang": "id"}, viewport=PHONE, java_script_enabled=False)
    assert page.locator("#headline").is_visible() and page.locator(".to-contents").is_visible()
    assert page.locator("#headline th[title]").count() > 2
    # The second is a window of 1280 at 200%.
    for width in (360, 640):
        page.set_viewport_size(PHONE | {"width": width})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        sizes, overhangs = zip(*page.evaluate(LETTERS), strict=True)
        # Among sixty classes the wide heatmap prints its counts small, rather than not at all.
        assert max(overhangs) <= 0 and (min(sizes) >= 10 or (shape, width) == ("sixty", 640))
        assert page.locator(".formula, #headline .scroll").evaluate_all(OVERFLOWS) == 0
    assert page.trouble == []


@pytest.mark.parametrize(("scheme", "lang", "viewport"), [("light", "en", DESK), ("dark", "id", PHONE)])
def test_it_is_accessible_in_both_themes(opened, scheme, lang, viewport):
    result = reportgen.evaluate(**shapes.binary(), require="recall>=0.99")
    options = {"lang": lang, "sections": "summary,gates,matrix,scores,thresholds", "explain": "none"}
    page = opened(result, options=options, color_scheme=scheme, viewport=viewport)
    background = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")
    assert [found["id"] for found in Axe().run(page).response["violations"]] == []
    names = page.locator("figure svg:visible").evaluate_all("charts => charts.map(c => c.ariaLabel)")
    assert len(names) == page.locator("figure").count() > 2 and all(len(name) > 20 for name in names)

    verdict = page.locator("header .verdict")
    assert verdict.bounding_box()["y"] < 200 and "✗" in verdict.inner_text()
    red = verdict.locator(".severity").evaluate("own => getComputedStyle(own).color")
    marked = page.locator("#headline .failed b").evaluate("own => getComputedStyle(own).color")
    assert marked == red != page.evaluate("getComputedStyle(document.body).color")
    assert page.locator("#requirements .scroll").evaluate_all(OVERFLOWS) == 0


def test_ids_are_unique_and_links_lead_somewhere(examples):
    compared = reportgen.compare(examples / "three-models.csv")
    for result in (shapes.result("binary"), compared):
        page = result.html(profile="audit")
        ids = re.findall(r' id="([^"]+)"', page)
        assert len(ids) == len(set(ids)) and set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)


def test_a_heading_gives_way_to_the_table_of_its_name():
    words = literal("Folds")
    blocks = [
        Heading("folds", words),
        Heading("folds", words),
        Table("folds", words, [], [[Cell(words)]], "l"),
    ]
    page = html(replace(build(shapes.result("one-row").data, presentation()), blocks=blocks), PageSettings())
    assert re.findall(r'<(\w+)[^>]* id="(folds[^"]*)"', page) == [
        ("h2", "folds-2"),
        ("h2", "folds-3"),
        ("div", "folds"),
    ]
    assert re.findall(r'href="#(folds[^"]*)"', page) == ["folds-2", "folds-3"]


def test_users_text_stays_text(opened):
    page = opened("markup", options={"title": "</title><img src=x>", "font": '"; } body { display: none'})
    assert page.trouble == [] and page.locator("img, main script").count() == 0
    assert page.title() == "</title><img src=x>"
    assert set(shapes.MARKUP) <= set(page.locator("#per-class tbody th").all_inner_texts())
    assert "a&b *c* $x$ {n}" in page.locator("#per-class-intervals text").all_text_contents()


def test_axes_use_the_decimal_comma(opened):
    ticks = opened("binary", options={"lang": "id"}).locator("#roc-curve text").all_text_contents()
    assert "0,4" in ticks and "0.4" not in ticks


@pytest.mark.parametrize("profile", ["standard", "audit"])
def test_it_stays_under_400_kb(profile):
    large = reportgen.evaluate(**shapes.binary(300_000))
    for result in (shapes.result("ten"), large):
        assert len(result.html(profile=profile).encode()) < 400_000


@pytest.mark.parametrize("shape", shapes.SHAPES)
def test_every_shape_draws(shape):
    page = shapes.result(shape).html(profile="audit")
    figures = re.findall("<figure.*?</figure>", page, re.DOTALL)
    assert all("<svg" in figure and "<path" in figure for figure in figures)
    # An audit of two classes without scores is all tables.
    assert bool(figures) == (shape != "never-positive")


def test_a_short_name_is_not_broken_at_its_hyphen(examples):
    page = reportgen.compare(examples / "three-models.csv", fold="fold", id="id").html(lang="en")
    assert '<span class="whole"><i>t</i>-test</span>' in page
    page = reportgen.evaluate(examples / "summaries.csv").html()
    assert '<span class="whole">ROUGE-L</span>' in page
