"""What a reader can do on the page, by pointer, touch and keyboard."""

from io import BytesIO

import numpy as np
from PIL import Image
from sklearn.metrics import confusion_matrix, recall_score

import reportgen
from tests import shapes

PHONE = {"width": 360, "height": 700}
NAMES = ["=1+1", *(f"class {k}" for k in range(13))]
DATA = shapes.labelled(NAMES, 700)
RESULT = reportgen.evaluate(**DATA)
OPTIONS = {"sections": "matrix,classes", "explain": "none"}
COPIED = """() => addEventListener("copy", ({ clipboardData: data }) => {
    window.copied = [data.getData("text/plain"), data.getData("text/html")];
})"""


def test_the_contents_follow_the_reader_and_open_on_a_phone(opened):
    page = opened("binary", viewport=PHONE)
    page.evaluate("scrollTo(0, 3000)")
    page.get_by_role("button", name="Contents").press("Enter")
    link = page.locator("nav .sub a").first
    heading = page.locator(link.get_attribute("href"))
    link.press("Enter")
    page.wait_for_selector("nav .sub [aria-current]", state="attached")
    assert link.get_attribute("aria-current") == "location" and link.is_hidden()
    assert 0 <= heading.bounding_box()["y"] < 50

    page.locator("#headline th", has_text="Recall").focus()
    assert "share" in page.locator(".tip").inner_text()
    page.keyboard.press("Escape")
    assert page.locator(".tip").inner_text() == "" and page.trouble == []


def test_a_long_table_sorts_and_is_copied_as_it_stands(opened):
    page = opened(RESULT, options=OPTIONS)
    table = page.locator("#per-class")
    names = table.locator("tbody:not(.totals) th")
    before = names.all_inner_texts()
    recall = dict(
        zip(before, recall_score(DATA["y_true"], DATA["y_pred"], labels=before, average=None), strict=True)
    )
    head = table.get_by_role("button", name="Recall")
    head.press("Enter")
    assert [recall[name] for name in names.all_inner_texts()] == sorted(recall.values(), reverse=True)

    page.evaluate(COPIED)
    table.get_by_role("button", name="Copy").press("Enter")
    text, markup = page.evaluate("copied")
    heads, *rows = (line.split("\t") for line in text.splitlines())
    assert {len(row) for row in rows} == {len(heads)} and markup.count("<tr") == len(rows) + 1
    assert rows[0][heads.index("Recall")] == f"{max(recall.values()):.2%}"
    assert "\u2060=1+1" in [row[0] for row in rows] and ">=1+1" not in markup
    assert "Copied" in table.inner_text()

    head.press("Enter")
    assert [recall[name] for name in names.all_inner_texts()] == sorted(recall.values())
    head.press("Enter")
    assert names.all_inner_texts() == before


def test_a_wide_table_keeps_its_names_and_its_caption_and_says_that_it_scrolls(opened):
    page = opened("ten", options={"sections": "matrix"}, viewport=PHONE)
    table = page.locator(".matrix")
    table.get_by_text("Scroll sideways").wait_for()
    assert table.locator(".scroll").evaluate("pane => (pane.scrollLeft = 999, pane.scrollLeft)") > 50
    for part in ("tbody th", "caption .words"):
        box = table.locator(part).first.bounding_box()
        assert box["x"] >= 15 and box["x"] + box["width"] <= 345


def test_a_heatmap_gives_its_counts_and_is_brightest_where_they_are_highest(opened):
    page = opened(RESULT, options=OPTIONS, viewport=PHONE, has_touch=True, color_scheme="dark")
    classes = RESULT.data.classes
    counts = confusion_matrix(DATA["y_true"], DATA["y_pred"], labels=classes)
    chart = page.locator("#confusion-matrix .chart")
    chart.scroll_into_view_if_needed()
    box = chart.locator("svg:visible > path[style*=muted]").bounding_box()

    def middle(row, column):
        return box["x"] + box["width"] * (column + 0.5) / 14, box["y"] + box["height"] * (row + 0.5) / 14

    def brightness(row, column):
        x, y = middle(row, column)
        spot = page.screenshot(clip={"x": x - 6, "y": y - 6, "width": 2, "height": 2})
        return np.mean(Image.open(BytesIO(spot)).convert("L"))

    assert brightness(3, 3) > brightness(3, int(counts[3].argmin())) + 40
    page.touchscreen.tap(*middle(2, 5))
    lines = [line.split(": ")[1] for line in page.locator(".tip").inner_text().splitlines()]
    assert lines[:3] == [classes[2], classes[5], str(counts[2, 5])]
    chart.press("ArrowDown")
    chart.press("ArrowRight")
    assert f"Rows: {counts[3, 6]}\n" in page.locator(".tip").inner_text()


def test_a_curve_gives_the_values_under_the_pointer(opened):
    page = opened("binary", options={"sections": "scores", "lang": "id"})
    data = shapes.binary()
    page.locator("#roc-curve svg:visible use").first.hover(force=True)
    recall = recall_score(data["y_true"], data["scores"] >= 0.5)
    assert f"(recall): {recall:.3f}".replace(".", ",") in page.locator(".tip").inner_text()
    page.mouse.move(0, 0)
    assert page.locator(".tip").inner_text() == "" and page.locator(".ring").count() == 0
