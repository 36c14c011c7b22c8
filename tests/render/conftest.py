import pytest

from tests import shapes


@pytest.fixture
def opened(browser, tmp_path):
    contexts = []

    def open_page(result, *, options=None, **context):
        path = tmp_path / "report.html"
        (shapes.result(result) if isinstance(result, str) else result).save(path, **options or {})
        contexts.append(browser.new_context(**context))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.trouble = []
        page.on(
            "request",
            lambda r: r.url == path.as_uri() or r.url.startswith("data:") or page.trouble.append(r.url),
        )
        page.on("console", lambda message: message.type == "error" and page.trouble.append(message.text))
        page.on("dialog", lambda dialog: (page.trouble.append("a script ran"), dialog.dismiss()))
        page.on("pageerror", lambda error: page.trouble.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
