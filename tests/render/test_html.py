import re

import pytest
from axe_playwright_python.sync_playwright import Axe

import reportgen
from tests import shapes


@pytest.fixture
def opened(browser, tmp_path):
    contexts = []

    def open_page(shape, *, options=None, **context):
        path = tmp_path / "report.html"
        shapes.result(shape).save(path, **options or {})
        contexts.append(browser.new_context(**context))
        page = contexts[-1].new_page()
        page.trouble = []
        page.on(
            "request",
            lambda r: r.url == path.as_uri() or r.url.startswith("data:") or page.trouble.append(r.url),
        )
        page.on("console", lambda message: message.type == "error" and page.trouble.append(message.text))
        page.on("dialog", lambda dialog: (page.trouble.append("a script ran"), dialog.dismiss()))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.mark.parametrize("shape", ["binary", "ten", "long-names", "sixty"])
def test_it_fits_a_phone_without_javascript_and_asks_for_nothing(opened, shape):
    page = opened(
        shape, options={"lang": "id"}, viewport={"width": 375, "height": 700}, java_script_enabled=False
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("#headline").is_visible()
    assert page.trouble == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible_in_both_themes(opened, scheme):
    page = opened("three", color_scheme=scheme)
    background = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")
    violations = Axe().run(page).response["violations"]
    assert [found["id"] for found in violations if found["impact"] in ("serious", "critical")] == []
    names = page.locator("figure svg:visible").evaluate_all(
        "charts => charts.map(c => c.getAttribute('aria-label'))"
    )
    assert len(names) == 4 and all(len(name) > 20 for name in names)


def test_the_contents_and_references_lead_somewhere(opened):
    page = opened("binary", options={"profile": "audit"})
    targets = page.locator("a[href^='#']").evaluate_all("links => links.map(a => a.hash.slice(1))")
    ids = page.locator("[id]").evaluate_all("all => all.map(element => element.id)")
    assert len(ids) == len(set(ids)) and set(targets) <= set(ids)
    page.locator("nav a", has_text="Results per class").click()
    assert 0 <= page.locator("#classes").bounding_box()["y"] < 50


def test_users_text_stays_text(opened):
    page = opened("markup", options={"title": "</title><img src=x>", "font": '"; } body { display: none'})
    assert page.trouble == [] and page.locator("img, script").count() == 0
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
    assert page.count("<figure") == len(re.findall('<svg class="(?:roomy|only)"', page))
