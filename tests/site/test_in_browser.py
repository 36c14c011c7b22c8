"""The example's site in Chromium, served under a subpath and opened as files."""

import runpy
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe

from reportgen.site import build_site
from tests.settings import presentation
from tests.site.saving import broken_links

MODELS = "#model-list tbody tr:visible th a"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory, examples):
    home = tmp_path_factory.mktemp("dashboard")
    runpy.run_path(examples / "dashboard.py")["write_results"](home / "results")
    assert len(list(home.glob("results/*.json"))) == 30
    # Enough of them for a change of test set, since drawing all thirty takes long.
    some = [*home.glob("results/*-9.json"), *home.glob("results/transformer-5.json")]
    build_site(some, home / "team" / "project", presentation(profile="brief"), ["en", "id"])
    return home / "team" / "project"


@pytest.fixture(scope="module")
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder.parents[1])) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/team/project/"
        server.shutdown()


@pytest.fixture
def visit(browser, served):
    """Opens a page. An error, a failed request or a request outside the site fails the test."""
    contexts, faults = [], []

    def opened(path="index.html", base=served, **settings):
        contexts.append(browser.new_context(**settings))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(base + path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def kinds_of_page(folder, suffix):
    run = next(folder.glob("runs/transformer*.json")).stem
    return [f"{page}{suffix}" for page in ("index", "models/transformer", f"runs/{run}")]


def test_no_link_is_broken(folder):
    assert broken_links(folder) == []


@pytest.mark.parametrize("where", ["server", "files"])
def test_from_the_front_page_to_a_report_and_back(visit, folder, served, where):
    base = served if where == "server" else folder.as_uri() + "/"
    page = visit(base=base)
    page.click("#model-list >> text=transformer")
    assert page.inner_text("h1") == "transformer"
    page.click("#run-list >> text=v1.5")
    assert "Run: v1.5" in page.inner_text(".byline")
    assert page.get_by_role("link", name="JSON").evaluate("link => link.href") == page.url[:-4] + "json"
    page.click(".trail >> text=transformer")
    page.click(".trail >> text=Model dashboard")
    assert page.url == base + "index.html"


def test_the_language_switch_keeps_the_page_and_the_place(visit, folder, served):
    page = visit()
    for path, anchor in zip(kinds_of_page(folder, ""), ("#recent", "#runs", "#findings"), strict=True):
        page.goto(f"{served}{path}.html{anchor}")
        page.click("text=Bahasa Indonesia")
        assert (page.url, page.get_attribute("html", "lang")) == (f"{served}{path}.id.html{anchor}", "id")
        page.click(".languages >> text=English")
        assert page.url == f"{served}{path}.html{anchor}"


def test_sorting_goes_by_value(visit):
    page = visit("index.id.html")
    head = page.locator("#model-list thead .figure")
    head.get_by_role("button").click()
    assert page.locator(MODELS).all_inner_texts() == ["transformer", "linear-svm", "naive-bayes"]
    assert head.get_attribute("aria-sort") == "descending"
    head.get_by_role("button").click()
    assert page.locator(MODELS).all_inner_texts() == ["naive-bayes", "linear-svm", "transformer"]
    page.click("#model-list button:text-is('Model')")
    assert page.locator(MODELS).all_inner_texts() == ["linear-svm", "naive-bayes", "transformer"]
    assert head.get_attribute("aria-sort") is None


def test_filtering_matches_every_word(visit):
    page = visit()
    for typed, shown in (("FAILED", ["naive-bayes"]), ("passed svm", ["linear-svm"]), ("nothing", [])):
        page.fill("#model-list input", typed)
        assert page.locator(MODELS).all_inner_texts() == shown
        assert page.inner_text("#model-list output") == f"Showing {len(shown)} of 3"
    page.fill("#model-list input", "")
    assert page.locator(MODELS).count() == 3


def test_the_keyboard_alone_filters_sorts_and_follows_a_link(visit, served):
    page = visit()

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
                return
        pytest.fail(f"{selector} cannot be reached")

    tab_to("#model-list input")
    page.keyboard.type("passed")
    tab_to("#model-list .figure button")
    page.keyboard.press("Space")
    assert page.locator(MODELS).all_inner_texts() == ["transformer", "linear-svm"]
    tab_to("#model-list tbody a")
    page.keyboard.press("Enter")
    page.wait_for_url(served + "models/transformer.html")


def test_without_javascript_tables_are_whole_and_show_no_controls(visit):
    page = visit(java_script_enabled=False)
    assert page.locator(MODELS).count() == 3
    assert page.locator("input:visible, button:visible").count() == 0
    page.click("text=Bahasa Indonesia")
    assert page.inner_text("h1") == "Dasbor Model"


@pytest.mark.parametrize(
    ("scheme", "suffix", "width"),
    [("light", ".html", 1280), ("dark", ".id.html", 375)],
)
def test_pages_fit_and_pass_axe(visit, folder, served, scheme, suffix, width):
    page = visit(color_scheme=scheme, viewport={"width": width, "height": 800})
    for path in kinds_of_page(folder, suffix):
        page.goto(served + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        violations = Axe().run(page).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(found["id"], found["nodes"][0]["html"]) for found in serious] == [], path
