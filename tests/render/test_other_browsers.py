"""The page's main functions in Firefox and WebKit, driven by Selenium over loopback."""

import os
import subprocess

import pytest
from sklearn.metrics import confusion_matrix, recall_score

from tests import shapes
from tests.render.test_interaction import COPIED, DATA, OPTIONS, RESULT

webdriver = pytest.importorskip("selenium.webdriver")
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait

# In pixels, from a chart's middle to a place given as shares of its frame.
FROM_MIDDLE = """const [chart, across, down] = arguments;
const whole = chart.getBoundingClientRect();
const frame = chart.querySelector("svg > path[style*=muted]").getBoundingClientRect();
return [
    Math.round(frame.x + across * frame.width - whole.x - whole.width / 2),
    Math.round(frame.y + down * frame.height - whole.y - whole.height / 2),
];"""


@pytest.fixture(scope="module")
def display(program):
    """A virtual screen, since WebKit has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def firefox(program):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    # Firefox would otherwise fetch its settings and lists from the network.
    options.set_preference("network.dns.disabled", True)
    # With the driver's path given, Selenium downloads nothing.
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(program, display):
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=os.environ | {"DISPLAY": display})
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request, program):
    if request.param == "firefox":
        started = firefox(program)
    else:
        started = webkit(program, request.getfixturevalue("display"))
    with started:
        yield started


@pytest.fixture
def show(driver, tmp_path):
    """Opens a report in a frame of any width, since a window cannot be as narrow as a phone."""

    def open_page(result, width=1100, **options):
        result.save(tmp_path / "report.html", **options)
        frame = f'<iframe src="report.html" style="width: {width}px; height: 90vh; border: 0"></iframe>'
        (tmp_path / "frame.html").write_text(f"<!DOCTYPE html>{frame}")
        driver.set_window_size(1200, 900)
        driver.get((tmp_path / "frame.html").as_uri())
        driver.switch_to.frame(0)

    return open_page


def find(driver, selector):
    """The first element that shows, scrolled into view."""
    element = next(match for match in driver.find_elements("css selector", selector) if match.is_displayed())
    driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
    return element


def press(driver, element, keys):
    """In WebKit, keys reach the frame only after a click in it."""
    driver.execute_script("arguments[0].focus()", element)
    webdriver.ActionChains(driver).send_keys(keys).perform()


def texts(driver, selector):
    return driver.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
    )


def test_a_table_sorts_and_is_copied(driver, show):
    show(RESULT, **OPTIONS)
    column = [head.strip() for head in texts(driver, "#per-class thead th")].index("Recall")
    find(driver, f"#per-class thead th:nth-child({column + 1}) button").click()
    names = texts(driver, "#per-class tbody:not(.totals) th")
    recalls = list(recall_score(DATA["y_true"], DATA["y_pred"], labels=names, average=None))
    assert recalls == sorted(recalls, reverse=True)

    driver.execute_script(f"({COPIED})()")
    # Recorded as it is written, since WebKit on a busy machine may not report it as visible yet.
    driver.execute_script("""
        const tools = document.querySelector("#per-class .tools");
        window.said = "";
        new MutationObserver(() => (window.said += tools.textContent))
            .observe(tools, { childList: true, subtree: true });
    """)
    find(driver, "#per-class .tools button").click()
    text, markup = driver.execute_script("return window.copied")
    assert f"{recalls[0]:.2%}" in text.splitlines()[1] and "sdval=" in markup
    assert "Copied" in driver.execute_script("return window.said")


def test_a_heatmap_gives_the_cell_under_the_pointer_and_the_next_by_key(driver, show):
    show(RESULT, **OPTIONS)
    classes = RESULT.data.classes
    counts = confusion_matrix(DATA["y_true"], DATA["y_pred"], labels=classes)
    chart = find(driver, "#confusion-matrix .chart")
    offset = driver.execute_script(FROM_MIDDLE, chart, 5.5 / 14, 2.5 / 14)
    webdriver.ActionChains(driver, 0).move_to_element_with_offset(chart, *offset).click().perform()

    def said():
        return [line.partition(": ")[2] for line in texts(driver, ".tip")[0].splitlines()[:3]]

    WebDriverWait(driver, 5).until(lambda _: said())
    assert said() == [classes[2], classes[5], str(counts[2, 5])]
    press(driver, chart, webdriver.Keys.ARROW_DOWN)
    assert said() == [classes[3], classes[5], str(counts[3, 5])]


def test_a_phone_gets_narrow_charts_a_slider_and_contents(driver, show):
    show(shapes.result("binary"), 360, lang="id", profile="audit", sections="summary,scores,thresholds")
    assert driver.execute_script("return document.documentElement.scrollWidth") <= 360
    shown = "return [...document.querySelectorAll('figure svg')].filter(e => e.getClientRects().length)"
    assert set(driver.execute_script(f"{shown}.map(e => e.classList[0])")) - {"only"} == {"narrow"}

    find(driver, "#threshold-slider label").click()
    press(driver, find(driver, "#threshold-stop"), webdriver.Keys.ARROW_LEFT * 20)
    threshold = float(texts(driver, "[data-shows=threshold]")[0].replace(",", "."))
    data = shapes.binary()
    hits = (data["y_true"] & (data["scores"] >= threshold)).sum()
    assert threshold < 0.5 and texts(driver, "[data-shows=tp]") == [str(hits)]

    find(driver, "button.to-contents").click()
    assert find(driver, ".contents li a").text
